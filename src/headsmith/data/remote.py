"""The DVC remote, through which a workspace and its pods share data."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import fsspec
from botocore.exceptions import BotoCoreError
from pydantic import BaseModel, ValidationError

from headsmith import repository
from headsmith.data import storing
from headsmith.data.versions import DataVersion
from headsmith.errors import HeadsmithError, newer_format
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
    with repository.opened(root) as repo:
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
    with repository.mended(root, CHECK) as repo:
        _drop_damaged_copies(repo, root)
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
    with repository.opened(root, CHECK) as repo:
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
        if isinstance(error, ValidationError) and any("format" in e["loc"] for e in error.errors()):
            raise newer_format(f"The data version at {data}") from None
        raise HeadsmithError(
            f"No data version could be read from {data}: {error}\n"
            "Give the URL of a DVC remote after running: headsmith push"
        ) from None


def _at_remote(root: Path) -> DataVersion:
    storing.check_present(Workspace(root))
    return DataVersion.of(root, settings(root))


def _drop_damaged_copies(repo: Any, root: Path) -> None:
    """Of the tables that are here. DVC would take their names for proof that they need no push."""
    stages = repo.add([str(file) for file in root.resolve().glob("data/*.parquet")])
    hashes = [out.hash_info.value for stage in stages for out in stage.outs]
    repository.drop_damaged(repo.cloud.get_remote_odb(), hashes)


def _targets(root: Path, version: DataVersion) -> list[str]:
    return [str(root.resolve() / f"data/{table}.parquet.dvc") for table in version.pointers]


@contextmanager
def _files(root: Path) -> Iterator[tuple[Any, str]]:
    with repository.opened(root, CHECK) as repo:
        remote = repo.cloud.get_remote()
        yield remote.fs, remote.path
