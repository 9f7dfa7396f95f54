"""A task's labels, and how they pass between steps."""

import json
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import pandas as pd

from headsmith import fingerprints
from headsmith.data.needs import MIN_GROUPS

NO_RIVAL = -1


@dataclass(frozen=True)
class Labels:
    rows: pd.DataFrame
    """One per text: `group`, `time`, `headline`, `representative`, `story`, `split`, and the
    task's own columns. Rows that aren't representative were picked for their outcome."""
    cases: pd.DataFrame
    """One per question: `axis`; `row` and `rival`, positions in `rows`; `truth`, null for a tie;
    `target` and `weight`, what to train on; `clear`, whether the outcome is beyond doubt."""
    dropped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    data: dict[str, str] = field(default_factory=dict)
    """The MD5 of each table read, as DVC records it."""
    language: str = "en"
    unlabelled: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Rows that were published but have no label, with the reason in `dropped`."""

    @property
    def axes(self) -> list[str]:
        return sorted(self.cases["axis"].unique())

    def of(self, split: str) -> pd.DataFrame:
        """A split's cases, with their row's `group`, `story` and `representative`."""
        rows = self.rows.loc[self.rows["split"] == split, ["group", "story", "representative"]]
        return self.cases.join(rows, on="row", how="inner").reset_index(drop=True)

    def to_train(self) -> pd.DataFrame:
        return self.of("train").query("weight > 0").reset_index(drop=True)

    def to_judge(self, split: str) -> pd.DataFrame:
        """A split's cases that have an answer: the representative ones, if there are enough."""
        cases = self.of(split).dropna(subset="truth")
        fair = cases[cases["representative"]]
        return (fair if fair["group"].nunique() >= MIN_GROUPS else cases).reset_index(drop=True)

    def groups(self) -> dict[str, int]:
        """How many groups each split trains or judges on."""
        splits = {"train": self.to_train()} | {s: self.to_judge(s) for s in ("validation", "test")}
        return {split: cases["group"].nunique() for split, cases in splits.items()}

    def describe_groups(self) -> str:
        return ", ".join(f"{count:,} {split}" for split, count in self.groups().items()) + " groups"

    def teachable(self) -> Self:
        """Without the axes that have too few labels, as long as another has enough."""
        alone = {
            str(axis): replace(self, cases=cases) for axis, cases in self.cases.groupby("axis")
        }
        short = {axis: why for axis, labels in alone.items() if (why := labels.shortfall())}
        # The first axis is the one that a model is no use without.
        if not short or self.axes[0] in short:
            return alone[self.axes[0]] if short else self
        notes = [f"The {axis} axis is left out: {why}." for axis, why in short.items()]
        cases = self.cases[~self.cases["axis"].isin(short)]
        return replace(self, cases=cases, notes=self.notes + notes)

    def shortfall(self) -> str | None:
        """Why these labels can't train and judge a model, if they can't."""
        groups = self.groups()
        if min(groups.values()) < MIN_GROUPS:
            left_out = "".join(
                f"; {count:,} left out: {why}" for why, count in self.dropped.items()
            )
            return f"it has {self.describe_groups()}, and each split needs {MIN_GROUPS}{left_out}"
        if any(self.to_judge(split)["truth"].nunique() < 2 for split in groups):
            return "every label of a split is the same"
        return None

    def seen(self) -> list[str]:
        """Marks of every group and headline that training, tuning or calibration may use."""
        used = self.rows[self.rows["split"].isin(["train", "validation"])]
        used = used[["group", "headline"]].drop_duplicates()
        return sorted({*_marks(used["group"]), *_marks(used["headline"].map(wording))})

    def groups_in(self, seen: set[str]) -> set[str]:
        """The groups that a model with these marks has met, by id or by a headline."""
        rows = self.rows[["group", "headline"]].drop_duplicates()
        groups, wordings = rows["group"], rows["headline"].map(wording)
        return set(groups[_marks(groups).isin(seen) | _marks(wordings).isin(seen)])

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.rows.to_parquet(folder / "rows.parquet", index=False)
        self.cases.to_parquet(folder / "cases.parquet", index=False)
        self.unlabelled.to_parquet(folder / "unlabelled.parquet", index=False)
        summary = {
            "dropped": self.dropped,
            "notes": self.notes,
            "data": self.data,
            "language": self.language,
        }
        (folder / "summary.json").write_text(json.dumps(summary, indent=2))

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(
            pd.read_parquet(folder / "rows.parquet"),
            pd.read_parquet(folder / "cases.parquet"),
            unlabelled=pd.read_parquet(folder / "unlabelled.parquet"),
            **json.loads((folder / "summary.json").read_text()),
        )


def texts(rows: pd.DataFrame) -> "pd.Series[str]":
    """What is scored in each row. A word also has its `sentence`, and that its `headline`."""
    return rows[next(name for name in ("word", "sentence", "headline") if name in rows)]


def wording(headline: str) -> str:
    """The form in which two headlines count as the same."""
    return " ".join(unicodedata.normalize("NFKC", headline).casefold().split())


def _marks(texts: "pd.Series[str]") -> "pd.Series[str]":
    return texts.map(fingerprints.of_text)
