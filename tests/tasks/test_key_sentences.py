import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headsmith.params import Params
from headsmith.tasks import TASKS, key_sentences, labelling

BODY = (
    "The council met on Monday. Repairs to the bridge will cost £40m. "
    "Drivers face a long diversion. Repairs to the bridge will cost £40m."
)
HEADLINE = "Council meets over the future of its bridge"


def label(desk, task="key_sentences", articles=("a",), **tables):
    rows = [
        {
            "article_id": id,
            "url": f"https://x.test/{id}",
            "headline": f"{HEADLINE} {id}",
            "body": BODY,
        }
        for id in articles
    ]
    for table, content in ({"articles": rows} | tables).items():
        desk.add(table, json.dumps(content), name=f"{table}.json")
    return labelling.label(TASKS[task], Params(), desk.workspace.data)


def posts(*rows):
    names = ("url", "text", "reposts", "likes")
    return [
        {"post_id": f"p{n}", **dict(zip(names, row, strict=False))} for n, row in enumerate(rows)
    ]


def test_the_most_viral_post_marks_its_sentences_and_each_filter_is_counted(desk):
    labels = label(
        desk,
        articles="abcd",
        posts=posts(
            (
                "www.x.test/a?utm_source=x",
                "RT @ada: #Drivers face long diversion https://t.test/1",
                3,
                4,
            ),
            ("x.test/a", "The council met on Monday", 6, 0),
            ("x.test/a", f"{HEADLINE} via @desk", 90, 90),
            ("x.test/a", "@ada https://t.test/1", 90, 90),
            ("x.test/a", "Nobody liked this", 0, 0),
            ("x.test/b", "Drivers face a long diversion", 9, 9),
            ("x.test/c", "Drivers face a long diversion", 1, 0),
            ("x.test/c", "Nobody liked this", 0, 0),
            ("x.test/d", "Wow, just unbelievable", 9, 9),
            ("x.test/d", "Nobody liked this", 0, 0),
            ("x.test/gone", "Drivers face a long diversion", 9, 9),
        ),
    )
    assert labels.rows["key"].tolist() == [False, False, True, False]
    assert labels.dropped == {
        "another post of its article went further": 1,
        "its article's best post is weak": 1,
        "no sentence matches its post": 1,
        "post drew no reaction": 3,
        "post has no rival": 1,
        "post has no words of its own": 1,
        "post links to no known article": 1,
        "post pastes the headline": 1,
    }


def test_without_counts_the_most_repeated_post_wins(desk):
    repeated = "Drivers face a long diversion this winter"
    texts = ["The council met on Monday", repeated, f"RT @ada: {repeated}", f"Oh no. {repeated}!"]
    labels = label(desk, posts=posts(*(("x.test/a", text) for text in texts)))
    assert labels.rows["key"].tolist() == [False, False, True, False]


def test_marks_win_over_posts_and_an_offset_chooses_among_repeats(desk):
    marks = [
        {"article_id": "a", "text": "cost  £40m", "start": 120},
        {"article_id": "a", "text": "not in the body"},
        {"article_id": "z", "text": "cost"},
    ]
    viral = posts(*[("x.test/a", "Drivers face a long diversion", 9, 9)] * 2)
    labels = label(desk, marks=marks, posts=viral)
    assert labels.rows["key"].tolist() == [False, False, False, True]
    assert labels.dropped["mark is not in its article's body"] == 1
    assert labels.dropped["mark names no known article"] == 1
    assert "0% of the sentences that the post points to are marked" in labels.notes[0]


@pytest.mark.parametrize("task", ["key_sentences", "compression"])
def test_articles_with_no_body_are_too_few_and_no_error(desk, task):
    desk.add("articles", "article_id,headline\na,Rents rise\n")
    desk.add("marks", "article_id,text\na,Rents\n")
    labels = labelling.label(TASKS[task], Params(), desk.workspace.data)
    assert labels.teachable().shortfall().startswith("it has 0 train")


@given(
    st.lists(
        st.lists(st.booleans(), max_size=12).flatmap(lambda k: st.permutations([*k, True, False])),
        min_size=1,
        max_size=3,
    )
)
def test_every_sentence_is_in_a_pair_with_the_other_kind_and_articles_count_equally(articles):
    rows = pd.DataFrame(
        [(n, place, key) for n, keys in enumerate(articles) for place, key in enumerate(keys)],
        columns=["group", "position", "key"],
    )
    cases = key_sentences._pairs(rows)
    first, second = (rows.iloc[cases[side]].reset_index(drop=True) for side in ("row", "rival"))
    assert {*cases["row"], *cases["rival"]} == set(rows.index)
    assert first["group"].equals(second["group"])
    assert first["key"].equals(cases["truth"] == 1)
    assert second["key"].equals(cases["truth"] == 0)
    assert list(cases.groupby(first["group"])["weight"].sum()) == pytest.approx([1] * len(articles))


def kept(labels):
    return labels.rows[labels.rows["keep"]].groupby("group")["word"].agg(" ".join).tolist()


def test_a_compression_keeps_the_run_of_words_that_it_was_made_from(desk):
    sentence = "The mayor said the bridge over the river will close."
    given = [
        {"sentence": sentence, "compression": "The bridge will close."},
        {"sentence": "Rents are rising fast.", "compression": "Housing costs more now"},
    ]
    labels = label(desk, "compression", compressions=given)
    assert labels.rows["keep"].tolist() == [0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1]
    assert labels.dropped["compression is not made of its sentence's words"] == 1


def test_a_publishers_own_headline_is_aligned_with_its_sentence(desk):
    body = "Rents rise again. The city council on Monday approved a new budget for schools."
    articles = {
        "a": "Council Approves New Budget",
        "b": "Rents rise again",
        "c": "What a week it was",
    }
    desk.add(
        "articles",
        "article_id,headline,body\n" + "".join(f"{k},{v},{body}\n" for k, v in articles.items()),
    )
    labels = labelling.label(TASKS["compression"], Params(), desk.workspace.data)
    assert kept(labels) == ["council approved new budget"]
    assert labels.dropped == {"headline is not a shortening of an opening sentence": 2}
