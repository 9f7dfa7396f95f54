"""As `merging`, for the click log: sort, then look at neighbouring rows.

Sessions are hashes, and so spread evenly. The log is sorted in slices of them that fit in memory,
which keeps the time in proportion to its size.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from headsmith.data.clicks import NOBODY, Codes, Rows, Writer
from headsmith.data.reading import Reading
from headsmith.data.relay import relay
from headsmith.data.sql import Connection, literal, scratch
from headsmith.data.tables import CLICKS, attach, parquet

GROUP_ROWS = 2**17
SLICE_ROWS = 6_000_000
FOLDERS = 32
KEY = ("session", "timestamp", "page", "twin")

PAGES = """
    CREATE TABLE given_pages AS
    SELECT codes, ids.text AS article_id, urls.text AS url
    FROM (SELECT DISTINCT codes FROM incoming)
    LEFT JOIN texts AS ids ON ids.code = codes >> 32
    LEFT JOIN texts AS urls ON urls.code = codes & ((1::BIGINT << 32) - 1);

    CREATE TABLE pages AS
    SELECT (row_number() OVER (ORDER BY article_id, url) - 1)::INTEGER AS page, article_id, url,
        max(codes) AS codes, max(was) AS was
    FROM (FROM given_pages UNION ALL BY NAME SELECT page AS was, article_id, url FROM click_pages)
    GROUP BY article_id, url
"""
GIVEN = """
    SELECT incoming.* EXCLUDE codes, page, 0 AS timezone
    FROM incoming JOIN pages USING (codes) WHERE {slice}
"""
EARLIER = """
    SELECT timestamp, session, engaged_seconds, is_bot, is_ping, 0 AS file, pages.page,
        {number} AS timezone
    FROM {file} AS stored JOIN pages ON pages.was = stored.page
    WHERE stored.timezone = {zone} AND ({slice})
"""
# A stored row whose clock showed the same time in another zone is the same view, now corrected.
UNLESS_REZONED = """
    FROM ({earlier}) AS old ANTI JOIN ({given}) AS new
    ON timezone({zone}, timezone('UTC', old.timestamp)) = timezone('UTC', new.timestamp)::TIMESTAMP
        AND old.page = new.page AND old.session IS NOT DISTINCT FROM new.session
"""
# `twin` tells apart the rows of one session, time and page that are not repeats of each other:
# pings of different lengths, and the first and second anonymous view of a file.
SORTED = f"""
    SELECT coalesce(session, {NOBODY}) AS session, timestamp, page, twin, is_ping, engaged_seconds,
        is_bot::TINYINT AS is_bot, timezone::SMALLINT AS timezone, file > 0 AS is_new
    FROM (
        SELECT *, if(is_ping, 1 + least(1000 * coalesce(engaged_seconds, 0), 1e9), 0)::INT AS twin
        FROM together WHERE session IS NOT NULL
        UNION ALL
        SELECT *, is_ping::INT + 2 * row_number() OVER (
            PARTITION BY file, timestamp, page, is_ping ORDER BY engaged_seconds, is_bot
        )::INT
        FROM together WHERE session IS NULL
    )
    ORDER BY 1, 2, 3, 4
"""


class ClickMerger:
    """The order of a log's rows and files means nothing, but a later import corrects an earlier."""

    def __init__(self, connection: Connection, data: Path, codes: Codes) -> None:
        self._connection, self._codes, self._files, self._rows = connection, codes, 0, 0
        self._stored, self._folder = CLICKS.file(data), scratch(connection) / "incoming"
        attach(connection, data)

    def add(self, reading: Reading) -> None:
        self._files += 1
        self._rows += reading.usable
        self._connection.execute(
            f"""
            COPY (
                SELECT timestamp, session, engaged_seconds, is_bot, is_ping, {self._files} AS file,
                    (coalesce(article_id, 0)::BIGINT << 32) + coalesce(url, 0) AS codes,
                    (session // {2**64 // FOLDERS}::UBIGINT)::TINYINT AS folder
                FROM parsed
            ) TO {literal(str(self._folder))} (
                FORMAT parquet, PARTITION_BY folder, APPEND, COMPRESSION lz4,
                DICTIONARY_SIZE_LIMIT 0
            )
            """
        )

    def write(self, file: Path, notes: Mapping[str, str]) -> tuple[int, int]:
        """Write the table. Return how many rows of the files are new, and how many it had."""
        connection, counts = self._connection, Counter[str]()
        connection.register("texts", self._codes.table())
        connection.execute(f"CREATE VIEW incoming AS FROM {parquet(self._folder, '/*/*')}; {PAGES}")
        pages = connection.sql("SELECT article_id, url FROM pages ORDER BY page").to_arrow_table()
        zones = self._zones()
        writer = Writer(file, pages, zones)
        with writer.parquet:
            writer.parquet.add_key_value_metadata(notes)
            groups = _whole_sessions(self._sorted(zones))
            relay(groups, lambda rows: writer.write(_settle(rows, counts)))
        return counts["changed"], counts["given"] - counts["changed"]

    def _zones(self) -> list[str]:
        """This import's, then those of the stored rows."""
        query = "SELECT current_setting('TimeZone')"
        if self._stored.exists():
            query += (
                f" UNION ALL (SELECT DISTINCT timezone FROM {parquet(self._stored)} ORDER BY 1)"
            )
        return list(dict.fromkeys(zone for (zone,) in self._connection.execute(query).fetchall()))

    def _sorted(self, zones: list[str]) -> Iterator[pa.RecordBatch]:
        [(stored,)] = self._connection.execute("SELECT count(*) FROM clicks").fetchall()
        slices = math.ceil((self._rows + stored) / SLICE_ROWS)
        for n in range(slices):
            first, last = n * 2**64 // slices, (n + 1) * 2**64 // slices - 1
            within = f"session BETWEEN {first}::UBIGINT AND {last}::UBIGINT"
            within += " OR session IS NULL" * (n == 0)
            parts = [given := GIVEN.format(slice=within)]
            for number, zone in enumerate(map(literal, zones if stored else ())):
                terms = {"file": parquet(self._stored), "zone": zone, "slice": within}
                earlier = EARLIER.format(number=number, **terms)
                moved = UNLESS_REZONED.format(earlier=earlier, given=given, zone=zone)
                parts.append(moved if number else earlier)
            self._connection.execute(
                f"CREATE OR REPLACE VIEW together AS {' UNION ALL '.join(parts)}"
            )
            yield from self._connection.sql(SORTED).to_arrow_reader(GROUP_ROWS)


def _whole_sessions(batches: Iterable[pa.RecordBatch]) -> Iterator[Rows]:
    held: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        session, time = batch["session"].to_numpy(), batch["timestamp"].to_numpy()
        # Anonymous rows have no neighbours, so they can be cut between any two moments.
        marks = time if session[-1] == NOBODY else session
        if cut := int(np.searchsorted(marks, marks[-1])):
            yield _columns([*held, batch[:cut]])
            held = []
        held.append(batch[cut:])
    if held:
        yield _columns(held)


def _columns(batches: list[pa.RecordBatch]) -> Rows:
    """Null numbers become NaN."""
    table = pa.Table.from_batches(batches)
    return {name: table[name].to_numpy() for name in table.column_names}


def _settle(rows: Rows, counts: Counter[str]) -> Rows:
    """One row for each key. Counts those that were `given` by the files, and `changed` by them.

    What the files state replaces what was stored. Among their own repeats, the longest time wins.
    """
    differs = np.logical_or.reduce([rows[name][1:] != rows[name][:-1] for name in KEY])
    is_new = rows["is_new"]
    if differs.all():
        counts.update(dict.fromkeys(("given", "changed"), int(is_new.sum())))
        return rows
    starts = np.flatnonzero(np.r_[True, differs])
    views = {name: values[starts] for name, values in rows.items()}
    is_given, is_changed = (f.reduceat(is_new, starts) for f in (np.logical_or, np.logical_and))
    for name in ("engaged_seconds", "is_bot"):
        given, stored = (
            np.fmax.reduceat(np.where(side, rows[name], np.nan), starts)
            for side in (is_new, ~is_new)
        )
        views[name] = np.where(np.isnan(given), stored, given)
        is_changed |= ~np.isnan(given) & (given != stored)
    views["timezone"] = np.minimum.reduceat(rows["timezone"], starts)
    counts.update(given=int(is_given.sum()), changed=int(is_changed.sum()))
    return views
