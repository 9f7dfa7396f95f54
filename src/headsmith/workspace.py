"""A workspace: the git and DVC folder that holds one publisher's data, params and releases."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from headsmith import params, repository, telemetry
from headsmith.errors import HeadsmithError
from headsmith.progress import say

IGNORED = ("/.headsmith/", "/build/", "/dvc_plots/", "/registry/", "/reports/")
TRACKED = (".dvc/config", ".gitignore", "data/.gitignore", "dvc.yaml", "params.yaml")
AS_HEADSMITH = (
    *("-c", "user.name=Headsmith"),
    *("-c", "user.email=headsmith@localhost"),
    *("-c", "commit.gpgsign=false"),
)
DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path = Path()) -> "Workspace":
        """The workspace that `start` is in."""
        start = start.resolve()
        for folder in (start, *start.parents):
            if (folder / "params.yaml").is_file() and (folder / "dvc.yaml").is_file():
                return cls(folder)
        raise HeadsmithError(
            f"{start} is not in a Headsmith workspace.\n"
            "Change to one, or make one with: headsmith init DIR"
        )

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def private(self) -> Path:
        """What neither git nor DVC may see: the visitor key, locks and caches."""
        folder = self.root / ".headsmith"
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    @property
    def key_file(self) -> Path:
        return self.private / "visitor.key"

    def make_key(self) -> None:
        """Make the secret that visitor ids are hashed with."""
        self.key_file.touch(mode=0o600, exist_ok=False)
        self.key_file.write_text(secrets.token_hex(32) + "\n")

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Wait until no other command is changing the data or running the pipeline."""
        lock = FileLock(self.private / "workspace.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("Waiting for another headsmith command in this workspace to finish.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def dvc(self, remedy: str = "") -> AbstractContextManager[Any]:
        """Its DVC repository, to change. Hold the workspace."""
        return repository.mended(self.root, remedy)


def init(root: Path, overrides: Sequence[str] = ()) -> Workspace:
    """Make a workspace. In a new repository, commit it: `dvc exp` needs a commit to start from."""
    workspace = Workspace(root.resolve())
    templates = resources.files("headsmith") / "templates"
    settings = params.edit((templates / "params.yaml").read_text(), overrides)
    for name in ("params.yaml", "dvc.yaml"):
        if (root / name).exists():
            raise HeadsmithError(f"{root} already has a {name}.\nChoose another folder.")
    if root.is_file():
        raise HeadsmithError(f"{root} is a file.\nName a folder for the workspace.")

    workspace.data.mkdir(parents=True, exist_ok=True)
    new_repository = not (root / ".git").exists()
    _call(["git", "init", "--quiet"], root)
    with (root / ".gitignore").open("a") as ignored:
        ignored.write("\n".join(("", *IGNORED, "")))
    if not (root / ".dvc").exists():
        _call([sys.executable, "-m", "dvc", "init", "--quiet"], root)
        (root / ".dvc/config").write_text(DVC_CONFIG)
    (workspace.data / ".gitignore").touch()
    if not workspace.key_file.exists():
        workspace.make_key()

    # Named dvc.yaml, the template would pass for a pipeline wherever the package is installed.
    (root / "dvc.yaml").write_text((templates / "stages.yaml").read_text())
    workspace.params.write_text(settings)
    if new_repository:
        _call(["git", "add", "--force", *TRACKED], root)
        _call(["git", *AS_HEADSMITH, "commit", "--no-verify", "-m", "Make the workspace"], root)
    return workspace


def _call(command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(
            command, cwd=folder, env=telemetry.OFF | os.environ, capture_output=True, text=True
        )
    except FileNotFoundError:
        raise HeadsmithError(f"{command[0]} is not installed.\nInstall it and try again.") from None
    if done.returncode:
        raise HeadsmithError(f"{' '.join(command)} failed:\n{done.stderr.strip()}")
