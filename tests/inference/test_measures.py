from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headsmith.inference import measures
from headsmith.inference.inputs import HEADLINE_FEATURES, side_features


def measured(headline):
    return {name: value for name, f in measures.MEASURES.items() if (value := f(headline))}


def test_a_headline_worked_out_by_hand():
    assert measured("Analysis: “No way!” Rents up 2.5%, again – why?") == {
        "characters": 47,
        "words": 8,
        "word_length": 31 / 8,
        "sentences": 2,
        "colons": 1,
        "commas": 1,
        "dots": 1,
        "dashes": 1,
        "exclamation_marks": 1,
        "question_marks": 1,
        "quotation": True,
        "label": True,
    }


def test_japanese_has_its_own_marks_and_no_spaces():
    assert measured("速報：東京で「雪」。JRは？") == {
        "characters": 14,
        "words": 8,
        "word_length": 9 / 8,
        "sentences": 2,
        "colons": 1,
        "dots": 1,
        "question_marks": 1,
        "quotation": True,
        "label": True,
    }


@pytest.mark.parametrize(
    ("headline", "name", "expected"),
    [
        ("It's the players' year", "quotation", False),
        ("Mayor says 'it's over'", "quotation", True),
        ("Two words: not a label", "label", False),
        ("EU:n johtajat koolla", "label", False),
        ("12:30 is lunch", "label", False),
    ],
)
def test_lookalikes_are_told_apart(headline, name, expected):
    assert measures.MEASURES[name](headline) == expected


def test_the_home_city_is_found_in_any_inflection_but_not_inside_a_word():
    headlines = ["OULUSSA sataa", "Koulu alkaa", "Jyväskylän yö", "新たに東京で"]
    rows = {"headline": [normalize("NFD", text) for text in headlines]}
    found = side_features(rows, ["home_city"], ["Oulu", "Jyväskylä", "東京"])
    assert found[:, 1].tolist() == [1, 0, 1, 1]


@given(st.lists(st.text(), min_size=1, max_size=4))
def test_features_are_finite_and_do_not_depend_on_their_neighbours(headlines):
    together = side_features({"headline": headlines}, HEADLINE_FEATURES, ["a"])
    alone = side_features({"headline": headlines[-1:]}, HEADLINE_FEATURES, ["a"])
    assert np.isfinite(together).all()
    assert (together[-1] == alone[0]).all()
