"""Metrics, and their spread over a bootstrap that draws whole stories."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from headsmith.evaluation.calibration import log_losses
from headsmith.inference.inputs import Floats

SAMPLES = 1000
CALIBRATION_BINS = 10

Weighted = Callable[[Floats], float]
"""A metric of fixed predictions, as a function of how often each case was drawn."""


def _accuracy(truth: Floats, logits: Floats) -> Weighted:
    right = (1 + np.sign(logits) * (2 * truth - 1)) / 2
    return lambda weights: float(right @ weights / weights.sum())


def _log_loss(truth: Floats, logits: Floats) -> Weighted:
    losses = log_losses(truth, logits)
    return lambda weights: float(losses @ weights / weights.sum())


def _auc(truth: Floats, logits: Floats) -> Weighted:
    # scikit-learn's would sort again for each of the thousand samples.
    rank = np.unique(logits, return_inverse=True)[1]

    def auc(weights: Floats) -> float:
        yes, no = np.bincount(rank, weights * truth), np.bincount(rank, weights * (1 - truth))
        pairs = yes.sum() * no.sum()
        return float(yes @ (no.cumsum() - no / 2) / pairs) if pairs else 0.5

    return auc


METRICS = {"accuracy": _accuracy, "auc": _auc, "log_loss": _log_loss}


def value(cases: pd.DataFrame, logits: Floats, metric: str) -> float:
    """A metric of these logits, averaged over the axes."""
    measure, stories = _by_story(cases, logits, metric)
    return measure(np.ones(stories))


def bootstrap(cases: pd.DataFrame, column: str, metric: str) -> tuple[float, Floats]:
    """A metric of the logits in `column`, averaged over the axes, and its value in each sample.

    The same cases always give the same draws, so two columns' samples are paired.
    """
    return _resample(*_by_story(cases, cases[column].to_numpy(), metric))


def _by_story(cases: pd.DataFrame, logits: Floats, metric: str) -> tuple[Weighted, int]:
    """The metric as a function of how often each story was drawn, and how many there are."""
    story, stories = pd.factorize(cases["story"], sort=True)
    truth = cases["truth"].to_numpy()
    axes = [
        (story[positions], METRICS[metric](truth[positions], logits[positions]))
        for positions in cases.groupby("axis").indices.values()
    ]

    def measure(drawn: Floats) -> float:
        values = [weighted(drawn[members]) for members, weighted in axes if drawn[members].any()]
        return sum(values) / len(values)

    return measure, len(stories)


def mean_of(values: "pd.Series[Any]", stories: "pd.Series[str]") -> tuple[float, Floats]:
    """The mean of any values, and its value in each sample."""
    story, names = pd.factorize(stories, sort=True)
    numbers = values.to_numpy(float)
    return _resample(lambda drawn: float(np.average(numbers, weights=drawn[story])), len(names))


def _resample(measure: Weighted, count: int) -> tuple[float, Floats]:
    random = np.random.default_rng(0)
    draws = (
        np.bincount(random.integers(count, size=count), minlength=count) for _ in range(SAMPLES)
    )
    return measure(np.ones(count)), np.array([measure(drawn.astype(float)) for drawn in draws])


def with_interval(cases: pd.DataFrame, column: str, metric: str) -> dict[str, float]:
    return interval(*bootstrap(cases, column, metric))


def all_with_intervals(cases: pd.DataFrame, column: str) -> dict[str, dict[str, float]]:
    return {metric: with_interval(cases, column, metric) for metric in METRICS}


def interval(figure: float, samples: Floats) -> dict[str, float]:
    """The figure and its 95% interval."""
    low, high = np.quantile(samples, [0.025, 0.975]).tolist()
    return {"value": round(figure, 4), "low": round(low, 4), "high": round(high, 4)}


def reliability(cases: pd.DataFrame, column: str) -> pd.DataFrame:
    """Predicted against observed, in bins that hold equally many cases."""
    frame = pd.DataFrame({"predicted": expit(cases[column]), "observed": cases["truth"]})
    bins = np.ceil(frame["predicted"].rank(pct=True).to_numpy() * CALIBRATION_BINS)
    return frame.groupby(bins).agg(
        predicted=("predicted", "mean"), observed=("observed", "mean"), cases=("observed", "size")
    )


def calibration_error(cases: pd.DataFrame, column: str) -> float:
    bins = reliability(cases, column)
    return float(np.average((bins["predicted"] - bins["observed"]).abs(), weights=bins["cases"]))
