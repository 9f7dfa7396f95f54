"""What a workspace keeps only to save time."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from headsmith import repository
from headsmith.registry.store import Registry
from headsmith.workspace import Workspace

SCRATCH = ("checkpoints", "kfp", "spill", "studies", "vectors")
MADE_BY_STAGES = ("build/", "reports/")


def scratch(workspace: Workspace) -> list[Path]:
    return [folder for name in SCRATCH if (folder := workspace.private / name).exists()]


def unpacked(registry: Registry) -> list[Path]:
    """Bentos other than production's. The registry has them all."""
    live = registry.production()
    return [path for path in registry.cache.glob("*") if not live or path.name != live.checksum]


def earlier_outputs(workspace: Workspace) -> list[Path]:
    """What DVC keeps of past runs' stages, unless the workspace or an experiment has it too.

    `dvc gc` would also take the tables' earlier versions, which nothing can make again.
    """
    with repository.opened(workspace.root) as repo:
        used = repo.used_objs(force=True, all_experiments=True).values()
        needed = {each.value for some in used for each in some}
        runs = Path(repo.stage_cache.cache_dir).glob("*/*/[0-9a-f]*")
        made = {
            out["md5"]
            for run in runs
            for out in (yaml.safe_load(run.read_bytes()) or {}).get("outs", ())
            if out["path"].startswith(MADE_BY_STAGES)
        }
        made |= {name for each in made for name in _contents(repo.cache.local, each)}
        paths = (Path(repo.cache.local.oid_to_path(name)) for name in sorted(made - needed))
        return [path for path in paths if path.exists()]


def size(paths: Iterable[Path]) -> int:
    files = (file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    return sum(file.stat().st_size for file in files)


def delete(paths: Iterable[Path]) -> None:
    for path in paths:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _contents(cache: Any, name: str) -> list[str]:
    """The files of a folder, which DVC stores as a list of their hashes."""
    listing = Path(cache.oid_to_path(name))
    is_folder = name.endswith(".dir") and listing.exists()
    return [file["md5"] for file in json.loads(listing.read_bytes())] if is_folder else []
