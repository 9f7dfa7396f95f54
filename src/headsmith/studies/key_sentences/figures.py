"""The study's figures, from a table with a row per sentence and a column of scores per model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from scipy import stats
from sklearn.metrics import roc_auc_score, roc_curve

from headsmith.evaluation import charts

LAST_POSITION = 30


def auc_by_article(sentences: pd.DataFrame, model: str) -> "pd.Series[float]":
    """For the articles that have both kinds of sentence."""
    ranks = sentences.groupby("group")[model].rank()
    keys = ranks[sentences["key"]].groupby(sentences["group"])
    others = (~sentences["key"]).groupby(sentences["group"]).sum()
    wins = keys.sum() - keys.size() * (keys.size() + 1) / 2
    return (wins / (keys.size() * others[others > 0])).dropna()


def of_model(sentences: pd.DataFrame, model: str) -> dict[str, Any]:
    later = sentences[sentences["position"] >= 2]
    own = auc_by_article(sentences, model)
    return {
        "auc": _mean(own),
        "over_position": _mean(own - auc_by_article(sentences, "by_position")),
        "from_the_third": _mean(auc_by_article(later, model)),
        "pooled_auc": round(float(roc_auc_score(sentences["key"], sentences[model])), 4),
    }


def positions(sentences: pd.DataFrame, model: str) -> list[int]:
    """How often each position is picked, when an article gets as many picks as it has keys."""
    articles = sentences.groupby("group")
    keys = articles["key"].transform("sum")
    picked = articles[model].rank(method="first", ascending=False) <= keys
    places = sentences.loc[picked, "position"].clip(upper=LAST_POSITION - 1)
    return [int(count) for count in np.bincount(places, minlength=LAST_POSITION)]


def roc(sentences: pd.DataFrame, models: Mapping[str, str]) -> Figure:
    figure = charts.square("Other sentences picked", "Key sentences picked")
    for model, title in models.items():
        false, true, _ = roc_curve(sentences["key"], sentences[model].rank(pct=True).round(2))
        figure.add_scatter(x=false.round(4), y=true.round(4), name=title, mode="lines")
    colours = [charts.BLUE, charts.ORANGE, charts.GREEN, charts.PINK, charts.GREY]
    return figure.update_layout(height=520, colorway=colours)


def histogram(counts: Mapping[str, list[int]]) -> Figure:
    figure = charts.blank(f"Position in the article ({LAST_POSITION}: that or later)", "Sentences")
    for title, heights in counts.items():
        figure.add_bar(x=list(range(1, LAST_POSITION + 1)), y=heights, name=title)
    return figure


def _mean(values: "pd.Series[float]") -> dict[str, float] | None:
    """With its 95% interval. None where there are too few articles."""
    if len(values) < 2:
        return None
    mean, margin = values.mean(), stats.t.isf(0.025, len(values) - 1) * values.sem()
    ends = {"value": mean, "low": mean - margin, "high": mean + margin}
    return {name: round(float(end), 4) for name, end in ends.items()}
