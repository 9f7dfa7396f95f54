"""Marks a release against each public set's test rows.

The rows and their answers come from the raw files, without Headsmith's labelling or metrics.
"""

import re

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

import history
from driving import ask, served
from headsmith import load
from headsmith.inference import context, protection
from headsmith.tasks import alignment

UPWORTHY_TEST_FROM = "2014-12-03 09:02:59"
CNN_TEST_FROM = "2016-06-07 15:23:31"
TOKEN = re.compile(r"\w+|[^\w\s]")


def upworthy(data, workspace):
    test = ["clickability_test_id", "eyecatcher_id"]
    packages = pd.read_csv(data / "upworthy/packages.csv.gz").fillna({"eyecatcher_id": ""})
    packages = packages[packages["created_at"] >= UPWORTHY_TEST_FROM]
    packages["headline"] = packages["headline"].str.strip()
    arms = packages.groupby([*test, "headline"], as_index=False)[["impressions", "clicks"]].sum()
    arms["rate"] = arms["clicks"] / arms["impressions"]
    with served(workspace) as url:
        arms["score"] = [result["score"] for result in ask(f"{url}/rank", arms["headline"])]

    pairs = arms.merge(arms, on=test).query("rate_x > rate_y")
    shown = pairs["impressions_x"], pairs["impressions_y"]
    pooled = (pairs["clicks_x"] + pairs["clicks_y"]) / sum(shown)
    error = np.sqrt(pooled * (1 - pooled) * (1 / shown[0] + 1 / shown[1]))
    significant = (pairs["rate_x"] - pairs["rate_y"]) / error > 1.96
    # An uncased encoder ties on wordings that differ only in case. A tie is a coin toss.
    right = (1 + np.sign(pairs["score_x"] - pairs["score_y"])) / 2

    rivals = arms[arms.duplicated(test, keep=False)]
    usual = rivals.groupby(test)["rate"].mean().sum()

    def gain(by):
        picks = rivals[rivals[by] == rivals.groupby(test)[by].transform("max")]
        return picks.groupby(test)["rate"].mean().sum() / usual - 1

    return {
        "pairs": len(pairs),
        "accuracy": right.mean(),
        "significant_pairs": int(significant.sum()),
        "significant_accuracy": right[significant].mean(),
        "gain": gain("score"),
        "gain_with_hindsight": gain("rate"),
    }


def cnn(data, workspace):
    test = history.posts(data).query("published_at >= @CNN_TEST_FROM")
    with served(workspace) as url:
        chances = np.array([result["p_clicks"] for result in ask(f"{url}/score", test["headline"])])
    return {
        "headlines": len(test),
        "auc": roc_auc_score(test["high"], chances),
        "accuracy": ((chances > 0.5) == test["high"]).mean(),
    }


def compression(data, workspace):
    """Micro F1 of kept tokens, where a token is a run of letters or digits, or one other mark."""
    tagger = load(workspace).predictor("compression")
    truth, kept = [], {"f1": [], "f1_protected": []}
    for sentence, short in pd.read_csv(data / "compression/test.csv.gz").to_numpy():
        tokens = list(TOKEN.finditer(sentence))
        truth += alignment.words_of(TOKEN.findall(short.lower()), [t[0].lower() for t in tokens])
        rows = context.word_rows([sentence])
        logits = tagger.scores(rows)["keep"]
        word_of = np.searchsorted(rows["start"], [token.start() for token in tokens], "right") - 1
        tagged = set(np.flatnonzero(logits > 0).tolist())
        choices = tagged, protection.protect(rows["word"], tagged)
        for name, words in zip(kept, choices, strict=True):
            kept[name] += [word in words for word in word_of]
    return {name: f1_score(truth, kept[name]) for name in kept}
