"""Rows as tensors. Training and serving both come through here, so they can't disagree."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, Protocol
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from headsmith.inference import context, grams, measures

Floats = NDArray[np.floating[Any]]
Positions = NDArray[np.integer[Any]]
Unit = Literal["headline", "sentence", "word"]
"""What a row is. It is also the name of the column that holds its text."""

Arrays = dict[str, NDArray[Any]]

# The most rows that the head sees at once. A longer article is read in sections.
SECTION_ROWS = 300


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


class Inputs:
    """Headlines, each of which is read alone. `tokens` has a list for each text to encode.

    To be scored, rows are cut into sections for the head, and those into batches for the encoder.
    """

    batch_size = 32

    def __init__(
        self,
        rows: Columns,
        tokenizer: Tokenizer,
        features: Sequence[str],
        home_city: Sequence[str] = (),
    ) -> None:
        # A headline that contains "[SEP]" is still just text.
        tokenizer.encode_special_tokens = True
        self._read(rows, tokenizer)
        self.features = self._features(rows, features, home_city).astype(np.float32)

    @cached_property
    def lengths(self) -> Positions:
        """For each row, of the text that it is encoded in."""
        return np.array([len(ids) for ids in self.tokens], dtype=np.int64)[self._sources]

    def count_texts(self, positions: Positions) -> int:
        return len(np.unique(self._sources[positions]))

    def sections(self, positions: Positions) -> list[Positions]:
        order = self._by_length(positions)
        return [order[start : start + SECTION_ROWS] for start in range(0, len(order), SECTION_ROWS)]

    def batches(self, positions: Positions) -> Iterator[Positions]:
        """The texts of a batch are equally long.

        Padding would change the last bit of a sum, and 8-bit rounding would then make a score
        depend visibly on its neighbours.
        """
        order = self._by_length(positions)
        for alike in np.split(order, np.flatnonzero(np.diff(self.lengths[order])) + 1):
            texts = np.flatnonzero(np.diff(self._sources[alike], prepend=-1))
            yield from (alike[a:b] for a, b in pairwise([*texts[:: self.batch_size], len(alike)]))

    def for_encoder(self, positions: Positions) -> Arrays:
        """The rows at these positions, padded to the longest of them."""
        return self._padded(positions)

    def for_network(self, positions: Positions) -> Arrays:
        return self.for_encoder(positions) | self._beside(positions)

    def for_head(self, positions: Positions) -> Arrays:
        """What the exported head takes, beside the encoder's vectors."""
        texts = [self.texts[position] for position in positions]
        return {"grams": grams.hashed(texts)} | self._beside(positions)

    def _beside(self, positions: Positions) -> Arrays:
        return {"features": self.features[positions]}

    def _by_length(self, positions: Positions) -> Positions:
        return positions[np.argsort(self.lengths[positions], kind="stable")]

    def _read(self, rows: Columns, tokenizer: Tokenizer, column: str = "headline") -> None:
        self.texts = tidy(rows[column])
        self.tokens = [found.ids or [0] for found in tokenizer.encode_batch_fast(self.texts)]
        self._sources: Positions = np.arange(len(self.texts))

    def _features(self, rows: Columns, names: Sequence[str], home_city: Sequence[str]) -> Floats:
        return side_features(rows, names, home_city)

    def _padded(self, sources: Positions) -> Arrays:
        tokens = [self.tokens[source] for source in sources]
        lengths = np.array([len(ids) for ids in tokens])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, dtype=np.int64)
        ids[mask] = np.concatenate(tokens)
        return {"input_ids": ids, "attention_mask": mask.astype(np.int64)}


class Sentences(Inputs):
    """Whole articles, a sentence to a row. `places` has each row's article and position."""

    batch_size = 6

    def sections(self, positions: Positions) -> list[Positions]:
        starts = np.flatnonzero(self._places[positions, 1] % SECTION_ROWS == 0)
        return [positions[a:b] for a, b in pairwise([*starts, len(positions)])]

    def batches(self, positions: Positions) -> Iterator[Positions]:
        """These may be padded: a sentence's neighbours are always its own article's."""
        order, size = self._by_length(positions), self.batch_size
        return (order[start : start + size] for start in range(0, len(order), size))

    def _beside(self, positions: Positions) -> Arrays:
        return super()._beside(positions) | {"places": self._places[positions]}

    def _read(self, rows: Columns, tokenizer: Tokenizer, column: str = "sentence") -> None:
        super()._read(rows, tokenizer, column)
        position = np.array(list(rows["position"]), dtype=np.int64)
        self._places = np.column_stack([np.cumsum(position == 0), position])

    def _features(self, rows: Columns, *_: Sequence[str]) -> Floats:
        opens = list(rows["opens_paragraph"])
        return np.vstack([context.of_sentences(self.texts[s], opens[s]) for s in _wholes(rows)])


class Words(Inputs):
    """Whole sentences, a word to a row. `places` has each row's sentence and first token."""

    def for_encoder(self, positions: Positions) -> Arrays:
        sources, within = np.unique(self._sources[positions], return_inverse=True)
        places = np.column_stack([within, self._first_tokens[positions]])
        return self._padded(sources) | {"places": places}

    def _read(self, rows: Columns, tokenizer: Tokenizer, column: str = "word") -> None:
        wholes, sentences, starts = _wholes(rows), list(rows["sentence"]), list(rows["start"])
        encodings = tokenizer.encode_batch([sentences[whole.start] for whole in wholes])
        self.texts = list(rows[column])
        self.tokens = [found.ids or [0] for found in encodings]
        self._sources = np.repeat(range(len(wholes)), [w.stop - w.start for w in wholes])
        firsts = []
        for whole, found in zip(wholes, encodings, strict=True):
            ends = np.maximum.accumulate([end for _, end in found.offsets] or [0])
            # A word beyond the last token that fits has to make do with that one.
            firsts.append(ends.searchsorted(starts[whole], "right").clip(max=len(ends) - 1))
        self._first_tokens = np.concatenate(firsts)

    def _features(self, rows: Columns, *_: Sequence[str]) -> Floats:
        return np.vstack([context.of_words(self.texts[whole]) for whole in _wholes(rows)])


INPUTS: dict[Unit, type[Inputs]] = {"headline": Inputs, "sentence": Sentences, "word": Words}


def _wholes(rows: Columns) -> list[slice]:
    """The rows of each article or sentence."""
    position = np.array(list(rows["position"]))
    return [slice(a, b) for a, b in pairwise([*np.flatnonzero(position == 0), len(position)])]
