"""How candidates become releases, and releases become production."""

import getpass
import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from headsmith.errors import HeadsmithError
from headsmith.registry import bento
from headsmith.registry.entry import Entry, Verdict
from headsmith.registry.store import BENTO, LINEAGE, REPORTS, Registry

Champions = dict[str, str | None]


def submit(registry: Registry, candidates: Sequence[Path], automatic: bool) -> list[Verdict]:
    """Record a run's candidates. Those that passed the gate become one release."""
    folders = {Verdict.read(folder).task: folder for folder in candidates}
    verdicts = {task: Verdict.read(folder) for task, folder in folders.items()}
    if not any(verdict.outcome in ("passed", "rejected") for verdict in verdicts.values()):
        return list(verdicts.values())

    with registry.lock():
        verdicts = {task: _reconsider(registry, verdict) for task, verdict in verdicts.items()}
        for task, verdict in verdicts.items():
            if verdict.outcome == "rejected":
                entry = _record_rejection(registry, verdict, folders[task])
                verdicts[task] = verdict.model_copy(update={"release": entry.release})

        if passed := [verdict for verdict in verdicts.values() if verdict.outcome == "passed"]:
            entry = _assemble(
                registry,
                {verdict.task: folders[verdict.task] for verdict in passed},
                {verdict.task: verdict.model for verdict in passed},
                {verdict.task: verdict.champion for verdict in passed},
            )
            if automatic:
                _promote(registry, entry, "gate")
            result = {"outcome": "released" if automatic else "pending", "release": entry.release}
            verdicts |= {verdict.task: verdict.model_copy(update=result) for verdict in passed}
    return list(verdicts.values())


def approve(registry: Registry, release: str) -> Entry:
    """Put a pending release's new models onto whatever is in production now."""
    with registry.lock():
        pending = _pending(registry, release)
        if changed := [t for t, c in pending.champions.items() if c != _live(registry).get(t)]:
            raise HeadsmithError(
                f"The {' and '.join(changed)} model in production has changed since release "
                f"{release} went through the gate.\nJudge it against the new one: headsmith run"
            )
        folders = {task: registry.models(pending) / task for task in pending.champions}
        models = {task: pending.models[task] for task in pending.champions}
        entry = _promote(registry, _assemble(registry, folders, models, pending.champions), _user())
        if entry.release != pending.release:
            reason = (
                f"Approved, and released as {entry.release} with the other tasks' newer models."
            )
            registry.save(pending, status="retired", reasons=[reason])
        return entry


def reject(registry: Registry, release: str, reason: str = "") -> Entry:
    with registry.lock():
        pending = _pending(registry, release)
        return registry.save(
            pending,
            status="rejected",
            reasons=[f"Rejected by {_user()}. {reason}".strip()],
            barred=[pending.models[task] for task in pending.champions],
        )


def rollback(registry: Registry, release: str | None = None) -> Entry:
    """Return to the release before this one, or to any that has been in production."""
    with registry.lock():
        current = registry.serving()
        if (name := release or current.replaced) is None:
            raise HeadsmithError(
                f"Nothing was in production before release {current.release}.\n"
                "See: headsmith releases list"
            )
        target = registry.get(name)
        if target.status != "retired" or not target.approved_by:
            raise HeadsmithError(
                f"Release {name} is not an earlier production release.\n"
                "Choose one from: headsmith releases list"
            )
        registry.bento(target)  # Production must never point at a Bento that can't be fetched.
        return withdraw(registry, current, target, f"Rolled back by {_user()}.")


def withdraw(registry: Registry, current: Entry, target: Entry, reason: str) -> Entry:
    """Make `target` production, and keep later runs from promoting what it lacks. Hold the lock."""
    withdrawn = sorted(set(current.models.values()) - set(target.models.values()))
    registry.save(current, barred=withdrawn, reasons=[reason])
    return registry.point_at(registry.save(target, barred=[], reasons=[]))


def awaiting(registry: Registry, task: str, champion: str) -> Entry | None:
    """The newest pending release whose model has beaten this one."""
    pending = (entry for entry in registry.entries() if entry.status == "pending")
    return next((entry for entry in pending if entry.champions.get(task) == champion), None)


def predecessor(registry: Registry, live: Entry, task: str) -> Entry | None:
    """A release with the model that the task's present one beat, unless it is barred or gone."""
    entries = [entry for entry in registry.entries() if entry.approved_by]
    debuts = (e for e in entries if task in e.champions and e.models[task] == live.models[task])
    # The oldest, because a model that was restored is listed as beating the one that failed.
    beaten = [entry.champions[task] for entry in debuts][-1]
    if any(beaten in entry.barred for entry in entries):
        return None
    whole = (entry for entry in entries if not entry.pruned)
    return next((entry for entry in whole if beaten and entry.models.get(task) == beaten), None)


def restore_predecessor(registry: Registry, task: str, reason: str) -> Entry:
    """Roll one task back, and leave the others as they are. Hold the lock."""
    live = registry.serving()
    earlier = predecessor(registry, live, task)
    assert earlier
    folders, models = {task: registry.models(earlier) / task}, {task: earlier.models[task]}
    entry = _assemble(registry, folders, models, {task: live.models[task]})
    registry.save(live, barred=[live.models[task]], reasons=[f"Its {task} model failed. {reason}"])
    return _promote(registry, entry, "monitor")


def _reconsider(registry: Registry, verdict: Verdict) -> Verdict:
    """The gate ran without the lock, and knows nothing of people's decisions."""
    if verdict.outcome != "passed":
        return verdict
    live = _live(registry).get(verdict.task)
    if live == verdict.model and not registry.is_damaged(registry.serving()):
        return verdict.model_copy(update={"outcome": "unchanged"})
    if live != verdict.champion:
        reason = "The champion changed after the gate ran. Run again to be judged against it."
    elif any(verdict.model in entry.barred for entry in registry.entries()):
        reason = "This very model was rolled back or rejected before."
    else:
        return verdict
    return verdict.model_copy(update={"outcome": "rejected", "reasons": [reason]})


def _record_rejection(registry: Registry, verdict: Verdict, folder: Path) -> Entry:
    models, champions = {verdict.task: verdict.model}, {verdict.task: verdict.champion}
    if recorded := _find(registry, "rejected", models, champions):
        return recorded
    entry = registry.reserve(models, champions)
    _upload(registry, entry, {verdict.task: folder}, with_bento=False)
    return registry.save(entry, status="rejected", reasons=verdict.reasons)


def _assemble(
    registry: Registry, folders: dict[str, Path], new: dict[str, str], champions: Champions
) -> Entry:
    """The pending release of these models, with production's for the other tasks."""
    current = registry.production()
    models = (current.models if current else {}) | new
    if waiting := _find(registry, "pending", models, champions):
        return waiting
    if current:
        folders = {task: registry.models(current) / task for task in models.keys() - new} | folders
    entry = registry.reserve(models, champions)
    return registry.save(entry, checksum=_upload(registry, entry, folders, with_bento=True))


def _promote(registry: Registry, entry: Entry, approver: str) -> Entry:
    """The alias moves last, so a crash at any point leaves the old release or the new one."""
    registry.bento(entry)  # Production must never point at a Bento that can't be fetched.
    if current := registry.production():
        registry.save(current)
    replaced = current.release if current else None
    return registry.point_at(registry.save(entry, approved_by=approver, replaced=replaced))


def _upload(
    registry: Registry, entry: Entry, folders: Mapping[str, Path], with_bento: bool
) -> str | None:
    lineage = {task: json.loads((f / "lineage.json").read_text()) for task, f in folders.items()}
    metrics = {
        f"{task}.{name}": value
        for task in lineage
        for name, value in lineage[task]["metrics"].items()
    }
    with tempfile.TemporaryDirectory(prefix="headsmith-") as scratch:
        files = Path(scratch)
        (files / LINEAGE).write_text(json.dumps(lineage, indent=2))
        for task, folder in folders.items():
            shutil.copytree(folder / "reports", files / REPORTS / task)
        checksum = bento.build(entry.release, folders, files / BENTO) if with_bento else None
        registry.upload(entry, files, metrics)
    return checksum


def _find(
    registry: Registry, status: str, models: dict[str, str], champions: Champions
) -> Entry | None:
    wanted = (status, models, champions)
    return next(
        (e for e in registry.entries() if (e.status, e.models, e.champions) == wanted), None
    )


def _pending(registry: Registry, release: str) -> Entry:
    entry = registry.get(release)
    if entry.status != "pending":
        raise HeadsmithError(
            f"Release {release} is not pending: its status is {entry.status}.\n"
            "See: headsmith releases list"
        )
    return entry


def _live(registry: Registry) -> dict[str, str]:
    current = registry.production()
    return current.models if current else {}


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "an unnamed user"
