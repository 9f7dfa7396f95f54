"""Who may ask: anyone with a key or, where there are no keys, this machine alone."""

import hashlib
import hmac
import ipaddress
import logging
import os
import re
import time
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from headsmith.errors import HeadsmithError

KEYS, KEYS_FILE = "HEADSMITH_API_KEYS", "HEADSMITH_API_KEYS_FILE"
SHORTEST_KEY = 16
REREAD_SECONDS = 1.0
# Probes, metrics, and the files of a page that then asks for the key. None holds anyone's text.
OPEN = re.compile(r"/(|about|desk/[\w.]+|docs\.json|healthz|livez|metrics|readyz)")
LOCAL_NAME = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", re.IGNORECASE)
PROXIES_ADD = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")

logger = logging.getLogger("bentoml.headsmith")


def are_keys_set() -> bool:
    return bool(os.environ.get(KEYS) or os.environ.get(KEYS_FILE))


def read_keys() -> list[bytes]:
    """As digests, which are equally long, so that comparing them tells nothing of a key."""
    text = os.environ.get(KEYS, "")
    if file := os.environ.get(KEYS_FILE):
        try:
            text += " " + Path(file).read_text("utf-8-sig")
        except (OSError, UnicodeDecodeError):
            raise HeadsmithError(f"{file} can't be read as text.\nCorrect {KEYS_FILE}.") from None
    keys = text.replace(",", " ").split()
    if any(len(key) < SHORTEST_KEY for key in keys):
        raise HeadsmithError(
            f"An API key has fewer than {SHORTEST_KEY} characters.\n"
            "Make one with: openssl rand -hex 20"
        )
    return [_digest(key) for key in keys]


def is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False


class Guard:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._locked = app, are_keys_set()
        self._keys, self._read_at = read_keys(), time.monotonic()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and not OPEN.fullmatch(scope["path"]):
            headers = Headers(scope=scope)
            app = (self._without_key(headers) if self._locked else _stranger(scope, headers)) or app
        await app(scope, receive, send)

    def _without_key(self, headers: Headers) -> JSONResponse | None:
        if time.monotonic() - self._read_at > REREAD_SECONDS:
            self._read_at = time.monotonic()
            try:
                self._keys = read_keys()
            except HeadsmithError as error:
                # The edit may have been meant to revoke one.
                logger.error("No key is accepted until this is mended: %s", error)
                self._keys = []
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        given = _digest(headers.get("x-api-key") or (bearer if scheme.lower() == "bearer" else ""))
        if sum(hmac.compare_digest(given, key) for key in self._keys):
            return None
        remedy = "This needs an API key. Send it as: Authorization: Bearer KEY"
        return JSONResponse({"error": remedy}, 401, {"WWW-Authenticate": "Bearer"})


def _stranger(scope: Scope, headers: Headers) -> JSONResponse | None:
    host = headers.get("host", "")
    ends = (scope.get(end) or ("",) for end in ("server", "client"))
    # A name other than a local one is a proxy's, or a web page's that has been pointed here.
    proxied = not LOCAL_NAME.fullmatch(host) or any(name in headers for name in PROXIES_ADD)
    if proxied or not all(is_loopback(end[0]) for end in ends):
        error = f"With no API keys, this answers only its own machine. Start it with {KEYS}."
    elif headers.get("origin", f"http://{host}") != f"http://{host}":
        error = "Pages from other origins may not use this."
    else:
        return None
    return JSONResponse({"error": error}, 403)


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
