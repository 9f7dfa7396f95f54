"""Replays CNN's posts under three policies: never retrain, always retrain, and the monitor's.

    python benchmarks/retraining.py DATA [--every DAYS] [--plot FILE.svg] [--set section.key=value]

Each starts from the same release. Between two checks, its production model scores the posts that
come out, before it can have seen them.
"""

import argparse
import itertools
import json
import shutil
import tempfile
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from sklearn.metrics import roc_auc_score

import history
from driving import headsmith
from headsmith import load


def never(workspace):
    return False


def always(workspace):
    return bool(headsmith(workspace, "run"))


def monitor(workspace):
    check = headsmith(workspace, "monitor", "--retrain")
    print(check["reasons"], flush=True)
    return check["retrain"]


POLICIES = {"Never retrain": never, "Retrain at every check": always, "The monitor": monitor}


def replay(posts, workspace, policy, days):
    """The later posts, each with its period, its score, and whether a training came before."""
    later = posts[posts["published_at"] >= history.FIRST_RELEASE]
    age = (later["published_at"] - history.FIRST_RELEASE).dt.days
    starts = history.FIRST_RELEASE + pd.to_timedelta(age // days * days, "D")
    periods = [rows.assign(period=start) for start, rows in later.groupby(starts)]
    for previous, rows in itertools.pairwise([None, *periods]):
        trained = False
        if previous is not None and policy is not never:
            history.feed(workspace, previous)
            trained = policy(workspace)
        release = load(workspace)
        chances = [result["p_clicks"] for result in release.score(rows["headline"])]
        yield rows.assign(chance=chances, trained=trained, release=release.name)


def auc(rows):
    return roc_auc_score(rows["high"], rows["chance"])


def draw(replays, file):
    figure = Figure(figsize=(7.5, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, rows in replays.items():
        by_period = rows.groupby("period")
        values, trained = by_period.apply(auc), by_period["trained"].first()
        [line] = axes.plot(values, label=f"{name} ({trained.sum()} trainings)")
        axes.plot(values[trained], "o", color=line.get_color())
    axes.set(ylabel="AUC until the next check", xlabel="Date of the check. A dot is a training.")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(file, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=28, help="days between checks")
    parser.add_argument("--plot", type=Path)
    quick = ["tune.trials=0", "train.epochs=1"]
    parser.add_argument("--set", action="append", default=quick, dest="overrides")
    arguments = parser.parse_args()
    posts, replays = history.posts(arguments.data), {}
    with tempfile.TemporaryDirectory() as scratch:
        first, earlier = Path(scratch, "first"), posts["published_at"] < history.FIRST_RELEASE
        history.first_release(first, posts[earlier], arguments.overrides)
        for name, policy in POLICIES.items():
            workspace = shutil.copytree(first, Path(scratch, policy.__name__))
            rows = replays[name] = pd.concat(replay(posts, workspace, policy, arguments.every))
            figures = {
                "headlines": len(rows),
                "auc": auc(rows),
                "accuracy": ((rows["chance"] > 0.5) == rows["high"]).mean(),
                "trainings": rows.loc[rows["trained"], "period"].nunique(),
                "promotions": rows["release"].nunique() - 1,
            }
            print(json.dumps({name: figures}), flush=True)
    if arguments.plot:
        draw(replays, arguments.plot)


if __name__ == "__main__":
    main()
