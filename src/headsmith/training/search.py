"""Optuna's search, through the normal training call."""

import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
from optuna.storages import BaseStorage, JournalStorage
from optuna.storages.journal import JournalFileBackend
from optuna.trial import FrozenTrial, Trial, TrialState

from headsmith.params import TrainParams, TuneParams
from headsmith.progress import say
from headsmith.tasks.labels import Labels
from headsmith.tasks.task import Task
from headsmith.training.fit import fit, with_learning_rate
from headsmith.training.module import ROUNDS

SEARCHED = {"epochs", "learning_rate", "head_learning_rate"}


def open_study(name: str, location: str | Path) -> optuna.Study:
    """In a database, given its URL, or in a journal file, given a folder."""
    optuna.logging.set_verbosity(optuna.logging.CRITICAL)
    storage: str | BaseStorage = str(location)
    if isinstance(location, Path):
        location.mkdir(parents=True, exist_ok=True)
        storage = JournalStorage(JournalFileBackend(str(location / f"{name}.journal")))
    return optuna.create_study(
        study_name=name,
        storage=storage,
        load_if_exists=True,
        pruner=optuna.pruners.MedianPruner(n_startup_trials=1, n_warmup_steps=2),
    )


def search(
    study: optuna.Study,
    task: Task,
    labels: Labels,
    start: TrainParams,
    budget: TuneParams,
    worker: int = 0,
) -> None:
    """Add trials until a budget is spent. Called again after a kill, it carries on."""
    for trial in _trials_of(study, worker):
        if trial.state == TrialState.RUNNING:
            study.tell(trial.number, state=TrialState.FAIL)
    # Workers that shared a seed, or a worker that restarted with its own, would repeat trials.
    seed = hash((start.seed, worker, len(_trials_of(study, worker)))) % 2**32
    study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=4)

    start = with_learning_rate(start)
    if worker == 0 and not any(map(_counts, _trials_of(study, worker))):
        study.enqueue_trial(start.model_dump(include=SEARCHED))

    def objective(trial: Trial) -> float:
        trial.set_user_attr("worker", worker)
        title = f"{task.name}: trial {trial.number + 1}"
        referee = _Referee(trial, time.time() + _seconds_left(study, budget, worker))
        fitted = fit(task, labels, _suggest(trial, start), title, referee)
        say(f"{title}: validation loss {fitted.loss:.4f}{', stopped early' * fitted.gave_up}")
        if fitted.gave_up or not math.isfinite(fitted.loss):
            raise optuna.TrialPruned
        return fitted.loss

    while sum(map(_counts, study.trials)) < budget.trials and _has_time(study, budget, worker):
        study.optimize(objective, n_trials=1)


def summarise(study: optuna.Study) -> dict[str, Any]:
    """The best settings, none if no trial finished, and the history."""
    trials = [trial for trial in study.trials if trial.state.is_finished()]
    finished = any(trial.state == TrialState.COMPLETE for trial in trials)
    return {
        "name": study.study_name,
        "best": study.best_params if finished else {},
        "trials": [
            {"state": trial.state.name.lower(), "loss": trial.value, "params": trial.params}
            for trial in trials
        ],
    }


def _suggest(trial: Trial, start: TrainParams) -> TrainParams:
    def near(name: str) -> float:
        rate = getattr(start, name)
        return trial.suggest_float(name, rate / 3, rate * 3, log=True)

    suggested = {
        "epochs": trial.suggest_int("epochs", start.epochs, 2 * start.epochs),
        "learning_rate": near("learning_rate"),
        "head_learning_rate": near("head_learning_rate"),
    }
    return start.model_copy(update=suggested)


@dataclass(frozen=True)
class _Referee:
    trial: Trial
    deadline: float

    def __call__(self, round_: int, loss: float) -> bool:
        self.trial.report(loss, round_)
        return round_ < ROUNDS and (time.time() > self.deadline or self.trial.should_prune())


def _trials_of(study: optuna.Study, worker: int) -> list[FrozenTrial]:
    return [trial for trial in study.trials if trial.user_attrs.get("worker") == worker]


def _counts(trial: FrozenTrial) -> bool:
    return "worker" in trial.user_attrs and trial.state != TrialState.FAIL


def _seconds(study: optuna.Study, worker: int, *states: TrialState) -> list[float]:
    trials = [trial for trial in _trials_of(study, worker) if trial.state in states]
    return [trial.duration.total_seconds() for trial in trials if trial.duration]


def _seconds_left(study: optuna.Study, budget: TuneParams, worker: int) -> float:
    spent = _seconds(study, worker, TrialState.COMPLETE, TrialState.PRUNED)
    return budget.minutes * 60 - sum(spent)


def _has_time(study: optuna.Study, budget: TuneParams, worker: int) -> bool:
    """Whether one more trial could finish."""
    quickest = min(_seconds(study, worker, TrialState.COMPLETE), default=0)
    return _seconds_left(study, budget, worker) > quickest
