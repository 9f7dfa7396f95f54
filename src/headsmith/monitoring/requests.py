"""Logged requests as rows that can be held against a model's reference."""

import os
from collections.abc import Collection
from itertools import islice, pairwise

import numpy as np
import pandas as pd
from botocore.exceptions import BotoCoreError
from scipy.special import logit

from headsmith.errors import HeadsmithError
from headsmith.monitoring import log
from headsmith.monitoring.reference import SCORE
from headsmith.params import MonitorParams

MAX_ROWS = 100_000


def place(params: MonitorParams) -> str | None:
    return os.environ.get("HEADSMITH_LOG") or params.log


def read(params: MonitorParams) -> pd.DataFrame:
    """The newest that are logged, oldest first. What is past its time is deleted."""
    rows: list[log.Row] = []
    if where := place(params):
        try:
            log.prune(where, params.log_days)
            rows = list(islice(log.read(where), MAX_ROWS))
        except (BotoCoreError, OSError) as error:
            raise HeadsmithError(f"The prediction log at {where} can't be read: {error}.") from None
    columns = ["time", "task", "release", "headline", "p_clicks", "p_reading", "score"]
    frame = pd.DataFrame(rows[::-1], columns=columns)
    times = pd.to_datetime(frame["time"], utc=True).dt.tz_localize(None)
    return frame.assign(time=times).sort_values("time", kind="stable", ignore_index=True)


def of_task(logged: pd.DataFrame, task: str, releases: Collection[str]) -> pd.DataFrame:
    """Each distinct headline, with its scores if one of these releases gave them."""
    asked = logged[logged["task"] == task].drop_duplicates("headline", keep="last")
    # The desk asks as an editor types, and half a headline is no draft.
    unfinished = [a for a, b in pairwise(sorted(asked["headline"])) if b.startswith(a)]
    asked = asked[~asked["headline"].isin(unfinished)]
    answers = asked.loc[asked["release"].isin(releases), ["p_clicks", "p_reading", "score"]]
    clicks, reading, wins = answers.astype(float).to_numpy().T
    scores = pd.DataFrame(
        {"clicks": logit(clicks), "reading": logit(reading), "wins": wins}, answers.index
    )
    return asked[["time", "headline"]].join(scores.where(np.isfinite(scores)).add_prefix(SCORE))
