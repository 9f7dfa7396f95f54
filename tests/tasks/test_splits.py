import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from headsmith.params import SplitParams
from headsmith.tasks import splits
from headsmith.tasks.labels import Labels


def labelled(headlines, dated=True):
    """A group an hour, with one headline each."""
    times = pd.date_range("2025-01-01", periods=len(headlines), freq="h")
    rows = pd.DataFrame({"headline": headlines, "time": times if dated else pd.NaT})
    rows = rows.assign(group=rows.index.astype(str), representative=True)
    return Labels(rows, pd.DataFrame({"row": rows.index}))


def distinct(count):
    return [f"Story {n}" for n in range(count)]


def test_the_newest_groups_are_tested_and_validation_is_in_stretches_of_the_rest():
    split = splits.by_time(labelled(distinct(1000)), SplitParams()).rows["split"]
    assert split.value_counts().to_dict() == {"train": 722, "test": 150, "validation": 128}
    assert set(split[850:]) == {"test"}
    assert set(split[:100]) == set(split[750:850]) == {"train", "validation"}
    assert ((split == "validation") & (split.shift() == "train")).sum() == 8


def test_at_most_a_thousand_groups_are_tested_unless_a_date_is_given():
    labels = labelled(distinct(8000))
    assert (splits.by_time(labels, SplitParams()).rows["split"] == "test").sum() == 1000
    from_date = splits.by_time(labels, SplitParams(test_from="2025-01-02T02:00+02:00"))
    assert (from_date.rows["split"] == "test").sum() == 8000 - 24


def test_without_dates_the_split_is_by_hash_and_says_so():
    labels = splits.by_time(labelled(distinct(200), dated=False), SplitParams())
    assert (labels.rows["split"] == "test").sum() == 30
    assert "by hash" in labels.notes[0]


def test_the_papers_split_is_70_15_15_at_random():
    split = splits.at_random(labelled(distinct(200)), SplitParams()).rows["split"]
    assert split.value_counts().to_dict() == {"train": 140, "test": 30, "validation": 30}
    assert "test" in set(split[:50])


@given(st.lists(st.sampled_from("abcdefghijklmnopABCD"), min_size=1, max_size=60), st.booleans())
def test_a_repeated_headline_stays_on_one_side(headlines, dated):
    rows = splits.by_time(labelled(headlines, dated), SplitParams()).rows
    assert rows.groupby(rows["headline"].str.lower())["split"].nunique().max() <= 1
    assert "test" in set(rows["split"])
