"""Learn from your own readers which headlines get clicked and read."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from headsmith.inference.release import Release

__version__ = "0.1.0"


def load(
    workspace: str | PathLike[str] = ".",
    release: str | int | None = None,
    overrides: Sequence[str] = (),
) -> "Release":
    """The production release of the workspace at this path, or the release named.

    `overrides` are as for `--set`: `section.key=value`.
    """
    from headsmith import telemetry

    telemetry.switch_off()

    from headsmith.inference.chat import Chat
    from headsmith.inference.release import Release
    from headsmith.params import Params
    from headsmith.registry.store import Registry
    from headsmith.workspace import Workspace

    found = Workspace.find(Path(workspace))
    params = Params.read(found.params, overrides)
    registry, wanted = Registry(params, found.root), params.suggest
    chat = Chat(wanted.chat_url, wanted.chat_model) if wanted.chat_url else None
    return Release(registry.models(registry.serving(release)), chat)
