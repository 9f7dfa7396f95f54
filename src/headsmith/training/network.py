"""The effectiveness paper's network: an encoder, side features, and one tanh layer."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from headsmith.params import TrainParams

HIDDEN_UNITS = 256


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
    def __init__(
        self, encoder: PreTrainedModel, features: int, axes: int, params: TrainParams
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head(encoder.config.hidden_size + features, axes)
        self.frozen = params.freeze == "encoder"
        for name, parameter in encoder.named_parameters():
            # The pooler's output is unused, and DDP would wait for its gradients.
            parameter.requires_grad_(not self.frozen and "pooler" not in name)
        if params.freeze == "word_embeddings":
            encoder.get_input_embeddings().requires_grad_(False)
        for layer in encoder.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = params.dropout
        # Encoders are loaded in eval mode, and Lightning keeps whatever mode it finds.
        self.train()

    def train(self, mode: bool = True) -> "Network":
        super().train(mode)
        self.encoder.train(mode and not self.frozen)
        return self

    def forward(self, input_ids: Tensor, attention_mask: Tensor, features: Tensor) -> Tensor:
        text = pooled(self.encoder, input_ids, attention_mask)
        scores: Tensor = self.head(torch.cat([text, features], dim=1))
        return scores
