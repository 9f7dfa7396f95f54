"""Pins the service's Deployment to one release, and puts the earlier one back if that fails.

The pin is three annotations on the pod template. The manifests never mention them, so applying
an overlay again leaves them alone.
"""

import time
from dataclasses import asdict, dataclass, fields
from typing import Any

from headsmith.cluster import health
from headsmith.cluster.api import Api, Unavailable, connected
from headsmith.errors import HeadsmithError
from headsmith.params import ClusterParams

POLL_SECONDS = 0.5


@dataclass(frozen=True)
class Pin:
    release: str
    url: str
    """Where its Bento is: s3://bucket/key."""
    checksum: str


ANNOTATIONS = {field.name: f"headsmith/{field.name}" for field in fields(Pin)}


class RolloutFailed(HeadsmithError):
    """The release's pods never became ready. `restored` is what the Deployment is pinned to now."""

    def __init__(self, message: str, restored: Pin | None) -> None:
        super().__init__(message)
        self.restored = restored


def pinned(params: ClusterParams) -> Pin | None:
    with connected(params) as api:
        return _pin_of(_read(api, params).spec.template)


def roll_out(params: ClusterParams, pin: Pin) -> None:
    """Return once every pod serves this release. Hold the lease round it."""
    with connected(params) as api:
        before = _read(api, params)
        current = _pin_of(before.spec.template)
        if current == pin and health.is_rolled_out(before):
            return
        if before.spec.paused:
            raise HeadsmithError(
                f"The Deployment {params.deployment} is paused.\nResume it: "
                f"kubectl --namespace {api.namespace} rollout resume deployment/{params.deployment}"
            )
        # After an interrupted rollout the template's pin is unproven, so ask the pods first.
        serving = (_pin_of(pod) for pod in _pods(api, before) if health.is_ready(pod))
        earlier = next(serving, current)

        _write(api, params, pin)
        after = _wait(api, params, pin, before)
        if health.is_rolled_out(after):
            return

        failed = [pod for pod in _pods(api, after) if _pin_of(pod) == pin]
        _write(api, params, earlier)
        outcome = f"release {earlier.release}" if earlier else "no release"
        raise RolloutFailed(
            f"Release {pin.release} did not become ready: {health.cause(after, failed)}\n"
            f"The Deployment is pinned to {outcome}, as before. For more, see: "
            f"kubectl --namespace {api.namespace} events",
            earlier,
        )


def _wait(api: Api, params: ClusterParams, pin: Pin, before: Any) -> Any:
    """The Deployment once it has rolled out, stalled, or run out of time."""
    deadline = time.monotonic() + 60 * params.rollout_minutes
    while True:
        try:
            now = _read(api, params)
        except Unavailable:  # Giving up would leave an unproven release pinned.
            if time.monotonic() > deadline:
                raise
            time.sleep(POLL_SECONDS)
            continue
        if _pin_of(now.spec.template) != pin:
            raise HeadsmithError(
                f"Something else changed the Deployment while release {pin.release} rolled out.\n"
                "See what is deployed with `headsmith releases list`, then: headsmith deploy"
            )
        # The controller can leave an earlier rollout's verdict standing for a while.
        stalled = health.stalled_at(now) not in (None, health.stalled_at(before))
        if stalled or health.is_rolled_out(now) or time.monotonic() > deadline:
            return now
        time.sleep(POLL_SECONDS)


def _pin_of(pod: Any) -> Pin | None:
    found = pod.metadata.annotations or {}
    values = {name: found.get(key, "") for name, key in ANNOTATIONS.items()}
    return Pin(**values) if all(values.values()) else None


def _read(api: Api, params: ClusterParams) -> Any:
    return api.call("AppsV1Api", "read_namespaced_deployment", name=params.deployment)


def _write(api: Api, params: ClusterParams, pin: Pin | None) -> None:
    values = asdict(pin) if pin else {}
    annotations = {key: values.get(name) for name, key in ANNOTATIONS.items()}
    api.call(
        "AppsV1Api",
        "patch_namespaced_deployment",
        name=params.deployment,
        body={"spec": {"template": {"metadata": {"annotations": annotations}}}},
        field_manager="headsmith",
    )


def _pods(api: Api, deployment: Any) -> list[Any]:
    """Oldest first, without those that are stopping."""
    labels = ",".join(map("=".join, deployment.spec.selector.match_labels.items()))
    pods = api.call("CoreV1Api", "list_namespaced_pod", label_selector=labels).items
    staying = (pod for pod in pods if not pod.metadata.deletion_timestamp)
    return sorted(staying, key=lambda pod: pod.metadata.creation_timestamp)
