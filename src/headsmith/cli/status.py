"""`status`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import typer

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here

if TYPE_CHECKING:
    from headsmith.status import Status, TableStatus

app = typer.Typer()


@app.command()
def status(overrides: Overrides = None, as_json: Json = False) -> None:
    """What the workspace holds, what can train, what is in production, and what to run next."""
    from headsmith.status import of

    found = of(*here(overrides))
    if as_json:
        printing.document(_document(found))
        return

    if found.tables:
        rows = [_row(name, table) for name, table in found.tables.items()]
        printing.table(rows, ["table", "rows", "from", "to", "matched"])
    else:
        printing.line("There are no tables yet.")
    printing.line()
    for table in found.tables.values():
        if table.match and table.match.misses:
            printing.line(f"{table.match}\n")
    for name, task in found.tasks.items():
        printing.line(f"{name} {'can' if task.can_train else 'cannot'} train: {task.reason}.")
    if live := found.production:
        printing.line(f"\nRelease {live.release} is in production: {', '.join(live.tasks)}.")
    else:
        printing.line(f"\n{found.registry_fault or 'No release is in production.'}")
    printing.line(f"Next: {found.next}")


def _row(name: str, table: "TableStatus") -> dict[str, str | None]:
    return {
        "table": name,
        "rows": f"{table.rows:,}",
        "from": f"{table.first:%F}" if table.first else None,
        "to": f"{table.last:%F}" if table.last else None,
        "matched": f"{table.match.share:.1%}" if table.match else None,
    }


def _document(found: "Status") -> dict[str, Any]:
    document = asdict(found)
    for name, table in found.tables.items():
        if table.match:
            document["tables"][name]["match"]["share"] = table.match.share
    if live := found.production:
        document["production"] = {"release": live.release, "tasks": live.tasks}
    return document
