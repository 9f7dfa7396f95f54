"""From each word's odds of being kept to headlines that fit."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import regex

from headsmith.inference import cues, prose, protection, soundness
from headsmith.inference.inputs import Floats

# Added to each word's log-odds. A longer headline has fewer cuts to go wrong, so those come first.
LEANINGS = (1, 0.3, -0.5, -1.5)
# Each cut is a chance to break the grammar, so it must earn this much in log-odds.
COST_OF_A_CUT = 1.0
SEPARATORS = protection.PAUSES - set("()")
ASIDE = regex.compile(r"\([^()]*\)|（[^（）]*）")
PAIRS = {"(": ")", "[": "]", "（": "）", **prose.QUOTES}


def headlines(sentence: str, logits: Floats, max_characters: int) -> dict[str, float]:
    """Those that are sound and fit, longest first, each with its doubt.

    That is the number of words that the tagger expects to be wrongly kept or dropped in it.
    """
    words, chances = prose.split(sentence), (1 + np.tanh(logits / 2)) / 2
    phrases, found = _phrases(words), {}
    for leaning in LEANINGS:
        chosen = likeliest(np.bincount(phrases, logits + leaning).astype(float))
        kept = protection.protect(words, {at for at, p in enumerate(phrases) if p in chosen})
        if (text := shortened(sentence, kept)) and len(text) <= max_characters:
            lettered = (at for at, word in enumerate(words) if word[0].isalnum())
            found[text] = float(sum(abs((at in kept) - chances[at]) for at in lettered))
    return found


def shortened(sentence: str, kept: set[int]) -> str | None:
    """These words of it, and those that they can't do without. None if that isn't sound."""
    asides = {at for aside in ASIDE.finditer(sentence) for at in range(*aside.span())}
    outside = {at: s for at, s in enumerate(prose.words(sentence)) if s.start not in asides}
    spans, words = list(outside.values()), [span.of(sentence) for span in outside.values()]
    kept = {place for place, at in enumerate(outside) if at in kept}
    places = _tidy(words, protection.protect(words, kept))
    return _join(sentence, spans, places) if soundness.is_sound(words, places) else None


def likeliest(logits: Floats) -> set[int]:
    """What to keep: the best sum of log-odds, less the cost of each gap (Viterbi)."""
    dropping: tuple[float, tuple[int, ...]] = (0, ())
    keeping = dropping
    for at, logit in enumerate(logits):
        total, kept = max(keeping, (dropping[0] - COST_OF_A_CUT, dropping[1]))
        dropping, keeping = max(dropping, keeping), (total + logit, (*kept, at))
    return set(max(dropping, keeping)[1])


def _phrases(words: Sequence[str]) -> list[int]:
    """Numbers the words by the phrase that each is in. A phrase is kept or dropped whole."""
    if not any(word in cues.BINDING for word in words):
        return list(range(len(words)))
    opens = [
        word in protection.PAUSES
        or before in protection.PAUSES
        or (cues.is_day(before) and word not in cues.DAYPARTS)
        or before in cues.DAYPARTS
        or (before.casefold() not in cues.BINDING and (word in cues.OPENING or cues.is_day(word)))
        for before, word in pairwise(["", *words])
    ]
    # "Fairfield, California" is one place, and "Arizona, Florida" part of one list.
    for at in range(1, len(words) - 1):
        if words[at] == "," and cues.is_name(words[at - 1]) and cues.is_name(words[at + 1]):
            opens[at] = opens[at + 1] = False
    return list(accumulate(opens))


def _tidy(words: Sequence[str], kept: set[int]) -> list[int]:
    """Without punctuation that has lost what it belonged to."""
    marks = [words[at] for at in kept]
    unpaired = {m for a, b in PAIRS.items() if marks.count(a) != marks.count(b) for m in (a, b)}
    unpaired |= {'"'} if marks.count('"') % 2 else set()
    places = sorted(at for at in kept if words[at] not in unpaired)

    def separates(number: int, at: int) -> bool:
        rest = [words[later] for later in places[number + 1 :]]
        if not number or not rest or rest[0] in SEPARATORS:
            return False
        # Beside a cut, it closed or opened what was dropped, unless a source follows.
        return {at - 1, at + 1} <= kept or any(map(cues.is_attribution, rest[-1:] + rest[:1]))

    return [at for n, at in enumerate(places) if words[at] not in SEPARATORS or separates(n, at)]


def _join(sentence: str, spans: Sequence[prose.Span], kept: Sequence[int]) -> str:
    """Each word keeps the space that it had before it, if it had one."""
    parts = []
    for before, at in zip([None, *kept], kept, strict=False):
        skipped = sentence[spans[before].end : spans[at].start] if before is not None else ""
        word = spans[at].of(sentence)
        clings = not word[0].isalnum() and not skipped[-1:].isspace()
        parts += [" " if regex.search(r"\s", skipped) and not clings else "", word]
    text = "".join(parts)
    first = text.split()[0]
    return text[0].upper() + text[1:] if first.islower() else text
