"""The options that many commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from headsmith.errors import HeadsmithError

if TYPE_CHECKING:
    from headsmith.inference.release import Release
    from headsmith.params import Params
    from headsmith.registry.store import Registry
    from headsmith.workspace import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="SECTION.KEY=VALUE", help="Override a param for this command."),
]
Output = Annotated[Path | None, typer.Option(metavar="TABLE", help="Write the answers here.")]
Which = Annotated[str | None, typer.Option("--release", help="Use this release, not production.")]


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


def loaded(release: str | None, overrides: list[str] | None) -> "Release":
    import headsmith

    return headsmith.load(release=release, overrides=overrides or ())


def text_of(file: Path | None) -> str | None:
    try:
        # Bytes first, so that offsets count the file's own line endings.
        return file.read_bytes().decode("utf-8-sig") if file else None
    except OSError as error:
        raise HeadsmithError(f"{file} can't be read: {error.strerror}.\nCheck its name.") from None
    except UnicodeDecodeError:
        raise HeadsmithError(f"{file} is not plain text in UTF-8.\nSave it as that.") from None
