"""Puts a simulated newsroom into a workspace, through the normal import."""

import tempfile
from pathlib import Path

from headsmith.data import sql, tables
from headsmith.data.importing import ImportResult, import_files
from headsmith.data.simulator.export import simulate
from headsmith.data.simulator.newsroom import ID_PREFIX, Newsroom
from headsmith.errors import HeadsmithError
from headsmith.workspace import Workspace

TRUTH = Path("reports/simulation")

REAL_ROWS = """
    SELECT 1 FROM (
        SELECT article_id AS id FROM articles
        UNION ALL SELECT coalesce(article_id, url) FROM clicks
        UNION ALL SELECT coalesce(article_id, url, headline) FROM totals
        UNION ALL SELECT test_id FROM tests
        UNION ALL SELECT test_id FROM preferences
        UNION ALL SELECT post_id FROM posts
        UNION ALL SELECT article_id FROM marks
        UNION ALL SELECT coalesce(article_id, sentence) FROM compressions
    ) WHERE NOT starts_with(id, ?) LIMIT 1
"""


def fill(workspace: Workspace, newsroom: Newsroom) -> list[ImportResult]:
    with sql.connect() as connection:
        tables.attach(connection, workspace.data)
        if connection.execute(REAL_ROWS, [ID_PREFIX]).fetchone():
            raise HeadsmithError(
                f"{workspace.root} holds real data, which simulated rows would spoil.\n"
                "Make another workspace with `headsmith init DIR`, or use --output DIR."
            )
    with tempfile.TemporaryDirectory(prefix="headsmith-", dir=workspace.private) as scratch:
        files = simulate(newsroom, Path(scratch))
        results = [import_files(workspace, table, [file]) for table, file in files.items()]
        truth = workspace.root / TRUTH / newsroom.name
        truth.mkdir(parents=True, exist_ok=True)
        for file in Path(scratch).glob("truth_*"):
            file.replace(truth / file.name)
    return results
