"""Whether what is left of a sentence is likely to be grammatical, and to say what it said."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from headsmith.inference import cues, protection

FEWEST_WORDS = 4
# Across more words than this, the two sides seldom belong together.
LONGEST_CUT = 16


def is_sound(words: Sequence[str], kept: Sequence[int]) -> bool:
    real = [at for at in kept if words[at][0].isalnum()]
    if len(real) < FEWEST_WORDS:
        return False
    first, last = words[real[0]], words[real[-1]].casefold()
    is_verb = first.islower() and (first.endswith(("ed", "ing")) or cues.is_attribution(first))
    begins_badly = is_verb or cues.leans(first) or first in cues.OPENING
    dangles = last in cues.BINDING | cues.NEGATIONS | {"told", "shortly", "just", "soon"}
    speaks = any(cues.is_first_person(words[at]) for at in real)
    cuts = [
        (a + 1, b)
        for a, b in pairwise([*kept, len(words)])
        if any(map(str.isalnum, words[a + 1 : b]))
    ]
    broken = any(_splits_a_clause(words, *cut) or _misjoins(words, *cut) for cut in cuts)
    return not (begins_badly or dangles or speaks or broken or _lost_its_verb(words, real))


def _lost_its_verb(words: Sequence[str], kept: Sequence[int]) -> bool:
    """Whether the last clause, as "because the files [were open]", ends before its verb."""
    opens = max((n for n, at in enumerate(kept) if words[at] in cues.CAUSAL), default=0)
    own = [words[at] for at in kept[opens:]]
    has_one = any(cues.is_verb(word) or (word.islower() and word.endswith("s")) for word in own[1:])
    return not has_one and any(map(cues.is_verb, words[kept[-1] + 1 :]))


def _splits_a_clause(words: Sequence[str], start: int, end: int) -> bool:
    """Whether cutting these words takes a clause's verb, or the limit on what is left of it."""
    clause = protection.clause(words, start - 1)
    lost = list(
        takewhile(lambda word: word not in cues.SUBORDINATING, words[start : min(end, clause[1])])
    )
    left = words[clause[0] : start]
    if not lost or any(map(cues.is_day, lost[:2])):
        return False
    if lost[0] == "by" and not any(word in cues.AUXILIARIES for word in left[-3:]):
        return True
    # "A bomb embedded [in meat]".
    if left[-1].endswith("ed") and "".join(left[-3:-2]) in ("a", "an", "the") and start > 3:
        return True
    limited = any(
        cues.is_limited(word) and before != "at"
        for before, word in pairwise(["", *map(str.lower, left)])
    )
    return limited or any(word in cues.AUXILIARIES for word in lost)


def _misjoins(words: Sequence[str], start: int, end: int) -> bool:
    """Whether cutting these words would hang what follows on the wrong word."""
    if end == len(words):
        return False
    before, cut, after = words[start - 1], words[start:end], words[end]
    if len(cut) > LONGEST_CUT or (before.endswith("ed") and after.endswith("ed")):
        return True
    # "Flown from [the hospital] in Omsk", or "arrested [in Tamil Nadu,] India".
    hangs = after in cues.DEPENDENT or (cut[-1] in ",:" and "," not in (cut[0], before))
    return hangs and not cues.is_day(cut[-1])
