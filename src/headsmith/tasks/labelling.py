"""Runs a task's labeller over a folder of tables."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from headsmith import fingerprints
from headsmith.data import matching, origins, sql, tables
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task


def label(task: Task, params: Params, data: Path) -> Labels:
    present = tables.present(data)
    if reason := task.lacks(present):
        raise HeadsmithError(f"There is nothing to label for {task.name}: {reason}.")
    with sql.connect() as connection, ThreadPoolExecutor(1) as pool:
        hashes = {
            name: pool.submit(fingerprints.of_file, tables.TABLES[name].file(data), "md5")
            for name in task.tables
            if name in present
        }
        tables.attach(connection, data)
        matches = matching.match(connection, task.tables, params.label.other_kinds)
        if broken := next((match for match in matches if match.fault), None):
            raise HeadsmithError(
                f"{task.name} can't be labelled: only {broken}\nBegin with: {broken.remedy}"
            )
        labels = task.label(connection, params)

    simulated = labels.rows["group"].astype(str).str.match(origins.SIMULATED).any()
    missed = [str(match) for match in matches if match.misses]
    return replace(
        labels,
        language=params.language,
        data={name: hashing.result() for name, hashing in hashes.items()},
        notes=["The data is simulated."] * bool(simulated) + labels.notes + missed,
    )
