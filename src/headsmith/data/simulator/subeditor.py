"""A simulated sub-editor, who shortens sentences by rule."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from headsmith.data.simulator.newsroom import Newsroom
from headsmith.data.simulator.stories import sentences

CUTS = (
    r"\s(?:on|since|from) [A-Z][a-z]+day\b",
    r"(?<=\s)(?:main|already|also|still|now) ",
    # Whatever follows the main clause.
    r"^((?:\S+ ){4,}?\S*?\w)(?:[,;:]| (?:after|because|but|although|while|when|despite)\b).*",
)


def compressions(
    newsroom: Newsroom, articles: Sequence[dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    """Of a few sentences from each of as many articles as get posts."""
    random = newsroom.random("compressions")
    for article in random.sample(articles, min(newsroom.promoted, len(articles))):
        first, *rest = (text for text in sentences(article["body"]) if "“" not in text)
        for sentence in (first, *random.sample(rest, min(2, len(rest)))):
            short = sentence
            for cut in CUTS:
                short = re.sub(cut, lambda match: "".join(match.groups()), short)
            yield {"sentence": sentence, "compression": short, "article_id": article["article_id"]}
