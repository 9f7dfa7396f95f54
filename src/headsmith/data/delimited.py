"""CSV and TSV. Python finds the header and the line of a fault; DuckDB reads the rows."""

import csv
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import duckdb

from headsmith.data import streams
from headsmith.data.quoting import file_literal, literal
from headsmith.data.sheets import HEADER_WITHIN_ROWS, Sheet, any_filled, likeness_to_header
from headsmith.data.sql import Connection
from headsmith.errors import HeadsmithError

# The first never occurs in text, so a list of headlines may hold commas without quoting them.
SEPARATORS = "\x1f,;\t|"
FAULTS = {
    "MISSING COLUMNS": "the row has fewer cells than the header.\n"
    "Add the missing separators, or remove the line if it is not a row.",
    "TOO MANY COLUMNS": "the row has more cells than the header.\n"
    "Put double quotes round any cell that holds the separator.",
    "UNQUOTED VALUE": "a double quote opens a cell and does not close it.\n"
    'Quote the whole cell, and write each quote inside it twice: """Yes,"" she said".',
    "LINE SIZE OVER MAXIMUM": f"the row is over {streams.MAX_ROW_BYTES // streams.MEGABYTE} MB.\n"
    "Shorten it, or close the double quote that runs on.",
}


@dataclass(frozen=True)
class Record:
    number: int
    line: int
    """Ahead of `number` once a quoted cell has held a line break."""
    cells: list[str]
    separator: str


@contextmanager
def open_delimited(
    connection: Connection, path: Path, expected: Collection[str]
) -> Iterator[Sheet]:
    streams.check_text(path)
    header = max(
        (r for sep in SEPARATORS for r in islice(_records(path, sep), HEADER_WITHIN_ROWS)),
        key=lambda record: (likeness_to_header(record.cells, expected), -record.number),
        default=Record(1, 1, [], ","),
    )

    def place(row: int) -> str:
        below = islice(_records(path, header.separator), header.number, None)
        rows = (r for r in below if "".join(r.cells).strip() and r.cells != header.cells)
        return f"line {next(islice(rows, row, None)).line}"

    connection.execute("DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans")
    try:
        yield Sheet(path, header.cells, _query(path, header), place)
    except duckdb.InvalidInputException:
        raise HeadsmithError(
            f"{path} mixes Windows and Unix line endings, or is not a CSV file.\n"
            "Save it again with one kind of line ending."
        ) from None
    _check_rejects(connection, path, header)


def _records(path: Path, separator: str) -> Iterator[Record]:
    csv.field_size_limit(streams.MAX_ROW_BYTES)
    with streams.open_text(path) as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        line = 1
        # Under the wrong separator, a quote can seem to open a cell that never ends.
        with suppress(csv.Error):
            for number, cells in enumerate(reader, start=1):
                yield Record(number, line, cells, separator)
                line = reader.line_num + 1


def _query(path: Path, header: Record) -> str:
    columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(len(header.cells)))
    # Exports that were joined end to end repeat their header.
    differs = " OR ".join(
        f"c{i} IS DISTINCT FROM nullif({literal(cell)}, '')" for i, cell in enumerate(header.cells)
    )
    return f"""
        FROM read_csv(
            {file_literal(path)}, columns = {{{columns}}}, header = false, skip = {header.number},
            delim = {literal(header.separator)}, quote = '"', escape = '"',
            new_line = '{_line_ending(path, header)}', max_line_size = {streams.MAX_ROW_BYTES},
            compression = '{"gzip" if streams.is_gzipped(path) else "none"}',
            auto_detect = false, hive_partitioning = false, store_rejects = true
        )
        WHERE {any_filled(len(header.cells))} AND ({differs})
    """


def _line_ending(path: Path, header: Record) -> str:
    """The header's own: DuckDB would take the first in the file, even from inside a cell."""
    last = header.line + "".join(header.cells).count("\n")
    with streams.open_text(path) as file:
        line = next(islice(file, last - 1, None), "")
    return r"\r\n" if line.endswith("\r\n") else r"\r" if line.endswith("\r") else r"\n"


def _check_rejects(connection: Connection, path: Path, header: Record) -> None:
    first = connection.execute(
        r"""
        SELECT line, error_type FROM reject_errors
        WHERE regexp_matches(csv_line, '[^\s\pZ,;|]') ORDER BY line LIMIT 1
        """
    ).fetchone()
    if first:
        number, fault = first
        record = next(islice(_records(path, header.separator), number - 1, None), None)
        line = record.line if record else number
        raise HeadsmithError(f"{path}, line {line}: {FAULTS[fault]}")
