"""From rows' scores to cases' probabilities that mean what they say."""

import math

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, logit

from headsmith.inference.inputs import Floats
from headsmith.inference.predictor import Calibration, Predictor
from headsmith.tasks.labels import NO_RIVAL, Labels


def predict(predictor: Predictor, rows: pd.DataFrame, cases: pd.DataFrame) -> Floats:
    """Each case's logit, scoring only the rows that the cases ask about."""
    needed = np.setdiff1d(cases[["row", "rival"]].to_numpy(), NO_RIVAL)
    scores = pd.DataFrame(predictor.scores(rows.iloc[needed]), index=needed)
    return of_cases(scores.reindex(rows.index), cases)


def of_cases(scores: pd.DataFrame, cases: pd.DataFrame) -> Floats:
    """Each case's logit, from a score per row and axis. A missing axis has no opinion."""
    # The zeros at the ends are what NO_RIVAL and an unknown axis point to.
    padded = np.pad(scores.to_numpy(), (0, 1))
    axis = scores.columns.get_indexer(pd.Index(cases["axis"]))
    logits: Floats = padded[cases["row"], axis] - padded[cases["rival"], axis]
    return logits


def fit(cases: pd.DataFrame, logits: Floats, outcome: str = "truth") -> dict[str, Calibration]:
    """Platt scaling for each axis. It never reverses the order of the scores."""
    paired = bool((cases["rival"] != NO_RIVAL).any())
    return {
        str(axis): _platt(logits[positions], cases[outcome].to_numpy()[positions], paired)
        for axis, positions in cases.groupby("axis").indices.items()
    }


def on_validation(labels: Labels, logits: Floats) -> dict[str, Calibration]:
    """For serving, from the logits of `labels.to_judge("validation")`.

    A few stretches of time may have been good or bad for every story. How often the answer is yes
    is better known from the training rows, so the intercept is moved to their rate.
    """
    cases = labels.to_judge("validation")
    axes = fit(cases, logits)
    if (cases["rival"] != NO_RIVAL).any():
        return axes
    usual, here = (
        logit(some.groupby("axis")["truth"].mean().clip(0.01, 0.99))
        for some in (pd.concat([labels.of("train"), cases]), cases)
    )
    return {
        axis: Calibration(slope=line.slope, intercept=line.intercept + usual[axis] - here[axis])
        for axis, line in axes.items()
    }


def apply(axes: dict[str, Calibration], cases: pd.DataFrame, logits: Floats) -> Floats:
    slopes = cases["axis"].map({axis: line.slope for axis, line in axes.items()})
    intercepts = cases["axis"].map({axis: line.intercept for axis, line in axes.items()})
    return np.asarray(slopes * logits + intercepts, dtype=float)


def loss_when_calibrated(cases: pd.DataFrame, logits: Floats) -> float:
    """The log loss against the cases' targets. NaN if a logit isn't finite."""
    if not np.isfinite(logits).all():
        return math.nan
    calibrated = apply(fit(cases, logits, "target"), cases, logits)
    return float(log_losses(cases["target"].to_numpy(), calibrated).mean())


def log_losses(outcomes: Floats, logits: Floats) -> Floats:
    losses: Floats = np.logaddexp(0, logits) - outcomes * logits
    return losses


def _platt(logits: Floats, outcomes: Floats, paired: bool) -> Calibration:
    # Platt's softened targets keep the slope finite when the scores separate the cases perfectly.
    margin = 1 / (len(outcomes) / 2 + 2)
    targets = outcomes * (1 - 2 * margin) + margin
    centre, spread = 0 if paired else logits.mean(), max(logits.std(), 1e-9)
    design = np.column_stack([(logits - centre) / spread, np.ones(len(logits))])

    def loss(line: Floats) -> tuple[float, Floats]:
        scaled = design @ line
        return log_losses(targets, scaled).sum(), (expit(scaled) - targets) @ design

    # Swapping the two sides of a pair must swap its probability, which leaves no intercept.
    bounds = [(0, None), (0, 0) if paired else (None, None)]
    slope, intercept = minimize(loss, np.zeros(2), jac=True, bounds=bounds).x
    return Calibration(slope=slope / spread, intercept=intercept - slope * centre / spread)
