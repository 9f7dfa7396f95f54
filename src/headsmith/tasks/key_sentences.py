"""Which sentences would travel? Those in an article's most viral post, or marked ones."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from headsmith.data.sql import Connection
from headsmith.inference import context
from headsmith.params import Params
from headsmith.tasks import alignment, splits
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task, query

# A whole article goes through the encoder in one step of training.
MAX_SENTENCES = 300
# How many key sentences each other sentence is compared with.
RIVALS = 4
COLUMNS = ["article_id", "time", "headline", "section", "source", "key", "by_post"]


def label(connection: Connection, params: Params) -> Labels:
    articles, dropped = _articles(connection, params)
    parts = []
    for article in articles.itertuples():
        rows = _sentences(article, params, dropped)
        if not (keys := sum(rows["key"])):
            dropped[f"no sentence matches its {rows['source']}"] += 1
        elif keys == len(rows["key"]):
            dropped["every sentence of the article is key"] += 1
        elif len(rows["key"]) > MAX_SENTENCES:
            dropped[f"article has more than {MAX_SENTENCES} sentences"] += 1
        else:
            parts.append(pd.DataFrame(rows))
    empty = pd.DataFrame(columns=[*COLUMNS, *context.sentence_rows("", params.language)])
    sentences = pd.concat(parts or [empty], ignore_index=True)
    sentences = sentences.assign(
        group=sentences["article_id"], time=pd.to_datetime(sentences["time"]), representative=True
    )
    labels = Labels(sentences, _pairs(sentences), dict(+dropped), _agreement(sentences))
    return splits.by_time(labels, params.split)


def _articles(connection: Connection, params: Params) -> tuple[pd.DataFrame, Counter[str]]:
    """Those with marks or a post that counts, and why the other posts don't."""
    connection.execute(query("promoted"))
    limits = params.label.model_dump(include={"min_posts", "max_headline_share", "min_virality"})
    connection.execute(f"CREATE TEMP TABLE judged AS {query('posts')}", limits)
    reasons = """
        SELECT dropped, count(*) FROM judged WHERE dropped IS NOT NULL GROUP BY ALL
        UNION ALL
        SELECT 'mark names no known article', count(*)
        FROM marks ANTI JOIN articles USING (article_id)
        ORDER BY ALL
    """
    articles = """
        SELECT article_id, coalesce(published_at, posted_at) AS time, headline, section,
            coalesce(body, '') AS body, coalesce(words, '') AS post, coalesce(marks, []) AS marks
        FROM catalogue
        LEFT JOIN (FROM judged WHERE dropped IS NULL) USING (article)
        LEFT JOIN (
            SELECT article_id, list({'text': text, 'start': start}) AS marks FROM marks GROUP BY ALL
        ) USING (article_id)
        WHERE words IS NOT NULL OR marks IS NOT NULL
        ORDER BY article
    """
    return connection.sql(articles).df(), Counter(dict(connection.execute(reasons).fetchall()))


def _sentences(article: Any, params: Params, dropped: Counter[str]) -> dict[str, Any]:
    rows = context.sentence_rows(article.body, params.language)
    by_post = alignment.sentences_of(article.post, rows["sentence"], params.label.min_alignment)
    found = [alignment.passage(article.body, **mark) for mark in article.marks]
    dropped["mark is not in its article's body"] += found.count(None)
    marked = [
        any(mark and mark.start < end and start < mark.end for mark in found)
        for start, end in zip(rows["start"], rows["end"], strict=True)
    ]
    facts = {name: getattr(article, name) for name in COLUMNS if hasattr(article, name)}
    source, key = ("marks", marked) if any(found) or not article.post else ("post", by_post)
    return facts | {"source": source, "key": key, "by_post": by_post} | rows


def _pairs(sentences: pd.DataFrame) -> pd.DataFrame:
    """Key sentences against the others of their article. Every sentence is in a pair."""
    parts, is_key = [np.empty((0, 3))], sentences["key"].to_numpy(bool)
    for places in map(np.asarray, sentences.groupby("group").indices.values()):
        keys, others = places[is_key[places]], places[~is_key[places]]
        rivals = min(len(keys), RIVALS)
        turn = np.arange(max(len(keys), rivals * len(others)))
        pairs = keys[turn % len(keys)], others[turn // rivals % len(others)]
        parts.append(np.column_stack([*pairs, np.full(len(turn), 1 / len(turn))]))
    key, other, weight = np.vstack(parts).T
    # Every second pair is turned round, so that the order gives nothing away.
    first = np.arange(len(key)) % 2 == 0
    return pd.DataFrame(
        {
            "axis": pd.Series("travels", range(len(key)), "str"),
            "row": np.where(first, key, other).astype(int),
            "rival": np.where(first, other, key).astype(int),
            "truth": first.astype(float),
            "target": first.astype(float),
            "weight": weight,
            # Anyone can guess that the first two sentences matter.
            "clear": np.isin([key, other], sentences.index[sentences["position"] >= 2]).all(axis=0),
        }
    )


def _agreement(sentences: pd.DataFrame) -> list[str]:
    both = sentences[(sentences["source"] == "marks") & sentences["by_post"]]
    if both.empty:
        return []
    return [
        f"In {both['group'].nunique():,} articles with marks and a post, {both['key'].mean():.0%} "
        "of the sentences that the post points to are marked. The marks are used."
    ]


KEY_SENTENCES = Task(
    name="key_sentences",
    label=label,
    metric="accuracy",
    clear="past_the_opening",
    listing=("article_id", "start", "end", "sentence", "key", "source", "split"),
    groups="articles",
    question="Which sentences would travel on social media?",
    answers={"travels": ("second is key", "first is key")},
    limits=(
        "A post is matched to sentences by their wording, so one that paraphrases freely is lost.",
        "A post also travels for who sent it and when, which the model can't see.",
        "Its scores compare sentences of one article, and mean nothing between articles.",
    ),
    unit="sentence",
)
