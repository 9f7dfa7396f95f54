"""Every check, as a run in the registry's MLflow. It is all that the monitor remembers."""

import json
from typing import Any

from pydantic import ValidationError

from headsmith.errors import newer_format
from headsmith.monitoring.findings import Action, Check, TaskCheck
from headsmith.registry.store import Registry

EXPERIMENT = "headsmith-monitor"
# A tag holds 8,000 characters, so each task has its own. Its action has another, to search by.
HEAD, TASK, ACTION = "check", "check.", "action."


class Journal:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry

    def save(self, check: Check) -> Check:
        from mlflow.entities import RunTag

        tags = {HEAD: check.model_dump_json(exclude={"id", "tasks"})}
        for name, task in check.tasks.items():
            tags |= {TASK + name: task.model_dump_json(), ACTION + name: task.action}
        with self._registry.calling() as client:
            if check.id:
                client.log_batch(check.id, tags=[RunTag(*tag) for tag in tags.items()])
                return check
            experiment = self._registry.experiment(EXPERIMENT)
            run = client.create_run(experiment, tags=tags, run_name=check.verdict).info.run_id
            client.set_terminated(run)
        return check.model_copy(update={"id": run})

    def mark_announced(self, check: Check) -> None:
        """Needs no lock, because it leaves the tasks' tags alone."""
        self.save(check.model_copy(update={"announced": True, "tasks": {}}))

    def get(self, id: str) -> Check:
        with self._registry.calling() as client:
            return _parse(client.get_run(id))

    def newest(self, count: int, where: str = "") -> list[Check]:
        with self._registry.calling() as client:
            if not (found := client.get_experiment_by_name(EXPERIMENT)):
                return []
            order = ["attributes.start_time DESC"]
            runs = client.search_runs(
                [found.experiment_id], where, max_results=count, order_by=order
            )
        return [_parse(run) for run in runs]

    def last(self, task: str, action: Action) -> Check | None:
        return next(iter(self.newest(1, f"tags.`{ACTION}{task}` = '{action}'")), None)

    def last_of(self, task: str, action: Action) -> TaskCheck | None:
        return check.tasks[task] if (check := self.last(task, action)) else None


def _parse(run: Any) -> Check:
    tags = sorted(run.data.tags.items())
    tasks = {k.removeprefix(TASK): json.loads(v) for k, v in tags if k.startswith(TASK)}
    try:
        return Check(id=run.info.run_id, tasks=tasks, **json.loads(run.data.tags[HEAD]))
    except ValidationError:
        raise newer_format("The monitor's journal") from None
