"""New data, shuffled labels and rollback on DVC are in tests/integration/test_retraining.py."""

import errno
import json
import os
import shutil
import sysconfig
from importlib import resources

import pytest

import newsrooms
from headsmith import errors, steps
from headsmith.params import Params
from headsmith_pipelines import on_dvc
from newsrooms import headsmith

# `dvc exp` makes commits.
IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in {"NAME": "Tests", "EMAIL": "tests@localhost"}.items()
}


@pytest.fixture
def workspace(released, tmp_path):
    return newsrooms.copy(released, tmp_path / "a newsroom")


def dvc(workspace, *arguments, **variables):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    env = os.environ | IDENTITY | {"PATH": path} | variables
    return headsmith(workspace, *arguments, program="dvc", env=env)


def test_a_rerun_trains_nothing_and_dvc_shows_the_results(workspace):
    before = workspace.params.read_text()
    rerun = headsmith(
        workspace, "run", *newsrooms.HEADLINE_TASKS, "--json", "--set", "gate.approval=manual"
    )
    assert rerun.stderr == ""
    assert {task["outcome"] for task in rerun.json["tasks"].values()} == {"unchanged"}
    assert workspace.params.read_text() == before

    assert "best_baseline" in dvc(workspace, "metrics", "show").stdout
    assert dvc(workspace, "plots", "show", "reports/ranking/roc").stderr == ""
    assert "true_positive_rate" in (workspace.root / "dvc_plots/index.html").read_text()


def test_changed_code_makes_every_stage_stale(workspace, tmp_path):
    source = shutil.copytree(str(resources.files("headsmith")), tmp_path / "code/headsmith")
    (source / "errors.py").write_text((source / "errors.py").read_text() + "# changed\n")
    dvc(workspace, "repro", "prepare@ranking", PYTHONPATH=str(source.parent))
    stale = json.loads(dvc(workspace, "status", "--json").stdout)
    assert {"label@ranking", "tune@ranking", "train@ranking", "evaluate@ranking"} <= set(stale)


def test_plain_dvc_passes_over_tasks_with_too_little_data_and_releases_nothing(empty_workspace):
    headsmith(
        empty_workspace, "simulate", "--articles=5", "--clicks=0", "--tests=30", "--promoted=0"
    )
    dvc(empty_workspace, "exp", "run", "--set-param", "split.seed=3", "evaluate@ranking")
    assert '"seed":3' in (empty_workspace.root / "build/ranking/plan/labelling.json").read_text()
    assert not (empty_workspace.root / "registry").exists()
    refusal = headsmith(empty_workspace, "run", "--task=ranking", fails=True).stderr
    assert "ranking can't train: it has 21 train, 4 validation, 5 test groups" in refusal


def test_a_full_disk_is_named_even_where_a_library_then_fails_in_its_own_way(
    empty_workspace, monkeypatch
):
    def as_optuna_does(*_):
        try:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        finally:
            raise AssertionError("Should not reach.")

    monkeypatch.chdir(empty_workspace.root)
    monkeypatch.setattr(steps, "prepare", as_optuna_does)
    with pytest.raises(SystemExit, match="The disk is full"), errors.as_exit():
        on_dvc.run(Params(), ["ranking"])
