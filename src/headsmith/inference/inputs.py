"""Rows as tensors. Training and serving both come through here, so they can't disagree."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from headsmith.inference import grams

Floats = NDArray[np.floating[Any]]
Positions = NDArray[np.integer[Any]]


class Columns(Protocol):
    """A DataFrame, or a dict of lists."""

    def __getitem__(self, name: str, /) -> Iterable[Any]: ...


FEATURES: dict[str, Callable[[Columns], Iterable[float]]] = {
    "paid": lambda rows: (access == "paid" for access in rows["access"]),
}


@dataclass(frozen=True)
class Inputs:
    texts: list[str]
    tokens: list[list[int]]
    features: Floats

    @classmethod
    def of(cls, rows: Columns, tokenizer: Tokenizer, features: Sequence[str]) -> Self:
        # A headline that contains "[SEP]" is still just text.
        tokenizer.encode_special_tokens = True
        texts = [normalize("NFC", " ".join(text.split())) for text in rows["headline"]]
        tokens = [encoding.ids or [0] for encoding in tokenizer.encode_batch_fast(texts)]
        # The constant column keeps the tensor from being empty for a task with no features.
        columns = [[1.0] * len(texts), *(list(FEATURES[name](rows)) for name in features)]
        return cls(texts, tokens, np.column_stack(columns).astype(np.float32))

    def lengths(self) -> Positions:
        return np.array([len(ids) for ids in self.tokens], dtype=np.int64)

    def batch(self, positions: Positions) -> dict[str, NDArray[Any]]:
        """The rows at these positions, padded to the longest of them."""
        tokens = [self.tokens[position] for position in positions]
        lengths = np.array([len(ids) for ids in tokens])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, dtype=np.int64)
        ids[mask] = np.concatenate(tokens)
        features = self.features[positions]
        return {"input_ids": ids, "attention_mask": mask.astype(np.int64), "features": features}

    def batch_with_grams(self, positions: Positions) -> dict[str, NDArray[Any]]:
        """What the exported graph takes."""
        texts = [self.texts[position] for position in positions]
        return self.batch(positions) | {"grams": grams.hashed(texts)}
