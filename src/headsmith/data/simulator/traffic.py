"""When readers open which article. Times are seconds since the newsroom opened."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from headsmith.data.simulator.newsroom import DAY, HOUR, Newsroom
from headsmith.data.simulator.templates import read

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

READS_PER_CHUNK = 200_000
SHELF_LIFE = 14 * DAY


@dataclass(frozen=True)
class Reads:
    """Articles being opened, earliest first."""

    day: int
    article: Indices
    time: Floats


def reads(newsroom: Newsroom, published: Floats, appeal: Floats, total: float) -> Iterator[Reads]:
    """About `total` reads, day by day, in chunks of bounded size."""
    generator = newsroom.generator("traffic")
    days = range(newsroom.days)
    scale = total / sum(_demand(newsroom, day, published, appeal)[1].sum() for day in days)
    for day in days:
        oldest, demand = _demand(newsroom, day, published, appeal)
        # Poisson counts add up, so a busy day can be drawn as several quieter ones.
        chunks = math.ceil(scale * demand.sum() / READS_PER_CHUNK)
        for _ in range(chunks):
            counts = generator.poisson(scale * demand / chunks).ravel()
            row, hour = np.divmod(np.repeat(np.arange(counts.size), counts), 24)
            if not row.size:
                continue
            article, hour_start = oldest + row, day * DAY + hour * HOUR
            time = generator.uniform(np.maximum(hour_start, published[article]), hour_start + HOUR)
            order = np.argsort(time)
            yield Reads(day, article[order], time[order])


def _demand(newsroom: Newsroom, day: int, published: Floats, appeal: Floats) -> tuple[int, Floats]:
    """The oldest article still read that day, and relative demand by article and hour from it."""
    hours = day * DAY + HOUR * np.arange(25)
    oldest, newest = np.searchsorted(published, [hours[0] - SHELF_LIFE, hours[-1]])
    age = np.maximum(hours - published[oldest:newest, None], 0)
    interest_left = 0.85 * np.exp(-age / (8 * HOUR)) + 0.15 * np.exp(-age / (3 * DAY))
    audience = _audience(newsroom, day) * np.array(read("site")["rhythm"])
    return int(oldest), np.exp(appeal[oldest:newest, None]) * -np.diff(interest_left) * audience


def _audience(newsroom: Newsroom, day: int) -> float:
    """It follows the calendar, so that one simulated period runs on into the next."""
    today = newsroom.start + timedelta(days=day)
    season = math.exp(0.25 * math.sin(math.tau * today.toordinal() / 200))
    return season * (0.85 if today.weekday() >= 5 else 1)
