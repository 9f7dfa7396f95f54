import pytest

from headsmith.params import Params
from headsmith.tasks import TASKS, labelling

HEADER = "test_id,headline,impressions,clicks,image_id\n"


def labels_of(desk):
    return labelling.label(TASKS["ranking"], Params(), desk.workspace.data)


def wins(labels):
    """(winner, loser) to the chance that it truly won, and the pair's weight."""
    headline = labels.rows["headline"]
    return {
        (headline[c.row], headline[c.rival])[:: 1 if c.target >= 0.5 else -1]: (
            max(c.target, 1 - c.target),
            c.weight,
        )
        for c in labels.cases.itertuples()
    }


def test_stronger_evidence_gives_a_surer_target_and_more_weight(desk):
    desk.add("tests", HEADER + "1,A,1000,60,\n1,B,1000,40,\n2,C,100,6,\n2,D,100,4,")
    labels = labels_of(desk)
    # The pooled rate is 0.05, so z = 0.02 / sqrt(0.05 * 0.95 * 2 / 1000) = 2.052, and 0.649.
    assert wins(labels) == {
        ("A", "B"): pytest.approx((0.9799, 1.276), abs=1e-3),
        ("C", "D"): pytest.approx((0.7418, 0.574), abs=1e-3),
    }
    assert labels.cases["clear"].tolist() == [True, False]


def test_arms_are_compared_only_within_a_test_and_an_image(desk):
    desk.add("tests", HEADER + "1,A,99,9,cat\n1,B,99,1,cat\n1,C,99,5,dog\n2,D,99,3,cat")
    labels = labels_of(desk)
    assert list(wins(labels)) == [("A", "B")]
    assert labels.dropped == {"no other wording in its test and image": 2}


def test_a_tie_trains_but_is_never_judged(desk):
    desk.add("tests", HEADER + "1,A,100,0,\n1,B,50,0,")
    [case] = labels_of(desk).cases.itertuples()
    assert case.target == 0.5
    assert case.truth != case.truth


def test_a_preference_counts_unless_its_test_has_counts(desk):
    desk.add("tests", HEADER + "1,A,99,9,\n1,B,99,1,")
    desk.add("preferences", "test_id,winner,loser\n1,B,A\n2,C,D\n2,C,E")
    assert set(wins(labels_of(desk))) == {("A", "B"), ("C", "D"), ("C", "E")}


def test_preferences_neither_calibrate_nor_judge_where_tests_can(desk):
    days = [f"2025-{1 + n // 28:02}-{1 + n % 28:02}" for n in range(300)]
    arms = [f"t{n},{w}{n},99,{c},{day}" for n, day in enumerate(days) for w, c in ("A9", "B1")]
    desk.add("tests", "\n".join(["test_id,headline,impressions,clicks,started_at", *arms]))
    pairs = [f"p{n},C{n},D{n},{day}" for n, day in enumerate(days)]
    desk.add("preferences", "\n".join(["test_id,winner,loser,started_at", *pairs]))
    labels = labels_of(desk)
    for split in ("validation", "test"):
        assert set(labels.to_judge(split)["group"].str[0]) == {"t"}
    assert set(labels.to_train()["group"].str[0]) == {"t", "p"}
    assert 0.4 < labels.cases["truth"].mean() < 0.6
