"""Tries a model in 8-bit integers, and keeps that only if it answers as well as it did before."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from headsmith.evaluation import calibration, metrics
from headsmith.inference.inputs import Floats, Inputs, Positions
from headsmith.inference.predictor import ENCODER, Calibration, Predictor
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training.quantising import quantise

# The most that the task's metric may fall, and that a probability may move with its neighbours.
MAX_FALL, MAX_SWAY = 0.003, 0.005
SAMPLED_TEXTS, SWAYED_GROUPS = 256, 16


@dataclass(frozen=True)
class Trial:
    """How the integers did on validation rows."""

    fall: float
    sway: float
    rounding: float
    """The furthest that a calibrated logit moved."""

    @property
    def kept(self) -> bool:
        return self.fall <= MAX_FALL and self.sway <= MAX_SWAY


def quicken(
    task: Task, labels: Labels, inputs: Inputs, folder: Path, exact: Floats
) -> tuple[Trial, Floats]:
    """`exact` is the model's raw validation logits. Also returns those of the model that stays."""
    cases = labels.to_judge("validation")
    axes = calibration.fit(cases, exact)
    with tempfile.TemporaryDirectory(prefix="headsmith-") as scratch:
        copy = shutil.copytree(folder, Path(scratch, "model"))
        quantise(copy / ENCODER, map(inputs.for_encoder, inputs.batches(_sample(labels, inputs))))
        predictor = Predictor(copy)
        rounded = calibration.predict(predictor, labels.rows, cases)
        before, after = (calibration.apply(axes, cases, logits) for logits in (exact, rounded))
        trial = Trial(
            fall=metrics.value(cases, before, task.metric)
            - metrics.value(cases, after, task.metric),
            sway=_sway(predictor, labels.rows[labels.rows["split"] == "validation"], axes),
            rounding=float(np.abs(after - before).max()),
        )
        if trial.kept:
            shutil.copyfile(copy / ENCODER, folder / ENCODER)
    return trial, rounded if trial.kept else exact


def _sample(labels: Labels, inputs: Inputs) -> Positions:
    """Whole training groups, evenly spread."""
    rows = np.flatnonzero(labels.rows["split"] == "train")
    group = pd.factorize(labels.rows["group"].iloc[rows])[0]
    return np.extract(group % max(1, inputs.count_texts(rows) // SAMPLED_TEXTS) == 0, rows)


def _sway(predictor: Predictor, rows: pd.DataFrame, axes: dict[str, Calibration]) -> float:
    """The most that a probability can change between being scored alone and among others."""
    rows = rows[rows["group"].isin(rows["group"].unique()[:SWAYED_GROUPS])]
    groups = [group for _, group in rows.groupby("group")]
    together = pd.DataFrame(predictor.scores(pd.concat(groups)))
    alone = pd.concat(pd.DataFrame(predictor.scores(group)) for group in groups)
    gaps = (together - alone.reset_index(drop=True)).abs().max()
    # A probability moves by at most a quarter of its logit.
    return max(float(gaps[axis]) * line.slope / 4 for axis, line in axes.items())
