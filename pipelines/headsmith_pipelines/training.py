"""The training pipeline for Kubeflow: the graph of `dvc.yaml`, then the gate and the release."""

from collections.abc import Sequence
from typing import Any

from kfp import dsl

from headsmith_components import training as components


def build(tasks: Sequence[str]) -> Any:
    @dsl.pipeline(name="headsmith-training")
    def training(params: str, data: str) -> str:
        """Train, judge and release Headsmith's models.

        Args:
            params: The text of params.yaml.
            data: The version of the tables to train on, as JSON.
        """
        candidates = {task: _candidate(task, params, data) for task in tasks}
        release = components.release(params=params, **candidates).set_caching_options(False)
        verdicts: str = release.output
        return verdicts

    return training


def _candidate(task: str, params: str, data: str) -> Any:
    prepare = components.prepare(task=task, params=params, data=data).set_caching_options(False)
    plan = prepare.outputs
    common = {"task": task, "code": plan["code"]}
    label = components.label(**common, params=plan["labelling"], data=plan["data"])
    labels = label.output
    tune = components.tune(**common, params=plan["training"], labels=labels)
    train = components.train(**common, params=plan["training"], labels=labels, study=tune.output)
    evaluate = components.evaluate(**common, labels=labels, model=train.output)
    drift = components.drift(code=plan["code"], labels=labels)
    gate = components.gate(
        task=task,
        params=params,
        labels=labels,
        model=train.output,
        reports=evaluate.output,
        drift=drift.output,
    ).set_caching_options(False)

    for step in (prepare, label, tune, train, evaluate, drift, gate):
        step.set_display_name(f"{step.component_spec.name}@{task}")
    return gate.output
