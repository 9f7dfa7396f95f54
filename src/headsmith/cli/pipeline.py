"""`run`, `monitor`, and the `step` that `dvc.yaml` calls."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here

if TYPE_CHECKING:
    from headsmith.registry.entry import Verdict

app = typer.Typer()

Engine = Annotated[Literal["dvc", "kfp-local", "kubeflow"], Option(help="The engine that trains.")]

OUTCOMES = {
    "released": "in production, as release {release}",
    "pending": "passed the gate; approve it with: headsmith releases approve {release}",
    "rejected": "rejected, and listed as {release}",
    "unchanged": "this model is already in production",
    "skipped": "skipped",
}


@app.command()
def run(
    task: Annotated[list[str] | None, Option(help="Only this task. Repeat for more.")] = None,
    on: Engine = "dvc",
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Label, tune, train and evaluate, then release what passes the gate."""
    from headsmith_pipelines import engines

    verdicts = engines.run(*here(overrides), task or (), on)
    if as_json:
        printing.document(summary(verdicts))
    else:
        report(verdicts)


@app.command()
def monitor(
    retrain: Annotated[
        bool, Option("--retrain", help="Also retrain or roll back, where that is due.")
    ] = False,
    on: Engine = "dvc",
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Check the production release for drift and decay."""
    from headsmith.monitoring.page import PAGE
    from headsmith_pipelines import watching

    workspace, params = here(overrides)
    check = watching.monitor(workspace, params, retrain, on)
    page = workspace.root / watching.REPORTS / PAGE
    if as_json:
        tasks = {
            name: {"verdict": task.verdict}
            | task.model_dump(mode="json", exclude={"format", "task"})
            for name, task in check.tasks.items()
        }
        due = bool(check.doing("due", "retrained"))
        facts = {"verdict": check.verdict, "reasons": check.reasons, "retrain": due, "report": page}
        printing.document(facts | {"release": check.release, "tasks": tasks})
        return
    printing.line(f"Release {check.release}: {check.verdict.replace('_', ' ')}")
    for reason in check.reasons:
        printing.line(f"  {reason}")
    if check.doing("due"):
        printing.line("Start it with: headsmith monitor --retrain")
    printing.line(f"The report is {page}")


@app.command(hidden=True)
def step(name: str, task: str) -> None:
    """One stage of dvc.yaml."""
    from headsmith_pipelines import on_dvc

    on_dvc.stage(name, task, here()[1])


def summary(verdicts: Sequence["Verdict"]) -> dict[str, object]:
    made = next((v.release for v in verdicts if v.outcome in ("released", "pending")), None)
    return {"release": made, "tasks": {v.task: v.model_dump(exclude={"task"}) for v in verdicts}}


def report(verdicts: Sequence["Verdict"]) -> None:
    for verdict in sorted(verdicts, key=lambda verdict: verdict.outcome != "skipped"):
        printing.line(
            f"{verdict.task}: {OUTCOMES[verdict.outcome].format(release=verdict.release)}"
        )
        if verdict.metrics:
            figures = (f"{name.replace('_', ' ')} {v:.3f}" for name, v in verdict.metrics.items())
            printing.line(f"  On test rows: {', '.join(figures)}")
            ours = next(iter(verdict.metrics.values()))
            if ours < verdict.metrics["best_baseline"] and verdict.outcome != "rejected":
                printing.line("  There are too few test rows to tell it from that baseline.")
        for remark in (*verdict.reasons, *verdict.notes):
            printing.line(f"  {remark}")
