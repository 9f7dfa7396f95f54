"""Accuracy on public data, as a user would get it: import, run, serve, and ask over HTTP.

    python benchmarks/accuracy.py DATA [--only upworthy|cnn] [--set section.key=value]

docs/benchmarks.md says how to lay out DATA. The test rows and their answers are worked out here
from the raw files, without Headsmith's labelling or metrics.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import history
from driving import ask, headsmith, served

UPWORTHY_TEST_FROM = "2014-12-03 09:02:59"
CNN_TEST_FROM = "2016-06-07 15:23:31"


def upworthy(data, url):
    test = ["clickability_test_id", "eyecatcher_id"]
    packages = pd.read_csv(data / "upworthy/packages.csv.gz").fillna({"eyecatcher_id": ""})
    packages = packages[packages["created_at"] >= UPWORTHY_TEST_FROM]
    packages["headline"] = packages["headline"].str.strip()
    arms = packages.groupby([*test, "headline"], as_index=False)[["impressions", "clicks"]].sum()
    arms["rate"] = arms["clicks"] / arms["impressions"]
    arms["score"] = [result["score"] for result in ask(f"{url}/rank", arms["headline"])]

    pairs = arms.merge(arms, on=test).query("rate_x > rate_y")
    pooled = (pairs["clicks_x"] + pairs["clicks_y"]) / (
        pairs["impressions_x"] + pairs["impressions_y"]
    )
    error = np.sqrt(
        pooled * (1 - pooled) * (1 / pairs["impressions_x"] + 1 / pairs["impressions_y"])
    )
    significant = (pairs["rate_x"] - pairs["rate_y"]) / error > 1.96
    # An uncased encoder ties on wordings that differ only in case. A tie is a coin toss.
    right = (1 + np.sign(pairs["score_x"] - pairs["score_y"])) / 2
    return {
        "pairs": len(pairs),
        "accuracy": right.mean(),
        "significant_pairs": int(significant.sum()),
        "significant_accuracy": right[significant].mean(),
    }


def cnn(data, url):
    test = history.posts(data).query("published_at >= @CNN_TEST_FROM")
    chances = np.array([result["p_clicks"] for result in ask(f"{url}/score", test["headline"])])
    return {
        "headlines": len(test),
        "auc": roc_auc_score(test["high"], chances),
        "accuracy": ((chances > 0.5) == test["high"]).mean(),
    }


SETS = {
    "upworthy": (
        {"tests": "upworthy/packages.csv.gz", "preferences": "upworthy/preferences.csv.gz"},
        UPWORTHY_TEST_FROM,
        upworthy,
    ),
    "cnn": (
        {"articles": "cnn-facebook/articles.csv.gz", "totals": "cnn-facebook/totals.csv.gz"},
        CNN_TEST_FROM,
        cnn,
    ),
}


def measure(name, data, workspace, overrides):
    files, test_from, judge = SETS[name]
    settings = [f"--set={text}" for text in (f"split.test_from={test_from}", *overrides)]
    headsmith(workspace.parent, "init", workspace, *settings)
    for table, file in files.items():
        headsmith(workspace, "import", table, data / file)

    started = time.monotonic()
    run = headsmith(workspace, "run")
    minutes = (time.monotonic() - started) / 60
    if not run["release"]:
        raise SystemExit(f"The gate released nothing: {run}")

    release = headsmith(workspace, "releases", "show")
    [task] = release["tasks"]
    figures = json.loads(Path(release["files"], "reports", task, "figures.json").read_text())
    with served(workspace) as url:
        over_http = judge(data, url)
    return {
        "minutes": minutes,
        "over_http": over_http,
        "study": release["lineage"][task]["study"],
        "report": {
            part: {
                key: figures[part][key] for key in ("cases", "calibration_error", "model", "tfidf")
            }
            for part in figures
        },
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=SETS)
    parser.add_argument("--set", action="append", default=[], dest="overrides")
    parser.add_argument("--keep", type=Path, help="make the workspaces here, and keep them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for name in [arguments.only] if arguments.only else SETS:
            result = measure(name, arguments.data.resolve(), folder / name, arguments.overrides)
            print(json.dumps({name: result}, indent=2), flush=True)


if __name__ == "__main__":
    main()
