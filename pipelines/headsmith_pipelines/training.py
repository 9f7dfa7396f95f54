"""The training pipeline for Kubeflow: the graph of `dvc.yaml`, then gate, release and deploy."""

from collections.abc import Callable, Sequence
from typing import Any

from kfp import dsl

from headsmith.params import Params
from headsmith_components import training as components

# These read something that changes while their inputs stay the same.
NEVER_CACHED = ("prepare", "gate", "release", "deploy", "monitor", "conclude")

Step = Callable[..., Any]
Place = Callable[[Any], None]


def stepper(place: Place | None) -> Step:
    """Adds a component to the pipeline. `place` is given each, to say where and how it runs."""

    def step(component: Any, title: str = "", /, **inputs: Any) -> Any:
        made = component(**inputs)
        made.set_display_name(component.name + title)
        made.set_caching_options(component.name not in NEVER_CACHED)
        if place:
            place(made)
        return made

    return step


def build(tasks: Sequence[str], settings: Params, source: str, place: Place | None = None) -> Any:
    """`settings` shapes the graph."""
    step = stepper(place)

    @dsl.pipeline(name="headsmith-training")
    def training(
        params: str = settings.model_dump_json(), data: str = source, receipt: str = ""
    ) -> str:
        """Train, judge, release and deploy Headsmith's models.

        Args:
            params: The contents of params.yaml, as YAML or JSON. `kubeflow` and `tune.workers`
                were fixed when the pipeline was compiled.
            data: The URL of a DVC remote, for the newest data that `headsmith push` published
                there; or one exact version, as JSON.
            receipt: A URL to write the verdicts to, or nothing.
        """
        workers = settings.tune.workers
        candidates = {task: candidate(step, task, params, data, workers) for task in tasks}
        release = step(components.release, params=params, receipt=receipt, **candidates)
        if settings.cluster.namespace:
            step(components.deploy, params=params).after(release)
        verdicts: str = release.output
        return verdicts

    return training


def candidate(step: Step, task: str, params: str, data: str, workers: int) -> Any:
    """One task, from its data through the gate."""
    at = f"@{task}"
    plan = step(components.prepare, at, task=task, params=params, data=data).outputs
    code = plan["code"]
    labels = step(
        components.label, at, task=task, params=plan["labelling"], code=code, data=plan["data"]
    ).output

    fitting = {"task": task, "params": plan["training"], "code": code, "labels": labels}
    tunes = [step(components.tune, at, worker=worker, **fitting) for worker in range(workers)]
    study = tunes[0].output
    if workers > 1:
        study = step(components.choose, at, shared=study).after(*tunes[1:]).output
    model = step(components.train, at, study=study, **fitting).output

    judged = {"task": task, "labels": labels, "model": model}
    reports = step(components.evaluate, at, code=code, **judged).outputs["reports"]
    drift = step(components.drift, at, code=code, labels=labels).output
    return step(components.gate, at, params=params, reports=reports, drift=drift, **judged).output
