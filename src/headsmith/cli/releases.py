"""`releases`: the registry."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, registry
from headsmith.errors import HeadsmithError
from headsmith.progress import say

if TYPE_CHECKING:
    from headsmith.registry.entry import Entry
    from headsmith.registry.store import Registry

app = typer.Typer(help="List, approve and roll back releases.", no_args_is_help=True)


@app.command("list")
def list_(overrides: Overrides = None, as_json: Json = False) -> None:
    """Every release, newest first."""
    store = registry(overrides)
    entries = [_facts(entry) for entry in store.entries()]
    if store.cluster.namespace:
        _compare_with_cluster(store, entries)
    if as_json:
        printing.document(entries)
    elif entries:
        printing.table(entries, ["release", "status", "deployed", "pruned", "tasks", "created_at"])
        for entry in entries[:3]:
            for reason in entry["reasons"]:
                printing.line(f"{entry['release']}: {reason}")
    else:
        printing.line("There are no releases yet. Make one with: headsmith run")


@app.command()
def show(
    release: Annotated[str | None, Argument(help="The default is production.")] = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """A release, and where each of its models came from."""
    store = registry(overrides)
    entry = store.serving(release)
    lineage, files = store.lineage(entry), store.location_of(entry)
    if as_json:
        printing.document(_facts(entry) | {"files": files, "lineage": lineage})
        return
    printing.line(f"Release {entry.release}: {entry.status}, made {entry.created_at:%F %R} UTC")
    for remark in (
        [f"Approved by {entry.approved_by}."] if entry.approved_by else []
    ) + entry.reasons:
        printing.line(remark)
    for task, origin in lineage.items():
        printing.line(f"\n{task}: model {origin['model']}")
        facts = {
            "test rows": origin["metrics"],
            "groups": origin["groups"],
            "data": origin["data"],
            "training": {k: origin["training"][k] for k in ("encoder", "revision", "epochs")},
            "export": {"precision": "int8" if origin["training"]["int8"]["kept"] else "float32"},
            "search": {"trials": len(origin["study"]["trials"])},
            "code": origin["code"],
        }
        for name, values in facts.items():
            printing.line(f"  {name:10} {', '.join(f'{k} {v}' for k, v in values.items())}")
        for note in origin["notes"]:
            printing.line(f"  {note}")
    printing.line("\nIt has been pruned." if entry.pruned else f"\nIts files are in {files}")


@app.command()
def approve(release: str, overrides: Overrides = None, as_json: Json = False) -> None:
    """Put a pending release's new models into production."""
    from headsmith.registry import deployment, promotion

    entry = promotion.approve(store := registry(overrides), release)
    deployment.follow(store)
    _announce(entry, as_json)


@app.command()
def reject(
    release: str,
    reason: Annotated[str, Option(help="Kept with the release.")] = "",
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Turn a pending release down."""
    from headsmith.registry import promotion

    _announce(promotion.reject(registry(overrides), release, reason), as_json)


@app.command()
def rollback(
    release: Annotated[str | None, Argument(help="The default is the one before.")] = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Put an earlier release back into production."""
    from headsmith.registry import deployment, promotion

    entry = promotion.rollback(store := registry(overrides), release)
    deployment.follow(store)
    _announce(entry, as_json)


def _compare_with_cluster(store: "Registry", entries: list[dict[str, Any]]) -> None:
    from headsmith.registry import deployment

    try:
        deployed = deployment.deployed(store)
    except HeadsmithError as error:
        say(str(error))
        return
    for entry in entries:
        entry["deployed"] = entry["release"] == deployed
    live = next((entry["release"] for entry in entries if entry["status"] == "production"), None)
    if live != deployed:
        say(
            f"The cluster and the registry disagree: it has release {deployed or 'none'}, and "
            f"production is {live or 'none'}.\nRoll production out with: headsmith deploy"
        )


def _facts(entry: "Entry") -> dict[str, Any]:
    inner = {"barred", "champions", "checksum", "format", "run_id"}
    return entry.model_dump(mode="json", exclude=inner) | {"tasks": entry.tasks}


def _announce(entry: "Entry", as_json: bool) -> None:
    if as_json:
        printing.document(_facts(entry))
    else:
        state = "in production" if entry.status == "production" else entry.status
        printing.line(f"Release {entry.release} is {state}.")
