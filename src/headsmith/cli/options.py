"""The options that many commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from headsmith.params import Params
    from headsmith.registry.store import Registry
    from headsmith.workspace import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="SECTION.KEY=VALUE", help="Override a param for this command."),
]


def here(overrides: list[str] | None = None) -> "tuple[Workspace, Params]":
    """The workspace that the command was run in, and its params."""
    from headsmith.params import Params
    from headsmith.workspace import Workspace

    workspace = Workspace.find()
    return workspace, Params.read(workspace.params, overrides or ())


def registry(overrides: list[str] | None = None) -> "Registry":
    from headsmith.registry.store import Registry

    workspace, params = here(overrides)
    return Registry(params, workspace.root)
