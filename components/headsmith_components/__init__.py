"""One thin Kubeflow component per pipeline step.

Pods import this module, and there KFP hides `dsl.component`, so the components are next door.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from headsmith import errors, telemetry


@contextmanager
def step() -> Iterator[ModuleType]:
    """`headsmith.steps`, with telemetry off. A user's mistake ends the pod without a traceback."""
    telemetry.switch_off()
    # Under their usual names, these would also redirect KFP's launcher, which shares the pod.
    for name in [name for name in os.environ if name.startswith("HEADSMITH_AWS_")]:
        if os.environ[name]:
            os.environ[name.removeprefix("HEADSMITH_")] = os.environ[name]
    from headsmith import steps

    with errors.as_exit():
        yield steps
