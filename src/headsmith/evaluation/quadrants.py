"""The parts of the report that only effectiveness has: the four classes, and reading."""

import html
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from sklearn.metrics import confusion_matrix, r2_score

from headsmith.evaluation import breakdown, charts, metrics
from headsmith.inference.answers import CLASSES
from headsmith.tasks.labels import Labels

COLOURS = (charts.GREY, charts.ORANGE, charts.BLUE, charts.GREEN)
MOST_POINTS = 2000
# Articles further than this from the median are drawn at the edge.
FURTHEST = 32


def properties(rows: pd.DataFrame) -> dict[str, "pd.Series[Any]"]:
    lengths = breakdown.quarters(rows["length"].astype(float), rows["length_unit"].iloc[0])
    return {"Kind": rows["kind"], "Article length": lengths}


def describe(labels: Labels, test: pd.DataFrame) -> dict[str, Any]:
    rows = labels.rows
    timed = rows.dropna(subset="read_percentage")
    logged = timed.dropna(subset="timed_share")
    views = np.average(logged["timed_share"], weights=logged["clicks"]) if len(logged) else None
    coverage = {"articles": len(rows), "timed": len(timed), "views": views}
    if "reading" not in labels.axes:
        return {"coverage": coverage, "classes": None, "length": None}
    return {
        "coverage": coverage,
        "classes": _classes(rows, test),
        "length": _length(timed, test[test["axis"] == "reading"]),
    }


def _classes(rows: pd.DataFrame, test: pd.DataFrame) -> dict[str, Any]:
    logits = test.pivot(index="row", columns="axis", values="model").dropna()
    said = [CLASSES[many, long] for many, long in (logits[["clicks", "reading"]] > 0).to_numpy()]
    articles = rows.loc[logits.index].assign(said=said)
    names, right = list(CLASSES.values()), articles["class"] == articles["said"]
    return {
        "names": [_spelled(name) for name in names],
        "counts": confusion_matrix(articles["class"], said, labels=names).tolist(),
        "accuracy": metrics.interval(*metrics.mean_of(right, articles["story"])),
        "commonest": articles["class"].value_counts(normalize=True).max(),
        "plot": _quadrants(articles.tail(MOST_POINTS)),
    }


def _quadrants(articles: pd.DataFrame) -> Figure:
    """The paper's Figure 1. Each article has its own peers, so the axes are relative to them."""
    figure = charts.blank(
        "Share read, beside its peers' median", "Clicks, beside its peers' median", 500
    )
    for ((many, long), name), colour in zip(CLASSES.items(), COLOURS, strict=True):
        points = articles[articles["said"] == name]
        x, y = (
            points[f"{axis}_times_median"].clip(1 / FURTHEST, FURTHEST).round(3)
            for axis in ("reading", "clicks")
        )
        figure.add_scatter(
            x=x,
            y=y,
            text=points["headline"].map(html.escape),
            name=f"Expected {_spelled(name)}",
            mode="markers",
            marker={"color": colour, "size": 7, "opacity": 0.8},
            hoverinfo="text",
        )
        figure.add_annotation(
            text=f"<b>{_spelled(name).upper()}</b>",
            x=int(long),
            y=int(many),
            xref="paper",
            yref="paper",
            font={"color": colour},
            showarrow=False,
        )
    figure.add_hline(1, line={"color": charts.INK, "width": 1})
    figure.add_vline(1, line={"color": charts.INK, "width": 1})
    ticks = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 0.75, 1, 1.5, 2, 4, 8, 16]
    scale = {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:.2g}×" for tick in ticks]}
    return figure.update_layout(xaxis=scale, yaxis=scale)


def _length(timed: pd.DataFrame, cases: pd.DataFrame) -> dict[str, Any]:
    """How much of reading is told by an article's length, before labelling and after."""
    logs, read = np.log(timed["length"].to_numpy(float)), timed["read_percentage"].to_numpy(float)
    centred = logs - logs.mean()
    powers = np.vander(centred, 3)
    curve = powers @ np.linalg.lstsq(powers, read)[0]

    cases = cases.assign(shortness=-timed["length"].astype(float).loc[cases["row"]].to_numpy())
    above_median = (timed["read_percentage"] > np.median(read)).loc[cases["row"]].to_numpy(float)
    return {
        "explained": max(0, r2_score(read, curve)),
        "on_raw": metrics.with_interval(cases.assign(truth=above_median), "shortness", "auc"),
        "on_label": metrics.with_interval(cases, "shortness", "auc"),
        "model": metrics.with_interval(cases, "model", "auc"),
        "plot": _by_length(timed.assign(curve=curve).tail(MOST_POINTS).sort_values("length")),
    }


def _by_length(timed: pd.DataFrame) -> Figure:
    figure = charts.blank(f"Article length in {timed['length_unit'].iloc[0]}", "Share read", 320)
    lengths, marker = timed["length"].astype(float), {"size": 4, "opacity": 0.4}
    figure.add_scatter(
        x=lengths,
        y=timed["read_percentage"].round(1),
        mode="markers",
        marker=marker,
        name="An article",
    )
    figure.add_scatter(x=lengths, y=timed["curve"].round(2), mode="lines", name="From length alone")
    ticks = [step * 10**power for power in range(1, 5) for step in (1, 2, 5)]
    return figure.update_xaxes(type="log", tickvals=ticks).update_yaxes(ticksuffix="%")


def _spelled(name: str) -> str:
    return name.replace("_", "-")
