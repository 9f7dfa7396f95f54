"""A model's predictions on held-out rows, and the figures and plot points drawn from them."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_curve

from headsmith.evaluation import baselines, breakdown, calibration, metrics
from headsmith.inference.predictor import Predictor
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task


def predictions(labels: Labels, predictor: Predictor) -> pd.DataFrame:
    """The validation and test cases, with a column of logits for the model and each baseline."""
    held_out = [labels.to_judge(split).assign(split=split) for split in ("validation", "test")]
    cases = pd.concat(held_out, ignore_index=True)
    return cases.assign(
        model=calibration.predict(predictor, labels.rows, cases), **baselines.predict(labels, cases)
    )


def figures(task: Task, test: pd.DataFrame) -> dict[str, Any]:
    """By slice of the test cases, then by predictor, then by metric."""
    slices = {"all": test, task.clear: test[test["clear"]]}
    if test["axis"].nunique() > 1:
        slices |= {str(axis): cases for axis, cases in test.groupby("axis")}
    return {
        name: {
            "cases": len(cases),
            "groups": cases["group"].nunique(),
            "calibration_error": round(metrics.calibration_error(cases, "model"), 4),
            **{column: metrics.all_with_intervals(cases, column) for column in _predictors(test)},
        }
        for name, cases in slices.items()
        if len(cases)
    }


def write(task: Task, predicted: pd.DataFrame, folder: Path) -> None:
    test = predicted[predicted["split"] == "test"]
    measured = figures(task, test)
    predicted.to_parquet(folder / "details/predictions.parquet", index=False)
    (folder / "details/figures.json").write_text(json.dumps(measured, indent=2))
    (folder / "metrics.json").write_text(json.dumps(_headline(task, measured), indent=2))
    (folder / "details/confusion.json").write_text(json.dumps(breakdown.confusion(test)))

    for axis, cases in test.groupby("axis"):
        false, true, threshold = roc_curve(cases["truth"], expit(cases["model"]).round(2))
        roc = {"false_positive_rate": false, "true_positive_rate": true}
        plots = {
            "roc": pd.DataFrame(roc | {"threshold": threshold.clip(max=1)}),
            "calibration": metrics.reliability(cases, "model"),
        }
        for name, points in plots.items():
            points.to_csv(folder / name / f"{axis}.csv", index=False, float_format="%.4f")


def _predictors(cases: pd.DataFrame) -> list[str]:
    return [name for name in ("model", *baselines.NAMES) if name in cases]


def _headline(task: Task, measured: dict[str, Any]) -> dict[str, float]:
    """The few figures that fit across the screen in `dvc metrics show`."""
    overall = measured["all"]
    rivals = [overall[name][task.metric]["value"] for name in baselines.NAMES if name in overall]
    return {
        task.metric: overall["model"][task.metric]["value"],
        "best_baseline": max(rivals),
        "log_loss": overall["model"]["log_loss"]["value"],
        "calibration_error": overall["calibration_error"],
    }
