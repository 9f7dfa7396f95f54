"""The Kubeflow pipeline against an S3 remote, PostgreSQL and an MLflow server."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import newsrooms
from driving import post, served
from headsmith.data import remote
from headsmith.params import Params
from headsmith.tasks import TASKS
from headsmith.training import studies
from headsmith.training.fit import fit
from newsrooms import headsmith


@pytest.fixture
def workspace(simulated, s3, tmp_path, monkeypatch):
    for name, value in s3.env.items():
        monkeypatch.setenv(name, value)
    made = newsrooms.copy(simulated, tmp_path / "newsroom")
    url = f"s3://{s3.data_bucket}/{tmp_path.name}"
    headsmith(made, "remote", "add", "-d", "storage", url, program="dvc")
    return made


def test_from_a_folder_with_no_data_to_a_release_that_another_process_serves(
    workspace, mlflow_server, postgres, tmp_path, monkeypatch
):
    mlflow_server.reset()
    monkeypatch.setenv("HEADSMITH_REGISTRY", mlflow_server.url)
    monkeypatch.setenv("HEADSMITH_STUDIES", postgres.url("pipeline"))
    headsmith(workspace, "push")
    no_data = shutil.ignore_patterns("*.parquet", "cache", "tmp", ".headsmith", "reports")
    runner = shutil.copytree(workspace.root, tmp_path / "runner", ignore=no_data)

    budget = ["--set=tune.workers=2", "--set=tune.trials=4"]
    run = headsmith(runner, "run", "--on=kfp-local", "--task=ranking", *budget, "--json").json
    assert run["tasks"]["ranking"]["outcome"] == "released"
    assert not list(runner.glob("data/*.parquet"))
    assert not (runner / ".headsmith/studies").exists()

    shown = headsmith(workspace, "releases", "show", "--json").json
    assert shown["files"].startswith("s3://")
    trials = shown["lineage"]["ranking"]["study"]["trials"]
    assert sorted(trial["worker"] for trial in trials) == [0, 0, 1, 1]
    with served(workspace.root) as url:
        assert post(f"{url}/rank", {"headlines": ["Rents rise"]})["release"] == run["release"]

    [shown_in_ui] = runner.glob(".headsmith/kfp/runs/*/evaluate/executor_output.json")
    artifacts = json.loads(shown_in_ui.read_text())["artifacts"]
    metadata = {name: artifacts[name]["artifacts"][0].get("metadata") for name in artifacts}
    assert metadata["metrics"] == run["tasks"]["ranking"]["metrics"]
    assert set(metadata["plots"]) == {"confusionMatrix", "confidenceMetrics"}


def test_unpushed_data_is_caught_before_submission(workspace):
    kubeflow = ("run", "--on=kubeflow", "--task=ranking")
    assert (
        "lacks this version of articles, clicks, tests"
        in headsmith(workspace, *kubeflow, fails=True).stderr
    )
    url = headsmith(workspace, "push", "--json").json["remote"]
    first = remote.pushed(workspace.root)
    assert remote.resolve(url).data == first
    assert Params.parse(remote.resolve(url).params) == Params.read(workspace.params)

    (workspace.root / "more.csv").write_text(
        "test_id,headline,impressions,clicks\nsim-9-20250101-t1,A,9,1\n"
    )
    headsmith(workspace, "import", "tests", "more.csv")
    refusal = headsmith(workspace, *kubeflow, fails=True).stderr
    assert refusal == "The remote lacks this version of tests.\nPublish it with: headsmith push\n"
    assert remote.resolve(url).data == first
    headsmith(workspace, "compile", "pipeline.yaml", "--set=train.encoder=/models/tiny")
    assert url in (workspace.root / "pipeline.yaml").read_text()


def test_a_fit_resumes_from_a_checkpoint_in_s3(workspace, ranking_labels, quick, s3):
    checkpoint, heard = f"s3://{s3.data_bucket}/checkpoints/fit.ckpt", []
    arguments = TASKS["ranking"], ranking_labels, quick.train, "test"
    with pytest.raises(ZeroDivisionError):
        fit(*arguments, lambda round_, loss: 1 / (4 - round_) > 9, checkpoint)
    fit(*arguments, lambda round_, loss: heard.append(round_), checkpoint)
    assert heard == [4, 5, 6]


def test_two_workers_at_once_share_a_study_in_a_new_database(
    ranking_labels, quick, postgres, tmp_path, monkeypatch
):
    monkeypatch.setenv("HEADSMITH_STUDIES", postgres.url("together"))
    ranking_labels.write(tmp_path / "labels")
    params = Params.parse(quick.model_dump_json(), ["tune.workers=2", "tune.trials=6"])
    code = """
import pathlib, sys
from headsmith import steps
params, worker = steps.Params.parse(sys.argv[1]), sys.argv[2]
steps.tune("ranking", params, pathlib.Path("labels"), pathlib.Path(worker), int(worker))
"""
    command = [sys.executable, "-c", code, params.model_dump_json()]
    workers = [subprocess.Popen([*command, n], cwd=tmp_path, env=os.environ) for n in "01"]
    assert [worker.wait() for worker in workers] == [0, 0]
    name = json.loads((tmp_path / "0/study.json").read_text())["name"]
    trials = studies.summarise(studies.open_study(name))["trials"]
    assert len({trial["params"]["learning_rate"] for trial in trials}) == len(trials) == 6
