"""Add files to a table of the workspace: whole or not at all, and once however often repeated."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from headsmith.data import files, formats, origins, storing, values, visitors
from headsmith.data.click_merging import ClickMerger
from headsmith.data.clicks import Codes
from headsmith.data.files.sheets import fold
from headsmith.data.merging import Merger
from headsmith.data.reading import Options, read_rows
from headsmith.data.sql import Connection
from headsmith.data.tables import CLICKS, TOTALS, Table, metadata, named
from headsmith.errors import HeadsmithError
from headsmith.workspace import Workspace


@dataclass(frozen=True)
class ImportResult:
    table: str
    rows_read: int
    rows_kept: int
    dropped: dict[str, int]
    """Reason to count. With `rows_kept`, these add up to `rows_read`."""


def import_files(
    workspace: Workspace,
    table: str,
    paths: Sequence[Path],
    *,
    format: str | None = None,
    columns: Mapping[str, str] = {},
    dates: Literal["day-first", "month-first"] | None = None,
    timezone: str = "UTC",
    period: tuple[str, str] | None = None,
) -> ImportResult:
    """Import files, folders and patterns, of which later ones correct earlier.

    `columns` maps our names to theirs. `period` is the first and last day of totals that lack them.
    """
    schema = named(table)
    if period and schema is not TOTALS:
        raise HeadsmithError("Only totals have a period.\nLeave out --period.")
    constants = dict(zip(("period_start", "period_end"), period or (), strict=False))
    candidates = formats.candidates(table, format)
    options = Options(candidates, _our_spelling(schema, columns), constants, dates)
    paths = files.expand(paths)

    with storing.changing(workspace, schema) as (connection, draft):
        notes, codes, key = storing.notes(workspace, schema), Codes(), None
        merger: Merger | ClickMerger
        if schema is CLICKS:
            merger = ClickMerger(connection, workspace.data, codes)
            key = _visitor_key(connection, workspace)
            notes[visitors.FINGERPRINT_FIELD] = visitors.fingerprint(key)
        else:
            merger = Merger(connection, schema, workspace.data)
        values.install(connection, timezone, key, codes)

        dropped, usable = Counter[str](), 0
        for path in paths:
            reading = read_rows(connection, schema, path, options)
            merger.add(reading)
            dropped += reading.dropped
            usable += reading.usable
        new, known = merger.write(draft, notes) if usable else (0, 0)
        if new:
            origins.check_draft(connection, workspace.data, schema, draft)
            storing.commit(workspace, draft)

    dropped += Counter({"repeated in this import": usable - new - known, "already imported": known})
    return ImportResult(table, new + dropped.total(), new, dict(dropped))


def _our_spelling(table: Table, columns: Mapping[str, str]) -> dict[str, str]:
    headings = {fold(heading): heading for heading in table.headings}
    for ours in columns:
        if fold(ours) not in headings:
            raise HeadsmithError(
                f"The table {table.name} has no column {ours}. "
                f"It has: {', '.join(headings.values())}.\n"
                "Put our name first and the file's second: --column OURS=THEIRS"
            )
    return {headings[fold(ours)]: theirs for ours, theirs in columns.items()}


def _visitor_key(connection: Connection, workspace: Workspace) -> str:
    file = CLICKS.file(workspace.data)
    notes = metadata(connection, file) if file.exists() else {}
    return visitors.visitor_key(workspace, notes.get(visitors.FINGERPRINT_FIELD))
