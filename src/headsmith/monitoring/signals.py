"""What can be measured of a headline, and how to say that it has moved.

Evidently writes values into its page unescaped, so no text leaves here but tame names of sections.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from headsmith.inference import grams
from headsmith.inference.inputs import Floats, Positions
from headsmith.monitoring.reference import SCORE

MARKS = {
    "a question mark": r"[?？]",
    "an exclamation mark": r"[!！]",
    "a number": r"\d",
    "a colon": r"[:：]",
    "a quotation": r"[\"“”«»「]|(?:^|\s)['‘]",
}
UNFAMILIAR = "unfamiliar wording"
SHARES = ("capital letters", UNFAMILIAR)
UNSAFE = r"[^\w \-]"
RARE = 0.02
BATCH_SIZE = 256


class Gauge:
    """Measures rows against the `usual` ones, each of which is in one of `periods`."""

    def __init__(self, usual: pd.DataFrame, periods: Positions) -> None:
        self._common = {
            name: usual[name].value_counts(normalize=True).loc[lambda share: share >= RARE].index
            for name in ("section", "access")
            if name in usual
        }
        self._ends = usual["time"].groupby(periods).max().dropna().to_numpy()
        self._met = np.zeros((periods.max() + 2, grams.BUCKETS + 1), dtype=bool)
        for start, buckets in _batches(usual):
            self._met[periods[start : start + len(buckets), None], buckets] = True
        self._times_met = self._met.sum(axis=0)
        self.usual = self._measure(usual, periods)

    def measure(self, rows: pd.DataFrame) -> pd.DataFrame:
        periods = self._ends.searchsorted(rows["time"].to_numpy(self._ends.dtype))
        return self._measure(rows, np.where(periods < len(self._ends), periods, -1))

    def _measure(self, rows: pd.DataFrame, periods: Positions) -> pd.DataFrame:
        headline = rows["headline"].astype(object)
        capitals = headline.map(lambda text: sum(map(str.isupper, text)) / len(text))
        signals = {
            "characters": headline.str.len(),
            "words": headline.str.count(r"\S+"),
            "capital letters": capitals,
            UNFAMILIAR: self._unfamiliar(rows, periods),
        }
        for name, pattern in MARKS.items():
            signals[f"has {name}"] = headline.str.contains(pattern).map({True: "yes", False: "no"})
        for name in [name for name in self._common if name in rows]:
            known = rows[name].where(rows[name].isin(self._common[name]), "other").astype(object)
            signals[name] = known.str.replace(UNSAFE, "_", regex=True).str[:40]
        return pd.DataFrame(signals).join(rows.filter(like=SCORE))

    def _unfamiliar(self, rows: pd.DataFrame, periods: Positions) -> Floats:
        """The share of a headline's n-grams that no period has but its own."""
        shares = []
        for start, buckets in _batches(rows):
            own = self._met[periods[start : start + len(buckets), None], buckets]
            real = buckets != grams.PADDING
            shares.append(((self._times_met[buckets] == own) & real).sum(axis=1) / real.sum(axis=1))
        return np.concatenate(shares)


def describe(usual: "pd.Series[float]", now: "pd.Series[float]") -> tuple[str, str, str]:
    """What a signal measures, its usual level, and its level now."""
    name = str(usual.name)
    if name.startswith(SCORE):
        levels = (_range(expit(side)) for side in (usual, now))
        return f"predicted {name.removeprefix(SCORE)}", next(levels), next(levels)
    if pd.api.types.is_numeric_dtype(usual):
        form = ".1%" if name in SHARES else ".1f"
        return name, format(usual.mean(), form), format(now.mean(), form)
    shares = pd.concat([side.value_counts(normalize=True) for side in (usual, now)], axis="columns")
    before, after = (shares.iloc[:, side].fillna(0) for side in (0, 1))
    value = "yes" if name.startswith("has ") else (after - before).abs().idxmax()
    title = name if name.startswith("has ") else f"{name} {value}"
    return title, f"{before.get(value, 0):.0%}", f"{after.get(value, 0):.0%}"


def _range(chances: Floats) -> str:
    low, high = np.quantile(chances, [0.1, 0.9])
    return f"{low:.0%} to {high:.0%}"


def _batches(rows: pd.DataFrame) -> list[tuple[int, Positions]]:
    texts = rows["headline"].tolist()
    starts = range(0, len(texts), BATCH_SIZE)
    return [(start, grams.hashed(texts[start : start + BATCH_SIZE])) for start in starts]
