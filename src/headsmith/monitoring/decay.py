"""How a served model does on labels that matured after its data ended."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy import stats

from headsmith.evaluation import baselines, calibration
from headsmith.evaluation.gate import CHANCE
from headsmith.evaluation.metrics import bootstrap
from headsmith.inference.predictor import Predictor
from headsmith.monitoring import windows
from headsmith.monitoring.reference import Reference
from headsmith.params import Params, SplitParams
from headsmith.tasks import splits
from headsmith.tasks.labels import NO_RIVAL, Labels
from headsmith.tasks.task import Task

# A metric needs more rows than a distance does, so its window is this many times as long.
WINDOWS = 4
MAX_GROUPS = 3000


@dataclass(frozen=True)
class Gap:
    """How far the served model is behind a rival on the task's metric, and how far is chance."""

    value: float
    rival: str
    rivals_value: float
    limit: float

    @property
    def strength(self) -> float:
        """One or more is clear."""
        return (self.rivals_value - self.value) / max(self.limit, 1e-3)


@dataclass(frozen=True)
class Matured:
    task: Task
    labels: Labels
    cases: pd.DataFrame
    """All that are new to the model, oldest first, with their `time` and its logit in `model`."""
    window: pd.DataFrame
    """The newest of them."""

    @classmethod
    def of(
        cls, task: Task, labels: Labels, model: Path, until: datetime, params: Params
    ) -> Self | None:
        """None while there are too few."""
        predictor, rows = Predictor(model), labels.rows
        new = (rows["time"] > until) & ~rows["group"].isin(_met(labels, model))
        marked = rows.assign(split=np.where(new, "test", ""))
        cases = replace(labels, rows=marked).to_judge("test").join(rows["time"], on="row")
        cases = cases[cases["axis"].isin(predictor.card.axes)].sort_values("time", kind="stable")
        groups = cases.drop_duplicates("group")
        groups = groups[groups["time"] <= windows.horizon(groups["time"])].tail(MAX_GROUPS)
        if len(groups) < params.monitor.min_groups:
            return None
        cases = cases[cases["group"].isin(groups["group"])]
        cases = cases.assign(model=calibration.predict(predictor, rows, cases))
        days = WINDOWS * params.monitor.window_days
        recent = windows.newest(groups, days, params.monitor.min_groups)["group"]
        window = cases[cases["group"].isin(recent.tail(params.split.max_groups))]
        return cls(task, labels, cases, window)

    def behind_its_test(self, reference: Reference, false_alarms: float) -> Gap:
        held_out = reference.cases[reference.cases["axis"].isin(self.window["axis"])]
        now, then = (
            bootstrap(cases, "model", self.task.metric)
            for cases in (self.window, held_out[held_out["split"] == "test"])
        )
        variance = now[1].var() + then[1].var() + self._between_periods(held_out)
        return Gap(now[0], "its test figure", then[0], stats.norm.isf(false_alarms) * variance**0.5)

    def behind_the_baseline(self, false_alarms: float) -> Gap | None:
        """The baselines are fitted to the newest labels before the window, as they could be."""
        rows, start = self.labels.rows, self.window["time"].min()
        earlier = rows[rows["time"] < start].drop_duplicates("group").nlargest(MAX_GROUPS, "time")
        wanted = rows["group"].isin([*earlier["group"], *self.window["group"]]).to_numpy()
        # The last is what NO_RIVAL becomes.
        positions = np.append(wanted.cumsum() - 1, NO_RIVAL)

        def renumbered(cases: pd.DataFrame) -> pd.DataFrame:
            kept = cases[wanted[cases["row"]] & cases["axis"].isin(self.window["axis"])]
            return kept.assign(row=positions[kept["row"]], rival=positions[kept["rival"]])

        rows = rows[wanted].drop(columns=["story", "split"]).reset_index(drop=True)
        labels = splits.by_time(
            Labels(rows, renumbered(self.labels.cases)), SplitParams(test_from=start)
        )
        if labels.shortfall() or labels.teachable().axes != labels.axes:
            return None
        cases = renumbered(self.window)
        predicted = baselines.predict(labels, cases)
        gaps = [
            self._behind(cases.assign(rival_model=logits), f"the {name} baseline", false_alarms)
            for name, logits in predicted.items()
        ]
        return max(gaps, key=lambda gap: gap.rivals_value)

    def behind_its_predecessor(self, predecessor: Path, params: Params) -> Gap | None:
        """None unless the predecessor is clearly better than chance, as on sound labels it is."""
        cases = self.window[~self.window["group"].isin(_met(self.labels, predecessor))]
        if cases["group"].nunique() < params.monitor.min_groups:
            return None
        logits = calibration.predict(Predictor(predecessor), self.labels.rows, cases)
        cases = cases.assign(rival_model=logits)
        samples = bootstrap(cases, "rival_model", self.task.metric)[1]
        if (samples > CHANCE).mean() < params.gate.clearly:
            return None
        return self._behind(cases, "its predecessor", 1 - params.gate.clearly)

    def onset(self, reference: Reference) -> datetime:
        """When its loss left the level of its test rows."""
        usual = _losses(reference.cases[reference.cases["split"] == "test"]).mean()
        by_time = _losses(self.cases).groupby(self.cases["time"]).mean()
        return windows.onset(by_time.index, by_time.to_numpy() - usual)

    def _behind(self, cases: pd.DataFrame, rival: str, false_alarms: float) -> Gap:
        ours, theirs = (bootstrap(cases, c, self.task.metric) for c in ("model", "rival_model"))
        limit = stats.norm.isf(false_alarms) * (ours[1] - theirs[1]).std()
        return Gap(ours[0], rival, theirs[0], limit)

    def _between_periods(self, held_out: pd.DataFrame) -> float:
        """The variance of the metric over the model's own period, beyond that of sampling."""
        cases = held_out.sort_values("time", kind="stable")
        periods = np.arange(len(cases)) * windows.FEWEST_PERIODS // len(cases)
        figures = [bootstrap(part, "model", self.task.metric) for _, part in cases.groupby(periods)]
        by_chance = np.mean([samples.var() for _, samples in figures])
        return max(float(np.var([value for value, _ in figures], ddof=1) - by_chance), 0)


def _met(labels: Labels, model: Path) -> set[str]:
    return labels.groups_in(set(json.loads((model / "seen.json").read_text())))


def _losses(cases: pd.DataFrame) -> "pd.Series[float]":
    losses = calibration.log_losses(cases["truth"].to_numpy(), cases["model"].to_numpy())
    return pd.Series(losses, cases.index)
