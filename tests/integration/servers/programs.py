"""Finds, runs and stops the programs that scripts/install-servers installs."""

import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from driving import post

ROOT = Path(__file__).parents[3]
K8S = ROOT / "k8s"
SERVERS = ROOT / ".servers"
PATH = os.pathsep.join([str(SERVERS / "programs/bin"), os.environ["PATH"]])


def find(name, path=PATH):
    return shutil.which(name, path=path) or pytest.fail(
        f"{name} is not installed.\nInstall it with: scripts/install-servers", pytrace=False
    )


def run(command, **options):
    """What the command prints. If it fails, the exception holds its complaint."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def free_ports(count):
    """All different, because each stays taken until the last is chosen."""
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still false after {seconds} s")
        time.sleep(0.1)
    return result


@contextmanager
def started(command, is_ready, folder, **options):
    """Run a server in `folder`, where its log goes too. `is_ready` may speak any protocol."""
    command = list(map(str, command))
    log = folder / f"{Path(command[0]).name}.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, **options)
    try:
        eventually(lambda: server.poll() is not None or is_ready())
        if server.poll() is not None:
            raise RuntimeError(f"{command[0]} stopped:\n{log.read_text()[-3000:]}")
        yield server
    finally:
        server.terminate()
        try:
            server.wait(10)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


@contextmanager
def traffic(url, question):
    """Asks without a break. Yields the release of each answer, or the error."""
    answers, done = [], threading.Event()

    def editor():
        while not done.wait(0.1):
            try:
                answers.append(post(url, question)["release"])
            except OSError as error:
                answers.append(error)

    thread = threading.Thread(target=editor)
    thread.start()
    try:
        yield answers
    finally:
        done.set()
        thread.join()
