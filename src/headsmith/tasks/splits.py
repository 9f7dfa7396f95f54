"""Which rows train, which choose and calibrate, and which judge."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from headsmith import fingerprints
from headsmith.data.needs import MIN_GROUPS
from headsmith.params import SplitParams
from headsmith.tasks.labels import Labels, wording

# After drift: the most of its training groups that validation may take, and the fewest it needs.
DRIFTED_VALIDATION_SHARE, DRIFTED_VALIDATION_GROUPS = 0.25, 100
# Rows from before a drift still teach what has not changed.
LEAST_WEIGHT = 0.2
VALIDATION_STRETCHES = 8


def by_time(labels: Labels, params: SplitParams) -> Labels:
    """Test on the newest groups, and validate on a few stretches of the rest."""
    groups = _groups(labels, params.seed)
    notes = []
    wanted = _count(len(groups), params.test_share, params.max_groups)
    dates = groups["time"].dropna().sort_values()
    drifted = groups["time"] >= (params.drifted_from or pd.NaT)
    if drifted.any():
        # The model must be left the older half of the drift to learn from.
        wanted = min(wanted, drifted.sum() // 2)
        test = groups["time"] > dates.iloc[-wanted - 1]
        notes.append(f"It learns mostly from {params.drifted_from:%F} on, when the data drifted.")
    elif params.test_from:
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
    count = _count(len(pool), params.validation_share, params.max_groups)
    since, before = pool[drifted[pool.index]], pool[~drifted[pool.index]]
    # Rows from before a drift would hold it against a model that it has learned the new taste.
    new = min(count, int(len(since) * DRIFTED_VALIDATION_SHARE))
    old = max(0, min(count, DRIFTED_VALIDATION_GROUPS) - new) if len(since) else count
    validation = _stretches(groups, since, new, params.seed)
    validation |= _stretches(groups, before, old, params.seed)
    # An earlier outing of a tested story would give the answer away, so it is in no split.
    train = groups.index.to_series().isin(rest.index)
    labels = _assign(labels, groups, test, validation, train, notes)
    return _favour(labels, groups.index[drifted]) if drifted.any() else labels


def at_random(labels: Labels, params: SplitParams) -> Labels:
    """The effectiveness paper's split: each share is taken from the whole, with no cap."""
    groups = _groups(labels, params.seed)
    test = _sample(groups, groups, round(len(groups) * params.test_share))
    validation = _sample(groups, groups[~test], round(len(groups) * params.validation_share))
    return _assign(labels, groups, test, validation, ~test, [])


def in_folds(labels: Labels, params: SplitParams, count: int) -> list[Labels]:
    """For cross-validation: each story is tested in one of these, and stays whole in all."""
    labels = replace(labels, rows=labels.rows.drop(columns=["story", "split"]))
    groups = _groups(labels, params.seed)
    fold = pd.Series(pd.factorize(groups["lot"], sort=True)[0] + 1, groups.index) % count
    folds = []
    for test in (fold == number for number in range(count)):
        wanted = _count((~test).sum(), params.validation_share, params.max_groups)
        validation = _sample(groups, groups[~test], wanted)
        folds.append(_assign(labels, groups, test, validation, ~test, []))
    return folds


def _groups(labels: Labels, seed: int) -> pd.DataFrame:
    """A row per labelled group. Groups linked by shared headlines are one story."""
    rows = labels.rows[labels.rows["group"].isin(labels.rows["group"].iloc[labels.cases["row"]])]
    rows = rows.drop_duplicates(["group", "headline"])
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


def _favour(labels: Labels, drifted: "pd.Index[str]") -> Labels:
    """Weigh the other training cases down, until the drifted ones count twice as much."""
    rows = labels.rows.iloc[labels.cases["row"]].set_axis(labels.cases.index)
    weight, is_new = labels.cases["weight"], rows["group"].isin(drifted)
    new, old = (weight[(rows["split"] == "train") & side].sum() for side in (is_new, ~is_new))
    factor = np.clip(new / max(2 * old, 1), LEAST_WEIGHT, 1)
    return replace(labels, cases=labels.cases.assign(weight=weight.where(is_new, weight * factor)))


def _count(groups: int, share: float, most: int) -> int:
    """A small set gives up more than its share, if that is what it takes to judge a model."""
    least = MIN_GROUPS if groups >= 3 * MIN_GROUPS else 0
    return min(max(math.ceil(groups * share), least), most)


def _sample(groups: pd.DataFrame, pool: pd.DataFrame, count: int) -> "pd.Series[bool]":
    """The stories of the `count` groups in `pool` that drew the lowest lots."""
    return groups["story"].isin(pool.sort_values("lot")["story"].head(count))


def _stretches(
    groups: pd.DataFrame, pool: pd.DataFrame, count: int, seed: int
) -> "pd.Series[bool]":
    """The stories of `count` groups in `pool`, in evenly spaced runs. Undated ones go by lot.

    One day's stories are alike. Validated on some and trained on the others, a model would look
    surer than it can be of a day that it has never seen.
    """
    stories = pool.sort_values(["time", "lot"])["story"]
    laps = np.linspace(0, VALIDATION_STRETCHES, len(pool), endpoint=False)
    within = (laps + np.random.default_rng(seed).random()) % 1
    return groups["story"].isin(stories.iloc[np.argsort(within, kind="stable")[:count]])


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
