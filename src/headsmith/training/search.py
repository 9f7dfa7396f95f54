"""Optuna's search, through the normal training call."""

import math
import time
import warnings
from dataclasses import dataclass

import optuna
from optuna.samplers import BaseSampler, PartialFixedSampler, TPESampler
from optuna.trial import FrozenTrial, Trial, TrialState

from headsmith.params import TrainParams, TuneParams
from headsmith.progress import say
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training import shelf, studies
from headsmith.training.fit import fit, with_defaults
from headsmith.training.module import ROUNDS

SEARCHED = {"epochs", "learning_rate", "head_learning_rate"}
RUN = (TrialState.COMPLETE, TrialState.PRUNED)


def search(
    study: optuna.Study,
    task: Task,
    labels: Labels,
    start: TrainParams,
    budget: TuneParams,
    worker: int = 0,
) -> None:
    """Run this worker's share of the trials. Called again after a kill, it carries on."""
    for trial in _trials(study, worker, TrialState.RUNNING):
        study.tell(trial.number, state=TrialState.FAIL)
    start = with_defaults(task, start)

    def objective(trial: Trial) -> float:
        trial.set_user_attr("worker", worker)
        title = f"{task.name}: trial {trial.number + 1}"
        # The first trial always finishes: stopped, it would only be trained again afterwards.
        first = worker == 0 and not _trials(study, worker, *RUN)
        deadline = math.inf if first else time.time() + _seconds_left(study, budget, worker)
        params = _suggest(trial, start, _most_epochs(study, start, deadline))
        fitted = fit(task, labels, params, title, _Referee(trial, deadline))
        say(f"{title}: validation loss {fitted.loss:.4f}{', stopped early' * fitted.gave_up}")
        if fitted.gave_up:
            raise optuna.TrialPruned
        best = studies.best(study)
        if not best or fitted.loss < best.values[0]:
            shelf.keep(studies.name_of(study, trial.number), fitted)
            if best:
                shelf.discard(studies.name_of(study, best.number))
        return fitted.loss

    share = len(range(worker, budget.trials, budget.workers))
    while (done := len(_trials(study, worker, *RUN))) < share and _has_time(study, budget, worker):
        # Workers that shared a seed, or one that restarted with its own, would repeat trials.
        seed = hash((start.seed, worker, done)) % 2**32
        sampler: BaseSampler = TPESampler(seed=seed, n_startup_trials=4)
        if worker == done == 0:
            with warnings.catch_warnings(action="ignore"):  # It is marked experimental.
                sampler = PartialFixedSampler(start.model_dump(include=SEARCHED), sampler)
        study.sampler = sampler
        study.optimize(objective, n_trials=1)


def _suggest(trial: Trial, start: TrainParams, most_epochs: int) -> TrainParams:
    def near(name: str) -> float:
        rate = getattr(start, name)
        return trial.suggest_float(name, rate / 3, rate * 3, log=True)

    suggested = {
        "epochs": trial.suggest_int("epochs", start.epochs or 1, most_epochs),
        "learning_rate": near("learning_rate"),
        "head_learning_rate": near("head_learning_rate"),
    }
    return start.model_copy(update=suggested)


def _most_epochs(study: optuna.Study, start: TrainParams, deadline: float) -> int:
    """Up to twice the starting number, but no more than there is time for."""
    best, least = studies.best(study), start.epochs or 1
    if not best or not best.duration:
        return 2 * least
    affordable = best.params["epochs"] * (deadline - time.time()) / best.duration.total_seconds()
    return int(max(least, min(2 * least, affordable)))


@dataclass(frozen=True)
class _Referee:
    trial: Trial
    deadline: float

    def __call__(self, round_: int, loss: float) -> bool:
        self.trial.report(loss, round_)
        return round_ < ROUNDS and (time.time() > self.deadline or self.trial.should_prune())


def _trials(study: optuna.Study, worker: int, *states: TrialState) -> list[FrozenTrial]:
    return [t for t in study.get_trials(states=states) if t.user_attrs.get("worker") == worker]


def _seconds(study: optuna.Study, worker: int, *states: TrialState) -> list[float]:
    return [t.duration.total_seconds() for t in _trials(study, worker, *states) if t.duration]


def _seconds_left(study: optuna.Study, budget: TuneParams, worker: int) -> float:
    return budget.minutes * 60 - sum(_seconds(study, worker, *RUN))


def _has_time(study: optuna.Study, budget: TuneParams, worker: int) -> bool:
    """Whether one more trial could finish."""
    quickest = min(_seconds(study, worker, TrialState.COMPLETE), default=0)
    return _seconds_left(study, budget, worker) > quickest
