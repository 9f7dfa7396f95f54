"""A quick way to fill tables from text."""

import itertools
from dataclasses import dataclass
from unittest.mock import MagicMock

from headsmith.data import sql, tables
from headsmith.data.importing import import_files
from headsmith.workspace import Workspace


class Unversioned(Workspace):
    """Saves the second that DVC takes."""

    def dvc(self, remedy=""):
        return MagicMock()


@dataclass(frozen=True)
class Desk:
    """A workspace that imports text as files."""

    workspace: Workspace
    numbers = itertools.count()

    def write(self, content, name=None):
        path = self.workspace.root / (name or f"export-{next(self.numbers)}.csv")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add(self, table, *contents, name=None, **options):
        paths = [self.write(content, name) for content in contents]
        return import_files(self.workspace, table, paths, **options)

    def rows(self, query):
        with sql.connect() as connection:
            tables.attach(connection, self.workspace.data)
            return connection.execute(query).fetchall()

    def column(self, query):
        return [value for (value,) in self.rows(query)]
