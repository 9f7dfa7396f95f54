"""Other people's exports, described as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from headsmith.data.sheets import Sheet
from headsmith.errors import HeadsmithError


@dataclass(frozen=True)
class Format:
    name: str
    table: str
    signature: tuple[str, ...] = ()
    """Headings that only this format has."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Our heading to theirs, where they differ."""
    dropped: Mapping[str, str] = field(default_factory=dict)
    """Rows that are left out and counted: reason to SQL condition."""

    def fits(self, sheet: Sheet) -> bool:
        return all(sheet.find(heading) is not None for heading in self.signature)


FORMATS = (
    Format(
        "upworthy",
        "tests",
        signature=("clickability_test_id",),
        columns={
            "test_id": "clickability_test_id",
            "started_at": "created_at",
            "image_id": "eyecatcher_id",
        },
        dropped={
            "broken randomisation (2013-06-25 to 2014-01-10)": (
                "started_at::DATE BETWEEN '2013-06-25' AND '2014-01-10'"
            )
        },
    ),
)


def candidates(table: str, name: str | None) -> list[Format]:
    """The formats that a file of this table may be in. The last is taken where no other fits."""
    known = [format for format in FORMATS if format.table == table]
    known.append(Format("headsmith", table))
    chosen = [format for format in known if name is None or format.name == name.lower()]
    if not chosen:
        raise HeadsmithError(
            f"{name} is not a format of {table}.\n"
            f"Choose from: {', '.join(format.name for format in known)}."
        )
    return chosen
