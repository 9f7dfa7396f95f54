"""Stands in for a kubelet: writes the status that the service's pods would have, and runs none."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from kubernetes import client

NAMESPACE = "headsmith"
SERVICE = "app.kubernetes.io/name=headsmith"
LAST_WORDS = "The release's Bento doesn't match its checksum."

READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
CRASHING = {
    "conditions": [{"type": "Ready", "status": "False"}],
    "initContainerStatuses": [
        {
            "name": "fetch",
            "image": "headsmith-service",
            "imageID": "",
            "ready": False,
            "restartCount": 1,
            "state": {"waiting": {"reason": "CrashLoopBackOff"}},
            "lastState": {"terminated": {"exitCode": 1, "message": LAST_WORDS}},
        }
    ],
}


def pods(api):
    return client.CoreV1Api(api).list_namespaced_pod(NAMESPACE, label_selector=SERVICE).items


def release_of(pod):
    return (pod.metadata.annotations or {}).get("headsmith/release")


@contextmanager
def standing_in(api, healthy):
    done = threading.Event()

    def work():
        while not done.wait(0.1):
            for pod in pods(api):
                _report(api, pod, bool(release_of(pod) and healthy(release_of(pod))))

    with api, ThreadPoolExecutor(1) as pool:
        worker = pool.submit(work)
        try:
            yield
        finally:
            done.set()
            worker.result()


def _report(api, pod, ready):
    if [condition.status for condition in pod.status.conditions or ()] == [str(ready)]:
        return
    status = {"status": READY if ready else CRASHING}
    try:
        client.CoreV1Api(api).patch_namespaced_pod_status(pod.metadata.name, NAMESPACE, status)
    except client.ApiException as error:
        if error.status != 404:  # The controller has deleted it meanwhile.
            raise
