"""Other people's exports. `formats.yaml` describes them, in these terms."""

import re
from functools import cache
from importlib import resources

import yaml
from pydantic import BaseModel, ConfigDict

from headsmith.data.files import lines, streams
from headsmith.data.files.sheets import Sheet
from headsmith.data.sql import literal
from headsmith.errors import HeadsmithError

OURS = "headsmith"
HEADING = re.compile(r"\$\{(.+?)\}")


class Format(BaseModel):
    """In SQL over the file, `${Heading}` is a cell's text, or null if there is no such column."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    table: str
    signature: tuple[str, ...] = ()
    """Headings that only this format has together. `a|b` is either."""
    suffixes: tuple[str, ...] = ()
    """The types of file that it comes in, where its headings alone are too common to tell."""
    line: str | None = None
    """For a log with no header: how its lines begin, as a regular expression."""
    columns: dict[str, str] = {}
    """Our heading to theirs, where they differ. `a|b` is the first that the file has."""
    parts: dict[str, str] = {}
    """Names for SQL over the file that is needed more than once."""
    computed: dict[str, str] = {}
    """Our heading to SQL over the file for its text."""
    skipped: dict[str, str] = {}
    """Rows that are counted and never read: reason to SQL over the file."""
    event: str | None = None
    """SQL over the file for what a row shares with its own repeats. It becomes `event`."""
    extra: dict[str, str] = {}
    """Columns to read that the table lacks: name to kind."""
    derived: dict[str, str] = {}
    """What fills a column that is still empty: its name to SQL over the values read."""
    dropped: dict[str, str] = {}
    """Rows that are left out and counted: reason to SQL over the values read."""
    refused: dict[str, str] = {}
    """Rows that stop an import: message to SQL over the values read."""

    @property
    def headings(self) -> list[str]:
        return [h for names in (*self.signature, *self.columns.values()) for h in names.split("|")]

    def fits(self, sheet: Sheet) -> bool:
        return (
            all(first_of(names, sheet) is not None for names in self.signature)
            and (not self.suffixes or streams.suffix(sheet.path) in self.suffixes)
            and (not self.line or lines.has_line(sheet.path, [self.line]))
        )


def first_of(names: str, sheet: Sheet) -> int | None:
    return next((i for name in names.split("|") if (i := sheet.find(name)) is not None), None)


def over(sheet: Sheet, sql: str) -> str:
    """A format's SQL with this sheet's columns in it.

    `${#}` is the text above the header, and `${<Heading}` lists the cells to the left of a column.
    """

    def cells(heading: re.Match[str]) -> str:
        if heading[1] == "#":
            return literal(sheet.preamble.replace("\0", ""))
        if heading[1].startswith("<"):
            left = range(first_of(heading[1][1:], sheet) or 0)
            return f"[{', '.join(sheet.text(i, as_json=True) for i in left)}]"
        column = first_of(heading[1], sheet)
        return "NULL::VARCHAR" if column is None else sheet.text(column, as_json=True)

    return HEADING.sub(cells, sql)


@cache
def known() -> list[Format]:
    text = (resources.files("headsmith.data") / "formats.yaml").read_text(encoding="utf-8")
    return [Format(**fields) for fields in yaml.safe_load(text)]


def candidates(table: str, name: str | None) -> list[Format]:
    """The formats that a file of this table may be in. The last is taken where no other fits."""
    formats = [format for format in known() if format.table == table]
    if all(format.name != OURS for format in formats):
        formats.append(Format(name=OURS, table=table))
    if chosen := [format for format in formats if name is None or format.name == name.lower()]:
        return chosen
    raise HeadsmithError(
        f"{name} is not a format of {table}.\n"
        f"Choose from: {', '.join(format.name for format in formats)}."
    )
