"""A lock that pods and people share: a Kubernetes Lease, changed only by compare-and-swap."""

import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from headsmith.cluster.api import Api, Conflict, connected
from headsmith.errors import HeadsmithError
from headsmith.params import ClusterParams
from headsmith.progress import say

DURATION_SECONDS = 60
POLL_SECONDS = 0.5


@contextmanager
def held(params: ClusterParams) -> Iterator[Callable[[], None]]:
    """Wait for the lease, and hold it. It is not re-entrant.

    Yields a check to call just before a write. It raises unless the lease has been ours all
    along, and leaves a full term to write in.
    """
    with connected(params) as api:
        claim = _Claim(api, params.deployment, f"{socket.gethostname()}-{secrets.token_hex(4)}")
        claim.acquire()
        done = threading.Event()
        renewer = threading.Thread(target=claim.renew_until, args=(done,), daemon=True)
        renewer.start()
        try:
            yield claim.renew
        finally:
            done.set()
            renewer.join()
            with suppress(HeadsmithError):  # A lease that can't be released runs out.
                claim.release()


@dataclass(frozen=True)
class _Claim:
    api: Api
    name: str
    holder: str
    writing: threading.Lock = field(default_factory=threading.Lock)

    def acquire(self) -> None:
        # Clocks differ between machines, so a holder is dead once we have seen no renewal for a
        # whole term by our own.
        version, seen_at, announced = None, 0.0, None
        while True:
            lease = self._read()
            if lease.metadata.resource_version != version:
                version, seen_at = lease.metadata.resource_version, time.monotonic()
            holder, term = lease.spec.holder_identity, lease.spec.lease_duration_seconds or 0
            if not holder or time.monotonic() - seen_at > term:
                with suppress(Conflict):
                    return self._write(lease, self.holder)
            elif holder != announced:
                announced = holder
                say(f"Waiting for {holder} to finish its promotion or rollout.")
            time.sleep(POLL_SECONDS)

    def renew(self) -> None:
        self._hand_to(self.holder)

    def renew_until(self, done: threading.Event) -> None:
        while not done.wait(DURATION_SECONDS / 6):
            with suppress(HeadsmithError):  # An outage may pass, and a loss fails the check.
                self.renew()

    def release(self) -> None:
        self._hand_to(None)

    def _hand_to(self, holder: str | None) -> None:
        with self.writing:
            lease = self._read()
            if lease.spec.holder_identity != self.holder:
                raise HeadsmithError(
                    "The promotion lock ran out, and another process took it over.\n"
                    "See what it did with `headsmith releases list`, then run the command again."
                )
            self._write(lease, holder)

    def _read(self) -> Any:
        return self.api.call("CoordinationV1Api", "read_namespaced_lease", name=self.name)

    def _write(self, lease: Any, holder: str | None) -> None:
        """Raises `Conflict` if the lease has changed since it was read."""
        lease.spec = {
            "holderIdentity": holder,
            "leaseDurationSeconds": DURATION_SECONDS,
            "renewTime": datetime.now(UTC).isoformat(timespec="microseconds"),
        }
        self.api.call("CoordinationV1Api", "replace_namespaced_lease", name=self.name, body=lease)
