"""Runs the Kubeflow pipelines on this machine, each component in a process of its own."""

import io
import logging
import multiprocessing
import os
import shlex
import sys
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from headsmith.data.versions import DataVersion
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.progress import say
from headsmith.registry.entry import VERDICTS, Verdict

ROOT = Path(".headsmith/kfp")


def run(params: Params, tasks: Sequence[str], data: DataVersion) -> list[Verdict]:
    return VERDICTS.validate_json(_in_child("training", params, tasks, data, {}))


def monitor(params: Params, tasks: Sequence[str], data: DataVersion, by: str) -> str:
    """Returns the id of the check."""
    arguments = {"params": params.model_dump_json(), "by": by}
    return _in_child("monitoring", params, tasks, data, arguments)


def _in_child(*arguments: Any) -> str:
    # kfp.local leaves `print` patched and keeps global state, so it gets a process to itself.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        return child.submit(_execute, *arguments).result()


def _execute(
    name: str, params: Params, tasks: Sequence[str], data: DataVersion, arguments: dict[str, str]
) -> str:
    from kfp import local

    from headsmith_pipelines import monitoring, training

    build = {"training": training.build, "monitoring": monitoring.build}[name]
    _stand_in_for_python3()
    sys.stdout = _StepOutput()
    logging.disable(logging.ERROR)
    warnings.simplefilter("ignore")
    runner = local.SubprocessRunner(use_venv=False)
    local.init(runner, str(ROOT / "runs"), str(ROOT / "workspace"), enable_caching=True)
    try:
        return str(build(tasks, params, data.model_dump_json())(**arguments).output)
    except RuntimeError:
        raise HeadsmithError(
            "The pipeline stopped; the cause is above.\n"
            "Mend it and run again: the steps that finished are kept."
        ) from None


def _stand_in_for_python3() -> None:
    """kfp.local pastes `sys.executable`, unquoted, over every "python3" in a step's arguments.

    That corrupts paths which contain the word, and breaks on a space. With a real `python3` first
    on the PATH, it can paste the word over itself.
    """
    script = (ROOT / "bin/python3").resolve()
    script.parent.mkdir(parents=True, exist_ok=True)
    # The steps speak on stderr. On stdout, KFP's executor lists their inputs.
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@" >/dev/null\n')
    script.chmod(0o700)
    os.environ["PATH"] = f"{script.parent}{os.pathsep}{os.environ['PATH']}"
    sys.executable = "python3"


class _StepOutput(io.TextIOBase):
    """Passes on what the steps say, without KFP's rules and indentation."""

    def write(self, text: str) -> int:
        line = text.strip()
        if line and not line.startswith("-----"):
            say(line)
        return len(text)
