"""A story, the ways to word it, and how readers will take to each."""

import re
from dataclasses import dataclass
from random import Random

from headsmith.data.simulator.templates import Plot, Style, Taste, fill, plots, read

# What the words don't give away, so that a good model reaches an AUC of about 0.8 and no more.
APPEAL_NOISE = 0.45
ENGAGEMENT_NOISE = 0.6


@dataclass(frozen=True)
class Story:
    plot: Plot
    details: dict[str, str]
    drifted: bool


def invent(drifted: bool, random: Random) -> Story:
    weights = [plot.later_weight if drifted else plot.weight for plot in plots()]
    [plot] = random.choices(plots(), weights)
    details = {"section": plot.section}
    for name, template in (read("details") | plot.details).items():
        details[name] = fill(template, details, random)
    return Story(plot, details, drifted)


def write_headline(story: Story, style: Style, random: Random) -> str:
    return fill(random.choice(style.headlines), story.details, random)


def write_body(story: Story, words: int, random: Random) -> str:
    """The plot's own opening, then enough background to come near that many words."""
    opening = [fill(paragraph, story.details, random) for paragraph in story.plot.opening]
    missing = words - sum(len(paragraph.split()) for paragraph in opening)
    templates = read("background")
    background = {}
    for position in random.sample(range(len(templates)), len(templates)):
        if missing <= 0:
            break
        background[position] = fill(templates[position], story.details, random)
        missing -= len(background[position].split())
    return "\n\n".join(opening + [background[position] for position in sorted(background)])


def sentences(body: str) -> list[str]:
    return re.findall(r"\S.*?[.?!]”?(?=\s+[A-Z“]|$)", body, re.MULTILINE)


def reception(story: Story, style: Style, random: Random) -> Taste:
    """The planted truth: topic, plus wording, plus luck."""
    topic, wording = story.plot.taste, style.later_taste if story.drifted else style.taste
    return Taste(
        appeal=random.gauss(topic.appeal + wording.appeal, APPEAL_NOISE),
        engagement=random.gauss(topic.engagement + wording.engagement, ENGAGEMENT_NOISE),
    )
