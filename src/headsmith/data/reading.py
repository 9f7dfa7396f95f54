"""One file's rows as a table's columns: matched, read, checked, and counted where dropped."""

import shlex
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import duckdb

from headsmith.data import formats, markup
from headsmith.data.files import open_sheet
from headsmith.data.files.sheets import Sheet, shorten
from headsmith.data.formats import Format, first_of, over
from headsmith.data.scanning import scan
from headsmith.data.sql import Connection, first_true, literal
from headsmith.data.tables import Column, Kind, Table
from headsmith.data.values import READERS
from headsmith.errors import HeadsmithError

OTHER_ORDER = {"day-first": "month-first", "month-first": "day-first"}


@dataclass(frozen=True)
class Options:
    """What the user has said about the files."""

    formats: Sequence[Format]
    columns: Mapping[str, str]
    constants: Mapping[str, str]
    """The text of columns that are the same in every row."""
    dates: str | None


@dataclass(frozen=True)
class Reading:
    sheet: Sheet
    usable: int
    dropped: Counter[str]
    stated: Collection[str]
    """The columns in which an empty cell says that there is no value, and not that it's unknown."""


def read_rows(connection: Connection, table: Table, path: Path, options: Options) -> Reading:
    """Make the SQL view `parsed`.

    It has the table's columns, `position` in the sheet, and `event`: a hash that a row shares with
    its own repeats, and not with other rows of its key.
    """
    expected = [*table.headings, *options.columns.values()]
    expected += [heading for format in options.formats for heading in format.headings]
    patterns = [format.line for format in options.formats if format.line]
    with open_sheet(connection, path, expected, patterns) as sheet:
        format = _recognise(sheet, options.formats)
        columns = [*table.columns, *(Column(n, Kind[kind]) for n, kind in format.extra.items())]
        given = _match(table, sheet, format, options)
        try:
            skipped = scan(connection, table, sheet, format, columns, given)
        except (duckdb.ConversionException, duckdb.InvalidInputException) as error:
            if markup.TOO_MANY_TAGS in str(error):
                raise HeadsmithError(f"{path} {markup.TOO_MANY_TAGS}.\nRemove that row.") from None
            if format.name == formats.OURS:
                raise
            raise HeadsmithError(
                f"{path} looks like the format {format.name}, but a row has another shape.\n"
                "Export it again, or import it with --format headsmith and --column."
            ) from None

    values = ", ".join(
        f"""{_value(connection, sheet, c, options.dates) if c.heading in given else _null(c)}
            AS "{c.name}\""""
        for c in columns
    )
    filled = ", ".join(
        f'coalesce("{c.name}", {format.derived.get(c.name, c.default)}) AS "{c.name}"'
        for c in table.columns
    )
    dropped = {**format.dropped, **table.dropped}
    connection.execute(
        f"""
        CREATE OR REPLACE VIEW judged AS SELECT *, {first_true(dropped)} AS reason FROM (
            SELECT position, event, {filled}
            FROM (SELECT position, event, {values} FROM cells WHERE reason IS NULL)
        );
        CREATE OR REPLACE VIEW parsed AS SELECT * EXCLUDE reason FROM judged WHERE reason IS NULL
        """
    )
    for message, condition in {**format.refused, **table.refused}.items():
        query = (
            f"SELECT min(position) FILTER (wrong) FROM (SELECT *, {condition} AS wrong FROM parsed)"
        )
        if (first := connection.execute(query).fetchall()[0][0]) is not None:
            raise sheet.fault(first, message)

    counts = _count(connection, "cells", skipped) + _count(connection, "judged", list(dropped))
    [(rows,)] = connection.execute("SELECT count(*) FROM cells").fetchall()
    stated = [c.name for c in table.columns if c.heading in given and format.name == formats.OURS]
    return Reading(sheet, rows - counts.total(), counts, stated)


def _recognise(sheet: Sheet, candidates: Sequence[Format]) -> Format:
    if format := next((format for format in candidates if format.fits(sheet)), None):
        return format
    raise HeadsmithError(
        f"{sheet.path} is not in the format {candidates[-1].name}.\nLeave out --format."
    )


def _match(table: Table, sheet: Sheet, format: Format, options: Options) -> dict[str, str]:
    """SQL for the text under each of our headings that the sheet has."""
    named = options.columns
    theirs = {heading: heading for heading in table.headings if heading not in format.computed}
    found = {ours: first_of(names, sheet) for ours, names in (theirs | format.columns).items()}
    found |= {ours: sheet.find(heading) for ours, heading in named.items()}
    given = {o: f"({over(sheet, sql)})::VARCHAR" for o, sql in format.computed.items()}
    given = {ours: sql for ours, sql in given.items() if ours not in named}
    given |= {ours: sheet.text(column) for ours, column in found.items() if column is not None}
    given |= {ours: literal(text) for ours, text in options.constants.items()}
    for group in (*((ours,) for ours in named), *table.required):
        if not given.keys() & group:
            _refuse_other_tables(table, sheet)
            command = f"headsmith import {table.name} {shlex.quote(str(sheet.path))}"
            raise sheet.lacks(
                [named.get(ours, ours) for ours in group],
                f"Name it with: {command} --column {group[0]}=NAME",
            )
    for heading, filled in table.stand_ins.items():
        if stand_in := given.pop(heading, None):
            given[filled] = f"coalesce(value_of({given.get(filled, 'NULL')}), {stand_in})"
    return given


def _refuse_other_tables(table: Table, sheet: Sheet) -> None:
    for format in formats.known():
        if format.table != table.name and len(format.signature) > 1 and format.fits(sheet):
            raise HeadsmithError(
                f"{sheet.path} is in the format {format.name}, which holds {format.table}.\n"
                f"Import it with: headsmith import {format.table} {shlex.quote(str(sheet.path))}"
            )


def _count(connection: Connection, rows: str, reasons: Sequence[str]) -> Counter[str]:
    query = f"SELECT reason, count(*) FROM {rows} WHERE reason IS NOT NULL GROUP BY ALL ORDER BY 1"
    return Counter({reasons[n]: count for n, count in connection.execute(query).fetchall()})


def _null(column: Column) -> str:
    is_coded = column.kind in (Kind.PAGE_ID, Kind.PAGE_URL)
    return f"NULL::{'INTEGER' if is_coded else column.kind.sql_type}"


def _value(connection: Connection, sheet: Sheet, column: Column, dates: str | None) -> str:
    """SQL for the column's values, under the one reading that fits all its cells."""
    reader, cell = READERS[column.kind], f'"{column.heading}"'
    plain = f"{reader.plain}({cell})"

    def first(condition: str) -> tuple[int, str] | None:
        found = connection.execute(
            f"""
            SELECT position, {cell} FROM cells
            WHERE {cell} IS NOT NULL AND CASE WHEN reason IS NULL THEN {condition} END LIMIT 1
            """
        ).fetchone()
        return found and (found[0], f'{column.heading} "{shorten(found[1])}"')

    value = plain
    if leftover := first(f"{plain} IS NULL"):
        # An alternative comes first: beside "12,5", the plain-looking "1.234" is in thousands.
        readings = {
            name: f"coalesce({macro}({cell}), {plain})"
            for name, macro in reader.alternatives.items()
            if name != OTHER_ORDER.get(dates or "")
        }
        misses = {name: first(f"{reading} IS NULL") for name, reading in readings.items()}
        fitting = [name for name, miss in misses.items() if not miss]
        if not fitting:
            row, shown = max(filter(None, misses.values()), default=leftover)
            raise sheet.fault(row, f"{shown} {reader.unreadable}")
        for one, other in combinations(fitting, 2):
            if dispute := first(f"{readings[one]} <> {readings[other]}"):
                row, shown = dispute
                raise sheet.fault(
                    row, f"{shown} can be read two ways: {one} or {other}.\n{reader.ambiguous}"
                )
        value = readings[fitting[0]]
    if reader.quick:
        value = f'coalesce("{column.heading} value", {value})'
    return f"{reader.finish}({value}, {cell})" if reader.finish else value
