"""Keeps the cluster on the release that the registry calls production."""

from headsmith.cluster import rollout
from headsmith.errors import HeadsmithError
from headsmith.progress import say
from headsmith.registry import promotion
from headsmith.registry.entry import Entry
from headsmith.registry.store import BENTO, Registry


def follow(registry: Registry) -> None:
    """Call after anything that may have changed production. Without a cluster, it does nothing."""
    if registry.cluster.namespace and registry.production():
        deploy(registry)


def deploy(registry: Registry) -> Entry:
    """Roll production out. If that fails, both return to the release that the cluster had."""
    if not registry.cluster.namespace:
        raise HeadsmithError(
            "No cluster is named.\nSet cluster.namespace in params.yaml to the service's namespace."
        )
    with registry.lock():
        entry = registry.serving()
        url = f"{registry.location_of(entry)}/{BENTO}"
        if not url.startswith("s3://"):
            raise HeadsmithError(
                f"Release {entry.release} is at {url}, where pods can't fetch it.\n"
                "Set `registry` in params.yaml to an MLflow server that keeps its files in S3."
            )
        say(f"Rolling release {entry.release} out to {registry.cluster.namespace}")
        try:
            rollout.roll_out(registry.cluster, rollout.Pin(entry.release, url, str(entry.checksum)))
        except rollout.RolloutFailed as failure:
            if not (earlier := _entry_of(registry, failure.restored)) or earlier == entry:
                raise
            promotion.withdraw(registry, entry, earlier, "Its rollout failed.")
            raise HeadsmithError(
                f"{failure}\nRelease {earlier.release} is production again. Once the cause is "
                f"mended: headsmith releases rollback {entry.release}"
            ) from None
    return entry


def deployed(registry: Registry) -> str | None:
    """The release that the cluster is pinned to."""
    pin = rollout.pinned(registry.cluster)
    return pin.release if pin else None


def _entry_of(registry: Registry, pin: rollout.Pin | None) -> Entry | None:
    return next((e for e in registry.entries() if pin and e.checksum == pin.checksum), None)
