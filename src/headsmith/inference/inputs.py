"""Rows as tensors. Training and serving both come through here, so they can't disagree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from headsmith.inference import grams, measures

Floats = NDArray[np.floating[Any]]
Positions = NDArray[np.integer[Any]]


class Columns(Protocol):
    """A DataFrame, or a dict of lists."""

    def __getitem__(self, name: str, /) -> Iterable[Any]: ...


HEADLINE_FEATURES = (*measures.MEASURES, "home_city")


def tidy(headlines: Iterable[str]) -> list[str]:
    return [normalize("NFC", " ".join(text.split())) for text in headlines]


def side_features(rows: Columns, names: Sequence[str], home_city: Sequence[str] = ()) -> Floats:
    """A row per text: a constant, which keeps the tensor from being empty, then each feature."""
    texts = tidy(rows["headline"])

    def column(name: str) -> Any:
        if name == "paid":
            return [access == "paid" for access in rows["access"]]
        if name == "home_city":
            return [measures.mentions(text, home_city) for text in texts]
        # A raw count of characters would saturate the head's tanh units.
        return np.log1p([float(measures.MEASURES[name](text)) for text in texts])

    return np.column_stack([np.ones(len(texts)), *map(column, names)]).astype(np.float32)


@dataclass(frozen=True)
class Inputs:
    texts: list[str]
    tokens: list[list[int]]
    features: Floats

    @classmethod
    def of(
        cls,
        rows: Columns,
        tokenizer: Tokenizer,
        features: Sequence[str],
        home_city: Sequence[str] = (),
    ) -> Self:
        # A headline that contains "[SEP]" is still just text.
        tokenizer.encode_special_tokens = True
        texts = tidy(rows["headline"])
        tokens = [encoding.ids or [0] for encoding in tokenizer.encode_batch_fast(texts)]
        return cls(texts, tokens, side_features(rows, features, home_city))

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
