"""The files in `phrasebook/`, and the small template language that they are written in.

`<a|b>` is a choice, `<3..9>` a number in that range, `$town` one of the story's details, and
`$Town` the same with a capital letter.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import resources
from random import Random
from typing import Any

import yaml

CHOICE = re.compile(r"<([^>]*)>")
DETAIL = re.compile(r"\$([A-Za-z]+)")


@dataclass(frozen=True)
class Taste:
    """Appeal is the log of a multiplier on clicks; engagement, log-odds of the share read."""

    appeal: float
    engagement: float


@dataclass(frozen=True)
class Style:
    """A way to word a headline, and how readers take to it before and after the drift."""

    taste: Taste
    later_taste: Taste
    headlines: list[str]


@dataclass(frozen=True)
class Plot:
    """A kind of story, and how often it is told before and after the drift."""

    section: str
    weight: float
    later_weight: float
    taste: Taste
    details: dict[str, str]
    opening: list[str]


@cache
def read(name: str) -> Any:
    file = resources.files(__package__) / "phrasebook" / f"{name}.yaml"
    return yaml.safe_load(file.read_text(encoding="utf-8"))


@cache
def styles() -> list[Style]:
    return [
        Style(Taste(**style["taste"]), Taste(**style["later_taste"]), style["headlines"])
        for style in read("styles").values()
    ]


@cache
def plots() -> list[Plot]:
    return [
        Plot(section=name, **weights, **(plot | {"taste": Taste(**plot["taste"])}))
        for name, weights in read("site")["sections"].items()
        for plot in read(f"sections/{name}").values()
    ]


def fill(template: str, details: Mapping[str, str], random: Random) -> str:
    def choose(match: re.Match[str]) -> str:
        low, is_range, high = match[1].partition("..")
        if is_range:
            return str(random.randint(int(low), int(high)))
        return random.choice(match[1].split("|"))

    def look_up(match: re.Match[str]) -> str:
        text = details[match[1].lower()]
        return text if match[1].islower() else text[0].upper() + text[1:]

    return DETAIL.sub(look_up, CHOICE.sub(choose, template))
