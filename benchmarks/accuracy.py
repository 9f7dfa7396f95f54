"""Accuracy on public data, as a user would get it: import, run, and ask the release.

    python benchmarks/accuracy.py DATA [--only SET] [--profile P] [--seed N] [--set key=value]

By default it makes three runs of each set in the default profile, and one in `best`. Each result is
kept in the --keep folder, so a stopped benchmark carries on, and several can share the work.
"""

import argparse
import json
import tempfile
from contextlib import chdir
from pathlib import Path

import pandas as pd

import judges
import public_sets
import scoreboard
from driving import headsmith, stopwatch
from headsmith import steps, telemetry
from headsmith.evaluation import calibration, metrics
from headsmith.inference.predictor import Predictor
from headsmith.params import Params
from headsmith.studies.key_sentences import figures
from headsmith.studies.key_sentences.study import FOLDS
from headsmith.tasks import KEY_SENTENCES, labelling, splits

SEEDS = {"default": (0, 1, 2), "best": (0,)}
RELEASED = {
    "upworthy": ("ranking", judges.upworthy),
    "cnn": ("effectiveness", judges.cnn),
    "compression": ("compression", judges.compression),
}


def through_the_gate(name, data, root):
    task, judge = RELEASED[name]
    with stopwatch() as took:
        verdict = public_sets.release(root, task)
    lineage = headsmith(root, "releases", "show")["lineage"][task]
    return judge(data, root) | {
        **took,
        "calibration_error": verdict["metrics"]["calibration_error"],
        "best_baseline": verdict["metrics"]["best_baseline"],
        "trials": len(lineage["study"]["trials"]),
        "int8": lineage["training"]["int8"]["kept"],
    }


def in_folds(root, seed):
    """The folds and the figure of `headsmith study key-sentences`, without the paper's model."""
    params = Params.read(root / "params.yaml", [f"train.seed={seed}"])
    labels = labelling.label(KEY_SENTENCES, params, root / "data")
    rows = labels.rows.assign(travels=0.0, by_position=-labels.rows["position"])
    with chdir(root), stopwatch() as took:
        for fold in splits.in_folds(labels, params.split, FOLDS):
            with tempfile.TemporaryDirectory() as scratch:
                model = Predictor(steps.build(KEY_SENTENCES.name, params, fold, Path(scratch)))
                test = fold.rows["split"] == "test"
                rows.loc[test, "travels"] = model.scores(rows[test])["travels"]
    pairs = labels.cases.assign(model=calibration.of_cases(rows[["travels"]], labels.cases))
    found = figures.of_model(rows, "travels")
    return took | {
        "auc": found["auc"]["value"],
        "over_position": found["over_position"]["value"],
        "calibration_error": metrics.calibration_error(pairs, "model"),
    }


def measure(name, profile, seed, data, folder, overrides):
    overrides = [f"train.profile={profile}", *overrides]
    if name in RELEASED:
        settings = [f"train.seed={seed}", *overrides]
        root = public_sets.workspace(name, data, folder / f"{name}-{profile}-{seed}", settings)
        return through_the_gate(name, data, root)
    # The seeds share a workspace, and so its sentence vectors. Four searches would take too long.
    settings = ["tune.trials=0", *overrides]
    return in_folds(public_sets.workspace(name, data, folder / f"{name}-{profile}", settings), seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=public_sets.TABLES, action="append")
    parser.add_argument("--profile", choices=SEEDS, action="append")
    parser.add_argument("--seed", type=int, action="append")
    parser.add_argument("--set", action="append", default=[], dest="overrides")
    parser.add_argument("--keep", type=Path, help="keep the workspaces and results here")
    parser.add_argument("--plot", type=Path, help="draw the results in this file")
    given = parser.parse_args()
    telemetry.switch_off()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (given.keep or Path(scratch)).resolve()
        runs = [
            (name, profile, seed)
            for profile in given.profile or SEEDS
            for name in given.only or public_sets.TABLES
            for seed in given.seed or SEEDS[profile]
        ]
        results = []
        for run in runs:
            if not (file := folder / "{}-{}-{}.json".format(*run)).exists():
                result = measure(*run, given.data.resolve(), folder, given.overrides)
                file.write_text(json.dumps(result))
            results.append(dict(zip(("set", "profile", "seed"), run, strict=True)))
            results[-1] |= json.loads(file.read_text())
            print(json.dumps(results[-1]), flush=True)
    print(scoreboard.table(pd.DataFrame(results)))
    if given.plot:
        scoreboard.plot(pd.DataFrame(results), given.plot)


if __name__ == "__main__":
    main()
