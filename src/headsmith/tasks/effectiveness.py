"""Will this story be clicked, and read? Each article is compared with its peers on both."""

from datetime import timedelta

import pandas as pd

from headsmith import languages
from headsmith.data.sql import Connection
from headsmith.inference.answers import CLASSES
from headsmith.params import Params
from headsmith.tasks import splits, views
from headsmith.tasks.labels import NO_RIVAL, Labels
from headsmith.tasks.task import Task, query

CLICKS_ONLY = {False: "few_clicks", True: "many_clicks"}
OTHER_KIND = "is another kind of content"
# Articles left out for these reasons would never be labelled, whatever their traffic.
NOT_NEWS = (OTHER_KIND, "repeats an earlier headline")
# By the columns of doubts.sql.
DOUBTS = {
    "without_length": "{:,} articles have reading times but need a body or word_count.",
    "early_views": "{:,} views come before their article's published_at. Check the time zones.",
}


def label(connection: Connection, params: Params) -> Labels:
    paper = params.label.preset == "paper"
    traffic, standing = _measure(connection, params)
    dropped = traffic["dropped"].value_counts().sort_index().to_dict()
    rows = traffic[traffic["dropped"].isna()].drop(columns="dropped").reset_index(drop=True)
    for axis, standings in standing.groupby("axis"):
        times_median = standings.set_index("article")["times_median"]
        rows[f"{axis}_times_median"] = rows["article"].map(times_median)

    if paper:
        clear = standing.groupby("article")["clear"].transform("all")
        dropped["in the dead band"] = standing.loc[~clear, "article"].nunique()
        standing = standing[clear]
    cases = pd.DataFrame(
        {
            "axis": standing["axis"],
            "row": pd.Index(rows["article"]).get_indexer(pd.Index(standing["article"])),
            "rival": NO_RIVAL,
            "truth": standing["high"].astype(float),
            # How far from the median an article landed teaches more than on which side.
            "target": standing["high" if paper else "percentile"].astype(float),
            "weight": standing["clear"].astype(float),
            "clear": standing["clear"],
        }
    ).reset_index(drop=True)

    rows = rows.assign(group=rows["article_id"], representative=True)
    rows["class"] = _classes(cases).reindex(rows.index)
    labels = Labels(
        rows,
        cases,
        {str(why): n for why, n in dropped.items() if n},
        _notes(connection, params, traffic),
        unlabelled=_unlabelled(traffic),
    )
    dated = params.split.test_from or params.split.drifted_from
    split = splits.at_random if paper and not dated else splits.by_time
    return split(labels, params.split)


def _measure(connection: Connection, params: Params) -> tuple[pd.DataFrame, pd.DataFrame]:
    variables = {
        "paper": params.label.preset == "paper",
        "window": timedelta(hours=params.label.window_hours),
        "memory": timedelta(days=params.label.median_days),
        "speed": params.label.reading_speed or languages.reading_speed(params.language),
        "in_characters": params.language in languages.COUNTED_IN_CHARACTERS,
    }
    for name, value in variables.items():
        connection.execute(f'SET VARIABLE "{name}" = ?', [value])
    connection.execute(query("catalogue"))
    views.measure(connection, params.label)
    for name in ("coverage", "matched_totals", "traffic"):
        connection.execute(f"CREATE TEMP TABLE {name} AS {query(name)}")
    return (
        connection.sql("FROM traffic ORDER BY article").df(),
        connection.sql(query("standing")).df(),
    )


def _unlabelled(traffic: pd.DataFrame) -> pd.DataFrame:
    waiting = traffic[traffic["dropped"].notna() & ~traffic["dropped"].isin(NOT_NEWS)]
    return waiting.assign(group=waiting["article_id"]).reset_index(drop=True)


def _classes(cases: pd.DataFrame) -> "pd.Series[str]":
    clicks, reading = (
        dict(zip(on_axis["row"], on_axis["truth"] == 1, strict=True))
        for on_axis in (cases[cases["axis"] == axis] for axis in ("clicks", "reading"))
    )
    names = {
        row: CLASSES[many, reading[row]] if row in reading else CLICKS_ONLY[many]
        for row, many in clicks.items()
    }
    return pd.Series(names, dtype="str")


def _notes(connection: Connection, params: Params, traffic: pd.DataFrame) -> list[str]:
    counts = connection.sql(query("doubts")).df().iloc[0]
    notes = [text.format(int(counts[name])) for name, text in DOUBTS.items() if counts[name]]
    if len(kinds := traffic.loc[traffic["dropped"] == OTHER_KIND, "kind"].str.lower()):
        listed = ", ".join(f"{n:,} {kind}" for kind, n in kinds.value_counts().sort_index().items())
        notes.append(f"Left out by label.other_kinds: {listed}.")
    if not params.label.reading_speed and params.language not in languages.READING_SPEEDS:
        notes.append(
            f"No reading speed is known for {params.language}, so the mean of all is used."
        )
    return notes


EFFECTIVENESS = Task(
    name="effectiveness",
    label=label,
    metric="auc",
    clear="outside_dead_band",
    listing=("article_id", "clicks", "read_percentage", "class", "split"),
    features=("paid",),
    groups="articles",
    question="Will this story be clicked, and read?",
    answers={"clicks": ("few clicks", "many clicks"), "reading": ("short reading", "long reading")},
    limits=(
        "It compares stories, so it can't tell a headline's pull from its subject's. "
        "To choose between wordings of one story, use the ranking model.",
        "It doesn't know where a story stood on the front page, its picture, or the day's news.",
        "A story is high or low beside its peers. The model predicts no number of readers.",
        "Reading is estimated from time on the page, which can't tell reading from an open tab.",
    ),
)
