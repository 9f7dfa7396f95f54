import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headsmith.inference import compressing, prose


def shortened(marked):
    """What comes of a tagger that drops all that is in [brackets]."""
    parts = marked.replace("]", "[").split("[")
    keeps = [n % 2 == 0 for n, part in enumerate(parts) for _ in prose.split(part)]
    return compressing.shortened("".join(parts), set(np.flatnonzero(keeps)))


@pytest.mark.parametrize(
    ("marked", "headline"),
    [
        (
            "The council [on Monday ]approved the budget[, after a long night].",
            "The council approved the budget",
        ),
        ("The mayor will [not ]resign this week.", "The mayor will not resign this week"),
        ("A man [allegedly ]stole the mayor's car.", "A man allegedly stole the mayor's car"),
        (
            "The fire was set on purpose[, police said on Monday].",
            "The fire was set on purpose, police said",
        ),
        (
            "“The bridge is not safe,” said[ Tom Reed, an engineer].",
            "“The bridge is not safe,” said Tom Reed",
        ),
        ("[Reportedly, ]the two are at odds[ over it].", "Reportedly the two are at odds"),
        ("[Police said ]the fire was set on purpose.", "Police said the fire was set on purpose"),
        (
            "The fire was set on purpose[, according to police].",
            "The fire was set on purpose, according to police",
        ),
        (
            "Vaccines cause autism in children[, a study found].",
            "Vaccines cause autism in children, a study found",
        ),
        ("The body was found near the bridge[ today].", "The body was found near the bridge"),
        (
            "[If it passes, ]teachers will lose their jobs.",
            "If it passes, teachers will lose their jobs",
        ),
        ("新しい橋の費用は[3億]5000[万円]になる。", "新しい橋の費用は3億5000万円になる"),
        ("Floods close roads in [South ]Korea.", "Floods close roads in South Korea"),
        (
            "The bridge will cost [at least $]40[ million].",
            "The bridge will cost at least $40 million",
        ),
        ("[“We have won,” and ]rents are rising[ (again]) in town.", "Rents are rising in town"),
        ("The mayor resigned today[, but did not say why].", "The mayor resigned today"),
        ("市長は[月曜日に]辞任[しないと]発表した。", "市長は辞任しないと発表した"),
    ],
)
def test_what_changes_the_meaning_is_put_back(marked, headline):
    assert shortened(marked) == headline


@pytest.mark.parametrize(
    "marked",
    [
        "The council will vote on the[ budget].",
        "[The police (RCMP) ]confirmed they seized the drugs.",
        "[“Bottom line, ]it's going to get worse.”",
        "Nevada became the first state[ in which most officials are women].",
        "Luckily no deaths were reported[ on the ground].",
        "The butterflies counted over winter[ in Mexico were more than ever].",
        "A road accident followed [by a fire ]killed five children.",
        "A jackal died eating a bomb embedded[ in meat].",
        "The second Student Olympiad[ in Neurosurgery took place in April].",
        "Scientists are using natural adhesives made[ by slugs].",
        "Navalny was flown [from the hospital ]in Omsk.",
        "Police arrested twelve people [in Tamil Nadu, ]India.",
    ],
)
def test_a_cut_that_breaks_the_sentence_makes_no_headline(marked):
    assert shortened(marked) is None


def test_a_phrase_is_kept_or_dropped_whole_and_the_result_must_fit():
    sentence = "The code hosting website GitHub blocked access on Friday"
    logits = np.array([3, 3, 3, -3, 3, 3, 3, -3, -3])
    assert list(compressing.headlines(sentence, logits, 90)) == [
        sentence.removesuffix(" on Friday")
    ]
    assert compressing.headlines(sentence, logits, 40) == {}


@given(st.lists(st.floats(-4, 4), min_size=1, max_size=7))
def test_the_likeliest_words_are_the_best_of_all_choices(logits):
    def worth(kept):
        cuts = sum(at > 0 and at - 1 not in kept for at in kept)
        return sum(logits[at] for at in kept) - compressing.COST_OF_A_CUT * cuts

    places = range(len(logits))
    choices = (c for size in range(len(logits) + 1) for c in itertools.combinations(places, size))
    assert worth(compressing.likeliest(logits)) == pytest.approx(max(map(worth, choices)))


@given(st.data(), st.integers(10, 90))
def test_headlines_fit_and_use_only_their_sentences_words_in_order(data, limit):
    sentence = (
        "On Monday, New York's mayor (Ann Lee) said that “at least 40% won't pay”, police claimed."
    )
    words = prose.split(sentence)
    logits = data.draw(st.lists(st.floats(-4, 4), min_size=len(words), max_size=len(words)))
    for headline in compressing.headlines(sentence, np.array(logits), limit):
        remaining = (word.lower() for word in words)
        assert all(word in remaining for word in prose.split(headline.lower()))
        assert len(headline) <= limit
