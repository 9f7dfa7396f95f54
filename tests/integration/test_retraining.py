"""The whole loop: serve, drift, retrain, promote, and answer from the new release."""

import itertools
import queue
from dataclasses import replace
from datetime import date
from urllib.request import urlopen

import pandas as pd
import pytest
import s3fs
from botocore.exceptions import ClientError

import newsrooms
from driving import ask, post, served
from headsmith.data.importing import import_files
from headsmith.data.simulator import Newsroom, simulate
from headsmith.monitoring import log
from integration.servers.programs import eventually, traffic
from newsrooms import headsmith

MAY = Newsroom(seed=2, articles=400, clicks=27_000, tests=160, days=30, start=date(2025, 5, 1))
JUNE = replace(MAY, articles=900, clicks=60_000, tests=500, start=date(2025, 5, 31), drift_from=0)
TABLES = {"effectiveness": ["articles", "clicks"], "ranking": ["tests"]}
RENTS = {"headlines": ["Rents rise"]}
RETRAIN = ("monitor", "--retrain", "--json", "--set=tune.trials=0")


@pytest.fixture
def workspace(released, tmp_path):
    return newsrooms.copy(released, tmp_path / "newsroom")


def add(workspace, newsroom, task, spoil=None):
    """Imports what one task learns from, and returns the newsroom's headlines."""
    files = simulate(newsroom, workspace.root / "raw")
    for table in TABLES[task]:
        if spoil:
            spoil(pd.read_parquet(files[table])).to_parquet(files[table])
        import_files(workspace, table, [files[table]])
    return pd.read_parquet(files["articles"])["headline"]


def answers_of(url):
    # With a body, a request is never batched with the others, so its answer is exact.
    question = {"headlines": ["Why buses stop"], "body": "Buses stop."}
    [scored], [ranked] = (post(f"{url}/{path}", question)["results"] for path in ("score", "rank"))
    return {"effectiveness": scored["p_clicks"], "ranking": ranked["score"]}


@pytest.mark.parametrize(("engine", "task"), [("dvc", "effectiveness"), ("kfp-local", "ranking")])
def test_a_shift_in_taste_reaches_the_service_without_a_dropped_request(workspace, engine, task):
    place = str(workspace.private / "predictions")
    with served(workspace.root) as url, traffic(f"{url}/rank", RENTS) as answers:
        headlines = add(workspace, MAY, task)
        before = answers_of(url)
        ask(f"{url}/score", headlines)
        eventually(lambda: any(row["task"] == "effectiveness" for row in log.read(place)))
        quiet = headsmith(workspace, *RETRAIN, f"--on={engine}").json
        assert (quiet["verdict"], quiet["retrain"]) == ("stable", False), quiet
        assert "requests" in quiet["tasks"]["effectiveness"]["strengths"]

        add(workspace, JUNE, task)
        acted = headsmith(workspace, *RETRAIN, f"--on={engine}").json
        assert (acted["verdict"], acted["retrain"]) == ("drift", True), acted
        assert "decay" in acted["tasks"][task]["findings"]
        assert acted["tasks"][task]["decision"].endswith("in production, as release 2."), acted
        eventually(lambda: answers[-1] == "2")
        assert {name for name, now in answers_of(url).items() if now != before[name]} == {task}

        headsmith(workspace, "releases", "rollback")
        eventually(lambda: answers[-1] == "1")
        assert answers_of(url) == before
    assert [release for release, _ in itertools.groupby(answers)] == ["1", "2", "1"]
    assert "clearly below" in (workspace.root / "reports/monitor/index.html").read_text()


def test_corrupted_labels_leave_production_alone(workspace):
    def shuffle(tests):
        return tests.assign(headline=tests["headline"].sample(frac=1, random_state=0).to_numpy())

    add(workspace, JUNE, "ranking", shuffle)
    tried = headsmith(workspace, *RETRAIN).json
    assert "Not clearly better than chance" in tried["tasks"]["ranking"]["decision"]
    listed = headsmith(workspace, "releases", "list", "--json").json
    assert [entry["status"] for entry in listed] == ["rejected", "production"]
    assert not headsmith(workspace, *RETRAIN).json["retrain"]


def test_a_log_that_cannot_be_written_fails_no_request(workspace, monkeypatch):
    monkeypatch.setenv("HEADSMITH_LOG", str(workspace.params / "log"))
    with served(workspace.root) as url:
        assert len(ask(f"{url}/rank", ["Rents rise", "Why rents rise"])) == 2
        failed = b'headsmith_log_rows_total{outcome="failed"} 2.0'
        eventually(lambda: failed in urlopen(f"{url}/metrics").read())


def test_serving_pods_can_add_to_the_log_and_prune_it_but_not_read_it(s3, monkeypatch):
    def use(keys):
        for name, value in keys.items():
            monkeypatch.setenv(name, value)
        s3fs.S3FileSystem.clear_instance_cache()

    old = {"Bucket": "headsmith-logs", "Key": f"desk/2020-01-01/a{log.SUFFIX}"}
    s3.client().put_object(**old, Body=b"expired")
    use(s3.logger_env)
    outcomes = queue.Queue()
    for headline in ("One", "Two"):
        replica = log.Writer("s3://headsmith-logs/desk", 30, lambda *count: outcomes.put(count))
        replica.record("ranking", [{"headline": headline}])
        replica.close()
        assert outcomes.get(timeout=60) == ("written", 1)
    stored = s3.client().list_objects_v2(Bucket="headsmith-logs", Prefix="desk/")["Contents"]
    assert ["2020" in each["Key"] for each in stored] == [False, False]
    with pytest.raises(ClientError, match="AccessDenied"):
        s3.client(s3.logger_env).get_object(**old | {"Key": stored[0]["Key"]})
    use(s3.env)
    assert [row["headline"] for row in log.read("s3://headsmith-logs/desk")] == ["Two", "One"]
