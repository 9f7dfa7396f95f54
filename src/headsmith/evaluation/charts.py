"""The plots that every task's report has, and the look that all plots share."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from plotly.graph_objects import Figure
from sklearn.metrics import roc_curve

from headsmith.evaluation import metrics

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK = "#0072b2", "#e69f00", "#009e73", "#cc79a7"
GREY, INK = "#8c8c8c", "#222222"
GUIDE = {"color": GREY, "dash": "dot", "width": 1}


def blank(x: str, y: str, height: int = 360) -> Figure:
    axis = {"gridcolor": "#eee", "linecolor": GREY, "zeroline": False, "automargin": True}
    return Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 10, "r": 20, "t": 30, "b": 10},
            "font": {"family": "system-ui, sans-serif", "size": 13, "color": INK},
            "colorway": [BLUE, ORANGE, GREEN, PINK],
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "xaxis": axis | {"title": {"text": x, "standoff": 8}},
            "yaxis": axis | {"title": {"text": y, "standoff": 8}},
        }
    )


def intervals(figures: Mapping[str, Mapping[str, float]], title: str, chance: float) -> Figure:
    """A dot and its range for each name. The first is the one that the page is about."""
    values = pd.DataFrame(figures).T
    figure = blank(title, "", 90 + 34 * len(values))
    figure.add_scatter(
        x=values["value"],
        y=values.index,
        mode="markers",
        marker={"size": 11, "color": [BLUE] + [GREY] * (len(values) - 1)},
        error_x={
            "array": values["high"] - values["value"],
            "arrayminus": values["value"] - values["low"],
            "color": GREY,
        },
        hoverinfo="x",
    )
    figure.add_vline(chance, line=GUIDE, annotation_text="chance", annotation_position="top")
    return figure.update_yaxes(autorange="reversed", ticksuffix="  ")


def roc(test: pd.DataFrame) -> Figure:
    figure = square("False alarms, of all noes", "Hits, of all yeses")
    for axis, cases in test.groupby("axis"):
        false, true, _ = roc_curve(cases["truth"], cases["model"].round(2))
        figure.add_scatter(x=false.round(4), y=true.round(4), name=axis, mode="lines")
    return figure


def calibration(test: pd.DataFrame) -> Figure:
    figure = square("The chance that the model gave", "How often it happened")
    for axis, cases in test.groupby("axis"):
        bins = metrics.reliability(cases, "model")
        figure.add_scatter(x=bins["predicted"], y=bins["observed"], name=axis, mode="lines+markers")
    return figure


def search(trials: Sequence[Mapping[str, Any]]) -> Figure:
    figure = blank("Trial", "Validation loss", 260)
    for state, name, colour in (("complete", "finished", BLUE), ("pruned", "stopped early", GREY)):
        losses = {n: t["loss"] for n, t in enumerate(trials, 1) if t["state"] == state}
        marker = {"size": 10, "color": colour}
        figure.add_scatter(
            x=[*losses], y=[*losses.values()], name=name, mode="markers", marker=marker
        )
    return figure.update_xaxes(tick0=1, dtick=1 + len(trials) // 20)


def square(x: str, y: str) -> Figure:
    figure = blank(x, y).add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=GUIDE)
    shares = {"range": [0, 1.01], "tickformat": ".0%"}
    return figure.update_layout(xaxis=shares, yaxis=shares)
