import pandas as pd
import pytest

from headsmith.monitoring import faults, reference
from headsmith.params import MonitorParams, Params
from headsmith.tasks import TASKS, labelling

TASK = TASKS["effectiveness"]


def feeds(desk, articles_until, clicks_until, clicks_every="1D"):
    days = pd.date_range("2025-01-01", articles_until)
    desk.add(
        "articles", "article_id,headline,published_at\n" + "".join(f"a{d:%j},H,{d}\n" for d in days)
    )
    hits = pd.date_range("2025-01-01", clicks_until, freq=clicks_every)
    desk.add("clicks", "timestamp,session_id,article_id\n" + "".join(f"{d},s,a001\n" for d in hits))
    return faults.Feeds(TASK, desk.workspace.data)


def test_a_feed_that_stops_while_the_other_goes_on_has_stalled(desk):
    found = feeds(desk, "2025-02-10", "2025-02-01")
    assert list(found.stalled()) == [
        "The clicks or totals stop on 2025-02-01, and other data goes on to 2025-02-10."
    ]
    assert list(found.stale()) == ["Nothing has been imported that is newer than 2025-02-10."]


def test_a_feed_that_always_came_weekly_has_not(desk):
    assert list(feeds(desk, "2025-02-10", "2025-02-01", "7D").stalled()) == []


@pytest.fixture(scope="module")
def rows(simulated):
    return reference.published(labelling.label(TASK, Params(), simulated.data))


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        ({}, []),
        ({"read_percentage": float("nan")}, ["reading times"]),
        ({"read_percentage": 0.0}, ["reading times"]),
        ({"section": None}, ["a section"]),
        ({"dropped": "no traffic"}, ["any traffic"]),
        ({"dropped": faults.TOO_YOUNG, "read_percentage": float("nan")}, []),
    ],
)
def test_what_has_vanished_is_named(rows, change, lost):
    assert rows["dropped"].iloc[-1] == faults.TOO_YOUNG
    found = faults.vanished(rows.head(800), rows.tail(400).assign(**change), MonitorParams())
    assert list(found) == [
        f"Only 0% of new articles have {name}; usually 100% do." for name in lost
    ]
