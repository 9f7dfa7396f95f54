"""Open a file of any type as a sheet."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile

import duckdb
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError

from headsmith.data import streams
from headsmith.data.delimited import open_delimited
from headsmith.data.records import open_records
from headsmith.data.sheets import Sheet
from headsmith.data.sql import Connection
from headsmith.data.workbooks import open_workbook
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


OPENERS = {
    ".csv": open_delimited,
    ".tsv": open_delimited,
    ".txt": open_delimited,
    ".json": open_records,
    ".jsonl": open_records,
    ".ndjson": open_records,
    ".parquet": open_parquet,
    ".xlsx": open_workbook,
}


@contextmanager
def open_sheet(connection: Connection, path: Path, expected: Collection[str]) -> Iterator[Sheet]:
    """Yield the file's sheet, whose header is the row most like `expected`.

    Run its query once, inside the block: faults that only a full read finds are raised on leaving.
    """
    if not path.is_file():
        cause = "is not a file" if path.exists() else "does not exist"
        raise HeadsmithError(f"{path} {cause}.\nGive the path of the file to read.")
    if streams.suffix(path) not in OPENERS:
        raise HeadsmithError(
            f"{path} is not of a type that Headsmith reads.\n"
            f"Save it as one of: {', '.join(OPENERS)}."
        )
    try:
        with OPENERS[streams.suffix(path)](connection, path, expected) as sheet:
            yield sheet
    except UnicodeError:
        raise HeadsmithError(
            f"{path} is not UTF-8 text.\nSave it as UTF-8: in Excel, choose the type CSV UTF-8."
        ) from None
    except (OSError, EOFError, zlib.error, BadZipFile, CalamineError, pa.ArrowException) as error:
        raise HeadsmithError(
            f"{path} can't be read: {error}.\n"
            f"Check that it is a whole {streams.suffix(path)} file, with no password."
        ) from None
