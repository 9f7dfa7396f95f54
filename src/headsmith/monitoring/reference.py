"""What a model's own period looked like. It travels in the release, for comparing later data."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self, cast

import pandas as pd

from headsmith import fingerprints
from headsmith.inference.predictor import Predictor
from headsmith.monitoring import windows
from headsmith.tasks.labels import Labels

# These are part of the stored model format.
COLUMNS = ("group", "time", "headline", "section", "access", "read_percentage", "split", "dropped")
SCORE = "score: "

MAX_GROUPS = 20_000
MAX_SCORED, MAX_SCORED_IN_PARTS = 3000, 500


@dataclass(frozen=True)
class Reference:
    rows: pd.DataFrame
    """As `published` gives them, with the model's scores where it never trained on the row."""
    cases: pd.DataFrame
    """The validation and test cases, with their `time`, and the model's logit in `model`."""

    @classmethod
    def of(cls, labels: Labels, predictor: Predictor, predicted: pd.DataFrame) -> Self:
        rows = published(labels)
        rows = rows[~(rows["time"] > rows.loc[rows["split"].notna(), "time"].max())].tail(
            MAX_GROUPS
        )
        # A model is surer of the rows that it trained on than it will be of any others.
        unseen = rows[rows["split"] != "train"].tail(MAX_SCORED)
        cases = predicted.join(labels.rows["time"], on="row")
        return cls(
            rows.join(scores(predictor, unseen, labels)).reset_index(drop=True),
            cases[["group", "story", "time", "axis", "truth", "split", "model"]],
        )

    @property
    def until(self) -> datetime:
        """Where the model's data ends. NaT if it has no dates."""
        return cast(datetime, self.rows["time"].max())

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.rows.to_parquet(folder / "rows.parquet", index=False)
        self.cases.to_parquet(folder / "cases.parquet", index=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(*(pd.read_parquet(folder / f"{name}.parquet") for name in ("rows", "cases")))


def published(labels: Labels) -> pd.DataFrame:
    """A row per group, labelled or not, oldest first.

    Its `headline` is the text that the encoder reads. The wordings of a test, or the sentences of
    an article, are too alike to count as separate evidence, so a hash picks one.
    """
    rows = labels.rows.assign(headline=labels.rows.get("sentence", labels.rows["headline"]))
    fair = rows[rows["representative"]] if rows["representative"].any() else rows
    rows = pd.concat([fair, labels.unlabelled], ignore_index=True)
    rows = rows.assign(lot=rows["headline"].map(fingerprints.of_text)).sort_values(
        "lot", kind="stable"
    )
    rows = rows.drop_duplicates("group").sort_values("time", kind="stable", na_position="first")
    rows = rows[~(rows["time"] > windows.horizon(rows["time"]))]
    return rows.filter(COLUMNS).reset_index(drop=True)


def scores(predictor: Predictor, rows: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """For rows of `published`: an article's best sentence, or the mean of a sentence's words."""
    if predictor.card.unit == "headline":
        return pd.DataFrame(predictor.scores(rows), rows.index).add_prefix(SCORE)
    parts = labels.rows[labels.rows["group"].isin(rows["group"].tail(MAX_SCORED_IN_PARTS))]
    groups = pd.DataFrame(predictor.scores(parts), parts["group"]).groupby(level=0)
    whole: pd.DataFrame = (
        groups.mean() if predictor.card.unit == "word" else groups.max() - groups.mean()
    )
    return pd.DataFrame(whole.reindex(rows["group"])).set_axis(rows.index).add_prefix(SCORE)
