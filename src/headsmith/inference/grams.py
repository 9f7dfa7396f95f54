"""A headline's character n-grams, hashed so that a model needs no vocabulary for them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# These are part of the stored model format.
BITS = 18
LONGEST = 5
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

BUCKETS = 2**BITS
PADDING = BUCKETS


def hashed(texts: Sequence[str]) -> NDArray[np.int64]:
    """A row per text: the bucket of each distinct n-gram, and PADDING elsewhere."""
    spaced = np.array([f" {text.lower()} " for text in texts])
    codes = spaced.view(np.uint32).reshape(len(texts), -1).astype(np.uint64)
    state, by_length = codes * MULTIPLIER, []
    for length in range(2, LONGEST + 1):
        last = codes[:, length - 1 :]
        state = (state[:, :-1] + last) * MULTIPLIER
        by_length.append(np.where(last > 0, (state >> (64 - BITS)).astype(np.int64), PADDING))
    buckets = np.sort(np.hstack(by_length))
    buckets[:, 1:][buckets[:, 1:] == buckets[:, :-1]] = PADDING
    return buckets
