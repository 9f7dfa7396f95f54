import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headsmith.inference import prose

AWKWARD = st.lists(
    st.sampled_from(
        [*'."“”「」。?\n\r\u00a0\x1c😀', " ", "\n\n", "Mr. ", "1. ", "He said", "地震", "x" * 700]
    )
    | st.text(max_size=5),
    max_size=30,
).map("".join)


def sentences(text, language="en"):
    return [span.of(text) for span in prose.sentences(text, language)]


@settings(max_examples=300)
@given(AWKWARD, st.sampled_from(["en", "ja", "fi", "xx"]))
def test_every_character_that_is_not_a_space_is_in_one_sentence_and_one_word(text, language):
    found = sentences(text, language)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(sentence) <= prose.MAX_SENTENCE_CHARACTERS for sentence in found)
    assert all(sentence.strip() and prose.split(sentence) for sentence in found)
    assert "".join(prose.split(text)) == "".join(text.split())


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. J. K. Lee left the U.S. on Jan. 5. ", "😀 Nobody knew."],
        ['He said "never closed. ', "Rents rose. ", "They fell."],
        ["A stray “mark. ", "Rents rose. ", "“Fine,” she said."],
        [
            "There was a long debate in which the mayor of the town said that\nJane stole it.\n",
            "No.",
        ],
        ["Rents rose again today. "] * 400,
        ["A heading\n", "A line that was\nwrapped.\r\n\r\n", "Arsenal 38 26 12"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences("".join(expected)) == [sentence.strip() for sentence in expected]


def test_japanese_is_split_without_spaces():
    assert sentences("宮城県で地震があった。津波はない。", "ja") == [
        "宮城県で地震があった。",
        "津波はない。",
    ]
    assert prose.split("宮城県でマグニチュード7.4") == ["宮城県", "で", "マグニチュード", "7.4"]


def test_a_word_keeps_its_hyphens_dots_and_negation():
    words = ["U.S.", "won't", "pay", "Lee", "'s", "$", "1,200.5m", "anti-tax", "bill"]
    assert prose.split("U.S. won't pay Lee's $1,200.5m anti-tax bill") == words
