"""Which article each click, total, post and mark is about, and how many found theirs.

Nothing of this is stored, so the order in which tables were imported makes no difference.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path

from headsmith.data.files.sheets import shorten
from headsmith.data.sql import Connection, connect, literal
from headsmith.data.tables import TABLES, attach

JOINED = ("clicks", "totals", "posts", "marks")
# A log is largely front pages, and an archive largely old, so either share alone may be small.
LEAST_SHARE = 0.05
EXAMPLES = 3

SETUP = r"""
CREATE TEMP MACRO path(url) AS regexp_replace(url, '^[^/?#]*/?', '/');
CREATE TEMP MACRO is_shortened(url) AS
    regexp_full_match(url, '(t\.co|bit\.ly)/\w+|\w{1,7}\.\w{2,3}/[a-z]*[A-Z0-9]\w{0,12}');
CREATE TEMP MACRO without_suffix(title) AS
    regexp_replace(title, '^(.*)\s(::|[-–—|·•»])\s.*$', '\1');
CREATE TEMP MACRO letters(text) AS
    regexp_replace(lower(nfc_normalize(text)), '[^\pL\pM\pN]', '', 'g');
CREATE TEMP MACRO stretches(text, size) AS
    list_distinct([substr(text, i, size) FOR i IN range(1, greatest(len(text) - size, 0) + 2)]);

CREATE TEMP TABLE numbered AS
SELECT row_number() OVER (ORDER BY published_at, article_id) AS article, article_id, url, headline,
    coalesce(list_contains({other_kinds}, lower(trim(kind))), false) AS not_news
FROM articles
"""


@dataclass(frozen=True)
class Cause:
    text: str
    explains: str
    """SQL for whether it accounts for a miss."""
    remedy: str = "headsmith undo {table}"


CAUSES = (
    Cause(
        "Its ids are the articles' but for leading zeros or letter case, which a spreadsheet may "
        "have changed. Export it again, with the ids as text.",
        "lower(ltrim(article_id, '0')) IN (SELECT lower(ltrim(article_id, '0')) FROM numbered)",
    ),
    Cause(
        "Its article_id holds URLs. Name that column url, and import it again.",
        "article_id LIKE '%/%'",
    ),
    Cause(
        "It names articles by URL, and the articles have none. Import them with their url.",
        "url IS NOT NULL AND NOT EXISTS (FROM numbered WHERE url IS NOT NULL)",
        "headsmith import articles FILE",
    ),
    Cause(
        "It names articles by id, and the articles have none. Import them with their article_id.",
        "article_id NOT LIKE '% %' "
        "AND NOT EXISTS (FROM numbered WHERE article_id IS DISTINCT FROM url)",
        "headsmith import articles FILE",
    ),
    Cause(
        "Its URLs have the articles' paths on another host. Export both with one host, or none.",
        "path(url) IN (SELECT path(url) FROM numbered)",
    ),
    Cause(
        "Its links are shortened. Use an export that expands them, or add a url column.",
        "is_shortened(url)",
    ),
)


@dataclass(frozen=True)
class Match:
    table: str
    rows: int
    """Those that name any page."""
    matched: int
    articles: int
    """How many of them the rows found."""
    misses: list[str]
    """The commonest."""
    fault: str | None = None
    """The likely cause, where almost nothing matched."""
    remedy: str | None = None
    """The command to run first, then."""

    @property
    def share(self) -> float:
        return self.matched / self.rows if self.rows else 0.0

    def __str__(self) -> str:
        found = f"{self.share:.1%} of {self.rows:,} {self.table} match an article."
        missed = f" Not matched: {', '.join(self.misses)}." * bool(self.misses)
        missed += " Front and section pages never do." * bool(missed and self.table == "clicks")
        return found + missed + (f" {self.fault}" if self.fault else "")


def match(
    connection: Connection, tables: Collection[str], other_kinds: Sequence[str] = ()
) -> list[Match]:
    """Make the SQL table `numbered`, of articles by age, and `TABLE_matches` for each of these.

    That has a row for each way in which the table names a page, with its `article` or null.
    Of articles with one headline, news is preferred to `other_kinds`. Empty tables get no `Match`.
    """
    kinds = ", ".join(literal(kind.lower()) for kind in other_kinds)
    connection.execute(SETUP.replace("{other_kinds}", f"[{kinds}]::VARCHAR[]"))
    found = (_match(connection, table) for table in JOINED if table in tables)
    return [each for each in found if each]


def involving(table: str, data: Path) -> list[Match]:
    """The matches that an import into this table can have changed."""
    if not (affected := JOINED if table == "articles" else set(JOINED) & {table}):
        return []
    with connect() as connection:
        attach(connection, data)
        return match(connection, affected)


def _match(connection: Connection, table: str) -> Match | None:
    has = {column.name for column in TABLES[table].columns}
    # A log keeps a headline in place of an id. One word, such as "sport", is taken for an id.
    headline = r"nullif(article_id, regexp_extract(article_id, '[\w-]*'))"
    lacking = {"headline": headline} if table == "clicks" else {}
    names = ", ".join(
        name if name in has else f"{lacking.get(name, 'NULL::VARCHAR')} AS {name}"
        for name in ("article_id", "url", "headline", "text")
    )
    mentions = f"SELECT {names}, count(*) AS rows FROM {table} GROUP BY ALL"
    if table == "clicks":
        mentions = f"SELECT {names}, rows, page FROM click_pages"
    query = (resources.files("headsmith.data") / "matching.sql").read_text(encoding="utf-8")
    connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE mentions AS {mentions};
        CREATE TEMP TABLE {table}_matches AS {query};
        CREATE OR REPLACE TEMP VIEW misses AS
        SELECT *, coalesce(article_id, url, headline) AS name FROM {table}_matches
        WHERE article IS NULL AND name IS NOT NULL
        """
    )
    [(ways, matched, missed, articles, known)] = connection.execute(
        f"""
        SELECT count(*), coalesce(sum(rows) FILTER (article IS NOT NULL), 0),
            (SELECT coalesce(sum(rows), 0) FROM misses), count(DISTINCT article),
            (SELECT count(*) FROM numbered)
        FROM {table}_matches
        """
    ).fetchall()
    if not (ways and known):
        return None
    misses = connection.execute(
        f"SELECT name FROM misses GROUP BY name ORDER BY sum(rows) DESC, name LIMIT {EXAMPLES}"
    ).fetchall()
    found = Match(table, matched + missed, matched, articles, [shorten(m) for (m,) in misses])
    if found.share >= LEAST_SHARE or articles >= LEAST_SHARE * known:
        return found
    cause = _likely_cause(connection)
    return replace(found, fault=cause.text, remedy=cause.remedy.format(table=table))


def _likely_cause(connection: Connection) -> Cause:
    shares = ", ".join(f"avg(coalesce({cause.explains}, false)::INTEGER)" for cause in CAUSES)
    [explained] = connection.execute(f"SELECT {shares} FROM misses").fetchall()
    for cause, share in zip(CAUSES, explained, strict=True):
        if (share or 0) >= 0.5:
            return cause
    [example] = connection.execute("SELECT article_id, url FROM numbered LIMIT 1").fetchall()
    names = " or ".join(shorten(name) for name in dict.fromkeys(example) if name)
    advice = "Check that both tables are of the same site and period, and use the same ids."
    return Cause(f"The articles are named like {names}. {advice}", "true")
