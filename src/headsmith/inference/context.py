"""Sentences and words as rows, and what can be measured of each one's place in its text.

The measures are part of the stored model format.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headsmith.inference import prose

Rows = dict[str, list[Any]]


def sentence_rows(body: str, language: str) -> Rows:
    spans = prose.sentences(body, language)
    gaps = zip([0, *(span.end for span in spans)], spans, strict=False)
    return {
        "sentence": [span.of(body) for span in spans],
        "position": list(range(len(spans))),
        "start": [span.start for span in spans],
        "end": [span.end for span in spans],
        "opens_paragraph": [end == 0 or "\n" in body[end : span.start] for end, span in gaps],
    }


def word_rows(sentences: Sequence[str]) -> Rows:
    found = [
        (sentence, span.of(sentence), position, *span)
        for sentence in sentences
        for position, span in enumerate(prose.words(sentence))
    ]
    names = ("sentence", "word", "position", "start", "end")
    return {name: [row[column] for row in found] for column, name in enumerate(names)}


def of_sentences(sentences: Sequence[str], opens_paragraph: Sequence[bool]) -> NDArray[Any]:
    """For all the sentences of one article: its place, its shape, and what it adds to the story."""
    count, place = len(sentences), np.arange(len(sentences))
    words = [prose.split(sentence) for sentence in sentences]
    shapes = np.array([_shape(*pair) for pair in zip(sentences, words, strict=True)], dtype=float)
    relative = np.column_stack(
        [
            *(place / count, 1 / (1 + place), place == count - 1),
            *(opens_paragraph, [*opens_paragraph[1:], True]),
            shapes,
            # A question, a colon or a heading announces the sentence after it.
            np.vstack([shapes[:1, -3:] * 0, shapes[:-1, -3:]]),
            _contributions(words),
        ]
    )
    standard = (relative - relative.mean(axis=0)) / (relative.std(axis=0) + 0.1)
    return np.column_stack([standard, np.log1p(place) - 2, np.full(count, math.log(count) - 3)])


def of_words(words: Sequence[str]) -> NDArray[Any]:
    """For all the words of one sentence: its place, and the capitals that an encoder may miss."""
    place = np.arange(len(words))
    quotes = np.cumsum([word in prose.QUOTATION_MARKS for word in words])
    brackets = np.cumsum([(word in "([（") - (word in ")]）") for word in words])
    commas = np.cumsum([word in ",、，" for word in words])
    return np.column_stack(
        [
            *(2 * place / len(words) - 1, np.log1p(place) - 2),
            np.full(len(words), math.log(len(words)) - 3),
            *([word[0].isupper() for word in words], [word.isupper() for word in words]),
            *(quotes % 2, brackets > 0, np.minimum(commas, 3) / 2),
        ]
    )


def _shape(sentence: str, words: Sequence[str]) -> list[float]:
    return [
        math.log(len(words)),
        sum(word[0].isupper() for word in words[1:]) / len(words) * 4,
        any(character.isdigit() for character in sentence),
        any(word in prose.QUOTATION_MARKS for word in words),
        sentence[0].isdigit(),
        *(sentence[-1] in "?？", sentence[-1] in ":：", sentence[-1].isalnum()),
    ]


def _contributions(sentences: Sequence[Sequence[str]]) -> list[list[float]]:
    """How much each sentence has of the words that the article repeats, and how much is new."""
    stems = [{prose.stem(word) for word in words if _has_content(word)} for words in sentences]
    weight = {stem: math.log(n) for stem, n in Counter(s for some in stems for s in some).items()}
    met: set[str] = set()
    rows = []
    for words, own in zip(sentences, stems, strict=True):
        new = own - met
        names = new & {prose.stem(word) for word in words[1:] if word[0].isupper()}
        sums = [math.fsum(weight[stem] for stem in some) for some in (own, new, names)]
        size = max(len(own), 1)
        rows.append([sums[0] / size, len(new) / size, *map(math.log1p, [*sums, len(names)])])
        met |= own
    return rows


def _has_content(word: str) -> bool:
    return len(word) > 3 or (word[0].isalnum() and not word[0].islower())
