"""Which words raised a score and which lowered it: each is left out in turn."""

from typing import Any

from headsmith.inference import prose
from headsmith.inference.predictor import Predictor

# The encoder sees no further.
MAX_WORDS = 40


def effects(predictor: Predictor, headline: str, access: str) -> list[dict[str, Any]]:
    """Each word, with how much it adds to the log-odds on each axis."""
    words = [word for word in prose.words(headline) if word.of(headline)[0].isalnum()][:MAX_WORDS]
    texts = [headline, *(headline[: word.start] + headline[word.end :] for word in words)]
    scores = predictor.scores({"headline": texts, "access": [access] * len(texts)})
    return [
        {
            **word._asdict(),
            "text": word.of(headline),
            "effects": {axis: round(float(s[0] - s[number]), 4) for axis, s in scores.items()},
        }
        for number, word in enumerate(words, 1)
    ]
