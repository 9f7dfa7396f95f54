"""Add rows to those already stored, so that nothing is ever counted twice."""

from collections.abc import Sequence

from headsmith.data.sheets import Sheet, shorten
from headsmith.data.sql import Connection
from headsmith.data.tables import CLICKS, TESTS, TOTALS, Table

# One file's rows as the table holds them. `weight` is how many rows of the file each stands for,
# and of those with the same key, the highest `precedence` is kept.
AS_GIVEN = "SELECT *, 1 AS weight, position AS precedence FROM parsed"
COMBINED = {
    # A log's order means nothing, so the values choose between repeats of a view.
    CLICKS.name: """
        SELECT *, 1 AS weight, coalesce(engaged_seconds, -1) AS precedence FROM parsed
    """,
    TESTS.name: """
        SELECT test_id, image_id, headline, sum(impressions) AS impressions, sum(clicks) AS clicks,
            min(started_at) AS started_at, min(position) AS position, count(*) AS weight,
            0 AS precedence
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
            min(position) AS position, count(*) AS weight, 0 AS precedence
        FROM (
            FROM parsed QUALIFY position = max(position)
                OVER (PARTITION BY {", ".join(TOTALS.key)}, spelling)
        )
        GROUP BY {", ".join(TOTALS.key)}
    """,
}


def begin(connection: Connection, stored_rows: str) -> None:
    connection.execute(
        f"""
        CREATE VIEW stored AS {stored_rows};
        CREATE TABLE incoming AS
        SELECT *, 0 AS file, 0::BIGINT AS position, 0::BIGINT AS weight, 0::DOUBLE AS precedence
        FROM stored LIMIT 0
        """
    )


def add_file(connection: Connection, table: Table, file: int) -> int:
    """Take in the rows of `parsed`, and return how many they were."""
    connection.execute(
        f"""
        INSERT INTO incoming BY NAME
        SELECT {table.names}, {file} AS file, position, weight, precedence
        FROM ({COMBINED.get(table.name, AS_GIVEN)})
        """
    )
    [(count,)] = connection.execute("SELECT count(*) FROM parsed").fetchall()
    connection.execute("DROP TABLE parsed")
    return int(count)


def merge(connection: Connection, table: Table, sheets: Sequence[Sheet]) -> tuple[int, int]:
    """Make the view `merged`. Return how many rows of the files are new, and how many are not."""
    identity = ", ".join((*table.key, "occurrence"))
    connection.execute(
        f"""
        CREATE TABLE latest AS FROM ({_numbered(table, "incoming")})
        QUALIFY row_number() OVER (
            PARTITION BY {identity} ORDER BY file DESC, precedence DESC, {table.names}
        ) = 1;
        DROP TABLE incoming;
        CREATE VIEW earlier AS {_numbered(table, "(SELECT *, 0 AS file FROM stored)")};
        CREATE VIEW merged AS
        SELECT {table.names} FROM latest UNION ALL
        SELECT {table.names} FROM (SELECT *, row({identity}) AS identity FROM earlier) AS old
        ANTI JOIN (SELECT row({identity}) AS identity FROM latest) AS new
            ON old.identity IS NOT DISTINCT FROM new.identity
        """
    )
    if table is TOTALS:
        _refuse_overlaps(connection, sheets)
    same = " AND ".join(
        f'latest."{name}" IS NOT DISTINCT FROM earlier."{name}"'
        for name in (*(column.name for column in table.columns), "occurrence")
    )
    [(rows, known)] = connection.execute(
        f"""
        SELECT (SELECT coalesce(sum(weight), 0) FROM latest),
               (SELECT coalesce(sum(weight), 0) FROM latest SEMI JOIN earlier ON {same})
        """
    ).fetchall()
    return rows - known, known


def _numbered(table: Table, rows: str) -> str:
    """Two anonymous views in one second are two views: the first and second of their file."""
    return f"""
        SELECT *, 1 AS occurrence FROM {rows} WHERE NOT ({table.anonymous})
        UNION ALL
        SELECT *, row_number() OVER (PARTITION BY file, {", ".join(table.key)}
                                     ORDER BY {table.names})
        FROM {rows} WHERE {table.anonymous}
    """


def _refuse_overlaps(connection: Connection, sheets: Sequence[Sheet]) -> None:
    period = f"""
        {TOTALS.key[0]} AS story, coalesce(period_start, '-infinity') AS since,
        coalesce(period_end, 'infinity') AS until,
        coalesce(period_start::VARCHAR, 'the start') || ' to '
            || coalesce(period_end::VARCHAR, 'the end') AS period
    """
    overlap = connection.execute(
        f"""
        SELECT file, position, story, new.period, other.period
        FROM (SELECT file, position, {period} FROM latest) AS new
        JOIN (SELECT {period} FROM merged) AS other USING (story)
        WHERE new.since < other.until AND other.since < new.until AND new.period <> other.period
        ORDER BY ALL LIMIT 1
        """
    ).fetchone()
    if overlap:
        file, position, story, new, other = overlap
        raise sheets[file].fault(
            position,
            f"the total of {shorten(story)} from {new} overlaps its total from {other}, "
            "so some clicks would count twice.\n"
            "Export the same period to replace a total, or a separate period to add to it.",
        )
