"""Whether a candidate may replace what is in production."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from headsmith.data.needs import MIN_GROUPS
from headsmith.evaluation import baselines, calibration
from headsmith.evaluation.metrics import bootstrap
from headsmith.inference.predictor import Predictor
from headsmith.params import GateParams
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task

CHANCE = 0.5
# The test rows alone would let one model in a hundred through that has learned nothing.
ON_VALIDATION = 0.95


@dataclass(frozen=True)
class Judgement:
    params: GateParams
    objections: dict[str, list[str]]
    """For each check that applied, what it found against the candidate."""
    duel: pd.DataFrame | None
    """The cases that it was compared with the champion on, if there were enough."""

    @property
    def reasons(self) -> list[str]:
        """Why the candidate must not be released. Empty if it may be."""
        return [reason for found in self.objections.values() for reason in found]


def judge(
    task: Task, labels: Labels, predicted: pd.DataFrame, champion: Path | None, params: GateParams
) -> Judgement:
    objections = {
        "chance": against_chance(task, predicted, params),
        "baselines": against_baselines(task, predicted, params),
    }
    duel = None
    if champion:
        objections["champion"], duel = _against_champion(labels, predicted, champion, params)
    return Judgement(params, objections, duel)


def against_chance(task: Task, predicted: pd.DataFrame, params: GateParams) -> list[str]:
    for split, needed in (("test", params.clearly), ("validation", ON_VALIDATION)):
        value, samples = bootstrap(predicted[predicted["split"] == split], "model", task.metric)
        if (share := (samples > CHANCE).mean()) < needed:
            return [
                f"Not clearly better than chance: {task.metric} {value:.3f} on {split} rows is "
                f"above {CHANCE} in {share:.1%} of samples, and {needed:.0%} is needed."
            ]
    return []


def against_baselines(task: Task, predicted: pd.DataFrame, params: GateParams) -> list[str]:
    test = predicted[predicted["split"] == "test"]
    value, samples = bootstrap(test, "model", task.metric)
    rivals = {name: bootstrap(test, name, task.metric) for name in baselines.NAMES if name in test}
    best = max(rivals, key=lambda name: rivals[name][0])
    if (samples < rivals[best][1]).mean() >= params.clearly:
        return [
            f"Clearly worse than the {best} baseline: "
            f"{task.metric} {value:.3f} against {rivals[best][0]:.3f}."
        ]
    return []


def _against_champion(
    labels: Labels, predicted: pd.DataFrame, champion: Path, params: GateParams
) -> tuple[list[str], pd.DataFrame | None]:
    predictor = Predictor(champion)
    if lost := sorted(set(predictor.card.axes) - set(labels.axes)):
        return [f"It would lose the champion's {' and '.join(lost)} axis."], None

    met = labels.groups_in(set(json.loads((champion / "seen.json").read_text())))
    fresh = predicted[(predicted["split"] == "test") & ~predicted["group"].isin(met)]
    if (groups := fresh["group"].nunique()) < MIN_GROUPS:
        reason = f"Only {groups} test groups are new to the champion, and {MIN_GROUPS} are needed."
        return [reason], None

    fresh = fresh.assign(champion=calibration.predict(predictor, labels.rows, fresh))
    ours, our_samples = bootstrap(fresh, "model", "log_loss")
    theirs, their_samples = bootstrap(fresh, "champion", "log_loss")
    if (share := (our_samples < their_samples).mean()) < params.beats_champion:
        return [
            f"Not better than the champion: log loss {ours:.4f} against {theirs:.4f} is lower in "
            f"{share:.0%} of samples, and {params.beats_champion:.0%} is needed."
        ], fresh
    return [], fresh
