"""Add files to a table of the workspace: whole or not at all, and once however often repeated."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from headsmith.data import formats, merging, storing, values, visitors
from headsmith.data.reading import Options, read_rows
from headsmith.data.sheets import fold
from headsmith.data.sql import Connection, connect
from headsmith.data.tables import TABLES, Kind, Table, metadata, stored_rows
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
) -> ImportResult:
    """Import `paths`, of which later ones correct earlier. `columns` maps our names to theirs."""
    if table not in TABLES:
        raise HeadsmithError(f"{table} is not a table.\nChoose from: {', '.join(TABLES)}.")
    schema = TABLES[table]
    options = Options(formats.candidates(table, format), _our_spelling(schema, columns), dates)

    with workspace.exclusive(), connect() as connection:
        storing.check_current(workspace, schema)
        merging.begin(connection, stored_rows(connection, schema, workspace.data))
        key = _visitor_key(connection, workspace, schema)
        values.install(connection, timezone, key)

        sheets, dropped, usable = [], Counter[str](), 0
        for number, path in enumerate(paths):
            sheet, unusable = read_rows(connection, schema, path, options)
            sheets.append(sheet)
            dropped += unusable
            usable += merging.add_file(connection, schema, number)
        new, known = merging.merge(connection, schema, sheets)

        if new:
            notes = {visitors.FINGERPRINT_FIELD: visitors.fingerprint(key)} if key else {}
            storing.store(connection, workspace, schema, "merged", notes)

    dropped += Counter({"repeated in this import": usable - new - known, "already imported": known})
    return ImportResult(table, new + dropped.total(), new, dict(dropped))


def _our_spelling(table: Table, columns: Mapping[str, str]) -> dict[str, str]:
    headings = {fold(column.heading): column.heading for column in table.columns}
    for ours in columns:
        if fold(ours) not in headings:
            raise HeadsmithError(
                f"The table {table.name} has no column {ours}. "
                f"It has: {', '.join(headings.values())}.\n"
                "Put our name first and the file's second: --column OURS=THEIRS"
            )
    return {headings[fold(ours)]: theirs for ours, theirs in columns.items()}


def _visitor_key(connection: Connection, workspace: Workspace, table: Table) -> str | None:
    if all(column.kind is not Kind.VISITOR for column in table.columns):
        return None
    file = table.file(workspace.data)
    notes = metadata(connection, file) if file.exists() else {}
    return visitors.visitor_key(workspace, notes.get(visitors.FINGERPRINT_FIELD))
