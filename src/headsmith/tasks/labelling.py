"""Runs a task's labeller over a folder of tables."""

from dataclasses import replace
from pathlib import Path

from headsmith import fingerprints
from headsmith.data import sql, tables
from headsmith.data.simulator import ID_PREFIX
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task


def tables_in(data: Path) -> list[str]:
    files = {name: table.file(data) for name, table in tables.TABLES.items()}
    for file in files.values():
        if not file.exists() and file.with_suffix(".parquet.dvc").exists():
            raise HeadsmithError(f"{file} is tracked, but missing.\nFetch it with: dvc pull")
    return [name for name, file in files.items() if file.exists()]


def label(task: Task, params: Params, data: Path) -> Labels:
    present = tables_in(data)
    if reason := task.lacks(present):
        raise HeadsmithError(f"There is nothing to label for {task.name}: {reason}.")
    with sql.connect() as connection:
        tables.attach(connection, data)
        labels = task.label(connection, params)

    files = {name: tables.TABLES[name].file(data) for name in task.tables if name in present}
    simulated = labels.rows["group"].astype(str).str.startswith(ID_PREFIX)
    origin = f"{'The' if simulated.all() else 'Part of the'} data is simulated."
    return replace(
        labels,
        language=params.language,
        data={name: fingerprints.of_file(file, "md5") for name, file in files.items()},
        notes=[origin] * bool(simulated.any()) + labels.notes,
    )
