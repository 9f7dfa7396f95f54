"""Open a file of any type as a sheet."""

import errno
import glob
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

import duckdb
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError

from headsmith.data.files import streams
from headsmith.data.files.delimited import open_delimited
from headsmith.data.files.feeds import open_feed
from headsmith.data.files.lines import has_line, open_lines
from headsmith.data.files.records import open_records
from headsmith.data.files.sheets import Sheet
from headsmith.data.files.workbooks import open_workbook
from headsmith.data.sql import Connection
from headsmith.errors import HeadsmithError


@contextmanager
def open_parquet(connection: Connection, path: Path, expected: Collection[str]) -> Iterator[Sheet]:
    source = streams.read_bytes(path) if streams.is_gzipped(path) else path
    with pyarrow.parquet.ParquetFile(source) as file:
        headings = file.schema_arrow.names
        names = [f"c{i}" for i in range(len(headings))]
        schema = file.schema_arrow.empty_table().rename_columns(names).schema
        batches = (batch.rename_columns(names) for batch in file.iter_batches())
        connection.register("batches", pa.RecordBatchReader.from_batches(schema, batches))
        nested = [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]
        try:
            yield Sheet(path, headings, "FROM batches", lambda row: f"row {row + 1}", nested)
        except duckdb.InvalidInputException:
            raise OSError("its data is damaged") from None


# These come from whoever takes the rows, and are no fault of the file.
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
OPENERS = {
    ".csv": open_delimited,
    ".tsv": open_delimited,
    ".txt": open_delimited,
    ".json": open_records,
    ".jsonl": open_records,
    ".ndjson": open_records,
    ".parquet": open_parquet,
    ".xlsx": open_workbook,
    ".xml": open_feed,
    ".rss": open_feed,
    ".atom": open_feed,
}


def expand(paths: Iterable[Path]) -> list[Path]:
    """The files that these files, folders and patterns stand for. Each's are in order of name."""
    files = []
    for path in paths:
        matches = [path] if path.exists() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
        if not (found := sorted({file for match in matches for file in _within(match)})):
            cause = "holds no files" if path.exists() else "does not exist"
            raise HeadsmithError(f"{path} {cause}.\nGive the path of the file to read.")
        files += found
    return files


def _within(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for file in path.rglob("*"):
        # Such as .DS_Store, Spark's _SUCCESS, Excel's lock files, and the log of a silent day.
        hidden = any(part.startswith((".", "_", "~$")) for part in file.relative_to(path).parts)
        if file.is_file() and file.stat().st_size and not hidden:
            yield file


@contextmanager
def open_sheet(
    connection: Connection, path: Path, expected: Collection[str], lines: Collection[str] = ()
) -> Iterator[Sheet]:
    """Yield the file's sheet, whose header is the row most like `expected`.

    A log with no header, known by a pattern in `lines`, is a sheet with the one column `line`.
    Run its query once, inside the block: faults that only a full read finds are raised on leaving.
    """
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise HeadsmithError(f"{path} {cause}.\nGive the path of the file to read.")
    try:
        opener = open_lines if has_line(path, lines) else OPENERS.get(streams.suffix(path))
        if not opener:
            raise HeadsmithError(
                f"{path} is not of a type that Headsmith reads.\n"
                f"Save it as one of: {', '.join(OPENERS)}."
            )
        with opener(connection, path, expected) as sheet:
            yield sheet
    except UnicodeError:
        raise HeadsmithError(
            f"{path} is not UTF-8 or UTF-16 text.\n"
            "Save it as UTF-8: in Excel, choose the type CSV UTF-8."
        ) from None
    except (OSError, EOFError, zlib.error, BadZipFile, CalamineError, pa.ArrowException) as error:
        if getattr(error, "errno", None) in DISK_FULL:
            raise
        raise HeadsmithError(
            f"{path} can't be read: {error}.\n"
            f"Check that it is a whole {streams.suffix(path)} file, with no password."
        ) from None
