"""The one exception that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import format_exception

# In the system's words, and in SQLite's.
FULL = ("No space left on device", "Disk quota exceeded", "database or disk is full")


class HeadsmithError(Exception):
    """Something the user can put right. The message gives the cause, then the remedy."""


def newer_format(what: object) -> HeadsmithError:
    return HeadsmithError(f"{what} was written by a newer Headsmith.\nUpgrade Headsmith.")


@contextmanager
def as_exit() -> Iterator[None]:
    """End the process with the cause and no traceback, unless the cause is a fault of ours."""
    try:
        yield
    except Exception as error:
        # Each library wraps a full disk in an error of its own.
        if any(words in part for part in format_exception(error) for words in FULL):
            raise SystemExit(
                "The disk is full: the workspace's, or that of temporary files. Nothing is lost.\n"
                "Free some space, as `headsmith prune` does, then run the command again."
            ) from None
        if isinstance(error, HeadsmithError | OSError):
            raise SystemExit(str(error)) from None
        raise
