"""`run`, and the `step` that `dvc.yaml` calls."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here

if TYPE_CHECKING:
    from headsmith.registry.entry import Verdict

app = typer.Typer()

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
    on: Annotated[Literal["dvc", "kfp-local", "kubeflow"], Option(help="The engine.")] = "dvc",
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


@app.command(hidden=True)
def step(name: str, task: str) -> None:
    """One stage of dvc.yaml."""
    from headsmith_pipelines import on_dvc

    on_dvc.stage(name, task)


def summary(verdicts: Sequence["Verdict"]) -> dict[str, object]:
    made = next((v.release for v in verdicts if v.outcome in ("released", "pending")), None)
    return {"release": made, "tasks": {v.task: v.model_dump(exclude={"task"}) for v in verdicts}}


def report(verdicts: Sequence["Verdict"]) -> None:
    for verdict in verdicts:
        printing.line(
            f"{verdict.task}: {OUTCOMES[verdict.outcome].format(release=verdict.release)}"
        )
        if verdict.metrics:
            figures = (f"{name.replace('_', ' ')} {v:.3f}" for name, v in verdict.metrics.items())
            printing.line(f"  On test rows: {', '.join(figures)}")
        for remark in (*verdict.reasons, *verdict.notes):
            printing.line(f"  {remark}")
