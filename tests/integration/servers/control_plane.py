"""A real Kubernetes control plane with the development overlay applied. It has no nodes."""

import json
import secrets
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from kubernetes import client, config

from driving import answers
from integration.servers import kubelet
from integration.servers.programs import K8S, eventually, find, free_ports, run, started

NAME = NAMESPACE = "headsmith"
DEVELOPMENT = K8S / "overlays/development"
CONTROLLERS = "deployment,replicaset,statefulset,serviceaccount,garbagecollector"
OPERATORS_KINDS = (
    ("monitoring.coreos.com", "v1", "PodMonitor"),
    ("monitoring.coreos.com", "v1", "PrometheusRule"),
)


@dataclass(frozen=True)
class Kube:
    folder: Path

    @property
    def admin_kubeconfig(self):
        return self.folder / "admin.kubeconfig"

    @property
    def pipeline_kubeconfig(self):
        return self.folder / "pipeline.kubeconfig"

    def kubectl(self, *arguments, as_pipeline=False, **options):
        kubeconfig = self.pipeline_kubeconfig if as_pipeline else self.admin_kubeconfig
        flags = [f"--kubeconfig={kubeconfig}", f"--cache-dir={self.folder / 'cache'}"]
        return run([find("kubectl"), *flags, *arguments], **options)

    def reset(self, progress_seconds=5):
        """A free lease, and a Deployment with no pin that gives up on a rollout in seconds."""
        with self._client() as api:
            apps, leases = client.AppsV1Api(api), client.CoordinationV1Api(api)
            leases.patch_namespaced_lease(NAME, NAMESPACE, {"spec": {"holderIdentity": None}})
            spec = {
                "paused": False,
                "replicas": 1,
                "progressDeadlineSeconds": progress_seconds,
                "template": {"metadata": {"annotations": None}},
            }
            apps.patch_namespaced_deployment(NAME, NAMESPACE, {"spec": spec})
            eventually(lambda: _unpinned(api))

    def kubelet(self, healthy=lambda release: True):
        """While this is open, the Deployment's pods become ready or crash, by their release."""
        return kubelet.standing_in(self._client(), healthy)

    def _client(self):
        return config.new_client_from_config(str(self.admin_kubeconfig))


def _unpinned(api):
    """Remove what earlier pins left behind, and say whether it is all gone."""
    apps = client.AppsV1Api(api)
    found = apps.list_namespaced_replica_set(NAMESPACE, label_selector=kubelet.SERVICE).items
    pinned = [each for each in found if each.spec.template.metadata.annotations]
    for replica_set in pinned:
        apps.delete_namespaced_replica_set(replica_set.metadata.name, NAMESPACE)
    return not pinned and not any(map(kubelet.release_of, kubelet.pods(api)))


@contextmanager
def kubernetes(folder):
    etcd_port, peer_port, port = free_ports(3)
    etcd, peer = (f"http://127.0.0.1:{each}" for each in (etcd_port, peer_port))
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    (folder / "accounts.key").write_bytes(_private_key())
    kube = Kube(folder)
    _write_kubeconfig(kube.admin_kubeconfig, port, token)

    etcd_flags = f"""
        --data-dir=etcd --listen-client-urls={etcd} --advertise-client-urls={etcd}
        --listen-peer-urls={peer} --initial-advertise-peer-urls={peer}
        --initial-cluster=default={peer}
    """
    api_flags = f"""
        --etcd-servers={etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1
        --secure-port={port} --cert-dir=. --endpoint-reconciler-type=none
        --token-auth-file=tokens.csv --authorization-mode=RBAC
        --service-account-issuer=https://127.0.0.1:{port} --service-cluster-ip-range=10.96.0.0/24
        --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key
    """
    manager_flags = f"""
        --kubeconfig=admin.kubeconfig --secure-port=0 --leader-elect=false
        --controllers={CONTROLLERS}
    """

    def has(path):
        command = [find("kubectl"), "--kubeconfig", kube.admin_kubeconfig, "get", "--raw", path]
        return subprocess.run(command, capture_output=True).returncode == 0

    with ExitStack() as stack:
        for program, flags, is_ready in (
            ("etcd", etcd_flags, lambda: answers(f"{etcd}/health")),
            ("kube-apiserver", api_flags, lambda: has("/readyz")),
            (
                "kube-controller-manager",
                manager_flags,
                lambda: has("/api/v1/namespaces/default/serviceaccounts/default"),
            ),
        ):
            stack.enter_context(started([find(program), *flags.split()], is_ready, folder))
        kube.kubectl("create", "namespace", "kubeflow")
        for kind in OPERATORS_KINDS:
            kube.kubectl("create", "--filename=-", input=_definition(*kind))
        kube.kubectl("apply", "--kustomize", DEVELOPMENT, "--warnings-as-errors")
        token = kube.kubectl("create", "token", "headsmith-pipeline", "--namespace=kubeflow")
        _write_kubeconfig(kube.pipeline_kubeconfig, port, token.strip())
        kube.reset()
        yield kube


def _definition(group, version, kind):
    """Makes an operator's kind known. It accepts any fields, as the real one would not."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {
        "group": group,
        "scope": "Namespaced",
        "names": {"kind": kind, "plural": plural},
        "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
    }
    header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    return json.dumps(header | {"metadata": {"name": f"{plural}.{group}"}, "spec": spec})


def _private_key():
    return rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )


def _write_kubeconfig(file, port, token):
    cluster = {
        "server": f"https://127.0.0.1:{port}",
        "certificate-authority": str(file.parent / "apiserver.crt"),
    }
    context = {"cluster": "test", "user": "test", "namespace": NAMESPACE}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}],
        "contexts": [{"name": "test", "context": context}],
        "users": [{"name": "test", "user": {"token": token}}],
    }
    file.write_text(json.dumps(kubeconfig))
