"""Keeps a link on the production release's models, for a local service to follow."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from headsmith.progress import say
from headsmith.registry.store import Registry

POLL_SECONDS = 1.0


@contextmanager
def production(registry: Registry) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="headsmith-") as folder:
        link, done = Path(folder, "models"), threading.Event()
        _point(link, registry)
        threading.Thread(target=_follow, args=(link, registry, done), daemon=True).start()
        try:
            yield link
        finally:
            done.set()


def _follow(link: Path, registry: Registry, done: threading.Event) -> None:
    failing = False
    while not done.wait(POLL_SECONDS):
        try:
            _point(link, registry)
        except Exception as error:  # Whatever befalls the registry, the service goes on.
            if not failing:
                say(f"Production can't be looked up, so the release stays as it is. {error}")
            failing = True
        else:
            failing = False


def _point(link: Path, registry: Registry) -> None:
    live = registry.serving()
    if live.checksum not in link.resolve().parts:
        link.with_name("next").symlink_to(registry.models(live))
        link.with_name("next").replace(link)
