"""The accuracy benchmark's results beside their goals, as a table and a plot."""

from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure


class Goal(NamedTuple):
    title: str
    set: str
    measure: str
    form: str
    plain: float
    """What a plainly fine-tuned MiniLM got."""
    default: float
    best: float


GOALS = [
    Goal("Upworthy, all pairs", "upworthy", "accuracy", ".1%", 0.646, 0.66, 0.68),
    Goal("Upworthy, significant", "upworthy", "significant_accuracy", ".1%", 0.789, 0.82, 0.845),
    Goal("CNN, AUC", "cnn", "auc", ".3f", 0.688, 0.70, 0.72),
    Goal("Key sentences, spoiling", "spoiling", "over_position", "+.3f", 0.035, 0.06, 0.08),
    Goal("Key sentences, usatoday-cnn", "usatoday-cnn", "over_position", "+.3f", 0.035, 0.06, 0.08),
    Goal("Compression, F1", "compression", "f1", ".3f", 0.827, 0.84, 0.855),
]
PROFILES = ("default", "best")


def seeds(results, goal, profile):
    return results[(results["set"] == goal.set) & (results["profile"] == profile)][goal.measure]


def measured(results):
    return [goal for goal in GOALS if (results["set"] == goal.set).any()]


def table(results):
    lines = ["| | Plain MiniLM | Default | Its goal | `best` | Its goal |", "|---" * 6 + "|"]
    for goal in measured(results):
        cells = [goal.title, format(goal.plain, goal.form)]
        for profile in PROFILES:
            found, wanted = seeds(results, goal, profile), getattr(goal, profile)
            cells.append(format(found.mean(), goal.form) if len(found) else "")
            cells.append(format(wanted, goal.form) + ", missed" * bool(found.mean() < wanted))
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def plot(results, file):
    matplotlib.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "headsmith", "font.size": 9}
    )
    figure = Figure(figsize=(9, 4.6), layout="constrained")
    panels = figure.subplots(2, 3)
    for goal, panel in zip(measured(results), panels.flat, strict=False):
        panel.plot(0, goal.plain, "o", color="grey")
        for place, profile in enumerate(PROFILES, 1):
            found = seeds(results, goal, profile)
            dots = panel.plot([place] * len(found), found, "o", color="C0", alpha=0.7)
            line = panel.hlines(getattr(goal, profile), place - 0.3, place + 0.3, "C1")
        panel.set(title=goal.title, xlim=(-0.5, 2.5))
        panel.set_xticks(range(3), ["Plain MiniLM", "Default", "best"])
        panel.yaxis.set_major_formatter(f"{{x:{goal.form}}}")
    figure.legend([dots[0], line], ["One seed", "Goal"], loc="outside lower center", ncols=2)
    figure.savefig(file, metadata={"Date": None})
