"""The steps that the monitoring pipeline adds to the training pipeline's."""

from typing import NamedTuple

from kfp.dsl import HTML, Artifact, Output

from headsmith_components.training import component


@component
def monitor(
    data: str, params: str, by: str, page: Output[HTML], reports: Output[Artifact]
) -> NamedTuple("Found", check=str, data=str, due=str):
    """Check the production release. `due` has the params to retrain each such task with."""
    import json
    import shutil
    from pathlib import Path

    from headsmith_components import step

    with step() as steps:
        from headsmith.data import remote
        from headsmith.monitoring import loop

        published = remote.resolve(data)
        settings = steps.Params.parse(params or published.params)
        with published.data.fetched() as tables:
            check = loop.check(
                steps.Registry(settings), settings, tables, Path(reports.path), by, True
            )
        shutil.copyfile(Path(reports.path, "index.html"), page.path)
        due = {
            task: loop.params_to_retrain(check, task, settings).model_dump_json()
            for task in check.doing("retraining")
        }
        return check.id, published.data.model_dump_json(), json.dumps(due)


# kfp.local takes a condition on any but a step's only output for false, and says nothing.
@component
def params_if_due(task: str, due: str) -> str:
    """The params to retrain a task with, or nothing."""
    import json

    return str(json.loads(due).get(task, ""))


@component
def conclude(params: str, check: str, verdicts: str) -> None:
    """Record how a retraining ended."""
    from headsmith_components import step

    with step() as steps:
        from headsmith.monitoring import loop
        from headsmith.registry.entry import VERDICTS

        [verdict] = VERDICTS.validate_json(verdicts)
        loop.conclude(steps.Registry(steps.Params.parse(params)), check, verdict.task, verdict)
