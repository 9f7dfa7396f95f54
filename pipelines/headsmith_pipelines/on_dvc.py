"""Runs the pipeline on DVC, which skips the stages whose inputs haven't changed."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from headsmith import repository, steps
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.entry import Verdict

PLAN_FILES = steps.Plan("labelling.json", "training.json", "code.txt")


@dataclass(frozen=True)
class Outputs:
    """Where `dvc.yaml` expects a task's files, from the workspace's root."""

    plan: Path
    labels: Path
    study: Path
    model: Path
    reports: Path
    drift: Path

    @classmethod
    def of(cls, task: str) -> "Outputs":
        built = (Path("build", task, name) for name in ("plan", "labels", "study", "model"))
        plan, labels, study, model = built
        reports = Path("reports", task)
        return cls(plan, labels, study, model, reports, reports / "drift.html")


def run(params: Params, tasks: Sequence[str]) -> list[Verdict]:
    """Call it in the workspace's root."""
    _reproduce([f"{name}@{task}" for task in tasks for name in ("evaluate", "drift")], params)
    with tempfile.TemporaryDirectory(prefix="headsmith-") as scratch:
        for task in tasks:
            at = Outputs.of(task)
            steps.gate(task, params, at.labels, at.model, at.reports, at.drift, Path(scratch, task))
        verdicts = steps.release(params, [Path(scratch, task) for task in tasks])
    steps.deploy(params)
    return verdicts


def _reproduce(targets: list[str], params: Params) -> None:
    """DVC decides what is stale and records the results, but our own stages run in this process.

    Started afresh, each would spend longer on importing its libraries than most do on their work.
    """
    from dvc.exceptions import DvcException, ReproductionError
    from dvc.stage import run as running

    in_a_shell = running.cmd_run

    def execute(stale: Any, **options: Any) -> None:
        match str(stale.cmd).split():
            case ["headsmith", "step", name, task]:
                stage(name, task, params)
            case _:
                in_a_shell(stale, **options)

    remedy = "Mend the cause and run again: the stages that finished are kept."
    with repository.mended(Path(), remedy) as repo, patch.object(running, "cmd_run", execute):
        try:
            repo.reproduce(targets)
            return
        except ReproductionError as failure:
            if not (cause := failure.__cause__) or isinstance(cause, DvcException):
                raise
    # Raised out here, it keeps its own history, in which a library may have hidden a full disk.
    raise cause


def stage(name: str, task: str, params: Params) -> None:
    """What a stage's command in `dvc.yaml` does. Only `prepare` reads these params."""
    at = Outputs.of(task)
    match name:
        case "prepare":
            at.plan.mkdir(parents=True, exist_ok=True)
            for file, text in zip(PLAN_FILES, steps.prepare(task, params), strict=True):
                (at.plan / file).write_text(text, encoding="utf-8")
        case "label":
            steps.label(task, Params.read(at.plan / PLAN_FILES.labelling), Path("data"), at.labels)
        case "tune":
            alone = Params.read(at.plan / PLAN_FILES.training, ["tune.workers=1"])
            steps.tune(task, alone, at.labels, at.study)
        case "train":
            planned = Params.read(at.plan / PLAN_FILES.training)
            steps.train(task, planned, at.labels, at.study, at.model)
        case "evaluate":
            steps.evaluate(task, at.labels, at.model, at.reports)
        case "drift":
            steps.drift(at.labels, at.drift)
        case _:
            raise HeadsmithError(f"There is no step {name}.\nCorrect dvc.yaml.")
