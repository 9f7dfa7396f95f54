from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headsmith.params import SplitParams
from headsmith.tasks import splits
from headsmith.tasks.labels import NO_RIVAL, Labels


def split(old, new):
    times = pd.date_range("2025-01-01", periods=old + new, freq="h")
    names = [str(number) for number in range(old + new)]
    rows = pd.DataFrame({"group": names, "headline": names, "time": times, "representative": True})
    cases = pd.DataFrame({"row": rows.index, "rival": NO_RIVAL, "axis": "a", "weight": 1.0})
    labels = splits.by_time(Labels(rows, cases), SplitParams(drifted_from=times[old]))
    return replace(labels, rows=labels.rows.assign(weight=labels.cases["weight"])).rows


@given(st.integers(0, 1500), st.integers(2, 900))
def test_the_challenger_learns_from_the_older_half_of_the_drift_and_is_judged_later(old, new):
    rows = split(old, new)
    tested = rows["split"] == "test"
    assert 0 < tested.sum() <= new // 2
    assert rows["time"][tested].min() > rows["time"][~tested].max()
    assert (rows["weight"][old:] == 1).all()


def test_a_long_drift_outweighs_the_past_and_calibrates_the_model():
    rows = split(1000, 1000)
    assert rows["split"][1000:].value_counts().to_dict() == {
        "train": 525,
        "validation": 175,
        "test": 300,
    }
    assert set(rows["split"][:1000]) == {"train"}
    assert rows["weight"][:1000].sum() == pytest.approx(525 / 2)


def test_after_a_short_drift_older_rows_only_fill_validation_up():
    rows = split(700, 500)
    validating = rows.index[rows["split"] == "validation"]
    assert ((validating < 700).sum(), (validating >= 700).sum()) == (20, 80)
