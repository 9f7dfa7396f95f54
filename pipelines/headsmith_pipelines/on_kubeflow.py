"""Submits the pipeline to Kubeflow Pipelines, and follows the run."""

import contextlib
import io
import logging
import os
import tempfile
import time
import uuid
import warnings
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import kfp
from kfp.client import KF_PIPELINES_SA_TOKEN_ENV, KF_PIPELINES_SA_TOKEN_PATH
from kfp.client.set_volume_credentials import ServiceAccountTokenVolumeCredentials
from kfp_server_api import ApiException
from urllib3.exceptions import HTTPError

from headsmith.data import remote
from headsmith.data.versions import DataVersion
from headsmith.errors import HeadsmithError
from headsmith.params import KubeflowParams, Params
from headsmith.progress import say
from headsmith.registry.entry import VERDICTS, Verdict
from headsmith_pipelines import pods, training

IN_CLUSTER_HOST = "http://ml-pipeline.kubeflow.svc.cluster.local:8888"
POLL_SECONDS = 5.0
# Long enough for the API server's pod to be replaced.
PATIENCE_SECONDS = 120.0
ENDED = ("SUCCEEDED", "FAILED", "CANCELED", "SKIPPED")


def compile_to(file: Path, params: Params, tasks: Sequence[str], source: str) -> Any:
    """Write the pipeline, with these params and the remote `source` as its defaults."""
    if not source.startswith("s3://"):
        raise HeadsmithError(
            f"Pods can't reach the DVC remote {source}.\n"
            "Use one on S3: dvc remote add -d storage s3://BUCKET/PATH"
        )
    if file.suffix not in (".yaml", ".yml"):
        raise HeadsmithError(f"Kubeflow reads pipelines as YAML.\nName the file {file.stem}.yaml.")
    encoder = params.train.encoder
    if encoder and Path(encoder).expanduser().is_dir() and not encoder.startswith("/models/"):
        raise HeadsmithError(
            f"Pods can't read the encoder at {encoder}.\n"
            "Put it on kubeflow.models_volume, and set train.encoder to /models/NAME."
        )
    params = params.for_pods()
    checkpoints = f"{source.rstrip('/')}/{remote.CHECKPOINTS}"
    place = partial(pods.place, params=params.kubeflow, checkpoints=checkpoints)
    pipeline = training.build(tasks, params, source, place)
    kfp.compiler.Compiler().compile(pipeline, str(file))
    return pipeline


def run(root: Path, params: Params, tasks: Sequence[str], data: DataVersion) -> list[Verdict]:
    if "://" not in (os.environ.get("HEADSMITH_REGISTRY") or params.registry):
        raise HeadsmithError(
            "Pods can't release into a folder on this machine.\n"
            "Set `registry` in params.yaml to the URL of the cluster's MLflow server."
        )
    source = data.remote["url"].rstrip("/")
    name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"
    # Kubeflow's API doesn't return a run's outputs, so the verdicts come back through the remote.
    receipt = f"{remote.RECEIPTS}/{name}.json"
    arguments = {"data": data.model_dump_json(), "receipt": f"{source}/{receipt}"}

    host = _host(params.kubeflow)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "pipeline.yaml")
        pipeline = compile_to(file, params, tasks, source)
        with _calling(host):
            client = _client(host, params.kubeflow)
            run_id = _start(client, params.kubeflow, pipeline.name, name, file, arguments)
    link = f"{os.environ.get('KF_PIPELINES_UI_ENDPOINT', host)}/#/runs/details/{run_id}"
    say(f"Started {link}")
    with _calling(host, f"The run goes on without this command: {link}"):
        _follow(client, run_id, link)
    return VERDICTS.validate_json(remote.read(root, receipt))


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


def _start(
    client: kfp.Client,
    params: KubeflowParams,
    pipeline: str,
    name: str,
    file: Path,
    arguments: dict[str, str],
) -> str:
    pipeline_id = (
        client.get_pipeline_id(pipeline, params.namespace)
        or client.upload_pipeline(str(file), pipeline, namespace=params.namespace).pipeline_id
    )
    version = client.upload_pipeline_version(str(file), f"{pipeline}-{name}", pipeline_id)
    experiment = client.create_experiment(params.experiment, namespace=params.namespace)
    started = client.run_pipeline(
        experiment.experiment_id,
        f"{pipeline}-{name}",
        params=arguments,
        pipeline_id=pipeline_id,
        version_id=version.pipeline_version_id,
        service_account=params.service_account,
    )
    return str(started.run_id)


def _follow(client: kfp.Client, run_id: str, link: str) -> None:
    states: dict[str, str] = {}
    heard_at = time.monotonic()
    while True:
        try:
            # The client's own waiting has no time-out, and never ends for a cancelled run.
            run = client.runs.run_service_get_run(run_id, _request_timeout=30)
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
    """The client prints links on stdout, and raises whatever its HTTP library does."""
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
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
