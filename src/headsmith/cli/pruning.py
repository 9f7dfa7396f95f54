"""`prune`."""

from functools import partial
from typing import Annotated

import typer
from typer import Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here

app = typer.Typer()


@app.command()
def prune(
    keep: Annotated[int, Option(min=0, help="How many of the newest releases stay whole.")] = 10,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go.")] = False,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Delete caches and old releases. Production, its rollback target and all data stay."""
    from rich.filesize import decimal

    from headsmith import caches
    from headsmith.registry import retention
    from headsmith.registry.store import Registry

    workspace, params = here(overrides)
    registry, freed = Registry(params, workspace.root), 0
    with workspace.exclusive():
        # One by one, because on a full disk each makes the room that the next needs.
        for find in (
            partial(caches.scratch, workspace),
            partial(caches.unpacked, registry),
            partial(caches.earlier_outputs, workspace),
        ):
            freed += caches.size(paths := find())
            caches.delete(() if dry_run else paths)
        entries = (retention.expendable if dry_run else retention.prune)(registry, keep)

    releases = [entry.release for entry in entries]
    if as_json:
        printing.document({"dry_run": dry_run, "cache_bytes": freed, "releases": releases})
    else:
        which = f"the files of releases {', '.join(releases)}" if releases else "no release"
        verb = "Would delete" if dry_run else "Deleted"
        printing.line(f"{verb} {decimal(freed)} of caches, and {which}.")
