"""The click log, which is a thousand times the size of the other tables.

It is stored in order of session and time, and no session spans two row groups. So whatever is
asked about a visit is answered by looking at neighbouring rows, one row group at a time.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from headsmith.data.sql import MAX_THREADS, Connection
from headsmith.data.tables import CLICKS, parquet, stored_rows

if TYPE_CHECKING:
    from headsmith.data.reading import Reading

Rows = dict[str, NDArray[Any]]
Result = TypeVar("Result")

GROUP_ROWS = 2**18
TEXTS = ("article_id", "url", "timezone")
KEY = ("session", "timestamp", "article_id", "url", "twin")
NOBODY = 0
TEXT = pa.dictionary(pa.int32(), pa.string())
SCHEMA = pa.schema(
    {
        "timestamp": pa.timestamp("us"),
        "session": pa.uint64(),
        "article_id": TEXT,
        "url": TEXT,
        "engaged_seconds": pa.float64(),
        "is_bot": pa.bool_(),
        "is_ping": pa.bool_(),
        "timezone": TEXT,
    }
)

# `timezone` is the one that a row was imported under. A stored row whose clock showed the same
# time in another zone is the same view, which is now being corrected.
STORED = """
    SELECT stored.* REPLACE (ids.code AS article_id, urls.code AS url, zones.code AS timezone),
        stored.timezone AS zone, 0 AS file
    FROM {file} AS stored
    LEFT JOIN texts AS ids ON ids.text = stored.article_id
    LEFT JOIN texts AS urls ON urls.text = stored.url
    JOIN texts AS zones ON zones.text = stored.timezone
"""
UNLESS_REZONED = """
    FROM earlier WHERE zone = current_setting('TimeZone')
    UNION ALL
    FROM (FROM earlier WHERE zone <> current_setting('TimeZone')) AS old ANTI JOIN incoming AS new
    ON timezone(old.zone, timezone('UTC', old.timestamp))
            = timezone(current_setting('TimeZone'), timezone('UTC', new.timestamp))
        AND (old.session, old.article_id, old.url)
            IS NOT DISTINCT FROM (new.session, new.article_id, new.url)
"""
# `twin` tells apart the rows of one session, time and page that are not repeats of each other:
# pings of different lengths, and the first and second anonymous view of a file.
SORTED = """
    WITH given AS NOT MATERIALIZED (FROM incoming UNION ALL BY NAME ({earlier})),
    numbered AS (
        SELECT *, if(is_ping, 1 + least(1000 * coalesce(engaged_seconds, 0), 1e9), 0)::INT AS twin
        FROM given WHERE session IS NOT NULL
        UNION ALL
        SELECT *, row_number() OVER (
            PARTITION BY file, timestamp, article_id, url, is_ping ORDER BY engaged_seconds, is_bot
        )::INT * 2 + is_ping::INT
        FROM given WHERE session IS NULL
    )
    SELECT coalesce(session, 0) AS session, timestamp, coalesce(ids.rank, 0) AS article_id,
        coalesce(urls.rank, 0) AS url, twin, is_ping, engaged_seconds, is_bot::TINYINT AS is_bot,
        zones.rank AS timezone, file > 0 AS is_new
    FROM numbered
    LEFT JOIN texts AS ids ON ids.code = numbered.article_id
    LEFT JOIN texts AS urls ON urls.code = numbered.url
    JOIN texts AS zones ON zones.code = coalesce(numbered.timezone, {zone})
    ORDER BY 1, 2, 3, 4, 5
"""


class Pages:
    """Numbers for the ids and URLs of a log, so that sorting and spilling it moves no text."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._lock = threading.Lock()

    def code(self, text: str) -> int:
        if (code := self._codes.get(text)) is None:
            with self._lock:
                code = self._codes.setdefault(text, len(self._codes))
        return code

    def ranked(self) -> pa.Table:
        """Each `text` with its `code`, and its `rank` from 1 in alphabetical order."""
        codes = pa.array(self._codes.values(), pa.int32())
        table = pa.table({"text": pa.array(self._codes, pa.string()), "code": codes})
        ranks = pa.array(np.arange(1, len(table) + 1, dtype=np.int32))
        return table.sort_by("text").append_column("rank", ranks)


class ClickMerger:
    """As `merging.Merger`, in one sort. The order of a log's rows and files means nothing."""

    def __init__(self, connection: Connection, data: Path, pages: Pages) -> None:
        self._connection, self._pages, self._files = connection, pages, 0
        self._stored = CLICKS.file(data)
        stored_rows(connection, CLICKS, data)  # Refuses a newer format.

    def add(self, reading: "Reading") -> None:
        self._files += 1
        target = "CREATE TABLE incoming AS" if self._files == 1 else "INSERT INTO incoming"
        self._connection.execute(
            f"{target} SELECT {CLICKS.names}, {self._files} AS file FROM parsed; DROP TABLE cells"
        )

    def write(self, file: Path, notes: Mapping[str, str]) -> tuple[int, int]:
        """Write the table. Return how many rows of the files are new, and how many it had."""
        new = known = 0
        texts, batches = self._sorted()
        with pq.ParquetWriter(
            file,
            SCHEMA,
            compression="zstd",
            use_dictionary=list(TEXTS),
            dictionary_pagesize_limit=2**27,
            store_schema=False,
        ) as writer:
            writer.add_key_value_metadata(notes)
            for rows in _whole_sessions(batches):
                views, is_given, is_changed = _settle(rows)
                new += int(is_changed.sum())
                known += int((is_given & ~is_changed).sum())
                writer.write_table(_as_stored(views, texts), row_group_size=len(is_given))
        return new, known

    def _sorted(self) -> tuple[pa.Array, Iterable[pa.RecordBatch]]:
        connection = self._connection
        [(zone,)] = connection.execute("SELECT current_setting('TimeZone')").fetchall()
        self._pages.code(zone)
        earlier = "SELECT NULL::INTEGER AS timezone WHERE false"
        if self._stored.exists():
            source = parquet(self._stored)
            for name in TEXTS:
                found = connection.execute(f"SELECT DISTINCT {name} FROM {source}").fetchall()
                for text in filter(None, (text for (text,) in found)):
                    self._pages.code(text)
            earlier = f"WITH earlier AS NOT MATERIALIZED ({STORED.format(file=source)}) "
            earlier += "FROM earlier" if found == [(zone,)] else UNLESS_REZONED
        texts = self._pages.ranked()
        connection.from_arrow(texts).create("texts")
        query = SORTED.format(earlier=earlier, zone=self._pages.code(zone))
        batches = connection.sql(query).to_arrow_reader(GROUP_ROWS)
        return pa.concat_arrays([pa.nulls(1, pa.string()), *texts["text"].chunks]), batches


def _whole_sessions(batches: Iterable[pa.RecordBatch]) -> Iterator[Rows]:
    held: list[pa.RecordBatch] = []
    for batch in batches:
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


def _settle(rows: Rows) -> tuple[Rows, NDArray[np.bool_], NDArray[np.bool_]]:
    """One row for each key, whether the files had it, and whether they changed it.

    What the files state replaces what was stored. Among their own repeats, the longest time wins.
    """
    differs = np.logical_or.reduce([rows[name][1:] != rows[name][:-1] for name in KEY])
    starts = np.flatnonzero(np.r_[True, differs])
    is_new = rows["is_new"]
    views = {name: values[starts] for name, values in rows.items()}
    is_changed = np.logical_and.reduceat(is_new, starts)
    for name in ("engaged_seconds", "is_bot"):
        given, stored = (
            np.fmax.reduceat(np.where(side, rows[name], np.nan), starts)
            for side in (is_new, ~is_new)
        )
        views[name] = np.where(np.isnan(given), stored, given)
        is_changed |= ~np.isnan(given) & (given != stored)
    views["timezone"] = np.minimum.reduceat(rows["timezone"], starts)
    return views, np.logical_or.reduceat(is_new, starts), is_changed


def _as_stored(views: Rows, texts: pa.Array) -> pa.Table:
    def text(ranks: NDArray[np.int32]) -> pa.DictionaryArray:
        used = pa.array(ranks, mask=ranks == 0).dictionary_encode()
        return pa.DictionaryArray.from_arrays(used.indices, texts.take(used.dictionary))

    return pa.table(
        {
            "timestamp": views["timestamp"],
            "session": pa.array(views["session"], mask=views["session"] == NOBODY),
            "article_id": text(views["article_id"]),
            "url": text(views["url"]),
            "engaged_seconds": pa.array(views["engaged_seconds"], from_pandas=True),
            "is_bot": pa.array(views["is_bot"] == 1, mask=np.isnan(views["is_bot"])),
            "is_ping": views["is_ping"],
            "timezone": text(views["timezone"]),
        },
        SCHEMA,
    )


def each_group(
    data: Path, columns: list[str], function: Callable[[pa.Table], Result]
) -> Iterator[Result]:
    """Apply `function` to each row group, several at once. Text comes as dictionary arrays."""
    file = CLICKS.file(data)
    if not file.exists():
        return
    metadata = pq.read_metadata(file)

    def apply(number: int) -> Result:
        with pq.ParquetFile(file, metadata=metadata, read_dictionary=TEXTS) as log:
            return function(log.read_row_group(number, columns, use_threads=False))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        yield from pool.map(apply, range(metadata.num_row_groups))
