"""Excel workbooks."""

import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from headsmith.data.files import streams
from headsmith.data.files.sheets import HEADER_WITHIN_ROWS, Sheet, likeness_to_header
from headsmith.data.sql import Connection
from headsmith.errors import HeadsmithError

MAX_CELLS = 20_000_000

Rows = dict[int, list[str]]
"""The rows that hold anything, by the number that Excel shows."""


@contextmanager
def open_workbook(connection: Connection, path: Path, expected: Collection[str]) -> Iterator[Sheet]:
    tabs = _tabs(path)
    headers = {name: _header(rows, expected) for name, rows in tabs.items()}
    likeness = {name: likeness_to_header(tabs[name][n], expected) for name, n in headers.items()}
    name, *others = sorted(tabs, key=lambda name: likeness[name], reverse=True)
    if others and likeness[others[0]][0] == likeness[name][0] > 0:
        raise HeadsmithError(
            f"{path} has the table's columns on two sheets, {name} and {others[0]}.\n"
            "Save each sheet as a file of its own."
        )
    headings = tabs[name][headers[name]]
    numbers = [n for n, row in tabs[name].items() if n > headers[name] and row != headings]
    columns = {
        f"c{i}": pa.array([tabs[name][number][i] or None for number in numbers], pa.string())
        for i in range(len(headings))
    }
    connection.register("worksheet", pa.table(columns))
    above = "\n".join(" ".join(row) for n, row in tabs[name].items() if n < headers[name])
    yield Sheet(path, headings, "FROM worksheet", lambda row: f"row {numbers[row]}", preamble=above)


def _tabs(path: Path) -> dict[str, Rows]:
    content = streams.read_bytes(path)
    with zipfile.ZipFile(content) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    streams.check_expansion(path, path.stat().st_size, unpacked)
    content.seek(0)
    workbook = CalamineWorkbook.from_filelike(content)
    tabs = {}
    for tab in workbook.sheets_metadata:
        if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible:
            cells = workbook.get_sheet_by_name(tab.name, load_merged_cells=False)
            if cells.total_height * cells.total_width > MAX_CELLS:
                raise HeadsmithError(
                    f"{path} has over {MAX_CELLS:,} cells on one sheet.\nSave it as a CSV file."
                )
            grid = cells.to_python(skip_empty_area=False)
            texts = enumerate(([_text(cell) for cell in row] for row in grid), start=1)
            if rows := {number: row for number, row in texts if "".join(row).strip()}:
                tabs[tab.name] = rows
    if not tabs:
        raise HeadsmithError(f"{path} is empty.\nExport it again, with a header and rows.")
    return tabs


def _header(rows: Rows, expected: Collection[str]) -> int:
    opening = list(rows)[:HEADER_WITHIN_ROWS]
    return max(opening, key=lambda number: likeness_to_header(rows[number], expected))


def _text(cell: object) -> str:
    # Excel keeps 15 digits. A longer id comes out with an exponent, and is refused as rounded.
    return f"{cell:.15g}" if isinstance(cell, float | int) and type(cell) is not bool else str(cell)
