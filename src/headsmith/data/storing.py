"""A table's Parquet file and its DVC pointer, which change together or not at all.

A new version is written and given to DVC in a folder of drafts. Renaming the file into place is the
one step that changes the table, and if its pointer is kept from following, the next command sees
to it. Each version holds the pointer of the one before, so any clone can undo an import.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from headsmith import fingerprints
from headsmith.data import sql
from headsmith.data.tables import FORMAT_VERSION, TABLES, VERSION_FIELD, Table, metadata
from headsmith.errors import HeadsmithError
from headsmith.workspace import Workspace

DRAFTS = ".import"
PREVIOUS_FIELD = "headsmith.previous"


def pointer_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.dvc")


def check_current(workspace: Workspace, table: Table) -> None:
    """Refuse to build on a file that is not the version that DVC records, which would lose rows."""
    file = table.file(workspace.data)
    _catch_up(workspace, table)
    if not pointer_of(file).exists():
        return
    name = file.relative_to(workspace.root)
    if not file.exists():
        raise HeadsmithError(
            f"{name} is versioned by DVC, but is not here.\nFetch it first with: dvc pull"
        )
    if not _records(pointer_of(file), file):
        raise HeadsmithError(
            f"{name} is damaged, or not the version that {name}.dvc records.\n"
            f"Get that version with: dvc pull --force {name}\n"
            f"Or keep this one with: dvc add {name}"
        )


def check_present(workspace: Workspace) -> None:
    """Before learning from the files. After a `git pull`, one may be older than its pointer."""
    for table in TABLES.values():
        if table.file(workspace.data).exists():
            check_current(workspace, table)


@contextmanager
def changing(workspace: Workspace, table: Table) -> Iterator[tuple[sql.Connection, Path]]:
    """Hold the workspace, and yield a connection and the path for the table's next version."""
    drafts, spill = workspace.data / DRAFTS, workspace.private / "spill"
    with workspace.exclusive():
        for other in TABLES.values():
            _catch_up(workspace, other)
        check_current(workspace, table)
        try:
            for folder in (drafts, spill):
                shutil.rmtree(folder, ignore_errors=True)  # What a killed import left.
                folder.mkdir(parents=True)
            (drafts / ".gitignore").write_text("*\n!*.dvc\n")
            with sql.connect(spill) as connection:
                yield connection, table.file(drafts)
        except (OSError, duckdb.IOException) as error:
            raise HeadsmithError(
                f"{table.file(workspace.data)} could not be written, and is as it was: {error}\n"
                "Check the disk's free space and the folder's permissions."
            ) from None
        finally:
            _catch_up(workspace, table)
            shutil.rmtree(drafts, ignore_errors=True)


def notes(workspace: Workspace, table: Table) -> dict[str, str]:
    """The metadata of the table's next version."""
    file, fields = table.file(workspace.data), {VERSION_FIELD: str(FORMAT_VERSION)}
    if pointer_of(file).exists():
        return fields | {PREVIOUS_FIELD: pointer_of(file).read_text()}
    return fields if file.exists() else fields | {PREVIOUS_FIELD: ""}


def commit(workspace: Workspace, draft: Path) -> None:
    with workspace.dvc() as repo:
        repo.add(str(draft))
    with (workspace.data / ".gitignore").open("a+") as ignored:
        ignored.seek(0)
        if f"/{draft.name}" not in (known := ignored.read()).split():
            ignored.write("\n" * bool(known and known[-1] != "\n") + f"/{draft.name}\n")
    _publish(workspace, draft)


def undo(workspace: Workspace, table: Table) -> bool:
    """Put the table back as it was before its last import. Return whether it existed then."""
    file = table.file(workspace.data)
    with changing(workspace, table) as (connection, draft):
        previous = metadata(connection, file).get(PREVIOUS_FIELD) if file.exists() else None
        if previous is None:
            raise HeadsmithError(
                f"There is no import of {table.name} to undo.\n"
                "See what the workspace holds with: headsmith status"
            )
        if previous:
            pointer_of(draft).write_text(previous)
            lost = "The earlier version is in neither the cache nor the remote. Nothing changed."
            with workspace.dvc(lost) as repo:
                repo.pull([str(pointer_of(draft))])
            if not _records(pointer_of(draft), draft):
                raise HeadsmithError(f"The remote's copy of {table.name} is damaged.\n{lost}")
            _publish(workspace, draft)
        else:
            pointer_of(file).unlink(missing_ok=True)
            file.unlink()
    return bool(previous)


def _publish(workspace: Workspace, draft: Path) -> None:
    file = draft.replace(workspace.data / draft.name)
    if pointer_of(draft).exists():
        pointer_of(draft).replace(pointer_of(file))


def _catch_up(workspace: Workspace, table: Table) -> None:
    file, waiting = table.file(workspace.data), pointer_of(table.file(workspace.data / DRAFTS))
    if waiting.exists() and file.exists() and _records(waiting, file):
        waiting.replace(pointer_of(file))


def _records(pointer: Path, file: Path) -> bool:
    return fingerprints.of_file(file, "md5") in pointer.read_text()
