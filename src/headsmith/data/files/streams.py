"""A user's file as bytes or text, gzipped or not, within limits of size."""

import gzip
import io
import json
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
FREE_EXPANSION_BYTES = 20 * MEGABYTE


def suffix(path: Path) -> str:
    """The suffix that tells the type: `.csv` for `Clicks.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


class Limited(io.BufferedIOBase):
    """A file's unpacked bytes, refused as soon as they pass a limit."""

    def __init__(self, path: Path, *, has_lines: bool = False) -> None:
        self._path, self._has_lines, self._line = path, has_lines, 0
        self._packed = path.open("rb")
        self._file = gzip.GzipFile(fileobj=self._packed) if is_gzipped(path) else self._packed

    def readable(self) -> bool:
        return True

    def read1(self, size: int | None = -1) -> bytes:
        chunk = self._file.read(min(size, MEGABYTE) if size and size > 0 else MEGABYTE)
        check_expansion(self._path, self._packed.tell(), self._file.tell())
        last_break = max(newline := chunk.rfind(b"\n"), chunk.rfind(b"\r", newline + 1))
        self._line = len(chunk) - last_break - 1 + (self._line if last_break < 0 else 0)
        if self._has_lines and self._line > MAX_ROW_BYTES:
            raise HeadsmithError(
                f"{self._path} has a line longer than {MAX_ROW_BYTES // MEGABYTE} MB.\n"
                "Export it with one row on each line."
            )
        return chunk

    def close(self) -> None:
        self._packed.close()
        super().close()


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise HeadsmithError(
            f"{path} unpacks to over {MAX_EXPANSION} times its size.\n"
            "If it is a real export, import it as an uncompressed CSV file."
        )


def read_bytes(path: Path) -> io.BytesIO:
    with Limited(path) as file:
        return io.BytesIO(b"".join(iter(file.read1, b"")))


def encoding(path: Path) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    with Limited(path) as file:
        return json.detect_encoding(file.read1(4))


def open_text(path: Path, *, has_lines: bool = True) -> TextIO:
    return io.TextIOWrapper(cast(BinaryIO, Limited(path, has_lines=has_lines)), encoding(path))


@contextmanager
def piped(text: TextIO) -> Iterator[str]:
    """Yield a path from which the rest of `text` can be read once, with no copy on disk."""
    outlet, inlet = os.pipe()
    stop = threading.Event()

    def feed() -> None:
        with os.fdopen(inlet, "wb") as pipe:
            while not stop.is_set() and (chunk := text.read(MEGABYTE)):
                if "\0" in chunk:
                    raise OSError("it holds NUL characters, which text does not")
                pipe.write(chunk.encode())

    with ThreadPoolExecutor(1) as pool, os.fdopen(outlet, "rb") as unread:
        feeding = pool.submit(feed)
        try:
            yield f"/dev/fd/{outlet}"
        finally:
            stop.set()
            unread.read()  # Frees a feeder that is waiting on a reader who gave up.
            # A fault of the feeder cuts the text short, and so is the cause of any other.
            feeding.result()
