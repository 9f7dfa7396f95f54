"""One file's rows as a table's columns: matched, read, checked, and counted where dropped."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from headsmith.data.files import open_sheet
from headsmith.data.formats import Format
from headsmith.data.sheets import Sheet, shorten
from headsmith.data.sql import Connection
from headsmith.data.tables import Column, Table
from headsmith.data.values import READERS

OTHER_ORDER = {"day-first": "month-first", "month-first": "day-first"}


@dataclass(frozen=True)
class Options:
    """What the user has said about the files."""

    formats: Sequence[Format]
    columns: Mapping[str, str]
    dates: str | None


def read_rows(
    connection: Connection, table: Table, path: Path, options: Options
) -> tuple[Sheet, Counter[str]]:
    """Fill the SQL table `parsed`, and count the rows that are dropped.

    It has the stored columns, `position` in the sheet, and `spelling`: a hash of the URL as given.
    """
    expected = [column.heading for column in table.columns] + list(options.columns.values())
    expected += [theirs for format in options.formats for theirs in format.columns.values()]
    with open_sheet(connection, path, expected) as sheet:
        format = next((each for each in options.formats if each.fits(sheet)), options.formats[-1])
        found = _match(table, sheet, format, options.columns)
        _scan(connection, table, sheet, found)

    dropped = _drop(connection, "cells", _empty(table, found))
    values = ", ".join(
        f'{_value(connection, sheet, column, options.dates)} AS "{column.name}"'
        for column in table.columns
    )
    defaults = ", ".join(f'coalesce("{c.name}", {c.default}) AS "{c.name}"' for c in table.columns)
    connection.execute(
        f"""
        CREATE OR REPLACE TABLE parsed AS SELECT position, spelling, {defaults}
        FROM (SELECT rowid AS position, spelling, {values} FROM cells);
        DROP TABLE cells
        """
    )
    dropped += _drop(connection, "parsed", {**format.dropped, **table.dropped})
    for message, condition in table.refused.items():
        query = f"SELECT position FROM parsed WHERE {condition} ORDER BY position LIMIT 1"
        if first := connection.execute(query).fetchone():
            raise sheet.fault(first[0], message)
    return sheet, dropped


def _match(table: Table, sheet: Sheet, format: Format, named: Mapping[str, str]) -> dict[str, int]:
    """The column of the sheet for each of our headings that it has."""
    theirs = {c.heading: c.heading for c in table.columns} | {**format.columns, **named}
    found = {ours: i for ours in theirs if (i := sheet.find(theirs[ours])) is not None}
    for group in (*((ours,) for ours in named), *table.required):
        if not found.keys() & group:
            command = f"headsmith import {table.name} {shlex.quote(str(sheet.path))}"
            raise sheet.lacks(
                [named.get(ours, ours) for ours in group],
                f"Name it with: {command} --column {group[0]}=NAME",
            )
    return found


def _scan(connection: Connection, table: Table, sheet: Sheet, found: Mapping[str, int]) -> None:
    given = {heading: f"c{i}::VARCHAR" for heading, i in found.items()}
    cells = ", ".join(
        f'{READERS[c.kind].cell}({given.get(c.heading, "NULL::VARCHAR")}) AS "{c.heading}"'
        for c in table.columns
    )
    connection.execute(
        f"""
        CREATE TABLE cells AS
        SELECT hash({given.get("url", "NULL")}) AS spelling, {cells} FROM ({sheet.query})
        """
    )


def _empty(table: Table, found: Mapping[str, int]) -> dict[str, str]:
    groups = (
        [heading for heading in group if heading in found and heading not in table.may_be_empty]
        for group in table.required
    )
    return {
        f"empty {' and '.join(group)}": " AND ".join(f'"{heading}" IS NULL' for heading in group)
        for group in groups
        if group
    }


def _drop(connection: Connection, rows: str, reasons: Mapping[str, str]) -> Counter[str]:
    dropped: Counter[str] = Counter()
    for reason, condition in reasons.items():
        [(dropped[reason],)] = connection.execute(
            f"DELETE FROM {rows} WHERE {condition}"
        ).fetchall()
    return dropped


def _value(connection: Connection, sheet: Sheet, column: Column, dates: str | None) -> str:
    """SQL for the column's values, under the one reading that fits all its cells."""
    reader, cell = READERS[column.kind], f'"{column.heading}"'
    plain = f"{reader.plain}({cell})"

    def first(condition: str) -> tuple[int, str] | None:
        found = connection.execute(
            f"SELECT rowid, {cell} FROM cells WHERE {cell} IS NOT NULL AND {condition} LIMIT 1"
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
    return f"{reader.finish}({value}, {cell})" if reader.finish else value
