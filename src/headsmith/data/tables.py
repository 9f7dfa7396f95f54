"""The tables of a workspace: what a file may hold, what is stored, and views over it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

import duckdb

from headsmith.data.sql import Connection, file_literal, literal
from headsmith.errors import HeadsmithError, newer_format

FORMAT_VERSION = 1
VERSION_FIELD = "headsmith.format_version"
# What a spreadsheet or a report calls its row of sums.
TOTAL = r"(?i:(grand |sub)?totals?|sum|summe|gesamt|summa|totalt|totaal|totale|yhteensä):?"


class Kind(Enum):
    """What a column holds, which decides how its cells are read."""

    ID = auto()
    TEXT = auto()
    HEADLINE = auto()
    PASSAGE = auto()
    URL = auto()
    COUNT = auto()
    SECONDS = auto()
    TIME = auto()
    END_TIME = auto()
    ACCESS = auto()
    VISITOR = auto()
    AGENT = auto()
    FLAG = auto()
    PAGE_ID = auto()
    PAGE_URL = auto()

    @property
    def sql_type(self) -> str:
        return {
            Kind.COUNT: "BIGINT",
            Kind.SECONDS: "DOUBLE",
            Kind.TIME: "TIMESTAMP",
            Kind.END_TIME: "TIMESTAMP",
            Kind.VISITOR: "UBIGINT",
            Kind.AGENT: "BOOLEAN",
            Kind.FLAG: "BOOLEAN",
        }.get(self, "VARCHAR")


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    given_as: str | None = None
    """Its name in a file, where what is stored is not what was given."""
    default: str = "NULL"
    """SQL for an empty cell."""

    @property
    def heading(self) -> str:
        return self.given_as or self.name


@dataclass(frozen=True)
class Table:
    """A table and its rules. Keys and conditions are SQL over the stored columns."""

    name: str
    columns: tuple[Column, ...]
    required: tuple[tuple[str, ...], ...]
    """A file needs one heading from each group, and a row needs a value under one of them."""
    key: tuple[str, ...]
    """What a corrected row shares with the row it replaces. Rows are stored in this order."""
    may_be_empty: tuple[str, ...] = ()
    """Required headings under which a row needs no value."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """Headings that have no column of their own, to the heading whose empty cells they fill."""
    dropped: Mapping[str, str] = field(default_factory=dict)
    """Rows that are left out and counted: reason to condition."""
    refused: Mapping[str, str] = field(default_factory=dict)
    """Rows that stop an import: message to condition."""

    @property
    def headings(self) -> list[str]:
        """All that a file may give."""
        return [*(column.heading for column in self.columns), *self.stand_ins]

    @property
    def names(self) -> str:
        """The stored columns as a SQL list."""
        return ", ".join(f'"{column.name}"' for column in self.columns)

    def file(self, data: Path) -> Path:
        return data / f"{self.name}.parquet"


ARTICLES = Table(
    "articles",
    columns=(
        Column("article_id", Kind.ID, default="url"),
        Column("url", Kind.URL),
        Column("headline", Kind.HEADLINE),
        Column("published_at", Kind.TIME),
        Column("body", Kind.PASSAGE),
        Column("word_count", Kind.COUNT),
        Column("section", Kind.TEXT),
        Column("access", Kind.ACCESS),
        Column("kind", Kind.TEXT),
    ),
    required=(("article_id", "url"), ("headline",)),
    key=("article_id",),
)
CLICKS = Table(
    "clicks",
    columns=(
        Column("timestamp", Kind.TIME),
        Column("session", Kind.VISITOR, given_as="session_id"),
        Column("article_id", Kind.PAGE_ID),
        Column("url", Kind.PAGE_URL),
        Column("engaged_seconds", Kind.SECONDS),
        Column("is_bot", Kind.AGENT, given_as="user_agent"),
        Column("is_ping", Kind.FLAG, default="false"),
    ),
    required=(("timestamp",), ("session_id",), ("article_id", "url", "headline")),
    key=("session", "timestamp", "article_id", "url", "is_ping"),
    may_be_empty=("session_id", "article_id", "url"),
    # Few logs have one, and a third name for a page would slow all the others.
    stand_ins={"headline": "article_id"},
)
TOTALS = Table(
    "totals",
    columns=(
        Column("article_id", Kind.ID),
        Column("url", Kind.URL),
        Column("headline", Kind.HEADLINE),
        Column("clicks", Kind.COUNT),
        Column("impressions", Kind.COUNT),
        Column("mean_read_seconds", Kind.SECONDS),
        Column("period_start", Kind.TIME),
        Column("period_end", Kind.END_TIME),
    ),
    required=(("article_id", "url", "headline"), ("clicks",)),
    key=("coalesce(article_id, url, headline)", "period_start", "period_end"),
    dropped={"total row": f"regexp_full_match(coalesce(article_id, url, headline), '{TOTAL}')"},
    refused={
        "period_end is not after period_start.\n"
        "Correct the period. An end without a time of day includes that day.": (
            "period_end <= period_start"
        )
    },
)
TESTS = Table(
    "tests",
    columns=(
        Column("test_id", Kind.ID),
        Column("headline", Kind.HEADLINE),
        Column("impressions", Kind.COUNT),
        Column("clicks", Kind.COUNT),
        Column("started_at", Kind.TIME),
        Column("image_id", Kind.ID),
    ),
    required=(("test_id",), ("headline",), ("impressions",), ("clicks",)),
    key=("test_id", "image_id", "headline"),
    dropped={"no impressions": "impressions = 0"},
    refused={
        "there are more clicks than impressions.\n"
        "Correct the row, or check that the two columns are not swapped.": "clicks > impressions"
    },
)
PREFERENCES = Table(
    "preferences",
    columns=(
        Column("test_id", Kind.ID),
        Column("winner", Kind.HEADLINE),
        Column("loser", Kind.HEADLINE),
        Column("started_at", Kind.TIME),
    ),
    required=(("test_id",), ("winner",), ("loser",)),
    key=("test_id", "winner", "loser"),
    dropped={"winner and loser are the same": "winner = loser"},
)
POSTS = Table(
    "posts",
    columns=(
        Column("post_id", Kind.ID),
        Column("text", Kind.TEXT),
        Column("article_id", Kind.ID),
        Column("url", Kind.URL),
        Column("headline", Kind.HEADLINE),
        Column("reposts", Kind.COUNT),
        Column("likes", Kind.COUNT),
        Column("posted_at", Kind.TIME),
        Column("followers", Kind.COUNT),
    ),
    required=(("post_id",), ("text",), ("article_id", "url", "headline")),
    key=("post_id",),
)
MARKS = Table(
    "marks",
    columns=(
        Column("article_id", Kind.ID),
        Column("text", Kind.TEXT),
        Column("start", Kind.COUNT),
        Column("end", Kind.COUNT),
    ),
    required=(("article_id",), ("text",)),
    key=("article_id", '"start"', '"text"'),
)
COMPRESSIONS = Table(
    "compressions",
    columns=(
        Column("sentence", Kind.TEXT),
        Column("compression", Kind.TEXT),
        Column("article_id", Kind.ID),
    ),
    required=(("sentence",), ("compression",)),
    key=("sentence",),
)
TABLES = {
    table.name: table
    for table in (ARTICLES, CLICKS, TOTALS, TESTS, PREFERENCES, POSTS, MARKS, COMPRESSIONS)
}


def named(name: str) -> Table:
    if name not in TABLES:
        raise HeadsmithError(f"{name} is not a table.\nChoose from: {', '.join(TABLES)}.")
    return TABLES[name]


def attach(connection: Connection, data: Path) -> None:
    """Make a view of each table in the folder `data`. A table with no file is empty."""
    connection.execute(f"SET VARIABLE data = {literal(str(data.absolute()))}")
    for table in TABLES.values():
        connection.execute(
            f"CREATE OR REPLACE VIEW {table.name} AS {stored_rows(connection, table, data)}"
        )
    connection.execute(f"CREATE OR REPLACE VIEW click_pages AS {click_pages(CLICKS.file(data))}")


def click_pages(file: Path) -> str:
    """A query for each page of a stored log, with the number of its `rows`. See `clicks.py`."""
    if not file.exists():
        return "SELECT 0 AS page, '' AS article_id, '' AS url, 0 AS rows WHERE false"
    return f"""
        FROM (SELECT page, article_id, url FROM {parquet(file)} WHERE names_page)
        JOIN (SELECT page, count(*) AS rows FROM {parquet(file)} GROUP BY page) USING (page)
    """


def stored_rows(connection: Connection, table: Table, data: Path) -> str:
    """A query for the table's rows."""
    file = table.file(data)
    nulls = ", ".join(f'NULL::{c.kind.sql_type} AS "{c.name}"' for c in table.columns)
    empty = f"SELECT {nulls} WHERE false"
    if not file.exists():
        return empty
    if int(metadata(connection, file).get(VERSION_FIELD, FORMAT_VERSION)) > FORMAT_VERSION:
        raise newer_format(file)
    return f"SELECT {table.names} FROM ({empty} UNION ALL BY NAME FROM {parquet(file)})"


def parquet(path: Path, pattern: str = "") -> str:
    return f"read_parquet({file_literal(path, pattern)}, hive_partitioning = false)"


def present(data: Path) -> list[str]:
    """The tables that have a file in the folder `data`."""
    files = {name: table.file(data) for name, table in TABLES.items()}
    for file in files.values():
        if not file.exists() and file.with_suffix(".parquet.dvc").exists():
            raise HeadsmithError(f"{file} is tracked, but missing.\nFetch it with: dvc pull")
    return [name for name, file in files.items() if file.exists()]


def metadata(connection: Connection, file: Path) -> dict[str, str]:
    """The key-value metadata of a table's file."""
    query = f"SELECT decode(key), decode(value) FROM parquet_kv_metadata({file_literal(file)})"
    try:
        return dict(connection.execute(query).fetchall())
    except duckdb.Error:
        raise HeadsmithError(
            f"{file} is damaged.\nRestore it with: dvc checkout --force {file}"
        ) from None
