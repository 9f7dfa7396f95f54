"""The prediction log: what the service was asked and what it answered, in a folder or on S3.

Each writer only ever adds files with names of its own, so any number can share one place.
"""

import fnmatch
import gzip
import json
import logging
import threading
import time
import uuid
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

import fsspec

from headsmith.errors import newer_format

SUFFIX, ANY_FORMAT = ".v1.jsonl.gz", "*.v[0-9]*.jsonl.gz"
DAY = "????-??-??"
FLUSH_SECONDS = 5.0
CLOSE_SECONDS = 8
PRUNE_SECONDS = 3600
MAX_WAITING_ROWS = 100_000
# What a reader takes at once, and at most.
FILES_AT_ONCE, MAX_FILES = 100, 5000

Row = dict[str, Any]
logger = logging.getLogger("bentoml.headsmith")


class Writer:
    """`count` is told how many rows were `written`, `failed` to be, or were `dropped` unsent."""

    def __init__(self, place: str, days: int, count: Callable[[str, int], None]) -> None:
        self._place, self._days, self._count = place, days, count
        self._waiting: list[Row] = []
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._pruned_at = -float("inf")
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def record(self, task: str, results: Sequence[Row]) -> None:
        """Returns at once, whatever state the store is in."""
        asked = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "task": task}
        with self._lock:
            if len(self._waiting) < MAX_WAITING_ROWS:
                self._waiting += (asked | result for result in results)
            else:
                self._count("dropped", len(results))

    def close(self) -> None:
        self._closing.set()
        self._thread.join(CLOSE_SECONDS)

    def _work(self) -> None:
        self._flush()
        while not self._closing.wait(FLUSH_SECONDS):
            self._flush()
        self._flush()

    def _flush(self) -> None:
        # First, since that may be what makes room.
        if time.monotonic() - self._pruned_at > PRUNE_SECONDS:
            self._pruned_at = time.monotonic()
            self._attempt(prune, self._days)
        with self._lock:
            rows, self._waiting = self._waiting, []
        if rows:
            self._count("written" if self._attempt(_write, rows) else "failed", len(rows))

    def _attempt(self, action: Callable[..., None], argument: object) -> bool:
        try:
            action(self._place, argument)
        except Exception as error:  # Each kind of store has errors of its own.
            logger.warning("The prediction log at %s failed: %r", self._place, error)
            return False
        return True


def prune(place: str, days: int) -> None:
    files, root = _open(place)
    oldest = f"{root}/{datetime.now(UTC) - timedelta(days=days - 1):%F}"
    for day in [day for day in _listing(files, root, DAY) if day < oldest]:
        for name in _listing(files, day, ANY_FORMAT):
            with suppress(FileNotFoundError):  # Another replica was quicker.
                files.rm_file(name)
        if "://" not in place:
            with suppress(OSError):
                files.rmdir(day)


def read(place: str) -> Iterator[Row]:
    """Newest first."""
    files, root = _open(place)
    names = (
        name for day in _listing(files, root, DAY) for name in _listing(files, day, ANY_FORMAT)
    )
    newest = islice(names, MAX_FILES)
    while some := list(islice(newest, FILES_AT_ONCE)):
        if not all(name.endswith(SUFFIX) for name in some):
            raise newer_format(f"The prediction log at {place}")
        for _, content in sorted(files.cat(some, on_error="omit").items(), reverse=True):
            # A file is cut short while it is being written, and for good if the disk filled up.
            with suppress(EOFError, gzip.BadGzipFile, zlib.error):
                yield from map(json.loads, reversed(gzip.decompress(content).splitlines()))


def _write(place: str, rows: Sequence[Row]) -> None:
    files, root = _open(place)
    name = f"{root}/{datetime.now(UTC):%F/%H%M%S%f}-{uuid.uuid4().hex[:12]}{SUFFIX}"
    lines = "".join(f"{json.dumps(row)}\n" for row in rows)
    with files.open(name, "wb") as file:
        file.write(gzip.compress(lines.encode(), compresslevel=1))


def _listing(files: Any, folder: str, pattern: str) -> list[str]:
    """Newest first. A glob would need the right to read, which serving pods don't have."""
    try:
        names = files.ls(folder, detail=False)
    except FileNotFoundError:
        return []
    return sorted(fnmatch.filter(names, f"*/{pattern}"), reverse=True)


def _open(place: str) -> tuple[Any, str]:
    options = {"use_listings_cache": False} if "://" in place else {"auto_mkdir": True}
    files, root = fsspec.url_to_fs(place, **options)
    return files, root.rstrip("/")
