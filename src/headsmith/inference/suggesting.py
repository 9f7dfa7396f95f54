"""Candidate headlines for an article: its key sentences, compressed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from headsmith.inference import compressing, context, cues, prose
from headsmith.inference.chat import Chat
from headsmith.inference.predictor import Predictor

# How many sentences to draw on, and how many to try in order to find them.
SOURCES, TRIED = 3, 12
FROM_EACH = 2
# Beyond this, about half of the compressions are broken.
MAX_DOUBT = 5.0
FEWEST_WORDS = 5


@dataclass(frozen=True)
class Candidate:
    headline: str
    source: dict[str, Any]
    """The key sentence that it came from."""
    written_by: str = "compression"


def candidates(
    sentences: Sequence[dict[str, Any]], tagger: Predictor, max_characters: int, chat: Chat | None
) -> list[Candidate]:
    """`sentences` are as `Release.key_sentences` gives them."""
    by_score = sorted(sentences, key=lambda sentence: -sentence["score"])
    usable = [sentence for sentence in by_score if _can_stand_alone(sentence["text"])][:TRIED]
    if not usable:
        return []
    options = list(_compressed(usable, tagger, max_characters))
    doubts = [doubt for headlines in options for doubt in headlines.values()]
    # A tagger that is unsure of everything still offers its best.
    bearable = max(MAX_DOUBT, min(doubts, default=0))
    sure = [
        [Candidate(text, source) for text, doubt in headlines.items() if doubt <= bearable]
        for source, headlines in zip(usable, options, strict=True)
    ]
    made = [
        candidate for some in list(filter(None, sure))[:SOURCES] for candidate in some[:FROM_EACH]
    ]
    if chat:
        sources = usable[:SOURCES]
        written = chat.headlines([source["text"] for source in sources], SOURCES, max_characters)
        made += [Candidate(text, _likest(text, sources), "chat") for text in written]
    distinct: dict[str, Candidate] = {}
    for candidate in made:
        distinct.setdefault(candidate.headline.casefold(), candidate)
    return list(distinct.values())


def _compressed(
    sentences: Sequence[dict[str, Any]], tagger: Predictor, max_characters: int
) -> Iterator[dict[str, float]]:
    rows = context.word_rows([sentence["text"] for sentence in sentences])
    starts = np.flatnonzero(np.equal(rows["position"], 0))
    by_sentence = np.split(tagger.scores(rows)["keep"], starts[1:])
    for sentence, logits in zip(sentences, by_sentence, strict=True):
        yield compressing.headlines(sentence["text"], logits, max_characters)


def _can_stand_alone(sentence: str) -> bool:
    """Prose, and not a row of a table, a dateline, or a sentence that leans on the one before."""
    words = prose.split(sentence)
    lettered = [word for word in words if word[0].isalpha()]
    running = [word for word in lettered if not word[0].isupper()]
    return (
        len(lettered) >= max(FEWEST_WORDS, len(words) / 2)
        and len(running) >= 2
        and not cues.leans(lettered[0])
    )


def _likest(headline: str, sentences: Sequence[dict[str, Any]]) -> dict[str, Any]:
    def stems(text: str) -> set[str]:
        return set(map(prose.stem, prose.split(text)))

    return max(sentences, key=lambda sentence: len(stems(headline) & stems(sentence["text"])))
