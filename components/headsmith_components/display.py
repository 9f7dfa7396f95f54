"""Puts an evaluation where Kubeflow's UI shows it."""

import csv
import json
import shutil
from pathlib import Path

from kfp.dsl import HTML, ClassificationMetrics, Metrics


def show(reports: Path, metrics: Metrics, plots: ClassificationMetrics, page: HTML) -> None:
    shutil.copyfile(reports / "report.html", page.path)
    # The UI reads metadata alone, but kfp.local reuses a step only if each output has a file.
    shutil.copyfile(reports / "metrics.json", metrics.path)
    Path(plots.path).touch()
    figures = json.loads((reports / "metrics.json").read_text())
    if not figures:
        return
    for name, value in figures.items():
        metrics.log_metric(name, value)

    # An artifact holds one matrix and one curve, so they are the first axis's.
    axis, matrix = min(json.loads((reports / "details/confusion.json").read_text()).items())
    plots.log_confusion_matrix([f"{axis}: no", f"{axis}: yes"], matrix)
    with (reports / "roc" / f"{axis}.csv").open() as file:
        _, *points = csv.reader(file)
    plots.log_roc_curve(
        *([float(value) for value in column] for column in zip(*points, strict=True))
    )
