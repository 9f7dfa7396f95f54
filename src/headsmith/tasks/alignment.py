"""Finds a short text in a longer one: a post or a mark in an article, a headline in a sentence."""

import math
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

import regex

from headsmith.inference import prose

# A sentence that matches nearly as well as the best one is key too.
NEARLY_AS_GOOD = 0.75


def sentences_of(post: str, sentences: Sequence[str], least: float) -> list[bool]:
    """Which sentences hold at least that share of the post. Rare trigrams count for more."""
    wanted, held = _trigrams(post), [_trigrams(sentence) for sentence in sentences]
    counts = Counter(gram for grams in held for gram in grams & wanted)
    weight = {gram: math.log((2 + len(sentences)) / (1 + counts[gram])) for gram in wanted}
    total = math.fsum(weight.values()) or 1
    shares = [math.fsum(weight[gram] for gram in grams & wanted) / total for grams in held]
    enough = max(least, NEARLY_AS_GOOD * max(shares, default=0))
    return [share >= enough for share in shares]


def passage(body: str, text: str, start: int | None) -> prose.Span | None:
    """Where a marked text is, whatever its spacing. `start` chooses among repeats."""
    pattern = r"\s+".join(map(regex.escape, text.split()))
    found = (prose.Span(*match.span()) for match in regex.finditer(pattern, body))
    return min(found, key=lambda span: abs(span.start - (start or 0)), default=None)


def words_of(short: Sequence[str], sentence: Sequence[str]) -> list[bool]:
    """Which of a sentence's words a shorter text has, in order and in runs as long as possible."""
    kept = [False] * len(sentence)
    for start, _, size in SequenceMatcher(
        None, sentence, short, autojunk=False
    ).get_matching_blocks():
        kept[start : start + size] = [True] * size
    return kept


def _trigrams(text: str) -> set[str]:
    spaced = " ".join(["", *regex.findall(r"\w+", text.casefold()), ""])
    return {spaced[at : at + 3] for at in range(len(spaced) - 2)}
