"""What is kept about a visitor: a keyed hash of the session, and whether it is a bot."""

import hashlib
import os
from functools import cache

from crawlerdetect import CrawlerDetect

from headsmith.errors import HeadsmithError
from headsmith.workspace import Workspace

KEY_VARIABLE = "HEADSMITH_VISITOR_KEY"
FINGERPRINT_FIELD = "headsmith.key_fingerprint"
AGENT_CHARACTERS = 1000

_detector = cache(CrawlerDetect)


def visitor_key(workspace: Workspace, stored_fingerprint: str | None) -> str:
    """The key to hash sessions with: the one that the stored rows were hashed with, if any."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key and not workspace.key_file.exists() and not stored_fingerprint:
        workspace.make_key()
    if not key and workspace.key_file.exists():
        key = workspace.key_file.read_text().strip()
    remedy = f"Put the team's key in {KEY_VARIABLE}, or in {workspace.key_file}."
    if not key:
        raise HeadsmithError(f"This workspace has no visitor key.\n{remedy}")
    if stored_fingerprint not in (None, fingerprint(key)):
        raise HeadsmithError(
            "The stored clicks were imported under another visitor key, "
            f"so a reader's old and new views would not match.\n{remedy}"
        )
    return key


def fingerprint(key: str) -> str:
    return hashlib.sha256(f"fingerprint:{key}".encode()).hexdigest()[:16]


def is_bot(agent: str) -> bool:
    return bool(_detector().is_crawler(agent[:AGENT_CHARACTERS]))
