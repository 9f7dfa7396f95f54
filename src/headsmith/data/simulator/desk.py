"""What the newsroom puts out: articles and headline tests, with their truth still attached."""

import math
from collections.abc import Iterator
from typing import Any

from headsmith.data.simulator.newsroom import Newsroom
from headsmith.data.simulator.stories import invent, reception, write_body, write_headline
from headsmith.data.simulator.templates import styles

PAID_SHARE = 0.25
FEWEST_WORDS, MOST_WORDS = 100, 1200
TYPICAL_CLICK_RATE = 0.03


def articles(newsroom: Newsroom) -> Iterator[dict[str, Any]]:
    """A row for each article, oldest first."""
    random = newsroom.random("articles")
    for number, published_at in enumerate(newsroom.schedule(newsroom.articles, random), 1):
        story = invent(newsroom.has_drifted(published_at), random)
        style = random.choice(styles())
        length = FEWEST_WORDS * (MOST_WORDS / FEWEST_WORDS) ** random.betavariate(1.6, 1.4)
        body = write_body(story, round(length), random)
        words = len(body.split())
        truth = reception(story, style, random)
        yield {
            "article_id": f"{newsroom.name}-a{number}",
            "url": f"{newsroom.site}/{story.plot.section}/{number}",
            "headline": write_headline(story, style, random),
            "published_at": published_at,
            "body": body,
            "word_count": words,
            "section": story.plot.section,
            "access": "paid" if random.random() < PAID_SHARE else "free",
            "kind": "feature" if words > 800 else "news",
            "appeal": truth.appeal,
            "engagement": truth.engagement,
        }


def tests(newsroom: Newsroom) -> Iterator[dict[str, Any]]:
    """A row for each arm of each headline test, oldest first."""
    random = newsroom.random("tests")
    generator = newsroom.generator("test clicks")
    for number, started_at in enumerate(newsroom.schedule(newsroom.tests, random), 1):
        story = invent(newsroom.has_drifted(started_at), random)
        # Its place on the page lifts all of a test's arms alike, so rates only compare within one.
        base_rate = TYPICAL_CLICK_RATE * random.lognormvariate(0, 0.3)
        audience = random.uniform(1000, 6000)
        for style in random.sample(styles(), random.randint(2, 5)):
            odds = base_rate * math.exp(reception(story, style, random).appeal)
            rate = odds / (1 + odds)
            impressions = generator.poisson(audience)
            yield {
                "test_id": f"{newsroom.name}-t{number}",
                "headline": write_headline(story, style, random),
                "impressions": impressions,
                "clicks": generator.binomial(impressions, rate),
                "started_at": started_at,
                "click_rate": rate,
            }
