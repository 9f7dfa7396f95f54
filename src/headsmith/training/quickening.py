"""Tries a model in 8-bit integers, and keeps that only if it answers as well as it did before."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from headsmith.evaluation import calibration, metrics
from headsmith.inference.inputs import Floats, Inputs
from headsmith.inference.predictor import ENCODER, Calibration, Predictor
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training.batches import some_groups
from headsmith.training.quantising import quantise

# The most that the task's metric may fall, and that a probability may move with its neighbours.
MAX_FALL, MAX_SWAY = 0.003, 0.005
SAMPLED_TEXTS, SWAYED_TEXTS = 256, 64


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
        copy = shutil.copytree(folder, Path(scratch, "model"), ignore=lambda *_: [ENCODER])
        sample = np.concatenate(some_groups(labels, inputs, "train", SAMPLED_TEXTS))
        quantise(folder / ENCODER, copy / ENCODER, map(inputs.for_encoder, inputs.batches(sample)))
        predictor = Predictor(copy)
        rounded = calibration.predict(predictor, labels.rows, cases)
        before, after = (calibration.apply(axes, cases, logits) for logits in (exact, rounded))
        swayed = some_groups(labels, inputs, "validation", SWAYED_TEXTS)
        trial = Trial(
            fall=metrics.value(cases, before, task.metric)
            - metrics.value(cases, after, task.metric),
            sway=_sway(predictor, [labels.rows.iloc[rows] for rows in swayed], axes),
            rounding=float(np.abs(after - before).max()),
        )
        if trial.kept:
            shutil.copyfile(copy / ENCODER, folder / ENCODER)
    return trial, rounded if trial.kept else exact


def _sway(predictor: Predictor, groups: list[pd.DataFrame], axes: dict[str, Calibration]) -> float:
    """The most that a probability can change between being scored alone and among others."""
    together = pd.DataFrame(predictor.scores(pd.concat(groups)))
    alone = pd.concat(pd.DataFrame(predictor.scores(group)) for group in groups)
    gaps = (together - alone.reset_index(drop=True)).abs().max()
    # A probability moves by at most a quarter of its logit.
    return max(float(gaps[axis]) * line.slope / 4 for axis, line in axes.items())
