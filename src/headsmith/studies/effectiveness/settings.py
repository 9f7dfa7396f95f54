"""The settings that every model is tried in: two protocols, each on all articles and free ones."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from headsmith.errors import HeadsmithError
from headsmith.params import Params, SplitParams
from headsmith.studies.effectiveness.questions import CLICKS, QUESTIONS, Question
from headsmith.tasks import labelling
from headsmith.tasks.effectiveness import EFFECTIVENESS
from headsmith.tasks.labels import Labels

PROTOCOLS = {"paper": "The paper's protocol", "default": "Headsmith's protocol"}


@dataclass(frozen=True)
class Setting:
    title: str
    protocol: str
    articles: str
    labels: Labels
    examples: dict[Question, pd.DataFrame]
    """The rows of each question that these labels can teach and judge."""


def make(params: Params, data: Path) -> tuple[list[Setting], dict[str, str]]:
    """The settings that the data supports, and why each other setting or question is left out."""
    made, left_out = [], {}
    for protocol, name in PROTOCOLS.items():
        whole = labelling.label(EFFECTIVENESS, _under(protocol, params), data)
        free = whole.rows["access"] == "free"
        for articles, subset in (("all", whole), ("free", _only(whole, free))):
            title, labels = f"{name}, {articles} articles", subset.teachable()
            if articles == "free" and free.all():
                left_out[title] = "no article is paid, so these are all the articles"
            elif reason := labels.shortfall() or CLICKS.shortfall(labels):
                left_out[title] = reason
            else:
                reasons = {question: question.shortfall(labels) for question in QUESTIONS}
                left_out |= {
                    f"{title}: {q.title.lower()}": why for q, why in reasons.items() if why
                }
                examples = {q: q.examples(labels) for q, why in reasons.items() if not why}
                made.append(Setting(title, protocol, articles, labels, examples))
    if not made:
        title, reason = next(iter(left_out.items()))
        raise HeadsmithError(
            f"There are too few labels for the study. {title}: {reason}.\n"
            "Import more articles and their traffic."
        )
    return made, left_out


def _under(protocol: str, params: Params) -> Params:
    label = params.label.model_copy(update={"preset": protocol})
    # A date would turn the paper's random split into one by time.
    split = SplitParams(seed=params.split.seed) if protocol == "paper" else params.split
    return params.model_copy(update={"label": label, "split": split})


def _only(labels: Labels, kept: "pd.Series[bool]") -> Labels:
    """Those rows keep their labels and their split, so that the two tables can be compared."""
    return replace(labels, rows=labels.rows.assign(split=labels.rows["split"].where(kept)))
