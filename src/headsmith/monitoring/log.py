"""The prediction log: what the service was asked and what it answered, in a folder or on S3.

Each writer only ever adds files with names of its own, so any number can share one place.
"""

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

SUFFIX = ".v1.jsonl.gz"
DAY = "????-??-??"
FLUSH_SECONDS = 5.0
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
        self._thread.join(FLUSH_SECONDS)

    def _work(self) -> None:
        self._flush()
        while not self._closing.wait(FLUSH_SECONDS):
            self._flush()
        self._flush()

    def _flush(self) -> None:
        with self._lock:
            rows, self._waiting = self._waiting, []
        try:
            # First, since that may be what makes room.
            if time.monotonic() - self._pruned_at > PRUNE_SECONDS:
                self._pruned_at = time.monotonic()
                prune(self._place, self._days)
            if rows:
                _write(self._place, rows)
        except Exception as error:  # Each kind of store has errors of its own.
            logger.warning("The prediction log at %s failed: %r", self._place, error)
            self._count("failed", len(rows))
        else:
            self._count("written", len(rows))


def prune(place: str, days: int) -> None:
    files, root = _open(place)
    oldest = f"{datetime.now(UTC) - timedelta(days=days - 1):%F}"
    for folder in files.glob(f"{root}/{DAY}"):
        if folder.rpartition("/")[2] < oldest:
            with suppress(FileNotFoundError):  # Another replica was quicker.
                files.rm(files.glob(f"{folder}/*{SUFFIX}") or [])
            with suppress(OSError):  # On S3 it is gone already.
                files.rmdir(folder)


def read(place: str) -> Iterator[Row]:
    """Newest first."""
    files, root = _open(place)
    days = sorted(files.glob(f"{root}/{DAY}"), reverse=True)
    names = (name for day in days for name in sorted(files.glob(f"{day}/*{SUFFIX}"), reverse=True))
    newest = islice(names, MAX_FILES)
    while some := list(islice(newest, FILES_AT_ONCE)):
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


def _open(place: str) -> tuple[Any, str]:
    options = {"use_listings_cache": False} if "://" in place else {"auto_mkdir": True}
    files, root = fsspec.url_to_fs(place, **options)
    return files, root.rstrip("/")
