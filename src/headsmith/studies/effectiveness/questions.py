"""The paper's four prediction tasks, and how an answer to each is marked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import precision_recall_fscore_support

from headsmith.data.needs import MIN_GROUPS
from headsmith.evaluation import metrics
from headsmith.inference.answers import CLASSES
from headsmith.tasks.effectiveness import CLICKS_ONLY
from headsmith.tasks.labels import Labels

AVERAGING = (
    "On the two-class tasks, recall, precision and F1 are those of the positive class: many "
    "clicks, long reading, or effective. On four classes they are averaged over the classes, "
    "each weighted by its size, which makes recall equal accuracy."
)


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    axes: tuple[str, ...]
    classes: tuple[str, ...]
    decide: Callable[[pd.DataFrame], "pd.Series[Any]"]
    """From each axis's chance of being high to a position in `classes`."""

    def examples(self, labels: Labels) -> pd.DataFrame:
        """The rows that it can use, with their `answer`, and whether that is `clear`."""
        truth, clear = (
            labels.cases.pivot(index="row", columns="axis", values=name)[list(self.axes)].dropna()
            for name in ("truth", "clear")
        )
        known = {"answer": self.decide(truth).astype(int), "clear": clear.astype(bool).all(axis=1)}
        rows = labels.rows.join(pd.DataFrame(known), how="inner").dropna(subset="split")
        return rows[rows["clear"] | (rows["split"] != "train")]

    def shortfall(self, labels: Labels) -> str | None:
        """Why these labels can't teach and judge it, if they can't."""
        if not set(self.axes) <= set(labels.axes):
            return "too few articles have a reading time"
        answers = self.examples(labels).groupby("split")["answer"]
        if (answers.size() >= MIN_GROUPS).sum() < len(labels.groups()):
            return f"a split has fewer than {MIN_GROUPS} articles"
        if answers.nunique()["train"] < len(self.classes):
            return "a class has no training rows"
        return None

    def from_logits(self, logits: pd.DataFrame) -> "pd.Series[int]":
        return self.decide(expit(logits)).astype(int)

    def mark(self, test: pd.DataFrame, predicted: "pd.Series[int]") -> dict[str, Any]:
        right = predicted == test["answer"]
        average = "binary" if len(self.classes) == 2 else "weighted"
        precision, recall, f1, _ = precision_recall_fscore_support(
            test["answer"], predicted, average=average, zero_division=0
        )
        accuracy = metrics.interval(*metrics.mean_of(right, test["story"]))
        shares = {"recall": recall, "precision": precision, "f1": f1}
        if (clear := test["clear"]).any():
            shares["accuracy_outside_dead_band"] = np.mean(right[clear])
        return {"accuracy": accuracy} | {name: round(float(v), 4) for name, v in shares.items()}


BOTH = ("clicks", "reading")
CLICKS = Question(
    "clicks", "Clicks", ("clicks",), tuple(CLICKS_ONLY.values()), lambda p: p["clicks"] > 0.5
)
READING = Question(
    "reading", "Reading", ("reading",), ("short", "long"), lambda p: p["reading"] > 0.5
)
EFFECTIVE = Question(
    "effective",
    "Effective against the rest",
    BOTH,
    ("other", "effective"),
    lambda p: p["clicks"] * p["reading"] > 0.5,
)
FOUR_CLASSES = Question(
    "four_classes",
    "Four classes",
    BOTH,
    tuple(CLASSES.values()),
    lambda p: (p["clicks"] > 0.5) + 2 * (p["reading"] > 0.5),
)
QUESTIONS = (CLICKS, READING, EFFECTIVE, FOUR_CLASSES)
