"""Add rows to those already stored, so that nothing is counted twice and nothing is lost."""

from collections.abc import Mapping
from pathlib import Path

from headsmith.data.files.sheets import Sheet, shorten
from headsmith.data.reading import Reading
from headsmith.data.sql import Connection, literal
from headsmith.data.tables import ARTICLES, TESTS, TOTALS, Table, stored_rows

# One file's rows as the table holds them. `weight` is how many rows of the file each stands for.
AS_GIVEN = "SELECT *, 1 AS weight FROM parsed"
COMBINED = {
    TESTS.name: """
        SELECT test_id, image_id, headline, sum(impressions) AS impressions, sum(clicks) AS clicks,
            min(started_at) AS started_at, min(position) AS position, count(*) AS weight
        FROM parsed GROUP BY ALL
    """,
    # A report lists /story and /story?utm_source=x apart, and each has some of the story's clicks.
    TOTALS.name: f"""
        SELECT min(article_id) AS article_id, min(url) AS url, min(headline) AS headline,
            sum(clicks) AS clicks, sum(impressions) AS impressions, period_start, period_end,
            CASE WHEN count(mean_read_seconds) = 1 THEN min(mean_read_seconds) ELSE round(
                sum(mean_read_seconds * clicks)
                / nullif(sum(clicks) FILTER (mean_read_seconds IS NOT NULL), 0), 6
            ) END AS mean_read_seconds,
            min(position) AS position, count(*) AS weight
        FROM (
            FROM parsed QUALIFY position = max(position)
                OVER (PARTITION BY {", ".join(TOTALS.key)}, event)
        )
        GROUP BY {", ".join(TOTALS.key)}
    """,
}
# A feed knows an article by its URL alone, and the CMS by its id too. Whichever comes first, they
# are one article, and it goes by the id.
ADOPT_IDS = """
    UPDATE {rows} SET article_id = named.id, identity = [named.id]
    FROM (SELECT url, min(article_id) AS id FROM {others} WHERE article_id <> url GROUP BY url)
        AS named
    WHERE {rows}.article_id = named.url AND named.id NOT IN (SELECT article_id FROM {rows})
"""


class Merger:
    """A table's stored rows, corrected and added to by one file after another."""

    def __init__(self, connection: Connection, table: Table, data: Path) -> None:
        self._connection, self._table = connection, table
        self._sheets: list[Sheet] = []
        self._identity = f"[{', '.join(f'{part}::VARCHAR' for part in table.key)}] AS identity"
        connection.execute(
            f"""
            CREATE VIEW stored AS {stored_rows(connection, table, data)};
            CREATE TABLE merged AS
            SELECT *, {self._identity}, NULL::INTEGER AS file, 0::BIGINT AS position,
                0::BIGINT AS weight
            FROM stored
            """
        )

    def add(self, reading: Reading) -> None:
        """Take in the rows of `parsed`. Each replaces what it states of the row with its key."""
        table = self._table
        self._connection.execute(
            f"""
            CREATE OR REPLACE TABLE incoming AS
            SELECT {table.names}, {self._identity}, {len(self._sheets)} AS file, position, weight
            FROM ({COMBINED.get(table.name, AS_GIVEN)})
            QUALIFY position = max(position) OVER (PARTITION BY identity)
            """
        )
        if table is ARTICLES:
            self._connection.execute(ADOPT_IDS.format(rows="incoming", others="merged"))
            self._connection.execute(ADOPT_IDS.format(rows="merged", others="incoming"))
        updates = ", ".join(
            f'"{name}" = new."{name}"'
            if name in reading.stated
            else f'"{name}" = coalesce(new."{name}", old."{name}")'
            for name in (*(column.name for column in table.columns), "file", "position", "weight")
        )
        self._connection.execute(
            f"""
            MERGE INTO merged AS old USING incoming AS new
            ON old.identity IS NOT DISTINCT FROM new.identity
            WHEN MATCHED THEN UPDATE SET {updates} WHEN NOT MATCHED THEN INSERT BY NAME
            """
        )
        self._sheets.append(reading.sheet)

    def write(self, file: Path, notes: Mapping[str, str]) -> tuple[int, int]:
        """Write the table. Return how many rows of the files are new, and how many it had."""
        table = self._table
        if table is TOTALS:
            self._refuse_overlaps()
        same = " AND ".join(
            f'merged."{c.name}" IS NOT DISTINCT FROM stored."{c.name}"' for c in table.columns
        )
        [(rows, known)] = self._connection.execute(
            f"""
            SELECT (SELECT coalesce(sum(weight), 0) FROM merged),
                   (SELECT coalesce(sum(weight), 0) FROM merged SEMI JOIN stored ON {same})
            """
        ).fetchall()
        pairs = ", ".join(f"{literal(name)}: {literal(value)}" for name, value in notes.items())
        self._connection.execute(
            f"""
            COPY (SELECT {table.names} FROM merged ORDER BY {", ".join(table.key)})
            TO {literal(str(file))} (FORMAT parquet, COMPRESSION zstd, KV_METADATA {{{pairs}}})
            """
        )
        return rows - known, known

    def _refuse_overlaps(self) -> None:
        overlap = self._connection.execute(
            f"""
            WITH periods AS (
                SELECT file, position, {TOTALS.key[0]} AS story,
                    coalesce(period_start, '-infinity') AS since,
                    coalesce(period_end, 'infinity') AS until,
                    coalesce(period_start::VARCHAR, 'the start') || ' to '
                        || coalesce(period_end::VARCHAR, 'the end') AS period
                FROM merged
            )
            SELECT new.file, new.position, story, new.period, other.period
            FROM periods AS new JOIN periods AS other USING (story)
            WHERE new.file IS NOT NULL AND new.period <> other.period
                AND new.since < other.until AND other.since < new.until
            ORDER BY ALL LIMIT 1
            """
        ).fetchone()
        if overlap:
            file, position, story, new, other = overlap
            raise self._sheets[file].fault(
                position,
                f"the total of {shorten(story)} from {new} overlaps its total from {other}, "
                "so some clicks would count twice.\n"
                "Export the same period to replace a total, or a separate period to add to it. "
                "If the earlier import was wrong: headsmith undo totals",
            )
