"""One exact version of the tables, as text that a step can turn back into files anywhere."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from headsmith import repository


class DataVersion(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    remote: dict[str, str]
    """The settings of a DVC remote that holds the files. Never its credentials."""
    pointers: dict[str, str]
    """The text of each table's `.dvc` file."""

    @classmethod
    def of(cls, root: Path, remote: dict[str, str]) -> Self:
        pointers = sorted(root.glob("data/*.parquet.dvc"))
        return cls(remote=remote, pointers={p.name.split(".")[0]: p.read_text() for p in pointers})

    @classmethod
    def in_cache(cls, root: Path) -> Self:
        """With the workspace's cache standing in for a remote."""
        with repository.mended(root) as repo:
            repo.add([str(file) for file in root.resolve().glob("data/*.parquet")])
            return cls.of(root, {"url": repo.cache.local_cache_dir})

    def only(self, tables: Iterable[str]) -> Self:
        pointers = {name: self.pointers[name] for name in tables if name in self.pointers}
        return self.model_copy(update={"pointers": pointers})

    @contextmanager
    def fetched(self) -> Iterator[Path]:
        """A temporary folder with these tables in it, each checked against its hash."""
        from dvc.repo import Repo

        with TemporaryDirectory(prefix="headsmith-data-") as name:
            folder = Path(name)
            for table, pointer in self.pointers.items():
                (folder / f"{table}.parquet.dvc").write_text(pointer)
            remote = dict(self.remote)
            if os.environ.get("AWS_ENDPOINT_URL"):  # A pod has its own way to the object store.
                remote.pop("endpointurl", None)
            config = {
                "core": {"remote": "data", "site_cache_dir": str(folder / ".dvc/site")},
                # Without `verify`, DVC hands over a corrupted object and says nothing.
                "remote": {"data": {**remote, "verify": True}},
            }
            Repo.init(name, no_scm=True).close()
            remedy = (
                "Check the remote and its credentials. "
                "If a table there is missing or damaged, put it back with: headsmith push"
            )
            with repository.opened(folder, remedy, config=config) as repo:
                repo.pull()
            yield folder
