"""One fit. The search and the final training both make this call."""

import logging
import math
import warnings
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, cast

import torch
from lightning import Callback, LightningModule, Trainer
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from tokenizers import Tokenizer

from headsmith import progress
from headsmith.inference.inputs import Inputs
from headsmith.params import TrainParams
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training import encoders, hardware
from headsmith.training.module import ROUNDS, Learner, Referee
from headsmith.training.network import Network


@dataclass(frozen=True)
class Fitted:
    network: Network
    tokenizer: Tokenizer
    params: TrainParams
    """As used, with every `auto` resolved."""
    loss: float
    """On validation rows. Not finite if training diverged."""
    gave_up: bool


def with_learning_rate(params: TrainParams) -> TrainParams:
    """Wider encoders need smaller steps: 1e-4 at width 384, and 3.5e-5 at 768."""
    if params.learning_rate:
        return params
    width = encoders.load(params)[0].config.hidden_size
    return params.model_copy(update={"learning_rate": 1e-4 * (384 / width) ** 1.5})


def fit(
    task: Task, labels: Labels, params: TrainParams, title: str, referee: Referee | None = None
) -> Fitted:
    chosen = {"accelerator": hardware.accelerator(params), "precision": hardware.precision(params)}
    resolved = with_learning_rate(params).model_copy(update=chosen)
    fitted = _fit(task, labels, resolved, title, referee)
    if math.isfinite(fitted.loss) or params.precision != "auto" or resolved.precision == "32-true":
        return fitted
    progress.say(f"{title}: the loss is not finite in {resolved.precision}; trying full precision")
    return _fit(task, labels, resolved.model_copy(update={"precision": "32-true"}), title, referee)


def _fit(
    task: Task, labels: Labels, params: TrainParams, title: str, referee: Referee | None
) -> Fitted:
    torch.manual_seed(params.seed)
    encoder, tokenizer = encoders.load(params)
    inputs = Inputs.of(labels.rows, tokenizer, task.features)
    network = Network(encoder, inputs.features.shape[1], len(labels.axes), params)

    _quieten()
    trainer = Trainer(
        accelerator=params.accelerator,
        devices=params.devices,
        # Plain DDP would start the whole command again in each process.
        strategy="ddp_spawn" if params.devices > 1 else "auto",
        # One node only: don't probe for SLURM, MPI or Kubeflow's training operator.
        plugins=[LightningEnvironment()],
        precision=cast(Any, params.precision),
        max_epochs=ROUNDS,
        reload_dataloaders_every_n_epochs=1,
        use_distributed_sampler=False,
        num_sanity_val_steps=0,
        callbacks=[_Bar(title)],
        logger=False,
        enable_checkpointing=False,
        enable_model_summary=False,
        enable_progress_bar=False,
    )
    trainer.fit(Learner(network, inputs, labels, params, referee))
    params = params.model_copy(update={"revision": encoders.revision(params)})
    loss, gave_up = (trainer.callback_metrics[name].item() for name in ("loss", "gave_up"))
    return Fitted(network.cpu().eval(), tokenizer, params, loss, bool(gave_up))


def _quieten() -> None:
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="lightning")


class _Bar(Callback):
    """One bar for the whole fit. Lightning's own would restart at every round."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._open = ExitStack()

    def setup(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        _quieten()
        if trainer.is_global_zero:
            steps = cast(Learner, pl_module).steps_per_round * ROUNDS
            self._show = self._open.enter_context(progress.bar(self._title, steps))

    def on_train_batch_end(self, trainer: Trainer, *_: Any) -> None:
        if trainer.is_global_zero:
            self._show(trainer.global_step)

    def teardown(self, *_: Any, **__: Any) -> None:
        self._open.close()

    on_exception = teardown
