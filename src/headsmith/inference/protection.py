"""Puts back the words without which a shortened sentence would say something else."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from headsmith.inference import cues, prose

PAUSES = frozenset(",;:.–—()、。")
SCOPE = 3
MYRIADS = ("万", "億", "兆")
JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}]")
COUNTER = regex.compile(r"\p{Han}")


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
        elif word.casefold() in cues.CONDITIONS and kept:
            yield range(at, min(clause(words, at)[1] + 1, len(words)))
        elif (negates(words, at) or cues.is_hedge(word)) and kept.intersection(_scope(words, at)):
            yield [at]
        elif _attributes(words, at):
            source, claim = _attribution(words, at)
            if sum(words[place].isalnum() for place in kept.intersection(claim)) >= SCOPE:
                yield source


def negates(words: Sequence[str], at: int) -> bool:
    """As "no" does, but not "No 10"."""
    numbers = words[at] == "No" and any(map(cues.is_number, words[at + 1 : at + 3]))
    return cues.is_negation(words[at]) and not numbers


def _attribution(words: Sequence[str], verb: int) -> tuple[range, range]:
    """The words that say who claims something, and those of the claim."""
    start, end = clause(words, verb)
    rest = range(verb + 1, len(words))
    if start == verb == end - 1:
        # "The mayor, who is 60, said: ..."
        return range(verb + 1), rest
    leads = all(word in prose.QUOTATION_MARKS for word in words[start:verb])
    if leads or words[verb].casefold() == "according":
        # "..., said the mayor" or "According to the mayor, ..."
        before = max(start - 1, 0) if leads else verb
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
    if words[at].casefold() in cues.FINDINGS and at + 1 < len(words):
        idle |= words[at + 1] not in (*PAUSES, "that")
    return cues.is_attribution(words[at]) and not idle


def clause(words: Sequence[str], at: int) -> tuple[int, int]:
    start, end = at, at + 1
    while start and words[start - 1] not in PAUSES:
        start -= 1
    while end < len(words) and words[end] not in PAUSES:
        end += 1
    return start, end


def _scope(words: Sequence[str], at: int) -> range:
    """What a negation or hedge bears on: the next words, or in Japanese those before."""
    start, end = clause(words, at)
    if end - start == 1 and cues.is_hedge(words[at]):  # "Reportedly, ..."
        return range(len(words))
    if JAPANESE.match(words[at]):
        return range(max(start, at - 2), at)
    return range(at + 1, end if words[at].casefold() in cues.DENIALS else min(end, at + 1 + SCOPE))


def _amount(words: Sequence[str], at: int) -> range:
    """A number with its sign, its "at least" and its unit."""
    start, end = at, at + 1
    if start and words[start - 1] in "$£€¥-−":
        start -= 1
    if start and words[start - 1].casefold() in cues.QUALIFIERS:
        start -= 1 + (start > 1 and words[start - 2].casefold() in cues.COMPARING)
    while end < len(words) and _goes_on(words[end - 1], words[end]):
        end += 1
    if start > 1 and words[start - 1] in MYRIADS:
        start -= 2
    return range(start, end)


def _goes_on(before: str, word: str) -> bool:
    """As each word of "40 million dollars" or "3億5000万円" does."""
    counts = cues.is_number(before) and bool(COUNTER.match(word))
    return counts or word.casefold() in cues.UNITS or (before in MYRIADS and cues.is_number(word))
