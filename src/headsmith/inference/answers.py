"""Scores in the editor's terms."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import compress
from typing import Any

# By whether a headline gets many clicks, and long reading.
CLASSES = {
    (False, False): "non_effective",
    (True, False): "appealing",
    (False, True): "engaging",
    (True, True): "effective",
}
# A wording is ahead of another if it would win their test at least this often.
CLEAR_EDGE = 0.6
SCORE_FIELDS = ("p_clicks", "p_reading", *(f"p_{name}" for name in CLASSES.values()), "class")
RANK_FIELDS = ("score", "p_best", "too_close_to_call")
SENTENCE_FIELDS = ("start", "end", "text", "score")
SUGGESTION_FIELDS = ("headline", "source_start", "source_end", "score", "warnings", "written_by")


def quadrant(clicks: float, reading: float | None) -> dict[str, Any]:
    """From a logit on each axis. The axes are taken as independent, given the headline."""
    p_clicks = _sigmoid(clicks)
    answer = dict.fromkeys(SCORE_FIELDS) | {"p_clicks": p_clicks}
    if reading is None:
        return answer
    p_reading = _sigmoid(reading)
    shares = {
        f"p_{name}": (p_clicks if many else 1 - p_clicks) * (p_reading if long else 1 - p_reading)
        for (many, long), name in CLASSES.items()
    }
    return answer | shares | {"p_reading": p_reading, "class": CLASSES[clicks > 0, reading > 0]}


def chances_of_best(scores: Sequence[float], tests: Sequence[Hashable]) -> list[float]:
    """A softmax within each test. For two wordings it is the calibrated chance of a win."""
    top = _tops(scores, tests)
    odds = [math.exp(score - top[test]) for score, test in zip(scores, tests, strict=True)]
    totals: dict[Hashable, float] = defaultdict(float)
    for odd, test in zip(odds, tests, strict=True):
        totals[test] += odd
    return [odd / totals[test] for odd, test in zip(odds, tests, strict=True)]


def too_close_to_call(scores: Sequence[float], tests: Sequence[Hashable]) -> list[bool]:
    """Whether each is one of several that lead its test, with no clear edge between them."""
    top = _tops(scores, tests)
    leads = [_sigmoid(top[t] - score) < CLEAR_EDGE for score, t in zip(scores, tests, strict=True)]
    leaders = Counter(compress(tests, leads))
    return [lead and leaders[test] > 1 for lead, test in zip(leads, tests, strict=True)]


def against_the_mean(scores: Collection[float]) -> list[float]:
    """Each one's chance of beating a rival whose score is their mean."""
    mean = math.fsum(scores) / len(scores)
    return [_sigmoid(score - mean) for score in scores]


def _tops(scores: Sequence[float], tests: Sequence[Hashable]) -> dict[Hashable, float]:
    top: dict[Hashable, float] = {}
    for score, test in zip(scores, tests, strict=True):
        top[test] = max(score, top.get(test, score))
    return top


def _sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2
