"""DuckDB, set up the same way everywhere."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

Connection = duckdb.DuckDBPyConnection


@contextmanager
def connect() -> Iterator[Connection]:
    """A connection that works in UTC, spills to a temporary folder and downloads nothing."""
    with (
        tempfile.TemporaryDirectory(prefix="headsmith-") as spill,
        duckdb.connect(
            config={"autoinstall_known_extensions": False, "temp_directory": spill}
        ) as connection,
    ):
        connection.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        yield connection
