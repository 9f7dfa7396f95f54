"""The cause that a failed rollout reports, from statuses as the API server sends them."""

import json
from types import SimpleNamespace

import pytest
from kubernetes.client import ApiClient

from headsmith.cluster import health


def with_status(kind, **status):
    return ApiClient().deserialize(SimpleNamespace(data=json.dumps({"status": status})), kind)


def container(name, state, last_state=None):
    required = {"image": "", "imageID": "", "ready": False, "restartCount": 0}
    return [{"name": name, "state": state, "lastState": last_state or {}, **required}]


UNSCHEDULED = {"type": "PodScheduled", "status": "False", "message": "Insufficient cpu."}
NO_IMAGE = {"waiting": {"reason": "ErrImagePull", "message": "pull access denied"}}
FETCHED = container("fetch", {"terminated": {"exitCode": 0}})
OUT_OF_MEMORY = {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        ({"conditions": [UNSCHEDULED]}, "no node can take its pod: Insufficient cpu."),
        (
            {"initContainerStatuses": container("fetch", NO_IMAGE)},
            "the fetch container can't start: pull access denied",
        ),
        (
            {
                "initContainerStatuses": FETCHED,
                "containerStatuses": container("service", {"running": {}}, OUT_OF_MEMORY),
            },
            "the service container exited with 137: OOMKilled",
        ),
        (
            {"containerStatuses": container("service", {"waiting": {"reason": "PodInitializing"}})},
            "its pods did not pass their readiness probe in time.",
        ),
    ],
)
def test_cause_comes_from_the_pod(status, cause):
    assert health.cause(with_status("V1Deployment"), [with_status("V1Pod", **status)]) == cause


def test_cause_comes_from_the_deployment_when_no_pod_could_be_made():
    quota = {"type": "ReplicaFailure", "status": "True", "message": "exceeded quota"}
    assert health.cause(with_status("V1Deployment", conditions=[quota]), []) == "exceeded quota"
