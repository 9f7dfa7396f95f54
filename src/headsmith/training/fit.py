"""One fit. The search and the final training both make this call."""

import math
import signal
from dataclasses import dataclass
from itertools import compress
from typing import Any, cast

import torch
from lightning import Callback, Trainer
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from lightning.fabric.utilities.cloud_io import get_filesystem
from lightning.pytorch.utilities.exceptions import SIGTERMException
from tokenizers import Tokenizer

from headsmith import profiles
from headsmith.errors import HeadsmithError
from headsmith.inference.inputs import Floats, Inputs
from headsmith.params import TrainParams
from headsmith.progress import say
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training import encoders, hardware, vectors
from headsmith.training.callbacks import Bar, Checkpoint, quieten
from headsmith.training.module import ROUNDS, Learner, Referee
from headsmith.training.network import NETWORKS, Network

# Not far above this, torch's exporter moves the weights out of the ONNX file.
MAX_ENCODER_BYTES = 1_500_000_000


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
    return profiles.with_settings(task.name, params, encoders.width(params))


def untrained(task: Task, labels: Labels, params: TrainParams) -> tuple[Network, Tokenizer, Inputs]:
    torch.manual_seed(params.seed)
    encoder, tokenizer = encoders.load(params)
    if sum(weights.nbytes for weights in encoder.parameters()) > MAX_ENCODER_BYTES:
        raise HeadsmithError(
            f"{params.encoder} is over {MAX_ENCODER_BYTES / 1e9} GB, too large to export.\n"
            "Lower train.layers, or choose a smaller train.encoder."
        )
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
    hardware.limit_kernel_caches()
    resolved = hardware.resolved(with_defaults(task, params))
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
    encoded = _encoded_once(task, labels, inputs, params)
    trainer = _trainer(params, [Bar(title), *([Checkpoint(checkpoint)] if checkpoint else [])])
    resume = checkpoint if checkpoint and get_filesystem(checkpoint).exists(checkpoint) else None
    if resume:
        say(f"{title}: resuming from a checkpoint")
    try:
        learner = Learner(network, inputs, labels, params, referee, encoded)
        trainer.fit(learner, ckpt_path=resume, weights_only=True)
    except SIGTERMException:
        # Lightning would exit with 0, and a pre-empted step would pass for a finished one.
        raise SystemExit(128 + signal.SIGTERM) from None
    except SystemExit as stop:
        if not isinstance(stop.__context__, KeyboardInterrupt):
            raise
        say(f"{title}: stopped. Run it again to carry on.")
        raise SystemExit(128 + signal.SIGINT) from None
    if checkpoint and get_filesystem(checkpoint).exists(checkpoint):
        get_filesystem(checkpoint).rm(checkpoint)

    params = params.model_copy(update={"revision": encoders.revision(params)})
    loss, gave_up = (trainer.callback_metrics[name].item() for name in ("loss", "gave_up"))
    return Fitted(network.cpu().eval(), tokenizer, inputs, params, loss, bool(gave_up))


def _encoded_once(task: Task, labels: Labels, inputs: Inputs, params: TrainParams) -> Floats | None:
    """A frozen encoder gives a text the same vector in every epoch and trial."""
    if params.freeze != "encoder" or task.unit == "word":
        return None
    used = compress(inputs.texts, labels.rows["split"].isin(["train", "validation"]))
    return vectors.of(list(used), params).reindex(inputs.texts).to_numpy()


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
