"""Puts a simulated newsroom into a workspace, through the normal import."""

import tempfile
from pathlib import Path

from headsmith.data import origins, sql
from headsmith.data.importing import ImportResult, import_files
from headsmith.data.simulator.export import simulate
from headsmith.data.simulator.newsroom import Newsroom
from headsmith.workspace import Workspace

TRUTH = Path("reports/simulation")


def fill(workspace: Workspace, newsroom: Newsroom) -> list[ImportResult]:
    with sql.connect() as connection:
        origins.check(connection, workspace.data, simulated=True)
    with tempfile.TemporaryDirectory(prefix="headsmith-", dir=workspace.private) as scratch:
        files = simulate(newsroom, Path(scratch))
        results = [import_files(workspace, table, [file]) for table, file in files.items()]
        truth = workspace.root / TRUTH / newsroom.name
        truth.mkdir(parents=True, exist_ok=True)
        for file in Path(scratch).glob("truth_*"):
            file.replace(truth / file.name)
    return results
