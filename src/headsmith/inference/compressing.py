"""From each word's odds of being kept to headlines that fit."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from headsmith.inference import cues, prose, protection
from headsmith.inference.inputs import Floats

# Added to each word's log-odds. The tagger's own choice comes first, then longer and shorter ones.
LEANINGS = (0, 1, -1, 2, -2)
# Each cut is a chance to break the grammar, so it must earn this much in log-odds.
COST_OF_A_CUT = 1.0
FEWEST_WORDS = 4
PAIRS = {"(": ")", "[": "]", "（": "）", **prose.QUOTES}


def headlines(sentence: str, logits: Floats, max_characters: int) -> list[str]:
    """Distinct, with the likeliest first. There are none if nothing sound is short enough."""
    spans = prose.words(sentence)
    words = [span.of(sentence) for span in spans]
    choices = (_tidy(words, protection.protect(words, kept)) for kept in _choices(logits))
    found = (
        _join(sentence, spans, kept) for kept in choices if _is_whole([words[at] for at in kept])
    )
    return [text for text in dict.fromkeys(found) if len(text) <= max_characters]


def likeliest(logits: Floats, cost_of_a_cut: float = COST_OF_A_CUT) -> set[int]:
    """The words to keep: the best sum of log-odds, less the cost of each gap (Viterbi)."""
    dropping: tuple[float, tuple[int, ...]] = (0, ())
    keeping = dropping
    for at, logit in enumerate(logits):
        total, kept = max(keeping, (dropping[0] - cost_of_a_cut, dropping[1]))
        dropping, keeping = max(dropping, keeping), (total + logit, (*kept, at))
    return set(max(dropping, keeping)[1])


def _choices(logits: Floats) -> Iterator[set[int]]:
    return (likeliest(np.asarray(logits) + leaning) for leaning in LEANINGS)


def _tidy(words: Sequence[str], kept: set[int]) -> list[int]:
    """Without punctuation that has lost what it belonged to."""
    places = sorted(kept)
    marks = [words[at] for at in places]
    unpaired = {m for a, b in PAIRS.items() if marks.count(a) != marks.count(b) for m in (a, b)}
    unpaired |= {'"'} if marks.count('"') % 2 else set()
    places = [at for at in places if words[at] not in unpaired]
    pauses = protection.PAUSES - set("()")
    return [
        at
        for before, at, after in zip([None, *places], places, [*places[1:], None], strict=False)
        if words[at] not in pauses
        or (before is not None and after is not None and words[after] not in pauses)
    ]


def _is_whole(words: Sequence[str]) -> bool:
    real = [word.casefold() for word in words if word[0].isalnum()]
    return len(real) >= FEWEST_WORDS and real[-1] not in cues.BINDING | cues.NEGATIONS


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
