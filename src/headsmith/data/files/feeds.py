"""XML whose rows are `item` or `entry` elements: RSS, Atom and WordPress's export."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from lxml import etree

from headsmith.data.files import streams
from headsmith.data.files.sheets import MAX_COLUMNS, Sheet
from headsmith.data.sql import Connection
from headsmith.errors import HeadsmithError

MAX_ITEM_BYTES = 8 * streams.MEGABYTE
REMEDY = "Export it again as RSS, Atom or a WordPress export."


@contextmanager
def open_feed(connection: Connection, path: Path, expected: Collection[str]) -> Iterator[Sheet]:
    rows, lines, headings = [], [], dict[str, str]()
    try:
        for item in _items(path):
            # Read backwards, so that the first of a repeated element stays.
            cells = {_heading(part): _text(part) for part in item.iterchildren("*", reversed=True)}
            headings |= {heading.casefold(): heading for heading in reversed(cells)}
            rows.append(cells)
            lines.append(item.sourceline)
    except etree.XMLSyntaxError as error:
        raise HeadsmithError(f"{path} is not valid XML: {error.msg}.\n{REMEDY}") from None
    if not headings:
        raise HeadsmithError(f"{path} has no item or entry elements.\n{REMEDY}")
    names = list(headings.values())[: MAX_COLUMNS + 1]
    sheet = Sheet(path, names, "FROM items", lambda row: f"line {lines[row]}")
    columns = (pa.array([row.get(name) for row in rows], pa.large_string()) for name in names)
    connection.register("items", pa.table({f"c{i}": cells for i, cells in enumerate(columns)}))
    yield sheet


def _items(path: Path) -> Iterator[Any]:
    parser = etree.XMLPullParser(tag=("{*}item", "{*}entry"), resolve_entities=False)
    unparsed = 0
    with streams.Limited(path) as file:
        # A stray blank line before the declaration is WordPress's commonest fault.
        chunk = file.read1().lstrip()
        while chunk:
            parser.feed(chunk)
            unparsed += len(chunk)
            for _, item in parser.read_events():
                if next(item.iter(etree.Entity), None) is not None:
                    raise HeadsmithError(f"{path} uses XML entities of its own.\n{REMEDY}")
                yield item
                item.clear()
                unparsed = 0
            if unparsed > MAX_ITEM_BYTES:
                raise HeadsmithError(
                    f"{path} has over {MAX_ITEM_BYTES // streams.MEGABYTE} MB in one item, "
                    f"or between two.\n{REMEDY}"
                )
            chunk = file.read1()
    parser.close()


def _heading(part: Any) -> str:
    """`wp:status`, or `link[replies]` where an attribute says which of several it is."""
    name = ":".join(filter(None, (part.prefix, part.tag.rpartition("}")[2])))
    which = part.get("rel") or part.get("domain") or ""
    return f"{name}[{which}]" if which.isidentifier() else name


def _text(part: Any) -> str | None:
    inner = (etree.tostring(child, encoding="unicode") for child in part)
    return "".join((part.text or "", *inner)) or part.get("href") or part.get("term")
