from datetime import datetime

import pytest

from headsmith.monitoring import policy
from headsmith.monitoring.findings import TaskCheck
from headsmith.params import MonitorParams

JUNE_1, JUNE_5, JUNE_9 = (datetime(2025, 6, day) for day in (1, 5, 9))


def check(*kinds, **facts):
    facts = {"now": JUNE_9, "new_labels": 200, "strengths": {"input": 0.5}} | facts
    return TaskCheck(task="ranking", model="m", findings=dict.fromkeys(kinds, "…"), **facts)


@pytest.mark.parametrize(
    ("found", "last", "action", "why"),
    [
        (check(), None, "none", ""),
        (check(strengths={}), None, "none", "needs 100 distinct requests"),
        (check("requests"), None, "none", "Drafts alone"),
        (check("fault"), None, "none", ""),
        (check("input"), None, "due", "due"),
        (check("prediction", "stale"), None, "due", "due"),
        (check("age"), None, "due", "due"),
        (check("decay", "fault"), None, "wait", "until the data is mended"),
        (check("decay"), check(now=JUNE_5), "wait", "rests until the data reaches 2025-06-12"),
        (check("decay"), check(now=JUNE_1), "due", "due"),
        (check("decay", new_labels=199), check(now=JUNE_1), "wait", "200 new labels, and has 199"),
        (check("input", drifted_from=JUNE_5, drifted_labels=60), None, "wait", "after the drift"),
    ],
)
def test_what_starts_training(found, last, action, why):
    decided = policy.decide(found, last, MonitorParams())
    assert decided[0] == action
    assert why in decided[1]


def test_a_rollback_needs_sound_data_and_never_overrules_a_person():
    assert policy.wants_rollback(check("regression"), None)
    assert not policy.wants_rollback(check("regression", "fault"), None)
    assert not policy.wants_rollback(check("regression"), check("regression"))


def test_faults_and_the_wall_clock_leave_the_verdict_alone():
    assert check("fault", "stale", "age").verdict == "stable"
    assert check("stale", strengths={}).verdict == "not_enough_data"
    assert check("requests").verdict == "drift"
