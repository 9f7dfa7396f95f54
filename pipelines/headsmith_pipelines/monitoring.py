"""The monitoring pipeline for Kubeflow: check, and take each task that is due through training."""

from collections.abc import Sequence
from typing import Any

from kfp import dsl

from headsmith.params import Params
from headsmith_components import monitoring as components
from headsmith_components.training import deploy, release
from headsmith_pipelines.training import Place, candidate, stepper

NAME = "headsmith-monitoring"


def build(tasks: Sequence[str], settings: Params, source: str, place: Place | None = None) -> Any:
    """`settings` shapes the graph."""
    step = stepper(place)

    @dsl.pipeline(name=NAME)
    def monitoring(data: str = source, params: str = "", by: str = "The schedule") -> str:
        """Check Headsmith's production release, and retrain what is due. Returns the check's id.

        Args:
            data: The URL of a DVC remote, for the newest data that `headsmith push` published
                there; or one exact version, as JSON.
            params: The contents of params.yaml, or nothing for those that were pushed.
            by: Whose check this is. Runs that may overlap need different names.
        """
        found = step(components.monitor, data=data, params=params, by=by).outputs
        for task in tasks:
            at = f"@{task}"
            due = step(components.params_if_due, at, task=task, due=found["due"]).output
            # Nothing outside a condition can take its outputs, so each task has its own release.
            with dsl.If(due != "", name=f"{task} is due"):
                judged = candidate(step, task, due, found["data"], settings.tune.workers)
                released = step(release, at, params=due, receipt="", **{task: judged})
                last = released
                if settings.cluster.namespace:
                    last = step(deploy, at, params=due).after(released)
                ended = {"check": found["check"], "verdicts": released.output}
                step(components.conclude, at, params=due, **ended).after(last)
        check: str = found["check"]
        return check

    return monitoring
