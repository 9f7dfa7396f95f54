"""Results, on stdout."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table

console = Console(markup=False, highlight=False, emoji=False)


def line(text: str = "") -> None:
    console.print(text, soft_wrap=True)


def document(value: object) -> None:
    typer.echo(json.dumps(value, indent=2, default=str))


def table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> None:
    """Columns with no value in any row are left out."""
    shown = [name for name in columns if any(row.get(name) not in (None, "", []) for row in rows)]
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in shown:
        drawn.add_column(name, overflow="fold")
    for row in rows:
        drawn.add_row(*(_cell(row.get(name)) for name in shown))
    console.print(drawn)


def _cell(value: object) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case float():
            return f"{value:.3f}"
        case list():
            return ", ".join(map(_cell, value))
    # A headline must not be able to send escape sequences to the terminal.
    return "".join(c if c.isprintable() else " " for c in str(value))
