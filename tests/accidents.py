"""Runs a command in a process that something befalls at a chosen moment.

The processes are forked from one that has the libraries loaded, which saves ten seconds each.
"""

import multiprocessing
import os
import pkgutil
import signal
import sys
import tempfile
from contextlib import ExitStack, suppress
from functools import partial
from subprocess import CompletedProcess
from unittest.mock import patch

from headsmith.cli import main

STRUCK = "Struck before "
FORKING = multiprocessing.get_context("forkserver")
FORKING.set_forkserver_preload(
    [
        "headsmith.monitoring.loop",
        "headsmith.training.export",
        "headsmith.training.search",
        "dvc.repo",
        "mlflow.store.tracking.sqlalchemy_store",
        "onnxscript",
        "transformers.models.bert.modeling_bert",
    ]
)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill(disk):
    with (disk / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
        while True:
            ballast.write(bytes(1 << 20))


def command(workspace, *arguments, before=(), accident=kill, **variables):
    """The accident happens once, at the first call of any function that `before` names."""
    with tempfile.NamedTemporaryFile("r") as out, tempfile.NamedTemporaryFile("r") as err:
        setting = workspace.root, os.environ | variables, out.name, err.name
        process = FORKING.Process(target=_run, args=(arguments, before, accident, *setting))
        process.start()
        process.join()
        done = CompletedProcess(arguments, process.exitcode, out.read(), err.read())
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _run(arguments, before, accident, folder, variables, out, err):
    os.chdir(folder)
    os.environ.update(variables)
    tempfile.tempdir = None
    for number, name in enumerate((out, err), 1):
        os.dup2(os.open(name, os.O_WRONLY), number)
    with ExitStack() as traps:

        def spring(name, original, *given, **named):
            traps.close()
            os.write(2, f"{STRUCK}{name}\n".encode())
            accident()
            return original(*given, **named)

        for name in before:
            trap = partial(spring, name, pkgutil.resolve_name(name))
            traps.enter_context(patch(name, autospec=True, side_effect=trap))
        sys.argv = ["headsmith", *map(str, arguments)]
        main()


def in_turn(moments, *arguments, **options):
    """Repeats a command until it has been struck at each moment, in whatever order they come."""
    waiting = list(moments)
    while waiting:
        done = command(*arguments, before=waiting, **options)
        assert STRUCK in done.stderr, waiting
        waiting.remove(done.stderr.partition(STRUCK)[2].split()[0])
        yield done
