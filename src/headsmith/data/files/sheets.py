"""A file as a grid of cells under headings, whatever its type."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from headsmith.data.tables import TOTAL
from headsmith.errors import HeadsmithError

HEADER_WITHIN_ROWS = 100
MAX_COLUMNS = 2000


@dataclass(frozen=True)
class Sheet:
    path: Path
    headings: Sequence[str]
    query: str
    """SQL for the rows that hold anything, in order, with columns named c0, c1 and so on."""
    place: Callable[[int], str]
    """Where the user finds the row of this index: `line 12`."""
    nested: Collection[str] = ()
    """The headings over lists or objects."""
    preamble: str = ""
    """The text above the header."""

    def __post_init__(self) -> None:
        if not any(self.headings):
            raise HeadsmithError(f"{self.path} is empty.\nExport it again, with a header and rows.")
        if len(self.headings) > MAX_COLUMNS:
            raise HeadsmithError(
                f"{self.path} has over {MAX_COLUMNS:,} columns.\nExport only those you need."
            )

    def find(self, heading: str) -> int | None:
        """The column under this heading, in any letter case or spacing."""
        found = [i for i, given in enumerate(self.headings) if fold(given) == fold(heading)]
        if len(found) > 1:
            raise HeadsmithError(
                f"{self.path} has {len(found)} columns named {heading}.\n"
                "Rename or remove all but one."
            )
        return found[0] if found else None

    def text(self, column: int, *, as_json: bool = False) -> str:
        """SQL for a column's cells. Lists and objects are refused, unless they may come as JSON."""
        if self.headings[column] not in self.nested:
            return f"c{column}::VARCHAR"
        if not as_json:
            raise HeadsmithError(
                f"{self.path} has lists or objects under {self.headings[column]}.\n"
                "Export one plain value for each row, or rename the column to leave it out."
            )
        return f"coalesce(try_cast(c{column} AS JSON)::VARCHAR, c{column}::VARCHAR)"

    @property
    def is_total(self) -> str:
        """SQL for whether a row adds the others up: its first filled cell says so."""
        cells = ", ".join(f"c{i}::VARCHAR" for i in range(min(len(self.headings), 3)))
        return rf"coalesce(regexp_full_match(coalesce({cells}), '\s*{TOTAL}\s*'), false)"

    def lacks(self, headings: Sequence[str], remedy: str) -> HeadsmithError:
        return HeadsmithError(
            f"{self.path} has no column for {' or '.join(headings)}. "
            f"It has: {', '.join(shorten(given) for given in self.headings if given)}.\n{remedy}"
        )

    def fault(self, row: int, message: str) -> HeadsmithError:
        return HeadsmithError(f"{self.path}, {self.place(row)}: {message}")


def fold(heading: str) -> str:
    """What `Article ID`, `articleId` and `article_id` have in common."""
    return re.sub(r"[\s_\-\ufeff\u200b]", "", heading.casefold())


def likeness_to_header(cells: Sequence[str], expected: Collection[str]) -> tuple[int, int]:
    """Sorts the header above a title or a row: it has most known headings, or else most cells."""
    known = {fold(heading) for heading in expected} & {fold(cell) for cell in cells}
    return len(known), sum(1 for cell in cells if cell.strip())


def shorten(text: str, limit: int = 60) -> str:
    """A cell as it can be shown in a message."""
    shown = "".join(character if character.isprintable() else " " for character in text[:limit])
    return shown + "…" * (len(text) > limit)


def any_filled(width: int) -> str:
    """SQL for whether a row holds anything but white space."""
    filled = (rf"regexp_matches(c{i}::VARCHAR, '[^\s\pZ]')" for i in range(width))
    return f"({' OR '.join(filled) or 'false'})"
