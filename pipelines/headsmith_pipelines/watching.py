"""`headsmith monitor`: a check, and the retrainings that it calls for, on whichever engine."""

import contextlib
import shutil
import socket
from pathlib import Path

from filelock import FileLock, Timeout

from headsmith import fingerprints
from headsmith.data import storing
from headsmith.errors import HeadsmithError
from headsmith.monitoring import loop
from headsmith.monitoring.findings import Check
from headsmith.monitoring.journal import Journal
from headsmith.params import Params
from headsmith.registry.store import Registry
from headsmith.workspace import Workspace
from headsmith_pipelines import engines, on_kfp_local

REPORTS = Path("reports/monitor")


def monitor(workspace: Workspace, params: Params, retrain: bool, engine: str = "dvc") -> Check:
    # Under cron, checks that queued behind a long training would pile up.
    try:
        held = FileLock(workspace.private / "monitor.lock").acquire(blocking=False)
    except Timeout:
        raise HeadsmithError(
            "Another `headsmith monitor` is still at work in this workspace.\nLet it finish."
        ) from None
    by = f"{socket.gethostname()} ({fingerprints.of_text(str(workspace.root))[:6]})"
    with held, contextlib.chdir(workspace.root):
        registry = Registry(params)
        if retrain and engine == "kfp-local":
            return _as_scheduled(workspace, registry, params, by)
        # Reading takes no lock: an import replaces a table's file in one step.
        storing.check_present(workspace)
        check = loop.check(registry, params, workspace.data, REPORTS, by, retrain)
        return _retrain(workspace, registry, check, params, engine)


def _retrain(
    workspace: Workspace, registry: Registry, check: Check, params: Params, engine: str
) -> Check:
    """One task's failure doesn't keep the others waiting."""
    failures = []
    for task in check.doing("retraining"):
        verdict = None
        try:
            due = loop.params_to_retrain(check, task, params)
            [verdict] = engines.run(workspace, due, [task], engine)
        except HeadsmithError as error:
            failures.append(str(error))
        finally:
            check = loop.conclude(registry, check.id, task, verdict)
    if failures:
        raise HeadsmithError("\n".join(failures))
    return check


def _as_scheduled(workspace: Workspace, registry: Registry, params: Params, by: str) -> Check:
    with workspace.exclusive():
        data = engines.local_version(workspace)
        id = on_kfp_local.monitor(params, registry.serving().tasks, data, by)
    newest = max(on_kfp_local.ROOT.glob("runs/*/monitor/reports"), key=lambda p: p.stat().st_mtime)
    shutil.rmtree(REPORTS, ignore_errors=True)
    shutil.copytree(newest, REPORTS)
    return Journal(registry).get(id)
