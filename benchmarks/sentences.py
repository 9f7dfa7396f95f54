"""Key sentences, compression and suggestions, on public data and through the commands.

    python benchmarks/sentences.py DATA [--only PART] [--set section.key=value]

The search is off unless --set turns it on, because each study trains four times.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from rouge_score.rouge_scorer import RougeScorer
from sklearn.metrics import f1_score, roc_auc_score

from driving import headsmith
from headsmith import load
from headsmith.inference import context, prose, protection
from headsmith.tasks import alignment

TOKEN = re.compile(r"\w+|[^\w\s]")
MAX_CHARACTERS = 90
# The rules for cutting were written while reading others.
TO_READ = slice(90, 120)


class Bench:
    def __init__(self, data, folder, overrides):
        self.data, self.folder, self.overrides = data, folder, overrides

    def workspace(self, name, **tables):
        """Made once, so that `suggestions` can build on `compression`."""
        if not (root := self.folder / name).exists():
            headsmith(self.folder, "init", root, *(f"--set={text}" for text in self.overrides))
        for table, file in tables.items():
            headsmith(root, "import", table, self.data / file)
        return root

    def marked(self, name):
        files = {table: f"{name}/{table}.jsonl.gz" for table in ("articles", "marks")}
        study = headsmith(self.workspace(name, **files), "study", "key-sentences")
        return {key: study[key] for key in ("articles", "sentences", "models", "dropped")}


def release(workspace, task, *options):
    verdict = headsmith(workspace, "run", "--task", task, *options)["tasks"][task]
    if verdict["outcome"] not in ("released", "unchanged"):
        raise SystemExit(f"The gate released nothing: {verdict}")
    return verdict


def posts_alone(bench):
    """No mark is imported. They judge the labels, and the model on articles that it never saw."""
    files = {table: f"usatoday-cnn/{table}.jsonl.gz" for table in ("articles", "posts")}
    workspace = bench.workspace("posts", **files)
    verdict = release(workspace, "key_sentences")
    counts = headsmith(workspace, "label", "--task", "key_sentences", "--output", "labels.parquet")
    headsmith(
        workspace,
        "key-sentences",
        "--input",
        bench.data / files["articles"],
        "--output",
        "scores.parquet",
    )
    labels, scores = (
        pd.read_parquet(workspace / f"{name}.parquet") for name in ("labels", "scores")
    )

    marks = pd.read_json(bench.data / "usatoday-cnn/marks.jsonl.gz", lines=True)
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


def compression(bench):
    """Micro F1 of kept tokens, where a token is a run of letters or digits, or one other mark."""
    workspace = bench.workspace("writer", compressions="compression/train.csv.gz")
    # The test file is separate, so fewer of these rows need be held out.
    verdict = release(workspace, "compression", "--set=split.max_groups=500")
    tagger = load(workspace).predictor("compression")
    truth, kept = [], {"tagger": [], "protected": []}
    for sentence, short in pd.read_csv(bench.data / "compression/test.csv.gz").to_numpy():
        tokens = list(TOKEN.finditer(sentence))
        truth += alignment.words_of(TOKEN.findall(short.lower()), [t[0].lower() for t in tokens])
        rows = context.word_rows([sentence])
        logits = tagger.scores(rows)["keep"]
        word_of = np.searchsorted(rows["start"], [token.start() for token in tokens], "right") - 1
        tagged = set(np.flatnonzero(logits > 0).tolist())
        choices = tagged, protection.protect(rows["word"], tagged)
        for name, words in zip(kept, choices, strict=True):
            kept[name] += [word in words for word in word_of]
    return {"gate": verdict["metrics"]} | {name: f1_score(truth, kept[name]) for name in kept}


def suggestions(bench):
    """From models trained on the other sets. Prints the top one for 30 articles, to be read."""
    marked = {table: f"usatoday-cnn/{table}.jsonl.gz" for table in ("articles", "marks")}
    if not (bench.folder / "writer").exists():
        compression(bench)
    release(workspace := bench.workspace("writer", **marked), "key_sentences")
    news = pd.read_csv(bench.data / "wikinews/en.csv.gz").dropna(subset=["title", "text"])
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


PARTS = {
    "spoiling": lambda bench: bench.marked("spoiling"),
    "usatoday-cnn": lambda bench: bench.marked("usatoday-cnn"),
    "posts": posts_alone,
    "compression": compression,
    "suggestions": suggestions,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--set", action="append", default=["tune.trials=0"], dest="overrides")
    parser.add_argument("--keep", type=Path, help="make the workspaces here, and keep them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(arguments.data.resolve(), folder, arguments.overrides)
        for name in arguments.only or PARTS:
            print(json.dumps({name: PARTS[name](bench)}), flush=True)


if __name__ == "__main__":
    main()
