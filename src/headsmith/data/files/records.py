"""JSON: a list of objects, an object on each line, or an API's answers with a list in each."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import duckdb

from headsmith.data.files import streams
from headsmith.data.files.sheets import MAX_COLUMNS, Sheet, likeness_to_header
from headsmith.data.sql import Connection, literal
from headsmith.errors import HeadsmithError

MAX_OBJECT_BYTES = 16 * streams.MEGABYTE
# Where an API's answer keeps its rows.
ENVELOPES = ("data", "feed", "posts", "items", "results", "rows")
REMEDY = "Export the rows as a JSON list of objects, or as one object on each line."


@contextmanager
def open_records(connection: Connection, path: Path, expected: Collection[str]) -> Iterator[Sheet]:
    layout, within = _layout(path), None
    headings, nested = _keys(connection, path, layout, within)
    if not likeness_to_header(headings, expected)[0]:
        within = next((name for name in ENVELOPES if name in nested), None)
    if within:
        headings, nested = _keys(connection, path, layout, within)

    def place(row: int) -> str:
        if within or layout != "newline_delimited":
            return f"object {row + 1}"
        return f"line {next(islice(_lines(path), row, None))[0]}"

    cells = ", ".join(f"cells[{literal(name)}] AS c{i}" for i, name in enumerate(headings))
    with _objects(path, layout, within) as objects:
        yield Sheet(path, headings, f"SELECT {cells} FROM ({objects})", place, nested)


def _layout(path: Path) -> str:
    """As DuckDB names them."""
    with streams.open_text(path, has_lines=False) as file:
        opening = file.read(streams.MAX_ROW_BYTES).lstrip()
    if opening.startswith("["):
        return "array"
    is_whole = opening.partition("\n")[0].rstrip().endswith("}")
    return "newline_delimited" if is_whole else "unstructured"


@contextmanager
def _objects(path: Path, layout: str, within: str | None) -> Iterator[str]:
    """A query, good for one run, for each row as `json` and as the map `cells`."""
    row = f"unnest((json -> '{within}')::JSON[])" if within else "json"
    with streams.open_text(path, has_lines=False) as text, streams.piped(text) as pipe:
        yield f"""
            SELECT json, json::MAP(VARCHAR, VARCHAR) AS cells FROM (
                SELECT {row} AS json FROM read_json_objects(
                    '{pipe}', format = '{layout}', maximum_object_size = {MAX_OBJECT_BYTES}
                )
            )
        """


def _keys(
    connection: Connection, path: Path, layout: str, within: str | None
) -> tuple[list[str], set[str]]:
    """All the rows' keys in order of appearance, and those that hold lists or objects."""
    try:
        with _objects(path, layout, within) as objects:
            keys = connection.execute(
                f"""
                SELECT cell.key, bool_or(json_type(cell.value) IN ('ARRAY', 'OBJECT')) FROM (
                    SELECT cell, row_number() OVER () AS position FROM (
                        SELECT unnest(map_entries(json::MAP(VARCHAR, JSON))) AS cell
                        FROM ({objects})
                    )
                )
                GROUP BY ALL ORDER BY min(position) LIMIT {MAX_COLUMNS + 1}
                """
            ).fetchall()
    except duckdb.ConversionException:
        raise HeadsmithError(
            f"{path} has a row that is not an object, or has one key twice.\n{REMEDY}"
        ) from None
    except duckdb.InvalidInputException:
        raise HeadsmithError(f"{_syntax_error(path, layout)}.\n{REMEDY}") from None
    return [key for key, _ in keys], {key for key, is_nested in keys if is_nested}


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with streams.open_text(path) as file:
        yield from ((n, line.rstrip()) for n, line in enumerate(file, start=1) if line.strip())


def _syntax_error(path: Path, layout: str) -> str:
    """DuckDB's own message miscounts lines, so Python looks for the fault."""
    with streams.open_text(path, has_lines=False) as file:
        opening = file.read(MAX_OBJECT_BYTES)
    whole = [(1, opening)] * (len(opening) < MAX_OBJECT_BYTES)
    for first_line, document in _lines(path) if layout == "newline_delimited" else whole:
        try:
            json.loads(document, parse_int=str)
        except json.JSONDecodeError as error:
            return f"{path}, line {first_line + error.lineno - 1}: not valid JSON: {error.msg}"
        except RecursionError:
            break
    return f"{path} has an object that is over 16 MB, or is not valid JSON"
