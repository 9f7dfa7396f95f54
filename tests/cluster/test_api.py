"""What a user is told when Kubernetes can't be used. tests/integration has the real server."""

import json
import socket

import pytest

from driving import free_port
from headsmith.cluster import api
from headsmith.cluster.rollout import pinned
from headsmith.errors import HeadsmithError
from headsmith.params import ClusterParams

PARAMS = ClusterParams(namespace="headsmith")


@pytest.fixture
def point_at(tmp_path, monkeypatch):
    file = tmp_path / "kubeconfig"
    monkeypatch.setenv("KUBECONFIG", str(file))

    def write(port):
        kubeconfig = {
            "current-context": "desk",
            "clusters": [{"name": "desk", "cluster": {"server": f"http://127.0.0.1:{port}"}}],
            "contexts": [{"name": "desk", "context": {"cluster": "desk"}}],
        }
        file.write_text(json.dumps(kubeconfig))

    return write


@pytest.mark.parametrize("text", [None, "", "{", "just words"])
def test_missing_or_broken_kubeconfig_is_explained(point_at, tmp_path, text):
    if text is not None:
        (tmp_path / "kubeconfig").write_text(text)
    with pytest.raises(HeadsmithError, match="no credentials for Kubernetes"):
        pinned(PARAMS)


def test_unknown_context_is_named(point_at):
    point_at(free_port())
    with pytest.raises(HeadsmithError, match=r"(?s)staging.*get-contexts"):
        pinned(ClusterParams(namespace="headsmith", context="staging"))


def test_server_that_is_down_is_named(point_at):
    point_at(port := free_port())
    with pytest.raises(HeadsmithError, match=f"127.0.0.1:{port} can't be reached"):
        pinned(PARAMS)


def test_server_that_never_answers_times_out(point_at, monkeypatch):
    monkeypatch.setattr(api, "REQUEST_SECONDS", 1)
    monkeypatch.setattr(api, "RETRIES", 0)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        point_at(silent.getsockname()[1])
        with pytest.raises(HeadsmithError, match="timed out"):
            pinned(PARAMS)
