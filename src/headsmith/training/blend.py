"""Blends the network with a linear model on character n-grams and the side features.

The two err differently: n-grams pick up the newsroom's own names and phrases, which an encoder
never met, and they learn from fewer rows.
"""

from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from torch import Tensor, nn

from headsmith.evaluation import calibration, linear
from headsmith.inference import grams
from headsmith.inference.inputs import Floats, Inputs
from headsmith.tasks.labels import Labels
from headsmith.training.batches import tensors
from headsmith.training.network import Network

SHARES = (0, 0.2, 0.4, 0.6, 0.8)
BATCH_SIZE = 256


class Blend(nn.Module):
    def __init__(self, network: Network, idf: Floats, weights: Floats, share: float) -> None:
        """`weights` has a row for each n-gram, and then one for each side feature."""
        super().__init__()
        self.network, self.share = network, share
        of_grams, of_features = weights[: len(idf)], weights[len(idf) :]
        # Each n-gram's part of the squared norm, then of each axis's score. The last is padding.
        table = np.pad(np.column_stack([idf**2, idf[:, None] * of_grams]), ((0, 1), (0, 0)))
        self.table = nn.Embedding.from_pretrained(torch.tensor(table, dtype=torch.float32))
        self.side = nn.Parameter(torch.tensor(of_features, dtype=torch.float32))

    def forward(
        self, encoded: Tensor, grams: Tensor, features: Tensor, places: Any = None
    ) -> Tensor:
        sums = self.table(grams).sum(1)
        by_line = sums[:, 1:] / sums[:, :1].clamp(min=1).sqrt() + features @ self.side
        by_network = self.network.judge(encoded, features, places)
        scores: Tensor = (1 - self.share) * by_network + self.share * by_line
        return scores


def blend(network: Network, inputs: Inputs, labels: Labels) -> Blend:
    """Fit the linear model on training rows, and choose its share on validation rows."""
    of_grams, idf = _tf_idf(inputs.texts, (labels.rows["split"] == "train").to_numpy())
    features = sparse.hstack([of_grams, sparse.csr_array(inputs.features)], "csr")
    validation = labels.of("validation")
    by_network = calibration.of_cases(_scores(network, inputs, labels), validation)

    options = []
    for strength in linear.STRENGTHS:
        weights = linear.weights(features, labels.to_train(), strength)
        by_grams = calibration.of_cases(linear.scores(features, weights), validation)
        for share in SHARES:
            logits = (1 - share) * by_network + share * by_grams
            options.append((calibration.loss_when_calibrated(validation, logits), weights, share))
    _, weights, share = min(options, key=lambda option: option[0])
    return Blend(network, idf, weights.to_numpy(), share).eval()


def _tf_idf(texts: list[str], training: Any) -> tuple[Any, Floats]:
    parts = []
    for start in range(0, len(texts), BATCH_SIZE):
        buckets = grams.hashed(texts[start : start + BATCH_SIZE])
        real = buckets != grams.PADDING
        places = real.nonzero()[0].astype(np.int32), buckets[real].astype(np.int32)
        parts.append(sparse.csr_array((np.ones(real.sum()), places), (len(buckets), grams.BUCKETS)))
    present = sparse.vstack(parts, "csr")
    counts = present[training].sum(0)
    idf = np.where(counts >= 2, 1 + np.log((1 + training.sum()) / (1 + counts)), 0)
    return normalize(present @ sparse.diags_array(idf)), idf


@torch.inference_mode()
def _scores(network: Network, inputs: Inputs, labels: Labels) -> pd.DataFrame:
    rows = np.flatnonzero(labels.rows["split"] == "validation")
    scores = np.zeros((len(labels.rows), len(labels.axes)))
    for positions in inputs.sections(rows):
        scores[positions] = network(**tensors(inputs.for_network(positions)))
    return pd.DataFrame(scores, columns=labels.axes)
