"""What is in production, for a command that must start quickly."""

from headsmith.params import Params
from headsmith.registry.entry import Entry
from headsmith.registry.store import Registry
from headsmith.workspace import Workspace


def last_known(workspace: Workspace, params: Params) -> Entry | None:
    """A server that can't be reached raises HeadsmithError."""
    return Registry(params, workspace.root).production()
