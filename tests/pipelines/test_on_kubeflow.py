"""The real `kfp.Client`, against a stand-in that speaks in `kfp-server-api`'s own models."""

import itertools
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import kfp_server_api as api
import pytest
import urllib3

from headsmith.data import remote
from headsmith.data.versions import DataVersion
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith_pipelines import kubeflow as kubeflow_api
from headsmith_pipelines import on_kubeflow

DATA = DataVersion(remote={"url": "s3://data/dvc"}, pointers={"tests": "outs: []"})
GONE, BUSY = "gone", "busy"


class Kubeflow(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.states, self.pipelines, self.requests = [], [], {}
        self.recurring, self.numbers = [], itertools.count(1)

    def answer(self, method, path):
        match method, path.removeprefix("/apis/v2beta1/"):
            case "GET", "healthz":
                return api.V2beta1GetHealthzResponse(multi_user=False)
            case "GET", "pipelines":
                return api.V2beta1ListPipelinesResponse(pipelines=self.pipelines or None)
            case "POST", "pipelines/upload":
                self.pipelines.append(api.V2beta1Pipeline(pipeline_id="p1"))
                return self.pipelines[-1]
            case "POST", "pipelines/upload_version":
                return api.V2beta1PipelineVersion(pipeline_id="p1", pipeline_version_id="v1")
            case "GET", "experiments":
                return api.V2beta1ListExperimentsResponse()
            case "POST", "experiments":
                return api.V2beta1Experiment(experiment_id="e1")
            case "POST", "runs":
                return api.V2beta1Run(run_id="r1")
            case "GET", "recurringruns":
                runs = [api.V2beta1RecurringRun(recurring_run_id=id) for id in self.recurring]
                return api.V2beta1ListRecurringRunsResponse(recurring_runs=runs or None)
            case "POST", "recurringruns":
                self.recurring.append(f"j{next(self.numbers)}")
                return api.V2beta1RecurringRun(recurring_run_id=self.recurring[-1])
            case "DELETE", job:
                self.recurring.remove(job.removeprefix("recurringruns/"))
                return {}
            case "GET", "runs/r1":
                if (state := self.states.pop(0)) in (GONE, BUSY):
                    return state
                task = api.V2beta1PipelineTaskDetail(display_name="train@ranking", state=state)
                details = api.V2beta1RunDetails(task_details=[task])
                return api.V2beta1Run(run_id="r1", state=state, run_details=details)
        raise AssertionError(path)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests[self.command, url.path.rpartition("/")[2]] = parse_qs(url.query), body
        if self.headers.get("Authorization") != "Bearer sesame":
            return self.send_error(401)
        answer = self.server.answer(self.command, url.path)
        if answer == GONE:
            return self.server.socket.close()
        if answer == BUSY:
            return self.send_error(503)
        self.send_response(200)
        self.end_headers()
        content = api.ApiClient().sanitize_for_serialization(answer)
        return self.wfile.write(json.dumps(content).encode())

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def kubeflow(monkeypatch):
    monkeypatch.setenv("HEADSMITH_KUBEFLOW_TOKEN", "sesame")
    monkeypatch.setattr(kubeflow_api, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(kubeflow_api, "PATIENCE_SECONDS", 0.5)
    with Kubeflow() as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def run(kubeflow, tmp_path, monkeypatch):
    def receipt(root, name):
        sent = json.loads(kubeflow.requests["POST", "runs"][1])["runtime_config"]["parameters"]
        assert sent["receipt"] == f"s3://data/dvc/{name}"
        return '[{"task": "ranking", "outcome": "released", "release": "4"}]'

    def run(*states, overrides=()):
        kubeflow.states = list(states)
        settings = [f"kubeflow.host={kubeflow.url}", f"registry={kubeflow.url}", *overrides]
        params = Params.parse("", ["kubeflow.namespace=newsroom", *settings])
        return on_kubeflow.run(tmp_path, params, ["ranking"], DATA)

    monkeypatch.setattr(remote, "read", receipt)
    return run


def test_a_run_is_uploaded_started_and_followed_through_a_hiccup(kubeflow, run, capsys):
    [verdict] = run("PENDING", BUSY, "RUNNING", "RUNNING", "SUCCEEDED")
    assert (verdict.outcome, verdict.release) == ("released", "4")
    out, err = capsys.readouterr()
    assert out == ""
    assert err.splitlines() == [
        f"Started {kubeflow.url}/#/runs/details/r1",
        *(f"train@ranking: {state}" for state in ("pending", "running", "succeeded")),
    ]
    assert kubeflow.requests["POST", "upload"][0]["namespace"] == ["newsroom"]
    assert json.loads(kubeflow.requests["POST", "experiments"][1])["namespace"] == "newsroom"
    assert b"train@ranking" in kubeflow.requests["POST", "upload_version"][1]
    started = json.loads(kubeflow.requests["POST", "runs"][1])
    assert started["pipeline_version_reference"] == {
        "pipeline_id": "p1",
        "pipeline_version_id": "v1",
    }
    assert started["service_account"] == "headsmith-pipeline"
    assert DataVersion.model_validate_json(started["runtime_config"]["parameters"]["data"]) == DATA

    run("SUCCEEDED", overrides=["kubeflow.namespace=null"])
    assert len(kubeflow.pipelines) == 1


@pytest.mark.parametrize(
    ("state", "message"), [("FAILED", "failed at train@ranking"), ("CANCELED", "as canceled")]
)
def test_a_run_that_does_not_succeed_gives_its_link(run, state, message):
    with pytest.raises(HeadsmithError, match=f"{message}.\n.*/#/runs/details/r1"):
        run("RUNNING", state)


def test_a_wrong_token_names_the_variable(run, monkeypatch):
    monkeypatch.setenv("HEADSMITH_KUBEFLOW_TOKEN", "barley")
    with pytest.raises(
        HeadsmithError, match=r"refused access \(401\).\n.*HEADSMITH_KUBEFLOW_TOKEN"
    ):
        run()


def test_in_a_cluster_the_pods_projected_token_is_used(run, monkeypatch, tmp_path):
    (tmp_path / "token").write_text("sesame")
    monkeypatch.delenv("HEADSMITH_KUBEFLOW_TOKEN")
    monkeypatch.setenv("KF_PIPELINES_SA_TOKEN_PATH", str(tmp_path / "token"))
    assert run("SUCCEEDED")[0].outcome == "released"


def test_a_server_that_goes_away_leaves_the_run_going(run):
    with pytest.raises(HeadsmithError, match=r"doesn't answer(.|\n)*The run goes on"):
        run("RUNNING", GONE)


def test_a_server_that_never_answers_times_out(run, monkeypatch):
    monkeypatch.setattr(kubeflow_api, "REQUEST_SECONDS", 1)
    monkeypatch.setattr(urllib3.Retry, "DEFAULT", urllib3.Retry(0))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"kubeflow.host=http://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(HeadsmithError, match="doesn't answer"):
            run(overrides=[host])


def test_a_login_page_is_not_taken_for_the_api(kubeflow, run, monkeypatch):
    monkeypatch.setattr(kubeflow, "answer", lambda *_: "<h1>Log in</h1>")
    with pytest.raises(HeadsmithError, match="may be a login page"):
        run()


def test_a_registry_in_a_local_folder_is_refused(kubeflow, run):
    with pytest.raises(HeadsmithError, match="can't release into a folder"):
        run(overrides=["registry=registry"])
    assert kubeflow.requests == {}


def test_scheduling_again_replaces_the_recurring_run(kubeflow, monkeypatch):
    monkeypatch.setattr(on_kubeflow, "TASKS", ["ranking"])
    params = Params.parse("", [f"kubeflow.host={kubeflow.url}", f"registry={kubeflow.url}"])
    on_kubeflow.schedule(params, "s3://data/dvc", "0 5 * * *")
    link = on_kubeflow.schedule(params, "s3://data/dvc", "30 */6 * * mon-fri")
    assert (kubeflow.recurring, link) == (["j2"], f"{kubeflow.url}/#/recurringrun/details/j2")
    assert "headsmith-monitoring" in kubeflow.requests["GET", "recurringruns"][0]["filter"][0]
    made = json.loads(kubeflow.requests["POST", "recurringruns"][1])
    assert made["trigger"] == {"cron_schedule": {"cron": "0 30 */6 * * mon-fri"}}
    assert (made["max_concurrency"], made["no_catchup"]) == (1, True)
    assert made["service_account"] == "headsmith-pipeline"

    with pytest.raises(HeadsmithError, match="five fields"):
        on_kubeflow.schedule(params, "s3://data/dvc", "0 0 5 * * *")
    assert [on_kubeflow.unschedule(params) for _ in range(2)] == [True, False]
