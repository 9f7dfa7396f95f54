"""Each step of the pipeline, once: paths and params in, files out.

DVC and Kubeflow both call these. Heavy imports are inside the steps, so that each loads only what
it uses. A task whose labels can't teach anything passes through the later steps untouched.
"""

import html
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from headsmith import __version__, fingerprints, languages, profiles, tasks
from headsmith.data import tables
from headsmith.params import DECISIVE, Params, TrainParams
from headsmith.progress import say
from headsmith.registry import deployment, promotion
from headsmith.registry.entry import Verdict
from headsmith.registry.store import Registry
from headsmith.tasks import labelling
from headsmith.tasks.labels import Labels

SKIPPED = "skipped.txt"


class Plan(NamedTuple):
    """What the steps depend on beside their input files. Each engine caches on this text."""

    labelling: str
    training: str
    code: str


def prepare(task: str, params: Params) -> Plan:
    settings = profiles.with_encoder(tasks.named(task).name, params).pinned()
    params = params.model_copy(update={"train": settings})
    return Plan(
        labelling=params.model_dump_json(include={"language", "label", "split"}),
        training=params.model_dump_json(include={"train", "tune"}),
        code=fingerprints.of_code(),
    )


def label(task: str, params: Params, data: Path, labels: Path) -> None:
    """Turn reader behaviour into labels."""
    labels.mkdir(parents=True, exist_ok=True)
    if reason := tasks.named(task).lacks(tables.present(data)):
        (labels / SKIPPED).write_text(reason)
        return
    made = labelling.label(tasks.named(task), params, data).teachable()
    if reason := made.shortfall():
        (labels / SKIPPED).write_text(reason)
        return
    languages.check(made.rows["headline"].drop_duplicates().tolist(), params.language)
    made.write(labels)
    say(f"{task}: labelled {made.describe_groups()}")


def tune(task: str, params: Params, labels: Path, study: Path, worker: int = 0) -> None:
    """Search for the training settings with the lowest validation loss."""
    summary: dict[str, Any] = {"name": None, "best": {}, "trials": []}
    if params.tune.trials > 1 and (made := _labels(labels)):
        from headsmith.training import search, studies

        opened = studies.open_study(_name_of_work(task, labels, params.train))
        search.search(opened, tasks.named(task), made, params.train, params.tune, worker)
        summary = studies.summarise(opened)
    _write_json(study / "study.json", summary)


def choose(shared: Path, study: Path) -> None:
    """Read a study again, once all the workers that shared it have finished."""
    summary = json.loads((shared / "study.json").read_text())
    if summary["name"]:
        from headsmith.training import studies

        summary = studies.summarise(studies.open_study(summary["name"]))
    _write_json(study / "study.json", summary)


def train(task: str, params: Params, labels: Path, study: Path, model: Path) -> None:
    """Take the best trial's weights, or fit them if they weren't kept; export and calibrate."""
    if not (made := _labels(labels)):
        _write_json(model / "lineage.json", {})
        return
    from headsmith.training import export, fit, shelf

    summary = json.loads((study / "study.json").read_text())
    kept = summary.pop("weights", None)
    fitted = shelf.take(kept, tasks.named(task), made) if kept else None
    if fitted is None:
        settings = params.train.model_copy(update=summary["best"])
        checkpoint = shelf.checkpoint(_name_of_work(task, labels, settings))
        fitted = fit.fit(tasks.named(task), made, settings, f"{task}: training", None, checkpoint)
    say(f"{task}: trained to a validation loss of {fitted.loss:.4f}; exporting")
    training = fitted.params.model_dump() | export.export(tasks.named(task), made, fitted, model)
    _write_json(model / "lineage.json", {"training": training, "study": summary})
    if kept:
        shelf.discard(kept)


def build(task: str, params: Params, made: Labels, folder: Path) -> Path:
    """Tune and train on labels that no engine made, as a study does. Returns the model's folder."""
    params = Params.parse(prepare(task, params).training, ["tune.workers=1"])
    made.write(folder / "labels")
    tune(task, params, folder / "labels", folder / "study")
    train(task, params, folder / "labels", folder / "study", folder / "model")
    return folder / "model"


def evaluate(task: str, labels: Path, model: Path, reports: Path) -> None:
    """Measure the exported model and the baselines on held-out rows."""
    for name in ("details", "roc", "calibration"):
        (reports / name).mkdir(parents=True, exist_ok=True)
    if not (made := _labels(labels)):
        _write_json(reports / "metrics.json", {})
        _explain_skip(labels, reports / "report.html")
        return
    from headsmith.evaluation import page, report
    from headsmith.inference.predictor import Predictor
    from headsmith.monitoring.reference import Reference

    say(f"{task}: evaluating")
    predictor = Predictor(model)
    predicted = report.predictions(made, predictor)
    report.write(tasks.named(task), predicted, reports)
    lineage = _lineage(made, model, reports)
    page.write(reports / "report.html", tasks.named(task), made, reports / "details", lineage)
    Reference.of(made, predictor, predicted).write(reports / "details/reference")


def drift(labels: Path, page: Path) -> None:
    """Show how the test rows differ from the training rows."""
    page.parent.mkdir(parents=True, exist_ok=True)
    if not (made := _labels(labels)):
        _explain_skip(labels, page)
        return
    from headsmith.monitoring import drift

    drift.between_splits(made, page)


def gate(
    task: str,
    params: Params,
    labels: Path,
    model: Path,
    reports: Path,
    drift: Path,
    candidate: Path,
) -> None:
    """Judge the model against chance, the baselines and today's champion. Never cached."""
    candidate.mkdir(parents=True, exist_ok=True)
    if not (made := _labels(labels)):
        reason = (labels / SKIPPED).read_text()
        Verdict(task=task, outcome="skipped", reasons=[reason]).write(candidate)
        return

    registry = Registry(params)
    live = registry.production()
    lineage = _lineage(made, model, reports)
    verdict = Verdict(
        task=task,
        outcome="unchanged",
        notes=made.notes,
        metrics=lineage["metrics"],
        model=lineage["model"],
        champion=live.models.get(task) if live else None,
    )
    if damaged := bool(live and registry.is_damaged(live)):
        say(f"{task}: the production release is damaged, so there is no champion to beat")
    if damaged or verdict.model != verdict.champion:
        import pandas as pd

        from headsmith.evaluation import gate, page

        predicted = pd.read_parquet(reports / "details/predictions.parquet")
        has_one = verdict.champion and not damaged
        champion = registry.models(live) / task if live and has_one else None
        judged = gate.judge(tasks.named(task), made, predicted, champion, params.gate)
        outcome = "rejected" if judged.reasons else "passed"
        verdict = verdict.model_copy(update={"outcome": outcome, "reasons": judged.reasons})
        decisive = params.model_dump(mode="json", include=DECISIVE)
        lineage |= {"params": decisive, "champion": verdict.champion}
        _gather(model, reports, drift, candidate)
        _write_json(candidate / "lineage.json", lineage)
        report = candidate / "reports/report.html"
        page.write(report, tasks.named(task), made, reports / "details", lineage, judged)
    verdict.write(candidate)


def release(params: Params, candidates: Sequence[Path]) -> list[Verdict]:
    """Package and register what passed, and promote it unless approval is manual. Never cached."""
    automatic = params.gate.approval == "automatic"
    return promotion.submit(Registry(params), candidates, automatic)


def deploy(params: Params) -> None:
    """Roll production out to the cluster, if there is one. Never cached."""
    deployment.follow(Registry(params))


def _name_of_work(task: str, labels: Path, settings: TrainParams) -> str:
    """The same for the same inputs, so that a step that was killed finds what it left."""
    inputs = fingerprints.of_folder(labels), settings.model_dump_json(), fingerprints.of_code()
    return f"{task}-{fingerprints.of_text(*inputs)}"


def _write_json(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=2))


def _gather(model: Path, reports: Path, drift: Path, candidate: Path) -> None:
    """Put a model and its reports in one folder, which stays whole in releases."""
    shutil.copytree(model, candidate, dirs_exist_ok=True, copy_function=shutil.copyfile)
    (candidate / "reports").mkdir(exist_ok=True)
    shutil.copyfile(reports / "details/figures.json", candidate / "reports/figures.json")
    shutil.copyfile(drift, candidate / "reports/drift.html")
    shutil.copytree(
        reports / "details/reference", candidate / "reference", copy_function=shutil.copyfile
    )


def _lineage(labels: Labels, model: Path, reports: Path) -> dict[str, Any]:
    from headsmith.inference.predictor import Card

    return {
        "model": Card.read(model).id,
        "metrics": json.loads((reports / "metrics.json").read_text()),
        "data": labels.data,
        "groups": labels.groups(),
        "dropped": labels.dropped,
        "notes": labels.notes,
        "code": {"version": __version__, "fingerprint": fingerprints.of_code()},
        **json.loads((model / "lineage.json").read_text()),
    }


def _labels(folder: Path) -> Labels | None:
    if (folder / SKIPPED).exists():
        return None
    return Labels.read(folder)


def _explain_skip(labels: Path, page: Path) -> None:
    reason = html.escape((labels / SKIPPED).read_text())
    page.write_text(f"<p>This task was skipped: {reason}.</p>\n")
