"""A table's Parquet file and its DVC pointer, which change together or not at all."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import duckdb

from headsmith import fingerprints
from headsmith.data.quoting import literal
from headsmith.data.sql import Connection
from headsmith.data.tables import FORMAT_VERSION, VERSION_FIELD, Table
from headsmith.errors import HeadsmithError
from headsmith.workspace import Workspace


def pointer_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.dvc")


def check_current(workspace: Workspace, table: Table) -> None:
    """Refuse to build on a file that is not the version that DVC records, which would lose rows."""
    file = table.file(workspace.data)
    if not pointer_of(file).exists():
        return
    name = file.relative_to(workspace.root)
    if not file.exists():
        raise HeadsmithError(
            f"{name} is versioned by DVC, but is not here.\nFetch it first with: dvc pull"
        )
    if fingerprints.of_file(file, "md5") not in pointer_of(file).read_text():
        raise HeadsmithError(
            f"{name} is not the version that {name}.dvc records.\n"
            f"Get that version with: dvc pull --force {name}\n"
            f"Or keep this one with: dvc add {name}"
        )


def store(
    connection: Connection, workspace: Workspace, table: Table, rows: str, notes: Mapping[str, str]
) -> None:
    """Make `rows` the table's content, with `notes` in its metadata."""
    file = table.file(workspace.data)
    fields = {VERSION_FIELD: str(FORMAT_VERSION), **notes}
    pairs = ", ".join(f"{literal(name)}: {literal(value)}" for name, value in fields.items())
    try:
        workspace.data.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".import-", dir=workspace.data) as folder:
            scratch = Path(folder)
            (scratch / ".gitignore").write_text("*\n")  # A killed import leaves this folder.
            connection.execute(
                f"""
                COPY (FROM {rows} ORDER BY {", ".join(table.key)}, {table.names})
                TO {literal(str(scratch / "new"))}
                (FORMAT parquet, COMPRESSION zstd, KV_METADATA {{{pairs}}})
                """
            )
            _swap(workspace, scratch / "new", file)
    except (OSError, duckdb.IOException) as error:
        raise HeadsmithError(
            f"{file} could not be written, and is as it was: {error}\n"
            "Check the disk's free space and the folder's permissions."
        ) from None


def _swap(workspace: Workspace, new: Path, file: Path) -> None:
    backups = {path: new.with_name(path.name) for path in (file, pointer_of(file))}
    for path, backup in backups.items():
        if path.exists():
            shutil.copy2(path, backup)
    try:
        new.replace(file)
        workspace.dvc("add", str(file.relative_to(workspace.root)))
    except BaseException:
        for path, backup in backups.items():
            if backup.exists():
                backup.replace(path)
            else:
                path.unlink(missing_ok=True)
        raise
