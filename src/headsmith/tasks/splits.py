"""Which rows train, which choose and calibrate, and which judge."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from headsmith import fingerprints
from headsmith.params import SplitParams
from headsmith.tasks.labels import MIN_GROUPS, Labels, wording


def by_time(labels: Labels, params: SplitParams) -> Labels:
    """Test on the newest groups, and validate on a hashed sample of the rest."""
    groups = _groups(labels, params.seed)
    notes = []
    wanted = _count(len(groups), params.test_share, params.max_groups)
    dates = groups["time"].dropna().sort_values()
    if params.test_from:
        test = groups["time"] >= params.test_from
    elif len(dates) >= 2 * wanted > 0 and (dates >= dates.iloc[-wanted]).sum() <= 2 * wanted:
        test = groups["time"] >= dates.iloc[-wanted]
    else:
        test = _sample(groups, groups, wanted)
        notes.append("Too few rows have distinct dates to split by time, so the split is by hash.")

    rest = groups[~groups["story"].isin(groups.loc[test, "story"])]
    pool = rest[rest["representative"]]
    if len(pool) * params.validation_share < MIN_GROUPS:
        pool = rest
    validation = _sample(
        groups, pool, _count(len(pool), params.validation_share, params.max_groups)
    )
    # An earlier outing of a tested story would give the answer away, so it is in no split.
    train = groups.index.to_series().isin(rest.index)
    return _assign(labels, groups, test, validation, train, notes)


def at_random(labels: Labels, params: SplitParams) -> Labels:
    """The effectiveness paper's split: each share is taken from the whole, with no cap."""
    groups = _groups(labels, params.seed)
    test = _sample(groups, groups, round(len(groups) * params.test_share))
    validation = _sample(groups, groups[~test], round(len(groups) * params.validation_share))
    return _assign(labels, groups, test, validation, ~test, [])


def _groups(labels: Labels, seed: int) -> pd.DataFrame:
    """A row per labelled group. Groups linked by shared headlines are one story."""
    rows = labels.rows[labels.rows["group"].isin(labels.rows["group"].iloc[labels.cases["row"]])]
    group, names = pd.factorize(rows["group"], sort=True)
    headline, wordings = pd.factorize(rows["headline"].map(wording))
    size = len(names) + len(wordings)
    links = coo_array((np.ones(len(rows)), (group, len(names) + headline)), shape=(size, size))
    component = connected_components(links, directed=False)[1][: len(names)] if size else []

    groups = rows.groupby("group").agg(
        time=("time", "min"), representative=("representative", "any")
    )
    groups["story"] = groups.index.to_series().groupby(np.asarray(component)).transform("first")
    groups["lot"] = [fingerprints.of_text(str(seed), story) for story in groups["story"]]
    return groups


def _count(groups: int, share: float, most: int) -> int:
    return min(math.ceil(groups * share), most)


def _sample(groups: pd.DataFrame, pool: pd.DataFrame, count: int) -> "pd.Series[bool]":
    """The stories of the `count` groups in `pool` that drew the lowest lots."""
    return groups["story"].isin(pool.sort_values("lot")["story"].head(count))


def _assign(
    labels: Labels,
    groups: pd.DataFrame,
    test: "pd.Series[bool]",
    validation: "pd.Series[bool]",
    train: "pd.Series[bool]",
    notes: list[str],
) -> Labels:
    split = pd.Series(None, groups.index, "str").case_when(
        [(test, "test"), (validation, "validation"), (train, "train")]
    )
    rows = labels.rows.join(groups[["story"]].assign(split=split), on="group")
    dropped = dict(labels.dropped)
    if unused := int(split.isna().sum()):
        dropped["group shares a headline with a test group"] = unused
    return replace(labels, rows=rows, dropped=dropped, notes=labels.notes + notes)
