"""The key-sentence study, learning from posts alone, and suggestions, on public data.

python benchmarks/sentences.py DATA [--only PART] [--keep DIR]
"""

import argparse
import json
import tempfile
from pathlib import Path

import pandas as pd
from rouge_score.rouge_scorer import RougeScorer
from sklearn.metrics import roc_auc_score

import public_sets
from driving import headsmith
from headsmith import load
from headsmith.inference import prose
from judges import TOKEN

MAX_CHARACTERS = 90
# The rules for cutting were written while reading others.
TO_READ = slice(120, 150)


def posts_alone(data, scratch):
    """No mark is imported. They judge the labels, and the model on articles that it never saw."""
    files = {table: f"usatoday-cnn/{table}.jsonl.gz" for table in ("articles", "posts")}
    headsmith(scratch, "init", workspace := scratch / "posts")
    public_sets.fill(workspace, data, files)
    verdict = public_sets.release(workspace, "key_sentences")
    counts = headsmith(workspace, "label", "--task", "key_sentences", "--output", "labels.parquet")
    headsmith(
        workspace,
        "key-sentences",
        "--input",
        data / files["articles"],
        "--output",
        "scores.parquet",
    )
    labels, scores = (
        pd.read_parquet(workspace / f"{name}.parquet") for name in ("labels", "scores")
    )

    marks = pd.read_json(data / "usatoday-cnn/marks.jsonl.gz", lines=True)
    both = scores.merge(marks, on="article_id", suffixes=("", "_mark"))
    overlaps = both.query("start < end_mark and start_mark < end")[["article_id", "start"]]
    scores = scores.merge(overlaps.drop_duplicates().assign(marked=True), how="left").merge(
        labels, how="left"
    )
    scores["marked"] = scores["marked"].notna()
    unseen = scores[~scores["split"].isin(["train", "validation"])].groupby("article_id")
    return {
        "gate": verdict["metrics"],
        "dropped": counts["dropped"],
        "labelled_articles": labels["article_id"].nunique(),
        "marked_of_key": scores.loc[scores["key"].eq(True), "marked"].mean(),
        "marked_of_all": scores["marked"].mean(),
        "unseen_articles": unseen.ngroups,
        "auc": unseen.apply(lambda a: roc_auc_score(a["marked"], a["score"])).mean(),
        "position_auc": unseen.apply(lambda a: roc_auc_score(a["marked"], -a["start"])).mean(),
    }


def studies(data, scratch):
    """The key-sentence paper's model beside Headsmith's."""
    found = {}
    for name in ("spoiling", "usatoday-cnn"):
        root = public_sets.workspace(name, data, scratch / name, ["tune.trials=0"])
        found[name] = headsmith(root, "study", "key-sentences")["models"]
    return found


def suggestions(data, kept):
    """From models trained on the other sets. Prints the top one for 30 articles, to be read."""
    workspace = public_sets.writer(data, kept)
    news = pd.read_csv(data / "wikinews/en.csv.gz").dropna(subset=["title", "text"])
    answering, rouge = (
        load(workspace),
        RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True),
    )
    to_read = news.index[TO_READ]
    rows, strays = [], 0
    for number, title, body in news[["title", "text"]].itertuples():
        found = answering.suggest(body, max_characters=MAX_CHARACTERS)
        for each in found:
            source = TOKEN.findall(body[each["source_start"] : each["source_end"]].lower())
            strays += not set(TOKEN.findall(each["headline"].lower())) <= set(source)
        # Each text begins with its date, on a line of its own.
        first = prose.sentences(body, "en")[:2][-1].of(body)
        truncated = (
            first
            if len(first) <= MAX_CHARACTERS
            else first[: MAX_CHARACTERS + 1].rpartition(" ")[0]
        )
        for name, text in {
            "suggest": found[0]["headline"] if found else "",
            "first": truncated,
        }.items():
            scores = {kind: score.fmeasure for kind, score in rouge.score(title, text).items()}
            rows.append({"method": name, "answered": bool(text), **scores})
        if number in to_read:
            top = found[0] if found else {"headline": None, "source_start": 0, "source_end": 0}
            print(
                f"{number}: {top['headline']}\n    {body[top['source_start'] : top['source_end']]}"
            )
    figures = pd.DataFrame(rows).groupby("method").mean().round(4).to_dict("index")
    return {"articles": len(news), "with_words_not_in_their_source": strays, **figures}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("studies", "posts", "suggestions"))
    parser.add_argument("--keep", type=Path, help="where accuracy.py keeps its workspaces")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        data, scratch = given.data.resolve(), Path(name)
        parts = {
            "studies": lambda: studies(data, scratch),
            "posts": lambda: posts_alone(data, scratch),
            "suggestions": lambda: suggestions(data, (given.keep or scratch).resolve()),
        }
        for part in [given.only] if given.only else parts:
            print(json.dumps({part: parts[part]()}), flush=True)


if __name__ == "__main__":
    main()
