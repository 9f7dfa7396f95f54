"""DVC in this process: silent, failing with a HeadsmithError, and able to recover from a crash."""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from headsmith.errors import HeadsmithError
from headsmith.progress import say


@contextmanager
def opened(root: Path, remedy: str = "", **options: Any) -> Iterator[Any]:
    from botocore.exceptions import BotoCoreError
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    for name in ("dvc", "dvc_data", "dvc_objects"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with Repo(str(root), **options) as repo:
            yield repo
    except (BotoCoreError, DvcException) as error:
        cause = f": {error.__cause__}" if error.__cause__ else ""
        raise HeadsmithError(f"DVC: {error}{cause}\n{remedy}".strip()) from None


@contextmanager
def mended(root: Path, remedy: str = "") -> Iterator[Any]:
    """For changing a workspace, whose lock the caller holds."""
    with opened(root, remedy) as repo:
        with repo.lock:
            _drop_unfinished_locks(repo)
            drop_damaged(repo.cache.local, list(repo.cache.local.all()))
        yield repo


def drop_damaged(store: Any, hashes: Iterable[str]) -> None:
    """Delete these objects of a cache or remote where they no longer have their hash.

    DVC itself trusts any that is read-only. It reads a local one again only if it has changed.
    """
    from dvc_data.hashfile.db import HashFileDB
    from dvc_objects.errors import ObjectFormatError

    for name in hashes:
        try:
            with suppress(FileNotFoundError):
                HashFileDB.check(store, name)
        except ObjectFormatError:
            say(f"DVC's object {store.oid_to_path(name)} was damaged, and has been dropped.")


def _drop_unfinished_locks(repo: Any) -> None:
    """DVC rewrites both in place, and refuses all work once a kill or a full disk cuts one short.

    Nothing goes with them: finished stages are found again in the run cache.
    """
    from dvc.dvcfile import Lockfile
    from dvc.utils.strictyaml import YAMLSyntaxError, YAMLValidationError

    try:
        Lockfile(repo, str(stages := Path(repo.root_dir, "dvc.lock"))).load()
    except (ValueError, YAMLSyntaxError, YAMLValidationError):
        stages.unlink()
    try:
        json.loads((claims := Path(repo.tmp_dir, "rwlock")).read_bytes())
    except (FileNotFoundError, ValueError):
        claims.unlink(missing_ok=True)
