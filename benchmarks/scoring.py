"""Scoring speed, beside BERT-base: in a process, by the command, and from a cold start.

python benchmarks/scoring.py DATA [--keep DIR]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

import history
import paper_bert
import public_sets
from driving import COMMAND
from headsmith import load, telemetry
from judges import CNN_TEST_FROM

HEADLINES = 20_000
SCRIPT = [sys.executable, Path(__file__).with_name("stock_script.py")]


def timed(work, *arguments):
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def beside(ours, theirs):
    return {"seconds": round(ours, 2), "peer": round(theirs, 2), "ratio": round(theirs / ours, 2)}


def in_a_process(workspace, posts, headlines, scratch):
    """Both models are loaded before the clock starts. `headlines` begins with the posts'."""
    release, bert = load(workspace), paper_bert.Encoder(scratch, headlines[::40])
    release.score(headlines[0])
    ours, results = timed(release.score, headlines)
    theirs, vectors = timed(bert.vectors, headlines)

    test, truth = (posts["published_at"] >= CNN_TEST_FROM).to_numpy(), posts["high"]
    vectors, chances = vectors[: len(posts)], pd.DataFrame(results[: len(posts)])["p_clicks"]
    head = paper_bert.head(vectors[~test], truth[~test])
    alone = [release.score(text)[0]["p_clicks"] for text in headlines[:200]]
    return beside(ours, theirs) | {
        "auc": roc_auc_score(truth[test], chances[test]),
        "peer_auc": roc_auc_score(truth[test], head.predict_proba(vectors[test])[:, 1]),
        "moved_by_neighbours": (chances[:200] - alone).abs().max(),
    }


def command(workspace, *words):
    started = time.perf_counter()
    subprocess.run(list(map(str, words)), cwd=workspace, check=True, capture_output=True)
    return time.perf_counter() - started


def by_the_command(workspace, headlines, scratch):
    pd.DataFrame({"headline": headlines}).to_csv(source := scratch / "in.csv", index=False)
    target = scratch / "out.csv"
    ours = command(workspace, *COMMAND, "score", "--input", source, "--output", target)
    return beside(ours, command(workspace, *SCRIPT, source, target))


def cold(workspace, headline):
    """The median of five new processes each, taking turns."""
    turns = [
        [command(workspace, *words, headline) for words in ([*COMMAND, "score"], SCRIPT)]
        for _ in range(5)
    ]
    return beside(*map(statistics.median, zip(*turns, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="where accuracy.py keeps its workspaces")
    given = parser.parse_args()
    telemetry.switch_off()
    posts = history.posts(data := given.data.resolve())
    others = pd.read_csv(data / "upworthy/packages.csv.gz")["headline"].dropna()
    headlines = list(dict.fromkeys([*posts["headline"], *others]))[:HEADLINES]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        root = public_sets.released("cnn", "effectiveness", data, (given.keep or scratch).resolve())
        print(
            json.dumps({"in_a_process": in_a_process(root, posts, headlines, scratch)}), flush=True
        )
        print(json.dumps({"cold_start": cold(root, headlines[0])}), flush=True)
        print(json.dumps({"by_the_command": by_the_command(root, headlines, scratch)}))


if __name__ == "__main__":
    main()
