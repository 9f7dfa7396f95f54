"""The `headsmith` command: arguments, printing and exit codes.

Commands import what they need when they run, so that `--help` is instant.
"""

import io
import sys
from typing import Annotated

import typer

from headsmith import __version__, errors, telemetry
from headsmith.cli import (
    answers,
    articles,
    cluster,
    data,
    demo,
    pipeline,
    pruning,
    releases,
    serving,
    status,
    study,
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for commands in (demo, data, status, pipeline, answers, articles, serving, cluster, pruning):
    app.add_typer(commands.app)
app.add_typer(releases.app, name="releases")
app.add_typer(study.app, name="study")


@app.callback(invoke_without_command=True)
def headsmith(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Learn from your own readers which headlines get clicked and read."""
    if version:
        typer.echo(__version__)
        raise typer.Exit


def main() -> None:
    telemetry.switch_off()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with errors.as_exit():
        app(prog_name="headsmith")
