import itertools
from dataclasses import dataclass

import pytest

from headsmith.data import sql, tables
from headsmith.data.importing import import_files
from headsmith.workspace import Workspace


class Unversioned(Workspace):
    """Saves the second that a DVC command takes."""

    def dvc(self, *arguments):
        pass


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


@pytest.fixture(scope="session")
def new_desk(tmp_path_factory):
    return lambda: Desk(Unversioned(tmp_path_factory.mktemp("desk")))


@pytest.fixture
def desk(new_desk, monkeypatch):
    monkeypatch.delenv("HEADSMITH_VISITOR_KEY", raising=False)
    return new_desk()


@pytest.fixture
def versioned_desk(empty_workspace):
    return Desk(empty_workspace)
