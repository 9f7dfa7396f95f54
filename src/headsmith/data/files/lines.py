"""Logs with no header, as a sheet of whole lines. Their formats take the lines apart."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from headsmith.data.files import streams
from headsmith.data.files.sheets import Sheet
from headsmith.data.sql import Connection

OPENING_BYTES = 2**16


def has_line(path: Path, patterns: Collection[str]) -> bool:
    """Whether a line near the top matches one. A rotated log's name tells nothing."""
    with streams.Limited(path) as file:
        opening = file.read1(OPENING_BYTES).decode(streams.encoding(path), "replace")
    return any(re.search(f"(?m)^{pattern}", opening) for pattern in patterns)


@contextmanager
def open_lines(connection: Connection, path: Path, expected: Collection[str]) -> Iterator[Sheet]:
    with streams.open_text(path) as text, streams.piped(text) as pipe:
        query = rf"""
            FROM read_csv(
                '{pipe}', columns = {{c0: 'VARCHAR'}}, header = false, auto_detect = false,
                delim = chr(31), quote = '', escape = '', new_line = '\n', strict_mode = false,
                max_line_size = {2 * streams.MAX_ROW_BYTES}
            )
        """
        yield Sheet(path, ["line"], query, lambda row: f"line {row + 1}")
