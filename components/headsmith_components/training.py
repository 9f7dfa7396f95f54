"""The steps of the training pipeline. KFP copies each function's source into the pod.

Params travel as text and are validated again, because KFP turns integers in a dict into floats.
`code` is never read: it is there so that KFP's cache notices new code.
"""

from typing import NamedTuple

from kfp import dsl
from kfp.dsl import HTML, Artifact, ClassificationMetrics, Dataset, Input, Metrics, Model, Output

from headsmith import __version__

IMAGE = f"headsmith-pipeline:{__version__}"

component = dsl.component(base_image=IMAGE, install_kfp_package=False)


@component
def prepare(task: str, params: str, data: str) -> NamedTuple(
    "Plan", labelling=str, training=str, code=str, data=str
):
    """Pin down the params, code and data that this task's steps depend on."""
    from headsmith_components import step

    with step() as steps:
        from headsmith import tasks
        from headsmith.data import remote

        version = remote.resolve(data).data.only(tasks.named(task).tables)
        return (*steps.prepare(task, steps.Params.parse(params)), version.model_dump_json())


@component
def label(task: str, params: str, code: str, data: str, labels: Output[Dataset]) -> None:
    """Turn reader behaviour into labels."""
    from pathlib import Path

    from headsmith_components import step

    with step() as steps:
        from headsmith.data.versions import DataVersion

        with DataVersion.model_validate_json(data).fetched() as tables:
            steps.label(task, steps.Params.parse(params), tables, Path(labels.path))


@component
def tune(
    task: str, params: str, code: str, worker: int, labels: Input[Dataset], study: Output[Artifact]
) -> None:
    """Search for the best training settings."""
    from pathlib import Path

    from headsmith_components import step

    with step() as steps:
        steps.tune(task, steps.Params.parse(params), Path(labels.path), Path(study.path), worker)


@component
def choose(shared: Input[Artifact], study: Output[Artifact]) -> None:
    """Pick the best trial of all the workers."""
    from pathlib import Path

    from headsmith_components import step

    with step() as steps:
        steps.choose(Path(shared.path), Path(study.path))


@component
def train(
    task: str,
    params: str,
    code: str,
    labels: Input[Dataset],
    study: Input[Artifact],
    model: Output[Model],
) -> None:
    """Fit, export to ONNX, and calibrate."""
    from pathlib import Path

    from headsmith_components import step

    with step() as steps:
        paths = (Path(artifact.path) for artifact in (labels, study, model))
        steps.train(task, steps.Params.parse(params), *paths)


@component
def evaluate(
    task: str,
    code: str,
    labels: Input[Dataset],
    model: Input[Model],
    reports: Output[Artifact],
    metrics: Output[Metrics],
    plots: Output[ClassificationMetrics],
    page: Output[HTML],
) -> None:
    """Measure the exported model and the baselines on held-out rows."""
    from pathlib import Path

    from headsmith_components import display, step

    with step() as steps:
        steps.evaluate(task, Path(labels.path), Path(model.path), Path(reports.path))
        display.show(Path(reports.path), metrics, plots, page)


@component
def drift(code: str, labels: Input[Dataset], page: Output[HTML]) -> None:
    """Show how the test rows differ from the training rows."""
    from pathlib import Path

    from headsmith_components import step

    with step() as steps:
        steps.drift(Path(labels.path), Path(page.path))


@component
def gate(
    task: str,
    params: str,
    labels: Input[Dataset],
    model: Input[Model],
    reports: Input[Artifact],
    drift: Input[HTML],
    candidate: Output[Model],
) -> None:
    """Judge the model against chance, the baselines and today's champion."""
    from pathlib import Path

    from headsmith_components import step

    with step() as steps:
        paths = (Path(artifact.path) for artifact in (labels, model, reports, drift, candidate))
        steps.gate(task, steps.Params.parse(params), *paths)


# KFP can't gather artifacts into a list outside a loop, so each task has an input of its own.
@component
def release(
    params: str,
    receipt: str,
    effectiveness: Input[Model] = None,
    ranking: Input[Model] = None,
    key_sentences: Input[Model] = None,
    compression: Input[Model] = None,
) -> str:
    """Package and register what passed, as one release. Returns each task's verdict, as JSON."""
    import json
    from pathlib import Path

    import fsspec

    from headsmith_components import step

    with step() as steps:
        given = (effectiveness, ranking, key_sentences, compression)
        candidates = [Path(candidate.path) for candidate in given if candidate]
        verdicts = steps.release(steps.Params.parse(params), candidates)
        text = json.dumps([verdict.model_dump() for verdict in verdicts])
        if receipt:
            with fsspec.open(receipt, "w") as file:
                file.write(text)
        return text


@component
def deploy(params: str) -> None:
    """Roll the production release out to the cluster."""
    from headsmith_components import step

    with step() as steps:
        steps.deploy(steps.Params.parse(params))
