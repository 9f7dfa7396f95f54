"""`headsmith run`: the same pipeline, on whichever engine."""

import contextlib
from collections.abc import Sequence

from headsmith import tasks
from headsmith.data import remote, storing
from headsmith.data.versions import DataVersion
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.entry import Verdict
from headsmith.workspace import Workspace
from headsmith_pipelines import on_dvc, on_kfp_local


def run(
    workspace: Workspace, params: Params, only: Sequence[str] = (), engine: str = "dvc"
) -> list[Verdict]:
    """Run each task that has data, or each in `only`, and say what became of all of them."""
    wanted = [tasks.named(name) for name in dict.fromkeys(only or tasks.TASKS)]
    tracked = {file.name.split(".")[0] for file in workspace.data.glob("*.parquet*")}
    verdicts = [
        Verdict(task=task.name, outcome="skipped", reasons=[reason])
        for task in wanted
        if (reason := task.lacks(tracked))
    ]
    if ready := [task.name for task in wanted if not task.lacks(tracked)]:
        verdicts += ENGINES[engine](workspace, params, ready)

    if all(verdict.outcome == "skipped" for verdict in verdicts):
        reasons = [f"{verdict.task} can't train: {verdict.reasons[0]}." for verdict in verdicts]
        raise HeadsmithError("\n".join([*reasons, "Import more data, then run again."]))
    return sorted(verdicts, key=lambda verdict: verdict.task)


def local_version(workspace: Workspace) -> DataVersion:
    """The workspace's tables, from its own cache if it has them."""
    storing.check_present(workspace)
    here = all(pointer.with_suffix("").exists() for pointer in workspace.data.glob("*.dvc"))
    return DataVersion.in_cache(workspace.root) if here else remote.pushed(workspace.root)


def _on_dvc(workspace: Workspace, params: Params, tasks: Sequence[str]) -> list[Verdict]:
    with workspace.exclusive(), contextlib.chdir(workspace.root):
        storing.check_present(workspace)
        return on_dvc.run(params, tasks)


def _on_kfp_local(workspace: Workspace, params: Params, tasks: Sequence[str]) -> list[Verdict]:
    with workspace.exclusive(), contextlib.chdir(workspace.root):
        return on_kfp_local.run(params, tasks, local_version(workspace))


def _on_kubeflow(workspace: Workspace, params: Params, tasks: Sequence[str]) -> list[Verdict]:
    from headsmith_pipelines import on_kubeflow

    with workspace.exclusive():
        data = remote.pushed(workspace.root)
    return on_kubeflow.run(workspace.root, params, tasks, data)


ENGINES = {"dvc": _on_dvc, "kfp-local": _on_kfp_local, "kubeflow": _on_kubeflow}
