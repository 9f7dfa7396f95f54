"""Which releases may lose their files."""

from headsmith.registry import deployment, promotion
from headsmith.registry.entry import Entry
from headsmith.registry.store import Registry


def expendable(registry: Registry, keep: int) -> list[Entry]:
    """All but the newest `keep`, and those that are serving, waiting or next in a rollback."""
    entries = registry.entries()
    needed = {entry.release for entry in entries if entry.status in ("production", "pending")}
    others = [deployment.deployed(registry)] if registry.cluster.namespace else []
    if live := registry.production():
        beaten = (promotion.predecessor(registry, live, task) for task in live.tasks)
        others += [live.replaced, *(entry.release for entry in beaten if entry)]
    return [e for e in entries[keep:] if not e.pruned and e.release not in {*needed, *others}]


def prune(registry: Registry, keep: int) -> list[Entry]:
    """They stay listed, with their lineage. Each is marked before its files go."""
    if not registry.entries():
        return []
    with registry.lock():
        pruned = [registry.save(entry, pruned=True) for entry in expendable(registry, keep)]
        registry.sweep()
    return pruned
