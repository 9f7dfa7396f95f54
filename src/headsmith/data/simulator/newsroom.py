"""The settings of a simulated newsroom."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from random import Random

import numpy as np

from headsmith.errors import HeadsmithError

HOUR = 3600
DAY = 24 * HOUR
LEAST = {"seed": 0, "articles": 1, "clicks": 0, "tests": 0, "days": 1, "promoted": 0}


@dataclass(frozen=True)
class Newsroom:
    """What to simulate. The same settings always give the same rows.

    `clicks` is roughly the number of rows in the log. `drift_from` is the share of the period after
    which readers' taste and the mix of topics change; 0 gives a period that has drifted throughout.
    `promoted` is how many of the articles get social posts, and how many get sentences shortened.
    """

    seed: int = 0
    articles: int = 2000
    clicks: int = 300_000
    tests: int = 600
    days: int = 120
    start: date = date(2025, 1, 1)
    drift_from: float | None = None
    promoted: int = 250

    def __post_init__(self) -> None:
        for name, least in LEAST.items():
            value = getattr(self, name)
            if not isinstance(value, int) or value < least:
                raise HeadsmithError(
                    f"{name} can't be {value!r}.\nUse a whole number, {least} or more."
                )
        if not isinstance(self.start, date):
            raise HeadsmithError(f"start can't be {self.start!r}.\nUse a date, such as 2025-01-01.")
        if self.start.toordinal() + self.days > date.max.toordinal():
            raise HeadsmithError(
                f"{self.days} days from {self.start} run past the end of the calendar.\n"
                "Use fewer days or an earlier start."
            )
        if self.drift_from is not None and not 0 <= self.drift_from < 1:
            raise HeadsmithError(
                f"drift_from can't be {self.drift_from!r}.\n"
                "Use a share of the period, from 0 to below 1: 0.5 is half way through."
            )

    @property
    def name(self) -> str:
        """What every id starts with, so that newsrooms can share a workspace."""
        return f"sim-{self.seed}-{self.start:%Y%m%d}"

    @property
    def site(self) -> str:
        return f"https://{self.name}.example"

    @property
    def opens_at(self) -> datetime:
        return datetime.combine(self.start, time(), UTC)

    def has_drifted(self, moment: datetime) -> bool:
        elapsed = (moment - self.opens_at) / timedelta(days=self.days)
        return self.drift_from is not None and elapsed >= self.drift_from

    def random(self, table: str) -> Random:
        """A stream for each table, so that the size of one doesn't rewrite the others."""
        return Random(f"{self.name}/{table}")

    def generator(self, table: str) -> np.random.Generator:
        """The same, for drawing arrays."""
        return np.random.default_rng(self.random(table).getrandbits(128))

    def schedule(self, count: int, random: Random) -> list[datetime]:
        """Moments in the newsroom's working hours, earliest first."""
        seconds = (
            random.randrange(self.days) * DAY + random.randrange(6 * HOUR, 22 * HOUR)
            for _ in range(count)
        )
        return [self.opens_at + timedelta(seconds=second) for second in sorted(seconds)]
