"""Learn from your own readers which headlines get clicked and read."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from headsmith.inference.release import Release

__version__ = "0.1.0"


def load(workspace: str | PathLike[str] = ".", release: str | int | None = None) -> "Release":
    """The production release of the workspace at this path, or the release named."""
    from headsmith import telemetry

    telemetry.switch_off()

    from headsmith.inference.release import Release
    from headsmith.params import Params
    from headsmith.registry.store import Registry
    from headsmith.workspace import Workspace

    found = Workspace.find(Path(workspace))
    registry = Registry(Params.read(found.params), found.root)
    return Release(registry.models(registry.serving(release)))
