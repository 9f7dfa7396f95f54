"""The release that answers, once it repeats its stored scores. If a link, it is followed."""

import logging
import threading
import time
from pathlib import Path

from headsmith.inference.chat import Chat
from headsmith.inference.release import Release

POLL_SECONDS = 0.5

logger = logging.getLogger("bentoml.headsmith")


class Current:
    def __init__(self, folder: Path, chat: Chat | None) -> None:
        self._link, self._folder, self._chat = folder, folder.resolve(), chat
        self.release = self._load()
        """Replaced whole, so read it once for each request."""
        if folder.is_symlink():
            threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        while True:
            time.sleep(POLL_SECONDS)
            if self._link.exists() and (folder := self._link.resolve()) != self._folder:
                self._folder = folder
                try:
                    self.release = self._load()
                except Exception:
                    logger.exception("Release %s stays: the next won't load.", self.release.name)
                else:
                    logger.info("Now serving release %s", self.release.name)

    def _load(self) -> Release:
        return Release(self._folder, self._chat).loaded()
