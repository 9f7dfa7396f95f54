"""Puts back the words without which a shortened sentence would say something else."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from headsmith.inference import cues

PAUSES = frozenset(",;:.–—()、。")
SCOPE = 3


def protect(words: Sequence[str], kept: set[int]) -> set[int]:
    """The positions in `kept`, and all that they can't do without."""
    while (more := kept.union(*_needed(words, kept))) != kept:
        kept = more
    return kept


def _needed(words: Sequence[str], kept: set[int]) -> Iterator[Sequence[int]]:
    for is_name, run in groupby(range(len(words)), lambda at: cues.is_name(words[at])):
        if is_name and kept.intersection(name := list(run)):
            yield name
    for at, word in enumerate(words):
        if cues.is_number(word) and at in kept:
            yield _amount(words, at)
        elif (cues.is_negation(word) or cues.is_hedge(word)) and kept.intersection(
            _scope(words, at)
        ):
            yield [at]
        elif _attributes(words, at):
            source, claim = attribution(words, at)
            if sum(words[place].isalnum() for place in kept.intersection(claim)) >= SCOPE:
                yield source


def attribution(words: Sequence[str], verb: int) -> tuple[range, range]:
    """The words that say who claims something, and those of the claim."""
    start, end = _clause(words, verb)
    rest = range(verb + 1, len(words))
    if start == verb == end - 1:
        # "The mayor, who is 60, said: ..."
        return range(verb + 1), rest
    if start == verb or words[verb].casefold() == "according":
        # "..., said the mayor" or "According to the mayor, ..."
        before = verb - (verb > 0 and words[verb - 1] in PAUSES)
        return (range(before, end), range(verb)) if verb else (range(end + 1), rest)
    ends_here = end - verb <= SCOPE + 1 or (end == len(words) - 1 and 2 * start > verb + SCOPE)
    if start > SCOPE and ends_here:
        # "..., the mayor said on Monday."
        return range(start - 1, verb + 1), range(start)
    # "The mayor said that ..."
    return range(start, verb + 1), rest


def _attributes(words: Sequence[str], at: int) -> bool:
    """As "said" does, but not "declined to say"."""
    idle = at > 0 and (words[at - 1] == "to" or cues.is_negation(words[at - 1]))
    return cues.is_attribution(words[at]) and not idle


def _clause(words: Sequence[str], at: int) -> tuple[int, int]:
    start, end = at, at + 1
    while start and words[start - 1] not in PAUSES:
        start -= 1
    while end < len(words) and words[end] not in PAUSES:
        end += 1
    return start, end


def _scope(words: Sequence[str], at: int) -> range:
    """What a negation or hedge bears on: the next words, or in Japanese those before."""
    start, end = _clause(words, at)
    if "\u3040" <= words[at][0] <= "\u9fff":
        return range(max(start, at - 2), at)
    return range(at + 1, min(end, at + 1 + SCOPE))


def _amount(words: Sequence[str], at: int) -> range:
    """A number with its sign, its "at least" and its unit."""
    start, end = at, at + 1
    if start and words[start - 1] in "$£€¥-−":
        start -= 1
    if start and words[start - 1].casefold() in cues.QUALIFIERS:
        two_words = start > 1 and words[start - 2].casefold() in (
            "at",
            "more",
            "less",
            "fewer",
            "up",
        )
        start -= 1 + two_words
    while end < len(words) and words[end].casefold() in cues.UNITS:
        end += 1
    return range(start, end)
