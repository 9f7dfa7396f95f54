"""A file as a grid of cells under headings, whatever its type."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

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
        if found and self.headings[found[0]] in self.nested:
            raise HeadsmithError(
                f"{self.path} has lists or objects under {heading}.\n"
                "Export one plain value for each row, or rename the column to leave it out."
            )
        return found[0] if found else None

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
