"""The click log, which is a thousand times the size of the other tables.

It is stored in order of session and time, and no session spans two row groups. So whatever is
asked about a visit is answered by looking at neighbouring rows, one row group at a time.

Three columns are stored beside the table's own. `page` numbers the pairs of id and URL, and
`names_page` marks one row of each, so that no pass over the log has to read text. `timezone` is
the one that the row was imported under.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from headsmith.data.sql import MAX_THREADS
from headsmith.data.tables import CLICKS

Rows = dict[str, NDArray[Any]]
Result = TypeVar("Result")

NOBODY = 0
"""The session of an anonymous row, in arrays."""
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
        "page": pa.int32(),
        "names_page": pa.bool_(),
        "timezone": TEXT,
    }
)


class Codes:
    """Numbers from 1 for the ids and URLs being read, so that an import moves no text."""

    def __init__(self) -> None:
        self._codes: dict[str, int] = {}
        self._lock = threading.Lock()

    def __call__(self, text: str) -> int:
        with self._lock:
            return self._codes.setdefault(text, len(self._codes) + 1)

    def table(self) -> pa.Table:
        codes = pa.array(self._codes.values(), pa.int32())
        return pa.table({"text": pa.array(self._codes, pa.string()), "code": codes})


class Writer:
    """Writes a log, given whole sessions in order. `page` and `timezone` come as positions."""

    def __init__(self, file: Path, pages: pa.Table, zones: list[str]) -> None:
        self._pages, self._zones = pages.combine_chunks(), pa.array(zones)
        self._is_named = np.zeros(len(pages), bool)
        self.parquet = pq.ParquetWriter(
            file,
            SCHEMA,
            compression="zstd",
            use_dictionary=["article_id", "url", "timezone"],
            dictionary_pagesize_limit=2**27,
            write_statistics=["timestamp", "session", "is_ping", "names_page"],
            store_schema=False,
        )

    def write(self, rows: Rows) -> None:
        encoded = pa.array(rows["page"]).dictionary_encode()
        used, places = encoded.dictionary.to_numpy(), np.empty(len(encoded.dictionary), np.intp)
        places[encoded.indices.to_numpy()] = np.arange(len(encoded))
        names_page = np.zeros(len(encoded), bool)
        names_page[places[~self._is_named[used]]] = True
        self._is_named[used] = True

        pages = self._pages.take(used)
        columns = rows | {
            "session": pa.array(rows["session"], mask=rows["session"] == NOBODY),
            "article_id": pages["article_id"].dictionary_encode().take(encoded.indices),
            "url": pages["url"].dictionary_encode().take(encoded.indices),
            "engaged_seconds": pa.array(rows["engaged_seconds"], from_pandas=True),
            "is_bot": pa.array(rows["is_bot"] == 1, mask=np.isnan(rows["is_bot"])),
            "names_page": names_page,
            "timezone": pa.DictionaryArray.from_arrays(
                rows["timezone"].astype("int32"), self._zones
            ),
        }
        self.parquet.write_table(pa.table(columns, SCHEMA), row_group_size=len(encoded))


def each_group(
    data: Path, columns: list[str], function: Callable[[pa.Table], Result]
) -> Iterator[Result]:
    """Apply `function` to each row group, several at once."""
    file = CLICKS.file(data)
    if not file.exists():
        return
    metadata = pq.read_metadata(file)

    def apply(number: int) -> Result:
        with pq.ParquetFile(file, metadata=metadata) as log:
            return function(log.read_row_group(number, columns, use_threads=False))

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        yield from pool.map(apply, range(metadata.num_row_groups))
