"""Drives Headsmith from outside: its command line and its HTTP service."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import Request, urlopen

COMMAND = [sys.executable, "-m", "headsmith"]
SERVICE = "headsmith_services.service:Headsmith"


def headsmith(folder, *arguments):
    command = [*COMMAND, *map(str, arguments), "--json"]
    return json.loads(
        subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    )


@contextmanager
def stopwatch():
    """Yields a dict, which afterwards has the minutes that passed, and that a core worked."""
    took, before = {}, os.times()
    yield took
    *working, elapsed = (now - then for now, then in zip(os.times(), before, strict=True))
    took.update(minutes=round(elapsed / 60, 2), cpu_minutes=round(sum(working) / 60, 2))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, ready, seconds=90, **options):
    """Start a server, wait until the URL `ready` answers, and stop it afterwards."""
    with subprocess.Popen(list(map(str, command)), **options) as server:
        try:
            deadline = time.monotonic() + seconds
            while not answers(ready):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} did not become ready")
                time.sleep(0.2)
            yield server
        finally:
            server.terminate()


def answers(url):
    try:
        with urlopen(url, timeout=2):
            return True
    except OSError:
        return False


@contextmanager
def served(workspace, log=sys.__stderr__):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with running(
        [*COMMAND, "serve", "--port", port], f"{url}/readyz", cwd=workspace, stdout=log, stderr=log
    ):
        yield url


@contextmanager
def bento(service, folder, log=sys.__stderr__, **variables):
    """A BentoML service, as a container runs it. Yields its process, with `url`."""
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "bentoml",
        "serve",
        service,
        "--host=127.0.0.1",
        "--port",
        port,
    ]
    url, env = f"http://127.0.0.1:{port}", os.environ | {k: str(v) for k, v in variables.items()}
    with running(command, f"{url}/readyz", cwd=folder, env=env, stdout=log, stderr=log) as server:
        server.url = url
        yield server


def post(url, body, **headers):
    request = Request(
        url, json.dumps(body).encode(), {"Content-Type": "application/json"} | headers
    )
    with urlopen(request, timeout=60) as response:
        return json.load(response)


def ask(url, headlines, at_once=500):
    headlines = list(headlines)
    parts = (headlines[start : start + at_once] for start in range(0, len(headlines), at_once))
    return [result for part in parts for result in post(url, {"headlines": part})["results"]]
