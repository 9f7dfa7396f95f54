"""The one pass over a file, which keeps of each cell only what may be stored."""

import re
from collections.abc import Collection, Mapping
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq

from headsmith.data import formats
from headsmith.data.files.sheets import Sheet
from headsmith.data.formats import Format, over
from headsmith.data.relay import relay
from headsmith.data.sql import Connection, first_true, scratch
from headsmith.data.tables import CLICKS, TOTALS, Column, Table, parquet
from headsmith.data.values import READERS, Reader

# A row of a log is short, and any other may hold a whole article.
LOG_BATCH_ROWS, BATCH_ROWS = 2**18, 2**13
FIGURE = r"^[\d\s\pZ,:%]*(\.[\d\s\pZ,%]*)?$"  # With two points, it is a date.
# Numbers under these headings break a report down, and measure nothing.
CALENDAR = re.compile(r"(?i)date|day|hour|week|month|year|period")


def scan(
    connection: Connection,
    table: Table,
    sheet: Sheet,
    format: Format,
    columns: Collection[Column],
    given: Mapping[str, str],
) -> list[str]:
    """Make the SQL view `cells`, and return the reasons that its column `reason` numbers.

    Under each heading is the cell's text, unless a quick reading has put it in `HEADING value`.
    """
    file = scratch(connection) / "cells.parquet"
    readers = {c.heading: READERS[c.kind] for c in columns if c.heading in given}
    skipped = {"total row": sheet.is_total}
    skipped |= {reason: over(sheet, condition) for reason, condition in format.skipped.items()}
    parts = "".join(f", {over(sheet, sql)} AS {name}" for name, sql in format.parts.items())
    texts = ", ".join(f'CASE WHEN skip IS NULL THEN {given[h]} END AS "{h}"' for h in readers)
    rows = connection.sql(
        f"""
        SELECT skip, {_event(table, sheet, format, given)} AS event, {texts}
        FROM (SELECT *, {first_true(skipped)} AS skip FROM (SELECT * {parts} FROM ({sheet.query})))
        """
    ).to_arrow_reader(LOG_BATCH_ROWS if table is CLICKS else BATCH_ROWS)

    with connection.cursor() as cursor:
        cursor.execute("SET enable_progress_bar = false")
        read = partial(_cells, cursor, readers)
        schema = read(pa.RecordBatch.from_pylist([], rows.schema)).schema
        with pq.ParquetWriter(file, schema, use_dictionary=False, compression="lz4") as writer:
            relay(rows, lambda batch: writer.write_table(read(batch)))

    empty = _empty(table, readers)
    connection.execute(
        f"""
        CREATE OR REPLACE VIEW cells AS
        SELECT *, file_row_number AS position,
            coalesce(skip, {len(skipped)} + {first_true(empty)}) AS reason
        FROM {parquet(file)}
        """
    )
    return [*skipped, *empty]


def _cells(cursor: Connection, readers: Mapping[str, Reader], batch: pa.RecordBatch) -> pa.Table:
    cells = {name: batch[name] for name in ("skip", "event")}
    for heading, reader in readers.items():
        if reader.repeats:
            texts = batch[heading].dictionary_encode()
            found = _read(cursor, reader, heading, texts.dictionary).take(texts.indices)
        else:
            found = _read(cursor, reader, heading, batch[heading])
        cells |= dict(zip(found.column_names, found.columns, strict=True))
    return pa.table(cells)


def _read(cursor: Connection, reader: Reader, heading: str, texts: pa.Array) -> pa.Table:
    rows, cell = cursor.from_arrow(pa.table({"text": texts})), f"{reader.cell}(text)"
    if not reader.quick:
        return rows.select(f'{cell} AS "{heading}"').to_arrow_table()
    both = f'value AS "{heading} value", CASE WHEN value IS NULL THEN {cell} END AS "{heading}"'
    return rows.select(f"text, {reader.quick}(text) AS value").select(both).to_arrow_table()


def _event(table: Table, sheet: Sheet, format: Format, given: Mapping[str, str]) -> str:
    if format.event:
        return f"nullif(hash({over(sheet, format.event)}), hash(NULL))"
    if table is not TOTALS:
        return "NULL::BOOLEAN"
    # A report may list a page in several rows: by title, by device, by the spelling of its URL.
    cells = [f"c{i}::VARCHAR" for i in range(len(sheet.headings))]
    if format.name == formats.OURS:
        # Rows that differ only in our columns, or in other figures, are a total and its correction.
        cells = [given.get("url", "NULL")] + [
            cell if CALENDAR.search(heading) else f"regexp_replace({cell}, '{FIGURE}', '')"
            for cell, heading in zip(cells, sheet.headings, strict=True)
            if cell not in given.values()
        ]
    return f"hash({', '.join(cells)})"


def _empty(table: Table, readers: Mapping[str, Reader]) -> dict[str, str]:
    empty = {}
    for group in table.required:
        if needed := [h for h in group if h in readers and h not in table.may_be_empty]:
            held = [*needed, *(f"{h} value" for h in needed if readers[h].quick)]
            empty[f"empty {' and '.join(needed)}"] = " AND ".join(f'"{h}" IS NULL' for h in held)
    return empty
