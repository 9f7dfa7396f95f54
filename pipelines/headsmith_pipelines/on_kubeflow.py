"""Compiles the pipelines for a cluster, and hands them to Kubeflow."""

import os
import re
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import kfp

from headsmith.data import remote
from headsmith.data.versions import DataVersion
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.entry import VERDICTS, Verdict
from headsmith.tasks import TASKS
from headsmith_pipelines import monitoring, pods, training
from headsmith_pipelines.kubeflow import Kubeflow, Upload, unique_name

Build = Callable[..., Any]
CRON = re.compile(r"([\w*/,?-]+ +){4}[\w*/,?-]+")


def compile_to(
    file: Path, params: Params, tasks: Sequence[str], source: str, build: Build = training.build
) -> Any:
    """Write a pipeline, with these params and the remote `source` as its defaults."""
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
    checkpoints = f"{source.rstrip('/')}/{remote.CHECKPOINTS}"
    place = partial(pods.place, params=params.kubeflow, checkpoints=checkpoints)
    pipeline = build(tasks, params.for_pods(), source, place)
    kfp.compiler.Compiler().compile(pipeline, str(file))
    return pipeline


def run(root: Path, params: Params, tasks: Sequence[str], data: DataVersion) -> list[Verdict]:
    source = data.remote["url"].rstrip("/")
    # Kubeflow's API doesn't return a run's outputs, so the verdicts come back through the remote.
    receipt = f"{remote.RECEIPTS}/{unique_name()}.json"
    kubeflow, upload = _upload(params, tasks, source, training.build)
    kubeflow.run(upload, {"data": data.model_dump_json(), "receipt": f"{source}/{receipt}"})
    return VERDICTS.validate_json(remote.read(root, receipt))


def schedule(params: Params, source: str, cron: str) -> str:
    """Create or update the monitor's recurring run, and return its link."""
    if not CRON.fullmatch(cron.strip()):
        raise HeadsmithError(
            f"{cron!r} is not a schedule.\nGive cron's five fields, in quotes: --cron '0 5 * * *'"
        )
    kubeflow, upload = _upload(params, list(TASKS), source, monitoring.build)
    return kubeflow.repeat(upload, cron.strip())


def unschedule(params: Params) -> bool:
    """Whether there was a recurring run to remove."""
    return Kubeflow(params.kubeflow).stop_repeating(monitoring.NAME) > 0


def _upload(
    params: Params, tasks: Sequence[str], source: str, build: Build
) -> tuple[Kubeflow, Upload]:
    if "://" not in (os.environ.get("HEADSMITH_REGISTRY") or params.registry):
        raise HeadsmithError(
            "Pods can't release into a folder on this machine.\n"
            "Set `registry` in params.yaml to the URL of the cluster's MLflow server."
        )
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "pipeline.yaml")
        pipeline = compile_to(file, params, tasks, source, build)
        kubeflow = Kubeflow(params.kubeflow)
        return kubeflow, kubeflow.upload(file, pipeline.name)
