"""Stretches of rows that are in order of time."""

from collections.abc import Iterable
from datetime import datetime
from typing import cast

import numpy as np
import pandas as pd

from headsmith.inference.inputs import Floats, Positions

FEWEST_PERIODS, MOST_PERIODS = 8, 52
FEWEST_ROWS = 20
LONGEST_GAP = pd.Timedelta(days=30)


def newest(rows: pd.DataFrame, days: int, at_least: int) -> pd.DataFrame:
    """The last days, or as many more as it takes to have enough rows."""
    recent = rows["time"] > rows["time"].max() - pd.Timedelta(days=days)
    return rows.tail(max(int(recent.sum()), at_least))


def horizon(times: "pd.Series[pd.Timestamp]") -> datetime:
    """The newest time that can be believed. A few rows long after all the others are mistakes."""
    last = times.nlargest(FEWEST_ROWS).sort_values()
    return cast(datetime, last[~(last.diff() > LONGEST_GAP).cummax()].max())


def periods(times: "pd.Series[pd.Timestamp]", days: int) -> Positions:
    """Number the rows by equally full periods, which last about so many days if there is time."""
    span = (times.max() - times.min()) / pd.Timedelta(days=days) if times.notna().any() else 0
    count = min(np.clip(round(span), FEWEST_PERIODS, MOST_PERIODS), len(times) // FEWEST_ROWS)
    return np.arange(len(times)) * max(2, int(count)) // len(times)


def onset(times: Iterable[datetime], deviations: Floats) -> datetime:
    """When these most likely stopped averaging zero. A row may have many columns."""
    sums = np.cumsum(deviations.reshape(len(deviations), -1)[::-1], axis=0)
    evidence = (sums**2).sum(axis=1) / np.arange(1, len(sums) + 1)
    evidence[: min(FEWEST_ROWS, len(sums)) - 1] = 0
    return list(times)[-1 - int(evidence.argmax())]
