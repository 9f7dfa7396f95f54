"""Kubeflow Pipelines' API: uploads, runs and recurring runs."""

import contextlib
import io
import json
import logging
import os
import time
import uuid
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

import kfp
from kfp.client import KF_PIPELINES_SA_TOKEN_ENV, KF_PIPELINES_SA_TOKEN_PATH
from kfp.client.set_volume_credentials import ServiceAccountTokenVolumeCredentials
from kfp_server_api import ApiException
from kfp_server_api.rest import RESTClientObject
from urllib3.exceptions import HTTPError

from headsmith.errors import HeadsmithError
from headsmith.params import KubeflowParams
from headsmith.progress import say

IN_CLUSTER_HOST = "http://ml-pipeline.kubeflow.svc.cluster.local:8888"
POLL_SECONDS = 5.0
REQUEST_SECONDS = 30
# Long enough for the API server's pod to be replaced.
PATIENCE_SECONDS = 120.0
ENDED = ("SUCCEEDED", "FAILED", "CANCELED", "SKIPPED")


@dataclass(frozen=True)
class Upload:
    pipeline: str
    name: str
    pipeline_id: str
    version_id: str


class Kubeflow:
    def __init__(self, params: KubeflowParams) -> None:
        self._params, self._host = params, _host(params)
        with _calling(self._host):
            self._client = _client(self._host, params)

    def upload(self, file: Path, pipeline: str) -> Upload:
        """As a new version of the pipeline with this name."""
        client, namespace = self._client, self._params.namespace
        name = f"{pipeline}-{unique_name()}"
        with _calling(self._host):
            pipeline_id = (
                client.get_pipeline_id(pipeline, namespace)
                or client.upload_pipeline(str(file), pipeline, namespace=namespace).pipeline_id
            )
            if not pipeline_id:  # The client takes any page that isn't JSON for an empty answer.
                raise HeadsmithError(
                    f"{self._host} answered, but not as Kubeflow's API: it may be a login page.\n"
                    "Check kubeflow.host and HEADSMITH_KUBEFLOW_TOKEN."
                )
            version = client.upload_pipeline_version(str(file), name, pipeline_id)
        return Upload(pipeline, name, pipeline_id, version.pipeline_version_id)

    def run(self, upload: Upload, arguments: dict[str, str]) -> None:
        """Start it, and follow it until it has succeeded."""
        with _calling(self._host):
            started = self._client.run_pipeline(
                self._experiment(),
                upload.name,
                params=arguments,
                pipeline_id=upload.pipeline_id,
                version_id=upload.version_id,
                service_account=self._params.service_account,
            )
        link = self._link(f"runs/details/{started.run_id}")
        say(f"Started {link}")
        with _calling(self._host, f"The run goes on without this command: {link}"):
            _follow(self._client, started.run_id, link)

    def repeat(self, upload: Upload, cron: str) -> str:
        """Make it the pipeline's only recurring run, since one can't be edited. Returns a link."""
        with _calling(self._host):
            earlier = self._recurring(upload.pipeline)
            made = self._client.create_recurring_run(
                self._experiment(),
                upload.pipeline,
                cron_expression=f"0 {cron}",  # Kubeflow's first field is the second.
                max_concurrency=1,
                no_catchup=True,
                pipeline_id=upload.pipeline_id,
                version_id=upload.version_id,
                service_account=self._params.service_account,
            )
            for id in earlier:
                self._client.delete_recurring_run(id)
        return self._link(f"recurringrun/details/{made.recurring_run_id}")

    def stop_repeating(self, pipeline: str) -> int:
        with _calling(self._host):
            return len([self._client.delete_recurring_run(id) for id in self._recurring(pipeline)])

    def _recurring(self, name: str) -> list[str]:
        named = {"key": "display_name", "operation": "EQUALS", "stringValue": name}
        found = self._client.list_recurring_runs(
            page_size=100,
            experiment_id=self._experiment(),
            filter=json.dumps({"predicates": [named]}),
        )
        return [each.recurring_run_id for each in found.recurring_runs or ()]

    def _experiment(self) -> str:
        params = self._params
        made = self._client.create_experiment(params.experiment, namespace=params.namespace)
        return str(made.experiment_id)

    def _link(self, page: str) -> str:
        return f"{os.environ.get('KF_PIPELINES_UI_ENDPOINT', self._host)}/#/{page}"


def unique_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"


def _host(params: KubeflowParams) -> str:
    if params.host:
        return params.host.rstrip("/")
    if "KUBERNETES_SERVICE_HOST" in os.environ:
        return IN_CLUSTER_HOST
    raise HeadsmithError("No Kubeflow is named.\nSet kubeflow.host in params.yaml to its URL.")


def _client(host: str, params: KubeflowParams) -> kfp.Client:
    projected = os.environ.get(KF_PIPELINES_SA_TOKEN_ENV, KF_PIPELINES_SA_TOKEN_PATH)
    return kfp.Client(
        host,
        namespace=params.namespace or "kubeflow",
        existing_token=os.environ.get("HEADSMITH_KUBEFLOW_TOKEN"),
        credentials=ServiceAccountTokenVolumeCredentials(projected)
        if Path(projected).exists()
        else None,
    )


def _follow(client: kfp.Client, run_id: str, link: str) -> None:
    states: dict[str, str] = {}
    heard_at = time.monotonic()
    while True:
        try:
            # The client's own waiting never ends for a cancelled run.
            run = client.runs.run_service_get_run(run_id)
        except (ApiException, HTTPError) as error:
            refused = isinstance(error, ApiException) and 400 <= error.status < 500
            if refused or time.monotonic() - heard_at > PATIENCE_SECONDS:
                raise
        else:
            heard_at = time.monotonic()
            for task in (run.run_details.task_details if run.run_details else None) or ():
                if task.state and states.get(task.display_name) != task.state:
                    states[task.display_name] = task.state
                    say(f"{task.display_name}: {task.state.lower()}")
            if run.state == "SUCCEEDED":
                return
            if run.state in ENDED:
                failed = ", ".join(name for name, state in states.items() if state == "FAILED")
                raise HeadsmithError(
                    f"The run ended as {run.state.lower()}{f' at {failed}' if failed else ''}.\n"
                    f"Its logs give the cause: {link}"
                )
        time.sleep(POLL_SECONDS)


@contextlib.contextmanager
def _calling(host: str, aftermath: str = "") -> Iterator[None]:
    """The client has no time-outs, prints links, and raises whatever its HTTP library does."""
    untimed = RESTClientObject.request

    def request(*arguments: Any, **options: Any) -> Any:
        return untimed(*arguments, **options | {"_request_timeout": REQUEST_SECONDS})

    logging.getLogger("urllib3").setLevel(logging.ERROR)
    try:
        with (
            patch.object(RESTClientObject, "request", request),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    except (ApiException, HTTPError, TimeoutError) as error:
        if not isinstance(error, ApiException):
            problem = f"Kubeflow at {host} doesn't answer.\nCheck kubeflow.host, and that it is up."
        elif error.status in (401, 403):
            problem = (
                f"Kubeflow at {host} refused access ({error.status}).\nPut a valid token in "
                "HEADSMITH_KUBEFLOW_TOKEN. Check kubeflow.namespace, and that the server's "
                "ALLOWEDSERVICEACCOUNTS lists kubeflow.service_account."
            )
        else:
            problem = f"Kubeflow at {host} answered {error.status}: {str(error.body)[:500]}"
        raise HeadsmithError(f"{problem}\n{aftermath}".strip()) from None
