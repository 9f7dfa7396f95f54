"""The LightningModule that trains every task."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from lightning import LightningModule
from lightning.pytorch.utilities.types import OptimizerLRScheduler
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader
from transformers import get_linear_schedule_with_warmup

from headsmith.evaluation import calibration
from headsmith.inference.inputs import Floats, Inputs
from headsmith.params import TrainParams
from headsmith.tasks.labels import Labels
from headsmith.training.batches import Batch, Batcher
from headsmith.training.network import Network

# A fit is cut into this many rounds, however many passes it makes over the data. Lightning sees
# each as an epoch, so validation, pruning and checkpoints all happen mid-pass.
ROUNDS = 6
WARM_UP = 0.1
# The encoder's learning rate falls from its top layer to this share of it at the embeddings.
LOWEST_RATE = 0.3

Referee = Callable[[int, float], bool]
"""Told each round's number and validation loss. Returns whether to give up."""


class Learner(LightningModule):
    def __init__(
        self,
        network: Network,
        inputs: Inputs,
        labels: Labels,
        params: TrainParams,
        referee: Referee | None = None,
        encoded: Floats | None = None,
    ) -> None:
        super().__init__()
        self.network, self.params, self.referee = network, params, referee
        assert params.batch_size, "fit.with_defaults fills these in"
        assert params.epochs
        per_device = math.ceil(params.batch_size / params.devices)
        self._training = Batcher(inputs, labels.to_train(), labels.axes, per_device, encoded)
        self._plan = self._training.shuffled(params.epochs, params.seed)
        self.steps_per_round = math.ceil(len(self._plan) / (ROUNDS * params.devices))

        cases = labels.of("validation")
        self._validation = Batcher(inputs, cases, labels.axes, 2 * params.batch_size, encoded)
        self._validation_cases = cases.iloc[np.concatenate(self._validation.in_order())]
        self._validation_logits: list[Tensor] = []

    def train_dataloader(self) -> DataLoader[Batch]:
        first = self.current_epoch * self.steps_per_round
        devices = self.trainer.world_size
        batches = [
            self._plan[(step * devices + self.global_rank) % len(self._plan)]
            for step in range(first, first + self.steps_per_round)
        ]
        return _loader(self._training, batches)

    def val_dataloader(self) -> DataLoader[Batch]:
        # Every device validates on every row: it is cheap, and they can't disagree.
        return _loader(self._validation, self._validation.in_order())

    def logits(self, batch: Batch) -> Tensor:
        # The row of zeros at the end is what NO_RIVAL points to.
        scores = functional.pad(self.network(**batch.inputs).float(), (0, 0, 0, 1))
        cases = batch.cases
        return scores[cases["row"], cases["axis"]] - scores[cases["rival"], cases["axis"]]

    def training_step(self, batch: Batch) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            self.logits(batch), batch.cases["target"], batch.cases["weight"], reduction="sum"
        )

    def validation_step(self, batch: Batch) -> None:
        self._validation_logits.append(self.logits(batch))

    def on_validation_epoch_end(self) -> None:
        logits = torch.cat(self._validation_logits).cpu().double().numpy()
        self._validation_logits.clear()
        # The model will be calibrated, so overconfidence alone must not count against it.
        loss = calibration.loss_when_calibrated(self._validation_cases, logits)
        give_up = not math.isfinite(loss)
        if self.referee and self.trainer.is_global_zero and not give_up:
            give_up = bool(self.referee(self.current_epoch + 1, loss))
        self.trainer.should_stop = self.trainer.strategy.broadcast(give_up)
        # Logged values are all that comes back from DDP's processes.
        self.log_dict({"loss": loss, "gave_up": float(self.trainer.should_stop)})

    def on_before_optimizer_step(self, optimizer: object) -> None:
        # Lightning's own clipping refuses a fused optimiser, even where no loss is scaled.
        torch.nn.utils.clip_grad_norm_(self.parameters(), 1.0)

    def configure_optimizers(self) -> OptimizerLRScheduler:
        parts = [list(self.network.head.parameters()), *reversed(self.network.by_depth())]
        top = self.params.learning_rate
        assert top
        falling = np.geomspace(top, top * LOWEST_RATE, len(parts) - 1)
        rates = [self.params.head_learning_rate, *falling.tolist()]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in part if p.requires_grad], "lr": rate}
            for part, rate in zip(parts, rates, strict=True)
        ]
        # In float16, a fused optimiser would unscale the gradients only after they were clipped.
        optimiser = torch.optim.AdamW(groups, fused=self.trainer.precision != "16-mixed")
        steps = self.steps_per_round * ROUNDS
        schedule = get_linear_schedule_with_warmup(optimiser, round(steps * WARM_UP), steps)
        return {"optimizer": optimiser, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


def _loader(batcher: Batcher, batches: Any) -> DataLoader[Batch]:
    collate: Any = batcher.collate
    return DataLoader(batches, batch_size=None, collate_fn=collate)
