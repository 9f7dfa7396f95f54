"""`headsmith run`: the same pipeline, on whichever engine."""

import contextlib
from collections.abc import Sequence

from headsmith import tasks
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.entry import Verdict
from headsmith.tasks.labelling import tables_in
from headsmith.workspace import Workspace
from headsmith_pipelines import on_dvc, on_kfp_local


def run(
    workspace: Workspace, params: Params, only: Sequence[str] = (), engine: str = "dvc"
) -> list[Verdict]:
    """Run each task that has data, or each in `only`, and say what became of all of them."""
    wanted = [tasks.named(name) for name in dict.fromkeys(only or tasks.TASKS)]
    with workspace.exclusive(), contextlib.chdir(workspace.root):
        present = tables_in(workspace.data)
        verdicts = [
            Verdict(task=task.name, outcome="skipped", reasons=[reason])
            for task in wanted
            if (reason := task.lacks(present))
        ]
        if ready := [task.name for task in wanted if not task.lacks(present)]:
            verdicts += (on_dvc.run if engine == "dvc" else on_kfp_local.run)(params, ready)

    if all(verdict.outcome == "skipped" for verdict in verdicts):
        reasons = [f"{verdict.task} can't train: {verdict.reasons[0]}." for verdict in verdicts]
        raise HeadsmithError("\n".join([*reasons, "Import more data, then run again."]))
    return sorted(verdicts, key=lambda verdict: verdict.task)
