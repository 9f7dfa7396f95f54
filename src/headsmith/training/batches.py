"""Cases in batches. A group stays whole, so each headline is encoded once for all of its pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from headsmith.inference.inputs import Arrays, Floats, Inputs, Positions
from headsmith.tasks.labels import NO_RIVAL, Labels

# Groups are sorted by length within this many batches: little padding, and still well mixed.
BATCHES_PER_POOL = 16


def tensors(arrays: Arrays) -> dict[str, Tensor]:
    return {name: torch.from_numpy(values) for name, values in arrays.items()}


@dataclass(frozen=True)
class Batch:
    inputs: dict[str, Tensor]
    cases: dict[str, Tensor]
    """`row` and `rival` are positions in this batch's inputs."""

    def to(self, device: torch.device) -> "Batch":
        return Batch(
            {name: tensor.to(device) for name, tensor in self.inputs.items()},
            {name: tensor.to(device) for name, tensor in self.cases.items()},
        )


class Batcher:
    def __init__(
        self,
        inputs: Inputs,
        cases: pd.DataFrame,
        axes: Sequence[str],
        size: int,
        encoded: Floats | None = None,
    ) -> None:
        """`encoded` has each row's vector, where the encoder is frozen."""
        self._inputs, self._encoded = inputs, encoded
        self._cases = {
            "row": cases["row"].to_numpy(),
            "rival": cases["rival"].to_numpy(),
            "axis": pd.Index(axes).get_indexer(pd.Index(cases["axis"])),
            "target": cases["target"].to_numpy(np.float32),
            "weight": cases["weight"].to_numpy(np.float32),
        }
        self._groups = [np.asarray(group) for group in cases.groupby("group").indices.values()]
        rows, lengths = [self._rows(group) for group in self._groups], inputs.lengths
        self._lengths = np.array([lengths[positions].max() for positions in rows])
        self._groups_per_batch = max(
            1, round(size * len(rows) / sum(map(inputs.count_texts, rows)))
        )
        # Batches sorted by length differ in how many cases they hold. A mean over each would
        # make a case in a small batch count for more, so the losses are summed on one scale.
        self._cases["weight"] = self._cases["weight"] / cases["weight"].sum() * len(self.in_order())

    def in_order(self) -> list[Positions]:
        """Every case once, as positions in `cases`."""
        return self._cut(np.argsort(self._lengths, kind="stable"))

    def shuffled(self, epochs: int, seed: int) -> list[Positions]:
        random = np.random.default_rng(seed)
        pools = np.arange(len(self._groups)) // (self._groups_per_batch * BATCHES_PER_POOL)
        plan: list[Positions] = []
        for _ in range(epochs):
            order = random.permutation(len(self._groups))
            epoch = self._cut(order[np.lexsort((self._lengths[order], pools))])
            plan += [epoch[position] for position in random.permutation(len(epoch))]
        return plan

    def collate(self, positions: Positions) -> Batch:
        rows = self._rows(positions)
        cases = {name: values[positions] for name, values in self._cases.items()}
        for side in ("row", "rival"):
            cases[side] = np.where(
                cases[side] == NO_RIVAL, NO_RIVAL, rows.searchsorted(cases[side])
            )
        inputs = self._inputs.for_network(rows)
        if self._encoded is not None:
            inputs["encoded"] = self._encoded[rows]
        return Batch(tensors(inputs), tensors(cases))

    def _rows(self, positions: Positions) -> Positions:
        sides = [self._cases[side][positions] for side in ("row", "rival")]
        return np.setdiff1d(sides, NO_RIVAL)

    def _cut(self, order: Positions) -> list[Positions]:
        size = self._groups_per_batch
        return [
            np.concatenate([self._groups[group] for group in order[start : start + size]])
            for start in range(0, len(order), size)
        ]


def some_groups(labels: Labels, inputs: Inputs, split: str, texts: int) -> list[Positions]:
    """The rows of evenly spread groups: about this many texts, and two groups at least."""
    rows = np.flatnonzero(labels.rows["split"] == split)
    groups = labels.rows.iloc[rows].groupby("group", sort=False).indices.values()
    step = max(1, min(inputs.count_texts(rows) // texts, len(groups) // 2))
    return [rows[places] for places in list(groups)[::step]]
