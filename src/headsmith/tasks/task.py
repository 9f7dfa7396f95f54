"""What every task has in common.

A task turns tables into *rows*, the texts that a model scores, and *cases*, yes-or-no questions
about them: was this headline clicked more than its peers? did this wording beat that one? A case's
logit is its row's score on an axis, less its rival's score if it has a rival. So one loss, one
calibration, one set of baselines and one gate serve every task.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Literal

from tokenizers import Tokenizer

from headsmith.data.needs import NEEDS, lacks
from headsmith.data.sql import Connection
from headsmith.inference.inputs import HEADLINE_FEATURES, INPUTS, Inputs, Unit
from headsmith.params import Params, TrainParams
from headsmith.tasks.labels import Labels


@dataclass(frozen=True)
class Task:
    name: str
    label: Callable[[Connection, Params], Labels]
    metric: Literal["auc", "accuracy"]
    """What it is judged by. Chance scores one half on both."""
    clear: str
    """The name, in reports, of the cases whose outcome is beyond doubt."""
    listing: tuple[str, ...]
    """The columns of its rows that `headsmith label` writes."""
    groups: str
    """What reports call them."""
    question: str
    """What an editor asks it."""
    answers: Mapping[str, tuple[str, str]]
    """What no and yes are called on each axis."""
    limits: tuple[str, ...]
    """What its model card warns of."""
    features: tuple[str, ...] = ()
    """What the head sees beside the text; see `inference.inputs.side_features`."""
    unit: Unit = "headline"

    def features_with(self, params: TrainParams) -> tuple[str, ...]:
        wanted = params.headline_features and self.unit == "headline"
        return self.features + HEADLINE_FEATURES * wanted

    def inputs(self, labels: Labels, tokenizer: Tokenizer, params: TrainParams) -> Inputs:
        return INPUTS[self.unit](
            labels.rows, tokenizer, self.features_with(params), params.home_city
        )

    @property
    def needs(self) -> tuple[tuple[str, ...], ...]:
        return NEEDS[self.name]

    @property
    def tables(self) -> list[str]:
        return [table for choice in self.needs for table in choice]

    def lacks(self, tables: Collection[str]) -> str | None:
        return lacks(self.name, tables)


def query(name: str) -> str:
    return (resources.files("headsmith.tasks") / "sql" / f"{name}.sql").read_text()
