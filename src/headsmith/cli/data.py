"""`init`, `import`, `undo`, `simulate` and `label`."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here
from headsmith.errors import HeadsmithError
from headsmith.progress import say

if TYPE_CHECKING:
    from headsmith.data.importing import ImportResult

app = typer.Typer()

Table = Annotated[
    str,
    Argument(help="articles, clicks, totals, tests, preferences, posts, marks or compressions."),
]

BEST = ("train.profile=best", "tune.trials=24", "tune.minutes=60")
PROFILES = {"default": (), "best": BEST, "gpu": (*BEST, "kubeflow.gpus=1", "kubeflow.memory=16Gi")}


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    language: Annotated[str, Option(help="The headlines' ISO 639 code.")] = "en",
    profile: Annotated[
        Literal["default", "best", "gpu"],
        Option(help="best: larger encoders and a longer search. gpu: that, on Kubeflow's GPUs."),
    ] = "default",
    overrides: Annotated[
        list[str] | None, Option("--set", metavar="SECTION.KEY=VALUE", help="Write a param.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make a workspace."""
    from headsmith import workspace

    settings = [f"language={language.lower()}", *PROFILES[profile]]
    made = workspace.init(folder, [*settings, *(overrides or ())])
    if as_json:
        printing.document({"workspace": made.root})
    else:
        printing.line(f"Made {made.root}. Next, in it: headsmith import TABLE FILE")


@app.command("import")
def import_(
    table: Table,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="Files, folders or patterns.")],
    format: Annotated[str | None, Option(help="The export's format, if not recognised.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="OURS=THEIRS", help="The file's name for a column.")
    ] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None, Option(help="How to read 01/02/2025.")
    ] = None,
    timezone: Annotated[str, Option(help="The zone of times that name none.")] = "UTC",
    period: Annotated[
        tuple[str, str] | None,
        Option(metavar="FIRST LAST", help="The days that totals cover, if the file doesn't say."),
    ] = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Check files, add them to a table, and version it."""
    from headsmith.data import matching
    from headsmith.data.importing import import_files

    workspace = here(overrides)[0]
    pairs = [text.partition("=") for text in column or ()]
    if not all(all(pair) for pair in pairs):
        raise HeadsmithError("--column takes two names.\nWrite it as: --column session_id=visitor")
    columns = {ours: theirs for ours, _, theirs in pairs}
    result = import_files(
        workspace,
        table,
        files,
        format=format,
        columns=columns,
        dates=dates,
        timezone=timezone,
        period=period,
    )
    if as_json:
        printing.document(asdict(result))
    else:
        report_import(result)
    for match in matching.involving(table, workspace.data):
        (say if as_json else printing.line)(str(match))


@app.command()
def undo(table: Table, as_json: Json = False) -> None:
    """Put a table back as it was before its last import. Repeat it to go further back."""
    from headsmith.data import storing, tables

    exists = storing.undo(here()[0], tables.named(table))
    if as_json:
        printing.document({"table": table, "exists": exists})
    else:
        printing.line(f"Undid the {'last' if exists else 'only'} import of {table}.")


@app.command()
def simulate(
    seed: int = 0,
    articles: int = 2000,
    clicks: Annotated[int, Option(help="Roughly how many rows the click log has.")] = 300_000,
    tests: int = 600,
    promoted: Annotated[int, Option(help="How many articles get social posts.")] = 250,
    days: int = 120,
    start: Annotated[datetime, Option(formats=["%Y-%m-%d"])] = datetime(2025, 1, 1),
    drift_from: Annotated[
        float | None, Option(help="The share of the period after which readers' taste shifts.")
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="DIR", help="Write the raw files here, and import nothing.")
    ] = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Fill the workspace with a simulated newsroom whose truth is known."""
    from headsmith.data import simulator
    from headsmith.data.simulator.filling import fill

    newsroom = simulator.Newsroom(
        seed, articles, clicks, tests, days, start.date(), drift_from, promoted
    )
    if output:
        files = simulator.simulate(newsroom, output)
        if as_json:
            printing.document({"simulated": True, "files": files})
        else:
            printing.line(f"Wrote simulated {', '.join(files)} and their truth to {output}")
        return
    results = fill(here(overrides)[0], newsroom)
    if as_json:
        printing.document({"simulated": True, "tables": list(map(asdict, results))})
    else:
        for result in results:
            report_import(result, "simulated ")


@app.command()
def label(
    task: Annotated[str, Option(help="effectiveness, ranking, key_sentences or compression.")],
    output: Annotated[Path, Option(metavar="FILE")],
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Write a task's labels, and train nothing."""
    from headsmith import tasks
    from headsmith.data import storing
    from headsmith.data.frames import write_frame
    from headsmith.tasks import labelling

    workspace, params = here(overrides)
    chosen = tasks.named(task)
    storing.check_present(workspace)
    labels = labelling.label(chosen, params, workspace.data)
    write_frame(labels.rows[list(chosen.listing)], output)
    if as_json:
        counts = {"rows": len(labels.rows), "dropped": labels.dropped, "notes": labels.notes}
        printing.document({"task": task, "output": output, **counts})
        return
    printing.line(f"Wrote {len(labels.rows):,} rows to {output}.")
    _report_dropped(labels.dropped)
    for note in labels.notes:
        printing.line(note)


def report_import(result: "ImportResult", kind: str = "") -> None:
    printing.line(f"{kind}{result.table}: kept {result.rows_kept:,} of {result.rows_read:,} rows")
    _report_dropped(result.dropped)


def _report_dropped(dropped: dict[str, int]) -> None:
    for reason, count in dropped.items():
        printing.line(f"  {count:,} left out: {reason}")
