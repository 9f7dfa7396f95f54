"""Social posts that pass on a sentence of an article, and how far each one travels."""

import math
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from headsmith.data.simulator import stories
from headsmith.data.simulator.newsroom import Newsroom

PASTES_THE_HEADLINE = 0.15
MOST_WORDS = 22
TYPICAL_LIKES = 6


def pull(sentence: str, position: int) -> float:
    """The planted truth, as the log of a multiplier: figures, quotations and openings travel."""
    has_figure = any(character.isdigit() for character in sentence)
    return 1.2 * has_figure + 0.8 * ("“" in sentence) + 1.5 / (1 + position / 3)


def posts(newsroom: Newsroom, articles: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A few posts each for some of the articles."""
    random = newsroom.random("posts")
    promoted = random.sample(range(len(articles)), min(newsroom.promoted, len(articles)))
    for article in (articles[number] for number in sorted(promoted)):
        sentences = stories.sentences(article["body"])
        pulls = [pull(sentence, position) for position, sentence in enumerate(sentences)]
        picks = random.choices(
            range(len(sentences)), [math.exp(p) for p in pulls], k=random.randint(1, 6)
        )
        for number, position in enumerate(picks, 1):
            text, truth = " ".join(sentences[position].split()[:MOST_WORDS]), pulls[position]
            if random.random() < PASTES_THE_HEADLINE:
                text, truth = article["headline"], article["appeal"]
            likes = int(TYPICAL_LIKES * random.lognormvariate(truth - 1, 0.7))
            yield {
                "post_id": f"{article['article_id']}-p{number}",
                "text": f"{text} {newsroom.site}/s/{number} via @newsdesk",
                "url": f"{article['url']}?utm_source=social",
                "reposts": int(likes * random.uniform(0, 0.5)),
                "likes": likes,
                "posted_at": article["published_at"] + timedelta(minutes=random.randint(1, 300)),
                "pull": truth,
            }
