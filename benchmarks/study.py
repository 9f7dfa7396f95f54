"""The effectiveness study, on CNN's posts or on the simulated newsroom.

    python benchmarks/study.py cnn DATA [--set study.spacy=en_core_web_sm] [--keep DIR]
    python benchmarks/study.py simulated

docs/benchmarks.md says how to lay out DATA. It prints the tables that docs/study.md gives.
"""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

from driving import headsmith
from judges import CNN_TEST_FROM
from public_sets import TABLES


def cnn(workspace, data):
    settings = [f"--set=split.test_from={CNN_TEST_FROM}", "--set=train.home_city=Atlanta"]
    headsmith(workspace.parent, "init", workspace, *settings)
    for table, file in TABLES["cnn"].items():
        headsmith(workspace, "import", table, data / file)


def simulated(workspace):
    headsmith(workspace.parent, "init", workspace)
    headsmith(workspace, "simulate")


def recovery(workspace):
    """How well the labels, and then the released model, recover what the simulator planted."""
    labelled, scored = workspace / "labels.parquet", workspace / "scores.parquet"
    headsmith(workspace, "label", "--task=effectiveness", "--output", labelled)
    headsmith(workspace, "run", "--task=effectiveness", "--set=tune.trials=0")
    headsmith(
        workspace, "score", "--input", workspace / "data/articles.parquet", "--output", scored
    )
    [truth] = workspace.glob("reports/simulation/*/truth_articles.parquet")
    rows = pd.read_parquet(labelled).dropna().merge(pd.read_parquet(truth))
    rows = rows.merge(pd.read_parquet(scored)[["article_id", "p_reading"]])
    clicked = rows["class"].isin(["appealing", "effective"])
    read = rows["class"].isin(["engaging", "effective"])
    test = clicked & (rows["split"] == "test")
    return {
        f"planted appeal, {len(rows)} articles": roc_auc_score(clicked, rows["appeal"]),
        "planted engagement": roc_auc_score(read, rows["engagement"]),
        f"the model, on {test.sum()} clicked test articles": roc_auc_score(
            read[test], rows.loc[test, "p_reading"]
        ),
    }


def show(results):
    for table in results["tables"]:
        for task in table["tasks"].values():
            marks = {
                results["models"][name]: mark | mark["accuracy"]
                for name, mark in task["models"].items()
            }
            frame = pd.DataFrame(marks).T.drop(columns="accuracy").astype(float) * 100
            print(f"\n{table['title']}: {task['title']}, {task['test_rows']:,} test rows")
            print(frame.rename(columns={"value": "accuracy"}).to_string(float_format="%.1f"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=("cnn", "simulated"))
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--set", action="append", default=[], dest="overrides")
    parser.add_argument("--keep", type=Path, help="make the workspace here, and keep it")
    arguments = parser.parse_args()
    if arguments.name == "cnn" and not arguments.data:
        parser.error("cnn needs the data folder")
    with tempfile.TemporaryDirectory() as scratch:
        workspace = (arguments.keep or Path(scratch)).resolve() / arguments.name
        workspace.parent.mkdir(parents=True, exist_ok=True)
        if arguments.name == "cnn":
            cnn(workspace, arguments.data.resolve())
        else:
            simulated(workspace)
        started = time.monotonic()
        settings = [f"--set={text}" for text in ("tune.trials=0", *arguments.overrides)]
        show(headsmith(workspace, "study", "effectiveness", *settings))
        print(f"\nThe study took {(time.monotonic() - started) / 60:.1f} minutes.")
        if arguments.name == "simulated":
            for name, auc in recovery(workspace).items():
                print(f"AUC of {name}: {auc:.3f}")


if __name__ == "__main__":
    main()
