"""What the paper's classifier is given of each headline: BERT's vector, features, or both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from headsmith import languages
from headsmith.errors import HeadsmithError
from headsmith.inference.inputs import HEADLINE_FEATURES, Floats, side_features
from headsmith.params import Params
from headsmith.studies.effectiveness import grammar
from headsmith.training import vectors

BERTS = {"language": "Language-specific BERT", "multilingual": "Multilingual BERT"}


@dataclass(frozen=True)
class Representations:
    """Each frame has a row per distinct headline, indexed by it."""

    features: pd.DataFrame
    berts: dict[str, pd.DataFrame]
    encoders: dict[str, str]
    left_out: dict[str, str]

    @classmethod
    def of(cls, headlines: Sequence[str], params: Params) -> Self:
        features, left_out = _features(headlines, params)
        named = {
            "language": params.study.language_encoder or languages.OWN_BERTS.get(params.language),
            "multilingual": params.study.multilingual_encoder,
        }
        encoders = {role: name for role, name in named.items() if name}
        for role in sorted(named.keys() - encoders):
            left_out[BERTS[role]] = f"study.{role}_encoder names none"
        berts = {role: _vectors(headlines, role, name, params) for role, name in encoders.items()}
        return cls(features, berts, encoders, left_out)

    def for_rows(self, rows: pd.DataFrame) -> Iterator[tuple[str, Floats]]:
        """The input of each of the paper's networks. Every one is told the access policy."""
        access = side_features(rows, ["paid"])
        features = self.features.loc[rows["headline"]].to_numpy(np.float32)
        for role, known in self.berts.items():
            bert = known.loc[rows["headline"]].to_numpy()
            yield role, np.hstack([bert, access])
            yield f"{role}_features", np.hstack([bert, features, access])
        yield "features", np.hstack([features, access])


def _features(headlines: Sequence[str], params: Params) -> tuple[pd.DataFrame, dict[str, str]]:
    names, left_out = list(HEADLINE_FEATURES), {}
    if not params.train.home_city:
        names.remove("home_city")
        left_out["Home city"] = "train.home_city names none"
    measured = side_features({"headline": headlines}, names, params.train.home_city)[:, 1:]
    features = pd.DataFrame(measured, list(headlines), names)
    if not params.study.spacy:
        return features, left_out | dict.fromkeys(grammar.GROUPS, "study.spacy names no pipeline")
    counted = grammar.counts(grammar.load(params.study.spacy, params.language), headlines)
    left_out |= dict.fromkeys(grammar.missing(counted), f"{params.study.spacy} gives none")
    return features.join(counted), left_out


def _vectors(headlines: Sequence[str], role: str, name: str, params: Params) -> pd.DataFrame:
    try:
        whole = {"encoder": name, "revision": None, "layers": None}
        return vectors.of(headlines, params.train.model_copy(update=whole))
    except HeadsmithError as error:
        raise HeadsmithError(str(error).replace("train.encoder", f"study.{role}_encoder")) from None
