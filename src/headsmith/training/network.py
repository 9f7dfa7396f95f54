"""The effectiveness paper's network: an encoder, side features, and one tanh layer."""

from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from headsmith.inference.inputs import Unit
from headsmith.params import TrainParams

HIDDEN_UNITS = 256
LIKE_LENGTH = 16


def head(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, HIDDEN_UNITS), nn.Tanh(), nn.Linear(HIDDEN_UNITS, outputs)
    )


def pooled(encoder: PreTrainedModel, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
    """A vector per text: the mean of its tokens' last states."""
    states: Tensor = encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
    mask = attention_mask.unsqueeze(-1).to(states.dtype)
    return (states * mask).sum(1) / mask.sum(1)


class Network(nn.Module):
    """A score on each axis for each headline."""

    measures = 0
    """How many numbers `in_context` adds to the encoder's."""

    def __init__(
        self, encoder: PreTrainedModel, features: int, axes: int, params: TrainParams
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head(encoder.config.hidden_size + self.measures + features, axes)
        self.frozen = params.freeze == "encoder"
        for name, parameter in encoder.named_parameters():
            # The pooler's output is unused, and DDP would wait for its gradients.
            parameter.requires_grad_(not self.frozen and "pooler" not in name)
        if params.freeze == "word_embeddings":
            encoder.get_input_embeddings().requires_grad_(False)
        if params.freeze == "lower_layers":
            embeddings, *layers = self.by_depth()
            for parameter in chain(embeddings, *layers[: len(layers) // 4]):
                parameter.requires_grad_(False)
        for layer in encoder.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = params.dropout or 0
        # Encoders are loaded in eval mode, and Lightning keeps whatever mode it finds.
        self.train()

    def by_depth(self) -> list[list[nn.Parameter]]:
        """The encoder's parameters: those outside its layers, then each layer's from the lowest."""
        count = self.encoder.config.num_hidden_layers
        stacks = (m for m in self.encoder.modules() if isinstance(m, nn.ModuleList))
        # An encoder such as ALBERT has one layer, which it repeats.
        stack = next((stack for stack in stacks if len(stack) == count), [self.encoder])
        layers = [list(layer.parameters()) for layer in stack]
        inside = {parameter for layer in layers for parameter in layer}
        return [[p for p in self.encoder.parameters() if p not in inside], *layers]

    def train(self, mode: bool = True) -> "Network":
        super().train(mode)
        self.encoder.train(mode and not self.frozen)
        return self

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        features: Tensor,
        places: Any = None,
        encoded: Tensor | None = None,
    ) -> Tensor:
        if encoded is None:
            encoded = self.encode(input_ids, attention_mask, places)
        return self.judge(encoded, features, places)

    def judge(self, encoded: Tensor, features: Tensor, places: Any = None) -> Tensor:
        scores: Tensor = self.head(torch.cat([self.in_context(encoded, places), features], dim=1))
        return scores

    def encode(self, input_ids: Tensor, attention_mask: Tensor, places: Any = None) -> Tensor:
        return pooled(self.encoder, input_ids, attention_mask)

    def in_context(self, vectors: Tensor, places: Tensor) -> Tensor:
        return vectors


class SentenceNetwork(Network):
    """Adds how like each sentence is to its article, to its opening and to its neighbours."""

    measures = 5

    def in_context(self, vectors: Tensor, places: Tensor) -> Tensor:
        article, position = places[:, 0], places[:, 1]
        same, apart = article[:, None] == article, position - position[:, None]
        others = same & (apart != 0)
        sets = others, position == 0, position < 3, apart == -1, apart == 1
        directions = functional.normalize(vectors, dim=1)
        alike = directions @ directions.T
        likeness = torch.cat([_mean(alike, others & chosen) for chosen in sets], dim=1)
        # Encoders differ widely in how alike they find any two sentences.
        share = same / same.sum(1, keepdim=True)
        deviation = likeness - share @ likeness
        return torch.cat([vectors, deviation / (share @ deviation**2 + 1e-4).sqrt()], dim=1)

    def encode(self, input_ids: Tensor, attention_mask: Tensor, places: Any = None) -> Tensor:
        if torch.compiler.is_exporting():
            return pooled(self.encoder, input_ids, attention_mask)
        # An article's longest sentence is several times its average, so most would be padding.
        lengths, order = attention_mask.sum(1).sort()
        parts = [
            pooled(self.encoder, input_ids[rows, :width], attention_mask[rows, :width])
            for rows, some in zip(order.split(LIKE_LENGTH), lengths.split(LIKE_LENGTH), strict=True)
            for width in [int(some[-1])]
        ]
        return torch.cat(parts)[order.argsort()]


class WordNetwork(Network):
    """A word's vector is the last state of its first token."""

    def encode(self, input_ids: Tensor, attention_mask: Tensor, places: Any = None) -> Tensor:
        states: Tensor = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0]
        return states[places[:, 0], places[:, 1]]


NETWORKS: dict[Unit, type[Network]] = {
    "headline": Network,
    "sentence": SentenceNetwork,
    "word": WordNetwork,
}


def _mean(values: Tensor, chosen: Tensor) -> Tensor:
    return (values * chosen).sum(1, keepdim=True) / chosen.sum(1, keepdim=True).clamp(min=1)
