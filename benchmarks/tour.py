"""Times each command, pipeline step and endpoint, on a small input and a large one.

    python benchmarks/tour.py DATA [--only pipeline|answers] [--keep DIR]

The pipeline runs on simulated tables, with a one-layer encoder for one epoch, so that what
surrounds the training shows. The answers come from the default models of accuracy.py.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, contextmanager
from itertools import product
from pathlib import Path
from subprocess import DEVNULL, run

import pandas as pd

import public_sets
from driving import COMMAND, ask, post, served
from headsmith import load, telemetry
from headsmith.data.simulator import Newsroom, desk
from headsmith.params import Params
from headsmith.tasks import TASKS
from headsmith_pipelines import on_dvc

NEWSROOMS = {
    "small": {"articles": 600, "clicks": 60_000, "tests": 300, "promoted": 150},
    "large": {"articles": 12_000, "clicks": 3_000_000, "tests": 6_000, "promoted": 1_500},
}
HEADLINES, ARTICLES = {"small": 1, "large": 10_000}, {"small": 1, "large": 100}
LONGEST_OVER_HTTP = 100_000
SLIGHT = ("train.layers=1", "train.epochs=1", "tune.trials=0")
STEPS = ("prepare", "label", "tune", "train", "evaluate", "drift")


class Times:
    def __init__(self):
        self.seconds = defaultdict(dict)

    @contextmanager
    def of(self, name, size):
        started = time.perf_counter()
        yield
        self.seconds[name][size] = round(time.perf_counter() - started, 3)
        print(name, size, self.seconds[name][size], flush=True)

    def command(self, name, size, folder, *words):
        with self.of(name, size):
            run([*COMMAND, *map(str, words)], cwd=folder, stdout=DEVNULL, check=True)


def pipeline(times, size, scratch):
    root, files = scratch / size, scratch / f"{size}-files"
    times.command("--help", size, scratch, "--help")
    times.command("init", size, scratch, "init", root, *(f"--set={text}" for text in SLIGHT))
    shape = (f"--{name}={count}" for name, count in NEWSROOMS[size].items())
    times.command("simulate", size, root, "simulate", "--seed=7", "--output", files, *shape)
    for table in ("articles", "clicks", "tests", "posts", "compressions"):
        times.command(f"import {table}", size, root, "import", table, *files.glob(f"{table}.*"))
    times.command("status", size, root, "status")
    # As in `run`, the steps share a process, so the first to use a library also loads it.
    with chdir(root):
        for task, step in product(TASKS, STEPS):
            with times.of(f"step {step} {task}", size):
                on_dvc.stage(step, task, Params.read(root / "params.yaml"))
    # DVC takes the stages as done, which leaves the gate and the release.
    run([COMMAND[0], "-m", "dvc", "commit", "--force", "--quiet"], cwd=root, check=True)
    times.command("run: gate and release", size, root, "run")
    for words in ("run", "releases list", "releases show", "monitor", "prune"):
        times.command(words, size, root, *words.split())


def answers(times, operation, root, column, texts, scratch):
    """`texts` has the headlines or bodies for each size."""
    method = getattr(load(root), operation.replace("-", "_"))
    method(texts["small"][0])
    with served(root, DEVNULL) as url:
        for size, some in texts.items():
            pd.DataFrame({column: some}).to_csv(file := scratch / "in.csv", index=False)
            words = "--input", file, "--output", scratch / "out.csv"
            times.command(operation, size, root, operation, *words)
            with times.of(f"{operation}, Python", size):
                list(map(method, [some] if column == "headline" else some))
            with times.of(f"{operation}, HTTP", size):
                if column == "headline":
                    ask(f"{url}/{operation}", some)
                else:
                    [post(f"{url}/{operation}", {"body": body}) for body in some]


def every_answer(times, data, scratch, kept):
    simulated = desk.articles(Newsroom(seed=7, articles=max(HEADLINES.values())))
    headlines = [article["headline"] for article in simulated]
    news = pd.read_csv(data / "wikinews/en.csv.gz")["text"].dropna()[::-1]
    bodies = [body for body in news if len(body) <= LONGEST_OVER_HTTP]
    short = "headline", {size: headlines[:count] for size, count in HEADLINES.items()}
    long = "body", {size: bodies[:count] for size, count in ARTICLES.items()}
    writer = public_sets.writer(data, kept)
    for operation, (root, texts) in {
        "score": (public_sets.released("cnn", "effectiveness", data, kept), short),
        "rank": (public_sets.released("upworthy", "ranking", data, kept), short),
        "key-sentences": (writer, long),
        "suggest": (writer, long),
    }.items():
        answers(times, operation, root, *texts, scratch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("pipeline", "answers"))
    parser.add_argument("--keep", type=Path, help="where accuracy.py keeps its workspaces")
    given, times = parser.parse_args(), Times()
    telemetry.switch_off()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if given.only != "answers":
            for size in NEWSROOMS:
                pipeline(times, size, scratch)
        if given.only != "pipeline":
            every_answer(times, given.data.resolve(), scratch, (given.keep or scratch).resolve())
    print(pd.DataFrame(times.seconds).T.to_string())


if __name__ == "__main__":
    main()
