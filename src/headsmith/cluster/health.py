"""Reads how a rollout is going from the status of a Deployment and its pods."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

MAX_MESSAGE_CHARACTERS = 600
# A container waits for these reasons when nothing is wrong with it.
STARTING = ("ContainerCreating", "PodInitializing")


def is_rolled_out(deployment: Any) -> bool:
    """The test that `kubectl rollout status` makes."""
    status = deployment.status
    updated = status.updated_replicas or 0
    return bool(
        (status.observed_generation or 0) >= deployment.metadata.generation
        and updated >= deployment.spec.replicas
        and (status.replicas or 0) <= updated <= (status.available_replicas or 0)
    )


def stalled_at(deployment: Any) -> datetime | None:
    """When the controller gave up waiting for progress, if it has."""
    progress = _condition(deployment, "Progressing")
    stalled = progress and progress.reason == "ProgressDeadlineExceeded"
    return progress.last_update_time if stalled else None


def is_ready(pod: Any) -> bool:
    ready = _condition(pod, "Ready")
    return bool(ready and ready.status == "True")


def cause(deployment: Any, pods: Sequence[Any]) -> str:
    """The most telling thing that Kubernetes knows about why these pods are not ready."""
    if refusal := _condition(deployment, "ReplicaFailure"):
        return str(refusal.message)
    complaints = (text for pod in pods if not is_ready(pod) for text in _complaints(pod))
    return next(complaints, "its pods did not pass their readiness probe in time.")


def _complaints(pod: Any) -> Iterator[str]:
    scheduled = _condition(pod, "PodScheduled")
    if scheduled and scheduled.status == "False":
        yield f"no node can take its pod: {scheduled.message}"
    status = pod.status
    for container in (status.init_container_statuses or []) + (status.container_statuses or []):
        ended = container.state.terminated or container.last_state.terminated
        waiting = container.state.waiting
        if ended and ended.exit_code:
            last_words = (ended.message or ended.reason or "").strip()[-MAX_MESSAGE_CHARACTERS:]
            yield f"the {container.name} container exited with {ended.exit_code}: {last_words}"
        elif waiting and waiting.reason not in STARTING:
            yield f"the {container.name} container can't start: {waiting.message or waiting.reason}"


def _condition(thing: Any, kind: str) -> Any:
    return next((c for c in thing.status.conditions or () if c.type == kind), None)
