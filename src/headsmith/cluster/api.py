"""The Kubernetes API, with a time-out on every request and failures that name their remedy."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from headsmith.errors import HeadsmithError
from headsmith.params import ClusterParams

NAMESPACE = "headsmith"
REQUEST_SECONDS = 10
RETRIES = 3

REMEDIES: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "Log in to the cluster again, or choose another cluster.context.",
    HTTPStatus.FORBIDDEN: "Check cluster.namespace, and that you have its headsmith-deployer role.",
    HTTPStatus.NOT_FOUND: (
        "Apply an overlay from k8s/, or correct cluster.namespace and cluster.deployment."
    ),
}


class Conflict(HeadsmithError):
    """Someone else changed the object after it was read."""


class Unavailable(HeadsmithError):
    """The API server is silent or failing, which may pass."""


@dataclass(frozen=True)
class Api:
    client: Any
    namespace: str

    def call(self, group: str, method: str, **arguments: Any) -> Any:
        """Call a namespaced method of one of the client's classes, such as `AppsV1Api`."""
        import kubernetes
        from urllib3.exceptions import HTTPError

        request = getattr(getattr(kubernetes.client, group)(self.client), method)
        try:
            return request(namespace=self.namespace, _request_timeout=REQUEST_SECONDS, **arguments)
        except kubernetes.client.ApiException as error:
            raise self._refusal(error) if error.status else self._silence(error.reason) from None
        except HTTPError as error:
            raise self._silence(getattr(error, "reason", error)) from None

    def _refusal(self, error: Any) -> HeadsmithError:
        try:
            cause = json.loads(error.body)["message"]
        except (KeyError, TypeError, ValueError):  # A proxy's answer is no Status object.
            cause = f"{error.status} {error.reason}"
        passing = error.status >= 500 or error.status == HTTPStatus.TOO_MANY_REQUESTS
        other = Unavailable if passing else HeadsmithError
        kind = Conflict if error.status == HTTPStatus.CONFLICT else other
        return kind(
            f"Kubernetes refused a request in the namespace {self.namespace}: {cause}\n"
            + REMEDIES.get(error.status, "Check the cluster, then run the command again.")
        )

    def _silence(self, cause: object) -> HeadsmithError:
        return Unavailable(
            f"Kubernetes at {self.client.configuration.host} can't be reached: {cause}\n"
            "Check your connection and cluster.context, then run the command again."
        )


@contextmanager
def connected(params: ClusterParams) -> Iterator[Api]:
    """With the pod's own credentials in a pod, unless KUBECONFIG is set. Otherwise as kubectl."""
    from kubernetes import client, config
    from urllib3 import Retry
    from yaml import YAMLError

    settings, kubeconfig = client.Configuration(), os.environ.get("KUBECONFIG")
    try:
        if "KUBERNETES_SERVICE_HOST" in os.environ and not kubeconfig:
            config.load_incluster_config(settings)
        else:
            config.load_kube_config(kubeconfig or "~/.kube/config", params.context, settings)
    except (config.ConfigException, OSError, TypeError, YAMLError) as error:
        raise HeadsmithError(
            f"There are no credentials for Kubernetes: {error}\n"
            "Check KUBECONFIG, and cluster.context against: kubectl config get-contexts"
        ) from None
    settings.retries = Retry(RETRIES, backoff_factor=0.3)
    with client.ApiClient(settings) as connection:
        yield Api(connection, params.namespace or NAMESPACE)
