"""One fit. The search and the final training both make this call."""

import math
import signal
from dataclasses import dataclass
from typing import Any, cast

import torch
from lightning import Callback, Trainer
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from lightning.fabric.utilities.cloud_io import get_filesystem
from lightning.pytorch.utilities.exceptions import SIGTERMException
from tokenizers import Tokenizer

from headsmith.inference.inputs import Inputs
from headsmith.params import TrainParams
from headsmith.progress import say
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import USUAL_TRAINING, Task
from headsmith.training import encoders, hardware
from headsmith.training.callbacks import Bar, Checkpoint, quieten
from headsmith.training.module import ROUNDS, Learner, Referee
from headsmith.training.network import NETWORKS, Network


@dataclass(frozen=True)
class Fitted:
    network: Network
    tokenizer: Tokenizer
    inputs: Inputs
    params: TrainParams
    """As used, with every `auto` resolved."""
    loss: float
    """On validation rows. Not finite if training diverged."""
    gave_up: bool


def with_defaults(task: Task, params: TrainParams) -> TrainParams:
    """Fills in what params.yaml leaves to the task and the encoder."""
    own = USUAL_TRAINING | dict(task.training)
    params = params.model_copy(update={k: v for k, v in own.items() if getattr(params, k) is None})
    if params.learning_rate:
        return params
    # Wider encoders need smaller steps: 1e-4 at width 384, and 3.5e-5 at 768.
    width = encoders.load(params)[0].config.hidden_size
    return params.model_copy(update={"learning_rate": task.pace * 1e-4 * (384 / width) ** 1.5})


def untrained(task: Task, labels: Labels, params: TrainParams) -> tuple[Network, Tokenizer, Inputs]:
    torch.manual_seed(params.seed)
    encoder, tokenizer = encoders.load(params)
    inputs = task.inputs(labels, tokenizer, params)
    network = NETWORKS[task.unit](encoder, inputs.features.shape[1], len(labels.axes), params)
    return network, tokenizer, inputs


def fit(
    task: Task,
    labels: Labels,
    params: TrainParams,
    title: str,
    referee: Referee | None = None,
    checkpoint: str | None = None,
) -> Fitted:
    """`checkpoint` is a path or URL, unique to these inputs, where a killed fit picks up again."""
    chosen = {"accelerator": hardware.accelerator(params), "precision": hardware.precision(params)}
    resolved = with_defaults(task, params).model_copy(update=chosen)
    fitted = _fit(task, labels, resolved, title, referee, checkpoint)
    if math.isfinite(fitted.loss) or params.precision != "auto" or resolved.precision == "32-true":
        return fitted
    say(f"{title}: the loss is not finite in {resolved.precision}; trying full precision")
    resolved = resolved.model_copy(update={"precision": "32-true"})
    return _fit(task, labels, resolved, title, referee, checkpoint)


def _fit(
    task: Task,
    labels: Labels,
    params: TrainParams,
    title: str,
    referee: Referee | None,
    checkpoint: str | None,
) -> Fitted:
    network, tokenizer, inputs = untrained(task, labels, params)
    trainer = _trainer(params, [Bar(title), *([Checkpoint(checkpoint)] if checkpoint else [])])
    resume = checkpoint if checkpoint and get_filesystem(checkpoint).exists(checkpoint) else None
    if resume:
        say(f"{title}: resuming from a checkpoint")
    try:
        learner = Learner(network, inputs, labels, params, referee)
        trainer.fit(learner, ckpt_path=resume, weights_only=True)
    except SIGTERMException:
        # Lightning would exit with 0, and a pre-empted step would pass for a finished one.
        raise SystemExit(128 + signal.SIGTERM) from None
    if checkpoint and get_filesystem(checkpoint).exists(checkpoint):
        get_filesystem(checkpoint).rm(checkpoint)

    params = params.model_copy(update={"revision": encoders.revision(params)})
    loss, gave_up = (trainer.callback_metrics[name].item() for name in ("loss", "gave_up"))
    return Fitted(network.cpu().eval(), tokenizer, inputs, params, loss, bool(gave_up))


def _trainer(params: TrainParams, callbacks: list[Callback]) -> Trainer:
    quieten()
    return Trainer(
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
        callbacks=callbacks,
        logger=False,
        enable_checkpointing=False,
        enable_model_summary=False,
        enable_progress_bar=False,
    )
