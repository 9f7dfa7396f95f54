"""The run report: one page that says what a model is, how good it is, and what became of it."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from headsmith import pages
from headsmith.data.needs import MIN_GROUPS
from headsmith.evaluation import baselines, breakdown, charts, metrics, quadrants
from headsmith.evaluation.gate import CHANCE, Judgement
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task

PREDICTORS = {
    "model": "This model",
    "champion": "The model in production",
    "tfidf": "Letter patterns (TF-IDF)",
    "section": "Section and access",
    "position": "Position",
    "length": "Number of characters",
    "majority": "Always the same answer",
}
METRICS = {"auc": "AUC", "accuracy": "Accuracy", "log_loss": "Log loss"}
# A task that has more to show than rows and cases names its module here, and has its own template.
EXTRAS = {"effectiveness": quadrants}


def write(
    path: Path,
    task: Task,
    labels: Labels,
    details: Path,
    lineage: dict[str, Any],
    judgement: Judgement | None = None,
) -> None:
    """`details` is as `report.write` left it. Without a judgement, the page has no verdict."""
    test = pd.read_parquet(details / "predictions.parquet").query("split == 'test'")
    figures = json.loads((details / "figures.json").read_text())
    overall = {name: figures["all"][name] for name in PREDICTORS if name in figures["all"]}
    best = max(
        (n for n in baselines.NAMES if n in overall), key=lambda n: overall[n][task.metric]["value"]
    )
    extras = EXTRAS.get(task.name)
    properties = _properties(task, labels.rows) | (extras.properties(labels.rows) if extras else {})
    trials = lineage["study"]["trials"]
    ranges = {PREDICTORS[name]: figure[task.metric] for name, figure in overall.items()}
    pages.write(
        path,
        f"report/{task.name if extras else 'task'}.html",
        task=task,
        labels=labels,
        lineage=lineage,
        judgement=judgement,
        min_groups=MIN_GROUPS,
        predictors=PREDICTORS,
        metrics=METRICS,
        figures=figures,
        best=best,
        duel=_duel(judgement.duel) if judgement and judgement.duel is not None else None,
        periods=_periods(labels.rows),
        confusion=breakdown.confusion(test),
        slices=breakdown.slices(test, properties, task.metric, best),
        mistakes=breakdown.mistakes(test, labels.rows),
        plots={
            "ranges": charts.intervals(ranges, METRICS[task.metric], CHANCE),
            "roc": charts.roc(test),
            "calibration": charts.calibration(test),
            "search": charts.search(trials),
        },
        **(extras.describe(labels, test) if extras else {}),
    )


def _properties(task: Task, rows: pd.DataFrame) -> dict[str, "pd.Series[Any]"]:
    named = {name.capitalize(): rows[name] for name in ("section", "access") if name in rows}
    lengths = breakdown.quarters(rows[task.unit].str.len(), "characters")
    return named | {f"{task.unit.capitalize()} length": lengths}


def _duel(cases: pd.DataFrame) -> dict[str, Any]:
    return {"groups": cases["group"].nunique()} | {
        column: metrics.all_with_intervals(cases, column) for column in ("model", "champion")
    }


def _periods(rows: pd.DataFrame) -> dict[str, str]:
    spans = rows.dropna(subset="time").groupby("split")["time"].agg(["min", "max"])
    return {str(split): f"{first:%F} to {last:%F}" for split, first, last in spans.itertuples()}
