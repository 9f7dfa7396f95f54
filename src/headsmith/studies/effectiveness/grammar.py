"""The features that need a spaCy pipeline. The paper found no gain from them, so none is served."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from headsmith import progress
from headsmith.errors import HeadsmithError
from headsmith.inference import measures
from headsmith.inference.inputs import tidy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# What each group's columns begin with.
GROUPS = {
    "Lemma lengths": "lemma ",
    "Sentences by a splitter": "split sentences",
    "Named entities": "entity ",
    "Word classes": "class ",
}


def load(name: str, language: str) -> "Language":
    try:
        import spacy
    except ImportError:
        raise HeadsmithError(
            "study.spacy needs spaCy, which is not installed.\n"
            "In Headsmith's checkout, run: pip install '.[spacy]'"
        ) from None
    try:
        pipeline = spacy.load(name)
    except (OSError, ValueError) as error:
        raise HeadsmithError(
            f"The spaCy pipeline {name} could not be loaded: {str(error).splitlines()[0]}\n"
            "Install it, or set study.spacy to a folder that holds one."
        ) from None
    # Norwegian headlines are `no`, and spaCy's pipelines for them are `nb`.
    if pipeline.lang not in (language, "xx", {"no": "nb"}.get(language)):
        raise HeadsmithError(
            f"The spaCy pipeline {name} is for {pipeline.lang}, and the headlines are {language}.\n"
            "Set study.spacy to one for their language."
        )
    return pipeline


def counts(pipeline: "Language", headlines: Sequence[str]) -> pd.DataFrame:
    """A row per headline, indexed by it, and a column for whatever the pipeline finds."""
    rows = []
    with progress.bar("Parsing headlines", len(headlines)) as show:
        for parsed in pipeline.pipe(tidy(headlines)):
            rows.append(_count(parsed))
            show(len(rows))
    return pd.DataFrame(rows, list(headlines)).fillna(0).sort_index(axis="columns")


def missing(counted: pd.DataFrame) -> list[str]:
    return [
        group
        for group, start in GROUPS.items()
        if not any(name.startswith(start) for name in counted.columns)
    ]


def _count(parsed: "Doc") -> dict[str, float]:
    found: dict[str, float] = {
        **Counter(f"entity {entity.label_}" for entity in parsed.ents),
        **Counter(f"class {token.pos_}" for token in parsed if token.pos_),
    }
    if parsed.has_annotation("LEMMA"):
        lemmas = "".join(token.lemma_ + token.whitespace_ for token in parsed)
        found |= {
            f"lemma {name}": measures.MEASURES[name](lemmas) for name in ("characters", "words")
        }
    if parsed.has_annotation("SENT_START"):
        found["split sentences"] = len(list(parsed.sents))
    return found
