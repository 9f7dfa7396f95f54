"""Simulated rows and real ones never share a workspace."""

from pathlib import Path

from headsmith.data.sql import Connection
from headsmith.data.tables import CLICKS, TABLES, Table, click_pages, parquet
from headsmith.errors import HeadsmithError

SIMULATED = r"sim-\d+-\d{8}"
# What names a row, in order of preference.
NAMES = ("test_id", "post_id", "article_id", "url", "headline", "sentence")
# A stored table is all of one origin, so its first rows speak for it.
SAMPLE = 10_000


def check(connection: Connection, data: Path, *, simulated: bool) -> None:
    """Refuse to add rows of this origin to the tables in `data`, if they are of the other."""
    for table in TABLES.values():
        if (file := table.file(data)).exists():
            sample = f"(FROM {parquet(file)} LIMIT {SAMPLE})"
            if (not simulated) in _origins(connection, table, sample):
                held, added = ("real", "simulated") if simulated else ("simulated", "real")
                raise HeadsmithError(
                    f"{data.parent} holds {held} data, which must not be mixed with {added} rows.\n"
                    "Make another workspace for them with: headsmith init DIR"
                )


def check_draft(connection: Connection, data: Path, table: Table, draft: Path) -> None:
    rows = f"({click_pages(draft)})" if table is CLICKS else parquet(draft)
    for simulated in (found := _origins(connection, table, rows)):
        check(connection, data, simulated=simulated)
    if len(found) > 1:
        raise HeadsmithError("The files mix simulated rows with real ones.\nImport only one kind.")


def _origins(connection: Connection, table: Table, rows: str) -> set[bool]:
    names = ", ".join(name for name in NAMES if any(c.name == name for c in table.columns))
    query = f"SELECT DISTINCT regexp_matches(coalesce({names}), '^{SIMULATED}') FROM {rows}"
    return {found for (found,) in connection.execute(query).fetchall()} - {None}
