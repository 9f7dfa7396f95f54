"""Users' text as SQL text, for the statements in which DuckDB takes no parameters."""

import glob
from pathlib import Path


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_literal(path: Path) -> str:
    """This one file: DuckDB would read `clicks[1].csv` as a pattern."""
    return literal(glob.escape(str(path.absolute())))
