"""JSON: a list of objects, or an object on each line."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import duckdb

from headsmith.data import streams
from headsmith.data.quoting import file_literal, literal
from headsmith.data.sheets import Sheet
from headsmith.data.sql import Connection
from headsmith.errors import HeadsmithError

REMEDY = "Export the rows as a JSON list of objects, or as one object on each line."


@contextmanager
def open_records(connection: Connection, path: Path, expected: Collection[str]) -> Iterator[Sheet]:
    with streams.open_text(path) as file:
        is_list = file.read(1000).lstrip().startswith("[")
    streams.check_text(path, has_lines=not is_list)
    objects = f"""
        SELECT json, json::MAP(VARCHAR, VARCHAR) AS cells FROM read_json_objects(
            {file_literal(path)}, format = '{"array" if is_list else "newline_delimited"}',
            compression = '{"gzip" if streams.is_gzipped(path) else "uncompressed"}',
            hive_partitioning = false
        )
    """

    def place(row: int) -> str:
        return (
            f"object {row + 1}" if is_list else f"line {next(islice(_lines(path), row, None))[0]}"
        )

    try:
        shapes = connection.execute(
            f"""
            SELECT map_keys(cells), [
                cell.key FOR cell IN map_entries(json::MAP(VARCHAR, JSON))
                IF json_type(cell.value) IN ('ARRAY', 'OBJECT')
            ]
            FROM (SELECT *, row_number() OVER () AS position FROM ({objects}))
            WHERE cells IS NOT NULL GROUP BY ALL ORDER BY min(position)
            """
        ).fetchall()
    except duckdb.ConversionException:
        raise HeadsmithError(
            f"{path} has a row that is not an object, or has one key twice.\n{REMEDY}"
        ) from None
    except duckdb.InvalidInputException:
        raise HeadsmithError(f"{_syntax_error(path, is_list)}.\n{REMEDY}") from None
    headings = list(dict.fromkeys(name for names, _ in shapes for name in names))
    nested = {name for _, names in shapes for name in names}
    cells = ", ".join(f"cells[{literal(name)}] AS c{i}" for i, name in enumerate(headings))
    yield Sheet(path, headings, f"SELECT {cells} FROM ({objects})", place, nested)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with streams.open_text(path) as file:
        yield from ((n, line.rstrip()) for n, line in enumerate(file, start=1) if line.strip())


def _syntax_error(path: Path, is_list: bool) -> str:
    """DuckDB's own message miscounts lines, so Python looks for the fault."""
    with streams.open_text(path) as file:
        for first_line, document in [(1, file.read())] if is_list else _lines(path):
            try:
                json.loads(document, parse_int=str)
            except json.JSONDecodeError as error:
                return f"{path}, line {first_line + error.lineno - 1}: not valid JSON: {error.msg}"
            except RecursionError:
                break
    return f"{path} has an object that is over 16 MB, or is not valid JSON"
