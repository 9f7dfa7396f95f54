"""Promotion and rollout against a real registry and API server, as the pipeline's account."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import candidates
from headsmith import steps, workspace
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry import bento, deployment
from headsmith.registry.store import Registry
from newsrooms import headsmith


@pytest.fixture
def root(kube, mlflow_server, s3, tmp_path, monkeypatch):
    kube.reset()
    mlflow_server.reset()
    for name, value in {**s3.env, "KUBECONFIG": str(kube.pipeline_kubeconfig)}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(bento, "build", candidates.pack_without_bentoml)
    settings = [f"registry={mlflow_server.url}", "cluster.namespace=headsmith"]
    made = workspace.init(tmp_path / "newsroom", settings)
    monkeypatch.chdir(made.root)
    return made.root


@pytest.fixture
def params(root):
    return Params.read(root / "params.yaml")


def listed(root):
    done = headsmith(root, "releases", "list", "--json")
    return [(e["release"], e["status"], e["deployed"]) for e in done.json], done.stderr


def test_deploy_approval_and_rollback_all_reach_the_cluster(root, params, kube, tmp_path):
    submit = partial(candidates.submit, Registry(params), tmp_path, "ranking")
    submit("r1")
    entries, warning = listed(root)
    assert entries == [("1", "production", False)]
    assert "disagree" in warning

    with kube.kubelet():
        assert headsmith(root, "deploy", "--json").json["release"] == "1"
        submit("r2", "r1", automatic=False)
        headsmith(root, "releases", "approve", "2")
        assert deployment.deployed(Registry(params)) == "2"
        headsmith(root, "releases", "rollback")
    assert listed(root) == ([("2", "retired", False), ("1", "production", True)], "")


def test_a_failed_rollout_restores_the_cluster_and_the_registry(root, params, kube, tmp_path):
    submit = partial(candidates.submit, Registry(params), tmp_path, "ranking")
    with kube.kubelet(healthy=lambda release: release != "2"):
        submit("r1")
        steps.deploy(params)
        submit("r2", "r1")
        with pytest.raises(HeadsmithError, match="Release 1 is production again"):
            steps.deploy(params)
    assert listed(root) == ([("2", "retired", False), ("1", "production", True)], "")
    assert submit("r2", "r1").outcome == "rejected"


PROMOTE = """
import pathlib, sys
import candidates
from headsmith import steps
from headsmith.registry import bento
bento.build = candidates.pack_without_bentoml
registry = steps.Registry(steps.Params.read(pathlib.Path("params.yaml")))
registry.entries()
print("ready", flush=True)
input()
print(candidates.submit(registry, ".", *sys.argv[1:]).outcome)
"""


@pytest.mark.parametrize(
    ("tasks", "outcomes"),
    [(["effectiveness", "ranking"], ["released"] * 2), (["ranking"] * 2, ["rejected", "released"])],
)
def test_two_promotions_at_once_leave_one_coherent_release(params, tasks, outcomes, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(candidates.__file__).parent))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    pods = [
        subprocess.Popen([sys.executable, "-c", PROMOTE, task, f"model{n}"], **pipes)
        for n, task in enumerate(tasks)
    ]
    assert [pod.stdout.readline() for pod in pods] == ["ready\n"] * 2
    for pod in pods:
        print(file=pod.stdin, flush=True)
    results = [pod.communicate()[0].strip() for pod in pods]

    assert sorted(results) == outcomes
    winners = {tasks[n]: f"model{n}" for n, result in enumerate(results) if result == "released"}
    registry = Registry(params)
    assert candidates.served(registry) == registry.production().models == winners
