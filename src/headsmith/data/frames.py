"""Tables as data frames, for the commands that take `--input` and `--output`."""

import gzip
import io
import re
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import IO, cast

import pandas as pd

from headsmith.data.files import open_sheet, streams
from headsmith.data.sql import connect
from headsmith.data.tables import TOTAL
from headsmith.data.values import ROUNDED, ROUNDED_ID
from headsmith.errors import HeadsmithError

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
DEFUSED = r"^'(\s*[=+\-@])"
NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
EXCEL_ROWS = 2**20 - 1
EXCEL_CELL_CHARACTERS = 32_767


def read_frame(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
    """The file's columns, and its rows in order but for totals.

    The named columns are text, in our spelling.
    """
    wanted = [*required, *optional]
    with connect() as connection, open_sheet(connection, path, wanted) as sheet:
        ours = {i: name for name in wanted if (i := sheet.find(name)) is not None}
        for name in required:
            if name not in ours.values():
                raise sheet.lacks([name], f"Rename the right one to {name}.")
        cells = (sheet.text(i) if i in ours else f"c{i}" for i in range(len(sheet.headings)))
        frame = connection.execute(
            f"SELECT {', '.join(cells)}, {sheet.is_total} AS is_total FROM ({sheet.query})"
        ).df()
    is_total = frame.pop("is_total")
    names = [ours.get(i, heading) for i, heading in enumerate(sheet.headings)]
    frame = frame.set_axis(_distinct(names), axis="columns")
    for name in (name for name in ours.values() if name.endswith("_id")):
        ids = frame[name].astype("str").str.strip()
        for row, id in ids[ids.str.fullmatch(ROUNDED_ID)].items():
            raise sheet.fault(cast(int, row), f'{name} "{id}" {ROUNDED}')
    # What `write_frame` puts before a would-be formula is not part of the text.
    texts = {
        n: frame[n].astype("str").str.replace(DEFUSED, r"\1", regex=True) for n in ours.values()
    }
    # A body stays as it is, since answers give offsets into it.
    texts |= {n: t.str.replace("\xa0", " ").str.strip() for n, t in texts.items() if n != "body"}
    frame = frame.assign(**texts)
    # Above the last row, a total has no text. One that has may be a story about the oil company.
    is_text = ~frame[required[0]].fillna("").str.strip().str.fullmatch(f"{TOTAL}|")
    is_total &= ~is_text | (frame.index == len(frame) - 1)
    return frame[~is_total].reset_index(drop=True)


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    """Write the type of file that the suffix names. A failure leaves any earlier file as it was."""
    if streams.suffix(path) not in WRITERS:
        raise HeadsmithError(
            f"{path} is not of a type that Headsmith writes.\n"
            f"End the name with one of: {', '.join(WRITERS)}."
        )
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with tempfile.TemporaryDirectory(prefix=".headsmith-", dir=path.parent) as folder:
            draft = Path(folder) / path.name
            with opener(draft, "wb") as file:
                WRITERS[streams.suffix(path)](frame, cast(IO[bytes], file))
            draft.replace(path)
    except OSError as error:
        raise HeadsmithError(
            f"{path} could not be written: {error.strerror}.\n"
            "Name a file in a folder that exists and that you may write to."
        ) from None


def _distinct(names: Sequence[str]) -> list[str]:
    """JSON and Parquet can't hold two columns of one name, so a second `note` is `note (2)`."""
    return [
        f"{name} ({count + 1})" if (count := names[:i].count(name)) else name
        for i, name in enumerate(names)
    ]


def _defuse(cell: object) -> object:
    is_formula = isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def _write_delimited(frame: pd.DataFrame, file: IO[bytes], separator: str) -> None:
    # As objects, whole numbers with gaps stay whole. With CRLF, a lone CR in a cell gets quoted.
    cells = [[_defuse(cell) for cell in row] for row in frame.astype(object).to_numpy()]
    safe = pd.DataFrame(cells, columns=[_defuse(name) for name in frame.columns], dtype=object)
    safe.to_csv(file, sep=separator, index=False, lineterminator="\r\n")


def _write_json(frame: pd.DataFrame, file: IO[bytes], *, lines: bool) -> None:
    text = frame.to_json(
        orient="records", lines=lines, force_ascii=False, date_format="iso", double_precision=15
    )
    file.write(text.encode())


def _write_workbook(frame: pd.DataFrame, file: IO[bytes]) -> None:
    texts = (cell for cell in frame.to_numpy().flat if isinstance(cell, str))
    if len(frame) > EXCEL_ROWS or any(len(text) > EXCEL_CELL_CHARACTERS for text in texts):
        raise HeadsmithError(
            f"Excel holds {EXCEL_ROWS:,} rows and {EXCEL_CELL_CHARACTERS:,} characters in a cell, "
            "and the result has more.\nWrite it to a .csv or .parquet file."
        )
    zoned = frame.select_dtypes("datetimetz")  # Excel has no time zones.
    frame = frame.assign(**{name: zoned[name].dt.tz_convert(None) for name in zoned.columns})
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as writer:
        # Left to itself, xlsxwriter makes formulas of "=A1" and "{=A1}", and links of URLs.
        writer.book.add_worksheet("Sheet1").add_write_handler(
            str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else 0
        )
        frame.to_excel(writer, index=False)
        writer.sheets["Sheet1"].autofit(700)
    file.write(content.getvalue())


WRITERS: dict[str, Callable[[pd.DataFrame, IO[bytes]], object]] = {
    ".csv": partial(_write_delimited, separator=","),
    ".tsv": partial(_write_delimited, separator="\t"),
    ".json": partial(_write_json, lines=False),
    ".jsonl": partial(_write_json, lines=True),
    ".parquet": lambda frame, file: file.write(frame.to_parquet(index=False)),
    ".xlsx": _write_workbook,
}
