"""CSV and TSV. Python finds the header and the line of a fault; DuckDB reads the rows."""

import csv
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from headsmith.data.files import streams
from headsmith.data.files.sheets import HEADER_WITHIN_ROWS, Sheet, any_filled, likeness_to_header
from headsmith.data.sql import Connection, literal
from headsmith.data.tables import TOTAL
from headsmith.errors import HeadsmithError

# The first never occurs in text, so a list of headlines may hold commas without quoting them.
SEPARATORS = "\x1f,;\t|"
# DuckDB keeps each line that it rejects, raw, and too many of them would spill to disk.
MAX_REJECTS = 100_000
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
    header = max(
        (r for sep in SEPARATORS for r in islice(_records(path, sep), HEADER_WITHIN_ROWS)),
        key=lambda record: (likeness_to_header(record.cells, expected), -record.number),
        default=Record(1, 1, [], ","),
    )

    def place(row: int) -> str:
        below = islice(_records(path, header.separator), header.number, None)
        rows = (r for r in below if "".join(r.cells).strip() and r.cells != header.cells)
        # A comment or a sum of another width is no row.
        width = len(header.cells)
        rows = (r for r in rows if len(r.cells) >= width and not any(r.cells[width:]))
        return f"line {next(islice(rows, row, None)).line}"

    connection.execute("DROP TABLE IF EXISTS reject_errors; DROP TABLE IF EXISTS reject_scans")
    # Given the file itself, DuckDB fails on mixed line endings, and can lose every row without a
    # word when it skips a title. So it gets only the rows, with their endings made alike.
    with streams.open_text(path) as text:
        *above, _ = [*islice(_parse(text, header.separator), header.number)] or [header]
        preamble = "\n".join(" ".join(record.cells) for record in above)
        with streams.piped(text) as rows:
            yield Sheet(path, header.cells, _query(rows, header), place, preamble=preamble)
    _check_rejects(connection, path, header)


def _records(path: Path, separator: str) -> Iterator[Record]:
    with streams.open_text(path) as text:
        yield from _parse(text, separator)


def _parse(text: TextIO, separator: str) -> Iterator[Record]:
    csv.field_size_limit(streams.MAX_ROW_BYTES)
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    line = 1
    # Under the wrong separator, a quote can seem to open a cell that never ends.
    with suppress(csv.Error):
        for number, cells in enumerate(reader, start=1):
            yield Record(number, line, cells, separator)
            line = reader.line_num + 1


def _query(rows: str, header: Record) -> str:
    columns = ", ".join(f"c{i}: 'VARCHAR'" for i in range(len(header.cells)))
    # Exports that were joined end to end repeat their header.
    differs = " OR ".join(
        f"c{i} IS DISTINCT FROM nullif({literal(cell)}, '')" for i, cell in enumerate(header.cells)
    )
    return f"""
        FROM read_csv(
            '{rows}', columns = {{{columns}}}, header = false, auto_detect = false,
            delim = {literal(header.separator)}, quote = '"', escape = '"', new_line = '\\n',
            max_line_size = {streams.MAX_ROW_BYTES}, store_rejects = true,
            rejects_limit = {MAX_REJECTS}
        )
        WHERE {any_filled(len(header.cells))} AND ({differs})
    """


def _check_rejects(connection: Connection, path: Path, header: Record) -> None:
    """Raise for the first line that DuckDB rejected, unless it is blank, a comment or a sum."""
    first = connection.execute(
        rf"""
        SELECT line, error_type FROM reject_errors
        QUALIFY count(*) OVER () >= {MAX_REJECTS} OR NOT regexp_matches(
            csv_line, '^[\s\pZ,;|]*($|#(\s|$)|{TOTAL}\s*($|[,;|\t]))|[,;|\t]Grand total\s*$'
        )
        ORDER BY line LIMIT 1
        """
    ).fetchone()
    if first:
        number, fault = header.number + first[0], first[1]
        record = next(islice(_records(path, header.separator), number - 1, None), None)
        line = record.line if record else number
        raise HeadsmithError(f"{path}, line {line}: {FAULTS[fault]}")
