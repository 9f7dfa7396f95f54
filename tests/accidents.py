"""Runs a command in a process that something befalls at a chosen moment.

The processes are forked from one that has the libraries loaded, which saves ten seconds each.
"""

import multiprocessing
import os
import pkgutil
import signal
import sys
import tempfile
from contextlib import suppress
from subprocess import CompletedProcess

from headsmith.cli import main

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


def command(workspace, *arguments, before=None, accident=kill, **variables):
    """`before` names the function, by its dotted path, at whose first call the accident happens."""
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
    if before:
        place, _, name = before.rpartition(".")
        holder = pkgutil.resolve_name(place)
        original = getattr(holder, name)

        def struck(*given, **named):
            setattr(holder, name, original)
            accident()
            return original(*given, **named)

        setattr(holder, name, struck)
    sys.argv = ["headsmith", *map(str, arguments)]
    main()
