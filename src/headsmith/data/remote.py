"""The DVC remote, through which a workspace and its pods share data."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import fsspec
from botocore.exceptions import BotoCoreError
from pydantic import BaseModel, ValidationError

from headsmith.data import storing
from headsmith.data.tables import TABLES
from headsmith.data.versions import DataVersion, repository
from headsmith.errors import HeadsmithError
from headsmith.workspace import Workspace

# Beside DVC's own `files` folder.
PUBLISHED = "headsmith/latest.json"
CHECKPOINTS = "headsmith/checkpoints"
RECEIPTS = "headsmith/runs"

CHECK = "Check the remote's address and credentials: dvc remote list"


class Published(BaseModel):
    """What `headsmith push` last published."""

    data: DataVersion
    params: str


def settings(root: Path) -> dict[str, str]:
    """Where the workspace's default remote is, without its credentials."""
    with repository(root) as repo:
        if not (name := repo.config["core"].get("remote")):
            raise HeadsmithError(
                "The workspace has no DVC remote.\n"
                "Add one with: dvc remote add -d storage s3://BUCKET/PATH"
            )
        known = repo.config["remote"][name.lower()]
    return {key: str(known[key]) for key in ("url", "endpointurl", "region") if key in known}


def push(root: Path, params: str) -> DataVersion:
    """The pointers go last, so they never name a file that isn't there yet."""
    version = _at_remote(root)
    if not version.pointers:
        raise HeadsmithError("There are no tables to push.\nAdd one with: headsmith import")
    with repository(root, CHECK) as repo:
        repo.push(_targets(root, version))
    pushed(root)
    with _files(root) as (files, base):
        files.makedirs(files.parent(files.join(base, PUBLISHED)), exist_ok=True)
        published = Published(data=version, params=params).model_dump_json(indent=2)
        files.fs.pipe_file(files.join(base, PUBLISHED), published.encode())
    return version


def pushed(root: Path) -> DataVersion:
    """The workspace's version of the tables, once it is known that the remote has all of it."""
    version = _at_remote(root)
    with repository(root, CHECK) as repo:
        status = repo.status(_targets(root, version), cloud=True) if version.pointers else {}
    # DVC calls a file "deleted" when only the remote has it.
    if absent := sorted(Path(file).stem for file, state in status.items() if state != "deleted"):
        raise HeadsmithError(
            f"The remote lacks this version of {', '.join(absent)}.\n"
            "Publish it with: headsmith push"
        )
    return version


def read(root: Path, name: str) -> str:
    """A file on the remote, with the workspace's credentials."""
    with _files(root) as (files, base):
        return str(files.fs.cat_file(files.join(base, name)).decode())


def resolve(data: str) -> Published:
    """A pipeline's `data`: an exact version, or a remote's URL for the newest one pushed there."""
    try:
        if data.lstrip().startswith("{"):
            return Published(data=DataVersion.model_validate_json(data), params="")
        with fsspec.open(f"{data.rstrip('/')}/{PUBLISHED}") as file:
            return Published.model_validate_json(file.read())
    except (BotoCoreError, OSError, ValidationError) as error:
        raise HeadsmithError(
            f"No data version could be read from {data}: {error}\n"
            "Give the URL of a DVC remote after running: headsmith push"
        ) from None


def _at_remote(root: Path) -> DataVersion:
    for table in TABLES.values():
        # After a `git pull`, the file may be older than its pointer.
        if table.file(root / "data").exists():
            storing.check_current(Workspace(root), table)
    return DataVersion.of(root, settings(root))


def _targets(root: Path, version: DataVersion) -> list[str]:
    return [str(root.resolve() / f"data/{table}.parquet.dvc") for table in version.pointers]


@contextmanager
def _files(root: Path) -> Iterator[tuple[Any, str]]:
    with repository(root, CHECK) as repo:
        remote = repo.cloud.get_remote()
        yield remote.fs, remote.path
