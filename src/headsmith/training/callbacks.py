"""What a fit does beside learning: show progress, and leave a checkpoint to resume from."""

import logging
import warnings
from contextlib import ExitStack
from typing import Any, cast

from lightning import Callback, LightningModule, Trainer

from headsmith import progress
from headsmith.training.module import ROUNDS, Learner


def quieten() -> None:
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="lightning")


class Bar(Callback):
    """One bar for the whole fit. Lightning's own would restart at every round."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._open = ExitStack()

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        quieten()  # Again, for DDP's processes.
        if trainer.is_global_zero:
            steps = cast(Learner, pl_module).steps_per_round * ROUNDS
            self._show = self._open.enter_context(progress.bar(self._title, steps))

    def on_train_batch_end(self, trainer: Trainer, *_: Any) -> None:
        if trainer.is_global_zero:
            self._show(trainer.global_step)

    def teardown(self, *_: Any, **__: Any) -> None:
        self._open.close()

    on_exception = teardown


class Checkpoint(Callback):
    """After each round but the last, so that a resumed fit always has a round left to report."""

    def __init__(self, url: str) -> None:
        self._url = url

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        if trainer.current_epoch + 1 < ROUNDS and not trainer.should_stop:
            trainer.save_checkpoint(self._url)
