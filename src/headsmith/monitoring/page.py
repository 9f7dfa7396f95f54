"""The monitor's report: what moved, in words, and the trend across checks."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from plotly.graph_objects import Figure

from headsmith import pages
from headsmith.evaluation import charts
from headsmith.monitoring.examination import Examination
from headsmith.monitoring.findings import Check, Kind

HISTORY = 90
PAGE = "index.html"
LINES: dict[Kind, str] = {
    "input": "What is published",
    "prediction": "The model's answers",
    "decay": "Accuracy lost",
    "requests": "Drafts",
}


def write(
    check: Check, examined: Sequence[Examination], history: Sequence[Check], folder: Path
) -> None:
    """Evidently's pages go beside it."""
    shutil.rmtree(folder, ignore_errors=True)
    for each in examined:
        for source, compared in each.comparisons.items():
            file = folder / f"{each.task.name}-{source}.html"
            each.yardstick.draw(compared.rows, compared.shifts, file)
    trends = {task: _trend(task, history) for task in check.tasks}
    pages.write(
        folder / PAGE,
        "monitor.html",
        check=check,
        examined=examined,
        trends=trends,
        history=history,
    )


def _trend(task: str, history: Sequence[Check]) -> Figure | None:
    checks = [check for check in reversed(history) if task in check.tasks]
    if sum(bool(check.tasks[task].strengths) for check in checks) < 2:
        return None
    figure = charts.blank("Time of the check (UTC)", "Times the limit", 300)
    for kind, name in LINES.items():
        values = [check.tasks[task].strengths.get(kind) for check in checks]
        if any(value is not None for value in values):
            figure.add_scatter(x=[check.at for check in checks], y=values, name=name)
    figure.add_hline(1, line=charts.GUIDE, annotation_text="limit")
    return figure.update_layout(showlegend=True).update_yaxes(rangemode="tozero")
