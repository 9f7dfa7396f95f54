"""How often the monitor alarms on CNN's headlines, beside Evidently's default preset.

    python benchmarks/drift.py DATA [--until DATE] [--set section.key=value]

A model is released on the posts before DATE, less a random 3,000 that no model ever sees.
"""

import argparse
import json
import os
import tempfile
import time
import warnings
from pathlib import Path

os.environ["DO_NOT_TRACK"] = "1"  # Evidently reads it on import.

import numpy as np
import pandas as pd
from evidently import Report
from evidently.presets import DataDriftPreset

import history
from driving import headsmith as command
from headsmith import load
from headsmith.monitoring import log, reference, signals, windows
from headsmith.monitoring.examination import Examination
from headsmith.params import Params
from headsmith.registry.store import Registry
from headsmith.tasks import TASKS, labelling

WITHHELD, UNCHANGED, MIXED, LOGGED = 3000, 200, 100, 100_000
TASK = TASKS["effectiveness"]


class Judges:
    """Both get the same rows, the same reference and the same measures of a headline."""

    def __init__(self, workspace):
        self.params = Params.read(workspace / "params.yaml")
        registry = Registry(self.params, workspace)
        self.model = registry.models(registry.serving()) / TASK.name
        self.predictor = load(workspace).predictor(TASK.name)
        self.examination = Examination(TASK, self.model, self.params)
        usual = reference.Reference.read(self.model / "reference").rows
        self.gauge = signals.Gauge(usual, windows.periods(usual["time"], 7))

    def scored(self, headlines):
        rows = pd.DataFrame({"headline": list(headlines), "access": "free"})
        scores = pd.DataFrame(self.predictor.scores(rows)).add_prefix(reference.SCORE)
        return rows[["headline"]].join(scores).assign(time=pd.Timestamp.now())

    def alarms(self, rows):
        self.examination.requests(rows := rows.reset_index(drop=True))
        return {"headsmith": self.examination.result().strengths["requests"] >= 1} | self.preset(
            rows
        )

    def preset(self, rows):
        now = self.gauge.measure(rows)
        with warnings.catch_warnings(action="ignore"):
            drawn = Report([DataDriftPreset()]).run(now, self.gauge.usual[list(now)])
        share = drawn.dict()["metrics"][0]["value"]["share"]
        return {"preset, any column": share > 0, "preset, half the columns": share >= 0.5}


def weeks(judges, workspace, later):
    """The whole check, with its labels, at the end of each full week."""
    history.feed(workspace, later)
    labels = labelling.label(TASK, judges.params, workspace / "data")
    start, end = later["published_at"].agg(["min", "max"])
    for now in pd.date_range(start.normalize(), end, freq="7D")[1:]:
        # A label depends only on earlier posts, so cutting the labels is as cutting the data.
        rows = labels.rows[labels.rows["time"] < now]
        cases = labels.cases[labels.cases["row"] < len(rows)]
        examination = Examination(TASK, judges.model, judges.params)
        examination.published(known := type(labels)(rows, cases))
        examination.matured(known, None)
        found = examination.result()
        print(f"{now:%F}", found.metric, found.strengths, found.findings, flush=True)
        preset = judges.preset(examination.comparisons["published"].rows.drop(columns="section"))
        yield {"headsmith": found.verdict == "drift"} | preset


def speed(workspace, headlines):
    """Seconds to score distinct headlines in this process, and for `monitor` to check their log."""
    texts = [f"{headlines[n % len(headlines)]} {n // len(headlines)}" for n in range(LOGGED)]
    release, started = load(workspace), time.perf_counter()
    results = release.score(texts)
    scoring = time.perf_counter() - started
    writer = log.Writer(str(workspace / ".headsmith/predictions"), 30, lambda *_: None)
    writer.record(TASK.name, results)
    writer.close()
    started = time.perf_counter()
    assert "requests" in command(workspace, "monitor")["tasks"][TASK.name]["strengths"]
    return {"scoring": scoring, "monitor": time.perf_counter() - started}


def measure(data, workspace, until, overrides):
    posts, random = history.posts(data), np.random.default_rng(0)
    before = posts[posts["published_at"] < until]
    withheld = before.sample(WITHHELD, random_state=0)
    history.first_release(workspace, before.drop(withheld.index), overrides)
    judges = Judges(workspace)
    upworthy = pd.read_csv(data / "upworthy/packages.csv.gz")["headline"].dropna().drop_duplicates()
    same, other = (
        judges.scored(withheld["headline"]),
        judges.scored(upworthy.sample(3000, random_state=0)),
    )

    def some(rows, count):
        return rows.sample(count, random_state=random)

    sizes = np.geomspace(100, 2000, UNCHANGED).astype(int)
    trials = {
        "unchanged": (judges.alarms(some(same, size)) for size in sizes),
        "30% Upworthy": (
            judges.alarms(pd.concat([some(same, 350), some(other, 150)])) for _ in range(MIXED)
        ),
        "later weeks": weeks(judges, workspace, posts.drop(before.index)),
    }
    for name, alarms in trials.items():
        table = pd.DataFrame(alarms)
        print(json.dumps({name: {"windows": len(table), **table.sum().to_dict()}}), flush=True)
    print(json.dumps({"seconds": speed(workspace, posts["headline"].tolist())}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--until", type=pd.Timestamp, default=history.FIRST_RELEASE)
    parser.add_argument("--set", action="append", default=["tune.trials=0"], dest="overrides")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch, "cnn")
        measure(arguments.data.resolve(), workspace, arguments.until, arguments.overrides)


if __name__ == "__main__":
    main()
