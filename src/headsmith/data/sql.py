"""DuckDB, set up the same way everywhere."""

import glob
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb

from headsmith.errors import HeadsmithError

Connection = duckdb.DuckDBPyConnection

MEMORY_VARIABLE = "HEADSMITH_MEMORY_LIMIT"
USUAL_MEMORY = "2GB"
# Each thread needs its own buffers, and they must all fit in the limit.
MAX_THREADS = 8


@contextmanager
def connect(under: Path | None = None) -> Iterator[Connection]:
    """A connection that works in UTC, downloads nothing, and spills to a folder in `under`."""
    memory = os.environ.get(MEMORY_VARIABLE) or USUAL_MEMORY
    with (
        tempfile.TemporaryDirectory(prefix="headsmith-", dir=under) as spill,
        duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": spill}
        ) as connection,
    ):
        connection.execute(
            f"""
            SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false;
            SET streaming_buffer_size = '64MB';
            SET threads = least(current_setting('threads'), {MAX_THREADS})
            """
        )
        try:
            connection.execute(f"SET memory_limit = {literal(memory)}")
        except duckdb.Error:
            raise HeadsmithError(f"{MEMORY_VARIABLE} is not a size.\nWrite it like 4GB.") from None
        try:
            yield connection
        except duckdb.OutOfMemoryException:
            raise HeadsmithError(
                f"The work does not fit in {memory} of memory and the free space under {spill}.\n"
                f"Free some of the disk, or allow more memory, as in: {MEMORY_VARIABLE}=8GB"
            ) from None


def scratch(connection: Connection) -> Path:
    """A folder that is removed when the connection closes."""
    [(folder,)] = connection.execute("SELECT current_setting('temp_directory')").fetchall()
    return Path(folder)


def first_true(conditions: Mapping[str, str]) -> str:
    """SQL for the number, from 0, of the first of these named conditions that holds."""
    cases = " ".join(f"WHEN {sql} THEN {number}" for number, sql in enumerate(conditions.values()))
    return f"CASE {cases} END" if cases else "NULL::INTEGER"


def literal(text: str) -> str:
    """A user's text as SQL text, for the statements in which DuckDB takes no parameters."""
    return "'" + text.replace("'", "''") + "'"


def file_literal(path: Path, pattern: str = "") -> str:
    """This one path, then the pattern. DuckDB would read `clicks[1].csv` itself as one."""
    return literal(glob.escape(str(path.absolute())) + pattern)
