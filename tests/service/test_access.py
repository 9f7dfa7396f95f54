import asyncio

import pytest
from starlette.responses import Response

from headsmith.errors import HeadsmithError
from headsmith_services import access

OLD, NEW = "old-" * 5, "new-" * 5


def status(guard, path="/score", client="127.0.0.1", server="127.0.0.1", **headers):
    """The addresses are only written into the request: no socket is opened."""
    headers = {"host": "localhost:3000"} | headers
    scope = {
        "type": "http",
        "path": path,
        "client": (client, 1),
        "server": (server, 3000),
        "headers": [(k.replace("_", "-").encode(), v.encode()) for k, v in headers.items()],
    }
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(guard(scope, None, send))
    return sent[0]["status"]


def test_without_keys_a_container_answers_only_its_own_machine():
    guard = access.Guard(Response())
    assert status(guard) == status(guard, origin="http://localhost:3000") == 200
    assert status(guard, client="::1", server="::1", host="[::1]:3000") == 200
    assert status(guard, client="192.0.2.7", server="192.0.2.1") == 403
    assert status(guard, x_real_ip="192.0.2.7") == 403
    assert status(guard, host="localhost.elsewhere.test") == 403
    assert status(guard, origin="http://localhost:8080") == status(guard, origin="null") == 403
    assert status(guard, "/readyz", client="192.0.2.7") == 200


def test_with_keys_everything_but_probes_and_the_desks_files_needs_one(monkeypatch):
    monkeypatch.setenv(access.KEYS, f"{OLD}, {NEW}")
    guard = access.Guard(Response())
    closed = ("/score", "/release", "/release/ranking/report", "/desk/../score", "/readyz/")
    assert {status(guard, path) for path in closed} == {401}
    assert {status(guard, path) for path in ("/", "/desk/desk.js", "/metrics")} == {200}
    assert status(guard, authorization=f"bearer {OLD}") == status(guard, x_api_key=NEW) == 200
    assert {status(guard, x_api_key=key) for key in ("", OLD[:-1], OLD + "é")} == {401}


def test_keys_in_a_file_rotate_without_a_restart_and_a_broken_file_shuts_the_door(
    monkeypatch, tmp_path
):
    monkeypatch.setenv(access.KEYS_FILE, str(file := tmp_path / "keys"))
    monkeypatch.setattr(access, "REREAD_SECONDS", -1)
    file.write_text(OLD)
    guard = access.Guard(Response())
    for text, expected in [
        (f"{OLD}\r\n{NEW}", [200, 200]),
        (NEW, [401, 200]),
        ("", [401, 401]),
        (f"{NEW} x", [401, 401]),
    ]:
        file.write_text(text)
        assert [status(guard, x_api_key=key) for key in (OLD, NEW)] == expected
    with pytest.raises(HeadsmithError, match="fewer than 16 characters"):
        access.Guard(Response())
