"""Importing and labelling a simulated click log, against DuckDB and pandas written by hand.

Each job runs in its own process, and is timed once its libraries are loaded.
"""

import argparse
import json
import multiprocessing
import os
import resource
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd

from headsmith import languages, telemetry, workspace
from headsmith.data.importing import import_files
from headsmith.data.simulator import Newsroom, simulate
from headsmith.params import Params
from headsmith.tasks import TASKS, labelling

PAPERS_CLICKS, PAPERS_ARTICLES = 17_000_000, 7198
SECONDS_PER_WORD = 60 / languages.reading_speed("en")
NEEDED = ["timestamp", "session_id", "article_id"]
RESULT = ["article_id", "clicks", "read_percentage"]


def prepare(folder, clicks):
    if not (folder / "clicks.csv").exists():
        simulate(Newsroom(articles=PAPERS_ARTICLES, clicks=clicks, tests=0, promoted=0), folder)
        duckdb.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        duckdb.read_parquet(str(folder / "clicks.parquet")).write_csv(str(folder / "clicks.csv"))
    shutil.rmtree(folder / "workspace", ignore_errors=True)
    import_files(workspace.init(folder / "workspace"), "articles", [folder / "articles.parquet"])


def headsmith_import(folder):
    import_files(workspace.Workspace(folder / "workspace"), "clicks", [folder / "clicks.csv"])


def headsmith_label(folder, preset="paper"):
    params = Params.parse("", [f"label.preset={preset}"])
    return labelling.label(TASKS["effectiveness"], params, folder / "workspace/data").rows[RESULT]


def duckdb_label(folder):
    query = """
        SELECT article_id, count(*) AS clicks,
            avg(if(seconds >= word_count * $pace, 100, 100 * seconds / (word_count * $pace)))
                AS read_percentage
        FROM (
            SELECT article_id, (lead(epoch_ms(timestamp)) OVER visit - epoch_ms(timestamp)) / 1000
                AS seconds
            FROM read_parquet($clicks)
            WINDOW visit AS (PARTITION BY session_id ORDER BY timestamp)
        )
        JOIN read_parquet($articles) USING (article_id)
        GROUP BY article_id
    """
    files = {name: str(folder / f"{name}.parquet") for name in ("clicks", "articles")}
    duckdb.execute("SET enable_progress_bar = false")
    return duckdb.execute(query, {**files, "pace": SECONDS_PER_WORD}).df()


def pandas_label(folder, log=None):
    if log is None:
        log = pd.read_parquet(folder / "clicks.parquet", columns=NEEDED)
    words = pd.read_parquet(folder / "articles.parquet", columns=["article_id", "word_count"])
    log = log.sort_values(["session_id", "timestamp"])
    following = log.groupby("session_id", sort=False)["timestamp"].shift(-1)
    log["seconds"] = (following - log["timestamp"]).dt.total_seconds()
    views = log[["article_id", "seconds"]].merge(words)
    views["read"] = 100 * (views["seconds"] / (views["word_count"] * SECONDS_PER_WORD)).clip(
        upper=1
    )
    by_article = views.groupby("article_id", as_index=False)["read"]
    return by_article.agg(clicks="size", read_percentage="mean")


def pandas_read_and_label(folder, engine):
    log = pd.read_csv(folder / "clicks.csv", usecols=NEEDED, engine=engine)
    log["timestamp"] = pd.to_datetime(log["timestamp"], format="ISO8601")
    return pandas_label(folder, log)


def timed(job, folder, *arguments):
    # Only the smaller log fits in the page cache, so every job has to read the CSV from the disk.
    with (folder / "clicks.csv").open("rb") as log:
        os.posix_fadvise(log.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    started = time.perf_counter()
    result = job(folder, *arguments)
    seconds = time.perf_counter() - started
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return result, seconds, max(resource.getrusage(who).ru_maxrss for who in whose) * 1024 / 1e9


def measure(name, job, *arguments, runs=1):
    """The job's result, after printing its median time and its peak memory."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        results, seconds, memory = zip(
            *(pool.submit(timed, job, *arguments).result() for _ in range(runs)), strict=True
        )
    figures = {"seconds": round(np.median(seconds), 2), "peak_gb": round(max(memory), 2)}
    print(json.dumps({"job": name, **figures}), flush=True)
    return results[0]


def check_equal(ours, theirs):
    both = ours.merge(theirs, on="article_id", how="left", suffixes=("", "_peer"))
    # Repeated headlines and other kinds of content get no label.
    assert len(both) > 0.9 * len(theirs)
    np.testing.assert_array_equal(both["clicks"], both["clicks_peer"])
    np.testing.assert_allclose(both["read_percentage"], both["read_percentage_peer"], atol=1e-6)


def run(folder, clicks, peers):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(prepare, folder, clicks).result()
    print(
        f"{clicks:,} simulated clicks, {(folder / 'clicks.csv').stat().st_size / 1e9:.1f} GB of CSV"
    )
    measure("Headsmith: import the CSV", headsmith_import, folder)
    ours = measure("Headsmith: label", headsmith_label, folder, runs=3 if peers else 1)
    if not peers:
        return
    measure("Headsmith: label by the default preset", headsmith_label, folder, "default")
    for theirs in (
        measure("DuckDB: label the Parquet", duckdb_label, folder, runs=3),
        measure("pandas: label the Parquet", pandas_label, folder),
        measure("pandas: read the CSV and label", pandas_read_and_label, folder, "c"),
        measure("pandas with pyarrow's reader", pandas_read_and_label, folder, "pyarrow"),
    ):
        check_equal(ours, theirs)
    print(f"The peers agree on all {len(ours):,} labelled articles.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clicks", type=int, default=PAPERS_CLICKS)
    parser.add_argument("--keep", type=Path, help="Make the log in this folder, or reuse it.")
    parser.add_argument("--no-peers", action="store_true", help="For a log too large for pandas.")
    arguments = parser.parse_args()
    telemetry.switch_off()
    with TemporaryDirectory(prefix="headsmith-") as scratch:
        run((arguments.keep or Path(scratch)).resolve(), arguments.clicks, not arguments.no_peers)
