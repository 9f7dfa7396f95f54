"""Small stratified samples of test headlines: the journalists' sheet, and Figure 3's bootstrap."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from headsmith.errors import HeadsmithError
from headsmith.inference.inputs import Positions

SAMPLES = 10_000
SECTIONS = 4


@dataclass(frozen=True)
class Strata:
    pools: list[tuple[pd.DataFrame, int]]
    """The test rows of each stratum, and how many of them a sample takes."""
    sections: list[str]
    """Empty where the sample isn't balanced by section."""

    @property
    def size(self) -> int:
        return sum(count for _, count in self.pools)

    def draw(self, seed: int) -> pd.DataFrame:
        """One sample, in an order that gives nothing away."""
        drawn = pd.concat(pool.sample(count, random_state=seed) for pool, count in self.pools)
        return drawn.sample(frac=1, random_state=seed)

    def bootstrap(self, classes: int, seed: int) -> dict[str, Any]:
        """How many of a sample the model and a guesser get right, over many samples."""
        random = np.random.default_rng(seed)
        # The number right among rows drawn with replacement is binomial.
        model = sum(
            random.binomial(count, (pool["predicted"] == pool["answer"]).mean(), SAMPLES)
            for pool, count in self.pools
        )
        guessing = random.binomial(self.size, 1 / classes, SAMPLES)
        return {"model": self._spread(np.asarray(model)), "guessing": self._spread(guessing)}

    def _spread(self, right: Positions) -> dict[str, Any]:
        shares = {"mean": right.mean(), "lowest": right.min(), "highest": right.max()}
        return {name: round(float(count / self.size), 4) for name, count in shares.items()} | {
            "samples_by_number_right": np.bincount(right, minlength=self.size + 1).tolist()
        }


def stratify(examples: pd.DataFrame, size: int, sections: Sequence[str]) -> Strata:
    """Equally many from each section, and the classes in their shares of all the examples.

    Where the test rows can't fill that, the sample follows their own classes, over all sections.
    """
    test = examples[examples["split"] == "test"]
    chosen = named(sections, examples) or test["section"].value_counts().index[:SECTIONS].tolist()
    if chosen:
        # Dealing the sorted classes out to the sections in turn gets both margins right.
        dealt = Counter(zip(np.resize(chosen, size), _evenly(examples, size), strict=True))
        pools = [
            (test[(test["section"] == section) & (test["answer"] == answer)], count)
            for (section, answer), count in dealt.items()
        ]
        if all(len(pool) >= count for pool, count in pools):
            return Strata(pools, chosen)
    counts = Counter(_evenly(test, min(size, len(test))))
    return Strata([(test[test["answer"] == answer], n) for answer, n in counts.items()], [])


def named(sections: Sequence[str], rows: pd.DataFrame) -> list[str]:
    """The sections as the rows spell them."""
    known = {name.casefold(): name for name in sorted(rows["section"].dropna().unique())}
    if unknown := [name for name in sections if name.casefold() not in known]:
        raise HeadsmithError(
            f"No labelled article is in the section {unknown[0]}.\n"
            f"Correct study.sheet_sections. There are: {', '.join(known.values()) or 'none'}."
        )
    return list(dict.fromkeys(known[name.casefold()] for name in sections))


def _evenly(examples: pd.DataFrame, size: int) -> list[int]:
    """`size` answers, sorted, with each class within one of its exact share."""
    steps = (2 * np.arange(size) + 1) * len(examples) // (2 * size)
    return list(np.sort(examples["answer"])[steps])
