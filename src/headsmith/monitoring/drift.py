"""Whether rows differ from a model's own period by more than its weeks differed from each other.

Evidently measures and draws the distances. Its thresholds would alarm on any small window and on
any large one, so each signal gets a limit of its own, for the size of the window at hand.
"""

import warnings
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from evidently import DataDefinition, Dataset, Report
from evidently.legacy.calculations.stattests import jensenshannon_stat_test, wasserstein_stat_test
from evidently.legacy.core import ColumnType
from evidently.metrics import ValueDrift
from scipy import stats

from headsmith.inference.inputs import Positions
from headsmith.monitoring import reference, signals, windows
from headsmith.params import MonitorParams
from headsmith.tasks.labels import Labels

DRAWS = 30


@dataclass(frozen=True)
class Shift:
    signal: str
    distance: float
    limit: float
    title: str
    usual: str
    now: str

    @property
    def strength(self) -> float:
        """One or more is drift."""
        return self.distance / self.limit


@dataclass(frozen=True)
class _Variation:
    """The squared distance that is ordinary for a signal, as the sum of two causes."""

    by_chance: float
    """Times one over the number of rows on each side."""
    ways: int
    """In how many independent ways chance can move it. The more, the steadier their sum."""
    by_period: float
    periods: int
    at_the_end: float
    """The last period's distance beyond chance. The gate judged the model there, so it is known."""

    def limit(self, sizes: tuple[int, int], false_alarms: float) -> float:
        chance = self.by_chance * sum(1 / size for size in sizes)
        spreads = stats.f.isf(false_alarms, [self.ways, 1], [DRAWS * self.ways, self.periods])
        return max(float(self.at_the_end + np.sqrt(spreads @ [chance, self.by_period])), 1e-3)


class Yardstick:
    def __init__(self, usual: pd.DataFrame, days: int) -> None:
        self._gauge = signals.Gauge(usual, windows.periods(usual["time"], days))
        columns = {str(name): column.dropna() for name, column in self._gauge.usual.items()}
        self._usual = {name: column for name, column in columns.items() if _has_a_scale(column)}
        self._variations = {
            name: _variation(column, windows.periods(usual.loc[column.index, "time"], days))
            for name, column in self._usual.items()
        }

    def compare(self, rows: pd.DataFrame, false_alarms: float) -> list[Shift]:
        """Strongest first. `false_alarms` is the chance that any of them alarms by accident."""
        measured = self._measured(rows)
        shifts = []
        for name, now in measured.items():
            usual = self._usual[name]
            # Asking again about old headlines is no drift.
            if name == signals.UNFAMILIAR and now.mean() < usual.mean():
                continue
            sizes = len(usual), len(now)
            limit = self._variations[name].limit(sizes, false_alarms / len(measured))
            shifts.append(Shift(name, _distance(usual, now), limit, *signals.describe(usual, now)))
        return sorted(shifts, key=lambda shift: -shift.strength)

    def onset(self, rows: pd.DataFrame, signal: str) -> datetime:
        """When, in these rows, a signal left its usual level."""
        usual, now = self._usual[signal], self._gauge.measure(rows)[signal].dropna()
        both = pd.get_dummies(pd.concat([usual, now]).to_frame()).to_numpy(float)
        deviations = both[len(usual) :] - both[: len(usual)].mean(axis=0)
        return windows.onset(rows.loc[now.index, "time"], deviations)

    def draw(self, rows: pd.DataFrame, shifts: list[Shift], path: Path) -> Any:
        """Evidently's page, with the limits that gave the verdict."""
        frames = self._gauge.measure(rows), self._gauge.usual
        names = [shift.signal for shift in shifts]
        numerical = list(frames[1][names].select_dtypes("number"))
        definition = DataDefinition(
            numerical_columns=numerical,
            categorical_columns=[name for name in names if name not in numerical],
        )
        report = Report(
            [
                ValueDrift(
                    column=s.signal, method=_test(frames[1][s.signal])[0].name, threshold=s.limit
                )
                for s in shifts
            ]
        )
        with warnings.catch_warnings(action="ignore"):
            drawn = report.run(*(Dataset.from_pandas(frame[names], definition) for frame in frames))
        path.parent.mkdir(parents=True, exist_ok=True)
        drawn.save_html(str(path))
        return drawn

    def _measured(self, rows: pd.DataFrame) -> dict[str, Any]:
        columns = {str(name): column.dropna() for name, column in self._gauge.measure(rows).items()}
        return {
            name: column
            for name, column in columns.items()
            if name in self._usual and len(column) >= windows.FEWEST_ROWS
            # A signal with one value throughout has nothing to say.
            if len({*column.unique(), *self._usual[name].unique()}) > 1
        }


def between_splits(labels: Labels, path: Path) -> None:
    """Evidently's page of how the test rows differ from the training rows."""
    rows, params = reference.published(labels), MonitorParams()
    train, test = (rows[rows["split"] == split] for split in ("train", "test"))
    yardstick = Yardstick(train.tail(reference.MAX_GROUPS), params.window_days)
    yardstick.draw(test, yardstick.compare(test, params.false_alarms), path)


def _has_a_scale(values: "pd.Series[Any]") -> bool:
    """A number that hardly ever varied, as capitals in Japanese, can't say how far is far."""
    if len(values) < 2 or not pd.api.types.is_numeric_dtype(values):
        return len(values) >= 2
    return bool((values != values.median()).sum() >= windows.FEWEST_ROWS)


def _variation(values: "pd.Series[Any]", periods: Positions) -> _Variation:
    def squared(part: Any) -> tuple[float, float]:
        """A part's squared distance from the rest, and the share of `by_chance` that is in it."""
        return _distance(values[~part], values[part]) ** 2, 1 / part.sum() + 1 / (~part).sum()

    random, count = np.random.default_rng(0), periods.max() + 1
    draws = np.array([squared(random.permutation(periods) == 0) for _ in range(DRAWS)])
    by_chance = draws[:, 0].mean() / draws[0, 1]
    beyond = np.array([squared(periods == period) for period in range(count)]) @ [1, -by_chance]
    ways = 1
    if not pd.api.types.is_numeric_dtype(values):
        # A value too rare for the draws to meet varies all the same, as chi-squared says.
        ways = max(1, values.nunique() - 1)
        by_chance = max(by_chance, ways / 8)
    return _Variation(by_chance, ways, max(beyond.mean(), 0), count, max(beyond[-1], 0) ** 0.5)


def _test(values: "pd.Series[Any]") -> tuple[Any, ColumnType]:
    if pd.api.types.is_numeric_dtype(values):
        return wasserstein_stat_test, ColumnType.Numerical
    return jensenshannon_stat_test, ColumnType.Categorical


def _distance(usual: "pd.Series[Any]", now: "pd.Series[Any]") -> float:
    test, kind = _test(usual)
    with warnings.catch_warnings(action="ignore"):
        # Equal shares can round to a negative divergence, whose root is NaN.
        return float(np.nan_to_num(test(usual, now, kind, None).drift_score))
