import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import headsmith
from headsmith.errors import HeadsmithError
from headsmith.inference import answers, grams
from headsmith.inference.release import Release, describe

HEADLINES = ["Council approves the budget", "You won't believe what the council did next"]
logits = st.floats(-800, 800)


@pytest.fixture(scope="module")
def release(released):
    return headsmith.load(released.root)


@given(logits, logits)
def test_the_four_classes_add_up_to_the_two_axes(clicks, reading):
    p = answers.quadrant(clicks, reading)
    assert p["p_appealing"] + p["p_effective"] == pytest.approx(p["p_clicks"])
    assert p["p_engaging"] + p["p_effective"] == pytest.approx(p["p_reading"])
    assert p[f"p_{p['class']}"] == max(p[f"p_{name}"] for name in answers.CLASSES.values())


@given(st.lists(st.text(st.characters(min_codepoint=1), min_size=1), min_size=1, max_size=4))
def test_a_texts_grams_do_not_depend_on_its_neighbours(texts):
    alone, among = (set(grams.hashed(batch)[0]) - {grams.PADDING} for batch in (texts[:1], texts))
    assert alone == among


def test_each_distinct_gram_of_two_to_five_characters_counts_once():
    # " a", "aa", "a ", " aa", "aaa", "aa ", " aaa", "aaa " and " aaa ".
    assert (grams.hashed(["aaa"]) != grams.PADDING).sum() == 9


def test_what_the_data_could_not_teach_is_null():
    known = {name: p for name, p in answers.quadrant(0, None).items() if p is not None}
    assert known == {"p_clicks": 0.5}


def test_wordings_compete_only_within_their_test():
    chances = answers.chances_of_best([1.0986, 900, 0], ["a", "b", "a"])
    assert chances == pytest.approx([0.75, 1, 0.25], abs=1e-4)


def test_a_score_is_the_same_alone_and_among_long_neighbours(release):
    [alone] = release.score(HEADLINES[0])
    among = release.score(["very " * 300, HEADLINES[0], "\u200b", "[PAD] [UNK]"])[1]
    assert among == pytest.approx(alone, abs=1e-5)
    assert alone["release"] == "1"


def test_access_reaches_the_model(release):
    free, paid, default = release.score([HEADLINES[0]] * 3, ["free", "Paid", None])
    assert free == default != paid


@pytest.mark.parametrize(
    ("headlines", "access", "message"),
    [
        (["Fine", " "], "free", "Headline 2 is empty"),
        (["x" * 2001], "free", "more than 2,000 characters"),
        (["\ud800"], "free", "not valid Unicode"),
        (["Fine"], "gold", "not a kind of access"),
        (["Fine"], ["free", "paid"], "one for each headline"),
    ],
)
def test_bad_input_names_its_cause(release, headlines, access, message):
    with pytest.raises(HeadsmithError, match=message):
        release.score(headlines, access)


def test_a_missing_task_and_a_newer_format_are_refused(released, tmp_path):
    shutil.copytree(released.root / "build/ranking/model", tmp_path / "ranking")
    describe(tmp_path, "7", ["ranking"])
    assert Release(tmp_path).rank([]) == []
    with pytest.raises(HeadsmithError, match="Release 7 has no effectiveness model"):
        Release(tmp_path).score(HEADLINES)
    (tmp_path / "ranking/model.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(HeadsmithError, match="newer Headsmith"):
        Release(tmp_path).rank(HEADLINES)


def test_only_wordings_that_share_the_lead_are_too_close_to_call():
    # A gap of 0.4 in log-odds is a win 59.9% of the time.
    scores, tests = [1, 0.6, 0.5, 1, 0.5, 7], ["a", "a", "a", "b", "b", "c"]
    assert answers.too_close_to_call(scores, tests) == [True, True, False, False, False, False]


def test_a_words_effect_is_what_the_score_loses_without_it(release):
    [explained] = release.rank("Shock: rents rise", explain=True)
    assert [word["text"] for word in explained["words"]] == ["Shock", "rents", "rise"]
    loss = explained["score"] - release.rank(": rents rise")[0]["score"]
    assert explained["words"][0]["effects"] == {"wins": pytest.approx(loss, abs=1e-3)}
