"""What can be read off k8s/ and the Dockerfiles. No network plugin runs in any test."""

from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from headsmith import __version__
from headsmith.registry import bento

ROOT = Path(__file__).parents[2]
FILES = [path for path in (ROOT / "k8s").rglob("*.yaml") if "overlays" not in path.parts]
OBJECTS = [each for path in FILES for each in yaml.safe_load_all(path.read_text())]
POLICIES = [each["spec"] for each in OBJECTS if each["kind"] == "NetworkPolicy"]
TEMPLATES = {
    each["metadata"]["name"]: each["spec"]["template"]
    for each in OBJECTS
    if each["kind"] in ("Deployment", "StatefulSet")
}
CONTAINERS = {
    container["name"]: container
    for template in TEMPLATES.values()
    for container in template["spec"].get("initContainers", []) + template["spec"]["containers"]
}
PORTS = {"headsmith": 3000, "mlflow": 5000, "postgres": 5432, "seaweedfs": 8333}


@dataclass(frozen=True)
class Pod:
    namespace: str
    name: str
    opted_in: bool = False

    def matches(self, selector):
        own = TEMPLATES.get(self.name) if self.namespace == "headsmith" else None
        labels = own["metadata"]["labels"] if own else {"app.kubernetes.io/name": self.name}
        return selector.get("matchLabels", {}).items() <= labels.items()

    def is_among(self, peers):
        labels = {"kubernetes.io/metadata.name": self.namespace}
        labels |= {"headsmith/client": "true"} if self.opted_in else {}
        here = {"matchLabels": {"kubernetes.io/metadata.name": "headsmith"}}
        return any(
            peer.get("namespaceSelector", here)["matchLabels"].items() <= labels.items()
            and self.matches(peer.get("podSelector", {}))
            for peer in peers
            if "ipBlock" not in peer
        )

    def allows(self, direction, other, port):
        applying = [
            policy
            for policy in POLICIES
            if self.namespace == "headsmith"
            and direction.title() in policy["policyTypes"]
            and self.matches(policy["podSelector"])
        ]
        side = {"ingress": "from", "egress": "to"}[direction]
        return not applying or any(
            port in [each["port"] for each in rule["ports"]]
            and (side not in rule or other.is_among(rule[side]))
            for policy in applying
            for rule in policy.get(direction, ())
        )


@pytest.mark.parametrize(
    ("pod", "reachable"),
    [
        (Pod("headsmith", "headsmith"), {"seaweedfs"}),
        (Pod("headsmith", "mlflow"), {"postgres", "seaweedfs"}),
        (Pod("kubeflow", "headsmith-pipeline"), {"mlflow", "postgres", "seaweedfs"}),
        (Pod("kubeflow", "notebook"), set()),
        (Pod("default", "headsmith-pipeline"), set()),
        (Pod("newsroom", "cms"), set()),
        (Pod("newsroom", "cms", opted_in=True), {"headsmith"}),
        (Pod("monitoring", "prometheus"), {"headsmith"}),
        (Pod("traefik", "traefik"), {"headsmith"}),
    ],
)
def test_each_pod_reaches_only_what_it_needs(pod, reachable):
    def reaches(name, port):
        server = Pod("headsmith", name)
        return pod.allows("egress", server, port) and server.allows("ingress", pod, port)

    assert {name for name, port in PORTS.items() if reaches(name, port)} == reachable


@pytest.mark.parametrize("name", CONTAINERS)
def test_container_has_a_pinned_image_and_limits(name):
    image, tag = CONTAINERS[name]["image"].split(":")
    assert tag == __version__ if image.startswith("headsmith") else tag[0].isdigit()
    for kind in ("requests", "limits"):
        assert CONTAINERS[name]["resources"][kind].keys() == {"cpu", "memory"}


def test_no_secret_is_committed():
    assert not [each for each in OBJECTS if each["kind"] == "Secret" or "secretGenerator" in each]


def test_serving_container_can_read_nothing_from_the_object_store():
    assert TEMPLATES["headsmith"]["spec"]["automountServiceAccountToken"] is False
    assert str(CONTAINERS["service"]).lower().count("secret") == 1
    assert {"secretRef": {"name": "headsmith-logger"}} in CONTAINERS["service"]["envFrom"]


def test_serving_image_installs_what_a_bento_requires():
    assert set(bento.REQUIREMENTS) <= set((ROOT / "services/Dockerfile").read_text().split())


def test_registry_server_is_the_version_of_its_client():
    server = (ROOT / "k8s/images/mlflow/requirements.txt").read_text()
    [pin] = [line for line in server.split() if line.startswith("mlflow==")]
    assert pin.replace("mlflow", "mlflow-skinny") in (ROOT / "constraints.txt").read_text().split()
