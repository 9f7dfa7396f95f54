"""Runs the pipeline on DVC, which skips the stages whose inputs haven't changed."""

import os
import sysconfig
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from headsmith import steps
from headsmith.data.versions import repository
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.entry import Verdict

# Carries `--set` to the `prepare` stage, so that params.yaml stays as it is.
PARAMS_VARIABLE = "HEADSMITH_PARAMS"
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
    environment = {
        PARAMS_VARIABLE: params.model_dump_json(),
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")]),
    }
    targets = [f"{stage}@{task}" for task in tasks for stage in ("evaluate", "drift")]
    remedy = "Mend the cause and run again: the stages that finished are kept."
    with patch.dict(os.environ, environment), repository(Path(), remedy) as repo:
        repo.reproduce(targets)

    with tempfile.TemporaryDirectory(prefix="headsmith-") as scratch:
        for task in tasks:
            at = Outputs.of(task)
            steps.gate(task, params, at.labels, at.model, at.reports, at.drift, Path(scratch, task))
        verdicts = steps.release(params, [Path(scratch, task) for task in tasks])
    steps.deploy(params)
    return verdicts


def stage(name: str, task: str) -> None:
    """What a stage's command in `dvc.yaml` does."""
    at = Outputs.of(task)
    match name:
        case "prepare":
            given = os.environ.get(PARAMS_VARIABLE)
            params = Params.parse(given) if given else Params.read(Path("params.yaml"))
            at.plan.mkdir(parents=True, exist_ok=True)
            for file, text in zip(PLAN_FILES, steps.prepare(task, params), strict=True):
                (at.plan / file).write_text(text, encoding="utf-8")
        case "label":
            steps.label(task, Params.read(at.plan / PLAN_FILES.labelling), Path("data"), at.labels)
        case "tune":
            alone = Params.read(at.plan / PLAN_FILES.training, ["tune.workers=1"])
            steps.tune(task, alone, at.labels, at.study)
        case "train":
            params = Params.read(at.plan / PLAN_FILES.training)
            steps.train(task, params, at.labels, at.study, at.model)
        case "evaluate":
            steps.evaluate(task, at.labels, at.model, at.reports)
        case "drift":
            steps.drift(at.labels, at.drift)
        case _:
            raise HeadsmithError(f"There is no step {name}.\nCorrect dvc.yaml.")
