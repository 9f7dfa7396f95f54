"""A user's file as bytes or text, gzipped or not, within limits of size."""

import gzip
import io
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from headsmith.errors import HeadsmithError

MEGABYTE = 2**20
MAX_ROW_BYTES = 4 * MEGABYTE
# Click logs shrink about 10 to 50 times, and a file made to exhaust memory about 1,000 times.
MAX_EXPANSION = 250
FREE_EXPANSION_BYTES = 100 * MEGABYTE


def suffix(path: Path) -> str:
    """The suffix that tells the type: `.csv` for `Clicks.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_bytes(path: Path) -> BinaryIO:
    return cast(BinaryIO, gzip.open(path)) if is_gzipped(path) else path.open("rb")


def open_text(path: Path) -> TextIO:
    return io.TextIOWrapper(open_bytes(path), encoding="utf-8-sig")


@contextmanager
def piped(text: TextIO) -> Iterator[str]:
    """Yield a path from which the rest of `text` can be read once, with no copy on disk."""
    outlet, inlet = os.pipe()
    stop = threading.Event()

    def feed() -> None:
        with os.fdopen(inlet, "wb") as pipe:
            while not stop.is_set() and (chunk := text.read(MEGABYTE)):
                pipe.write(chunk.encode())

    with ThreadPoolExecutor(1) as pool, os.fdopen(outlet, "rb") as unread:
        feeding = pool.submit(feed)
        try:
            yield f"/dev/fd/{outlet}"
        finally:
            stop.set()
            unread.read()  # Frees a feeder that is waiting on a reader who gave up.
        feeding.result()


def read_bytes(path: Path) -> io.BytesIO:
    content = io.BytesIO()
    with open_bytes(path) as file:
        while chunk := file.read(MEGABYTE):
            content.write(chunk)
            check_expansion(path, content.tell())
    content.seek(0)
    return content


def check_expansion(path: Path, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * path.stat().st_size):
        raise HeadsmithError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size.\n"
            "If it is a real export, import it as an uncompressed CSV file."
        )


def check_text(path: Path, *, has_lines: bool = True) -> None:
    """Refuse a file that is not UTF-8, or is past a limit, before a parser spends memory on it."""
    size = line = 0
    with open_text(path) as file:
        while chunk := file.read(MEGABYTE):
            if "\0" in chunk:
                raise UnicodeError("UTF-16 with no byte-order mark, or not text")
            size += len(chunk)
            check_expansion(path, size)
            last_break = chunk.rfind("\n")
            line = len(chunk) - last_break - 1 + (line if last_break < 0 else 0)
            if has_lines and line > MAX_ROW_BYTES:
                raise HeadsmithError(
                    f"{path} has a line longer than {MAX_ROW_BYTES // MEGABYTE} MB.\n"
                    "Export it with one row on each line."
                )
