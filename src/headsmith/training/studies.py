"""Where a search is kept: a journal file in the workspace, or a database that pods share."""

import os
import time
from pathlib import Path
from typing import Any

import optuna
from optuna.storages import BaseStorage, JournalStorage, RDBStorage
from optuna.storages.journal import JournalFileBackend
from optuna.trial import FrozenTrial, TrialState
from sqlalchemy import make_url
from sqlalchemy.exc import DatabaseError

from headsmith.errors import HeadsmithError

JOURNALS = Path(".headsmith/studies")
ATTEMPTS = 3


def open_study(name: str) -> optuna.Study:
    optuna.logging.set_verbosity(optuna.logging.CRITICAL)
    url = os.environ.get("HEADSMITH_STUDIES")
    return optuna.create_study(
        study_name=name,
        storage=_database(url) if url else _journal(name),
        load_if_exists=True,
        pruner=optuna.pruners.MedianPruner(n_startup_trials=1, n_warmup_steps=2),
    )


def best(study: optuna.Study) -> FrozenTrial | None:
    return study.best_trial if study.get_trials(states=[TrialState.COMPLETE]) else None


def name_of(study: optuna.Study, trial: int) -> str:
    """What a trial's weights are kept under."""
    return f"{study.study_name}-trial-{trial}"


def summarise(study: optuna.Study) -> dict[str, Any]:
    """The best settings, none if no trial finished, and the history."""
    winner = best(study)
    return {
        "name": study.study_name,
        "best": winner.params if winner else {},
        "weights": name_of(study, winner.number) if winner else None,
        "trials": [
            {
                "worker": trial.user_attrs.get("worker"),
                "state": trial.state.name.lower(),
                "loss": trial.value,
                "params": trial.params,
            }
            for trial in study.trials
        ],
    }


def _journal(name: str) -> BaseStorage:
    """It has one writer. Optuna never gets over the lock or half line that a crash leaves."""
    JOURNALS.mkdir(parents=True, exist_ok=True)
    file = (JOURNALS / f"{name}.journal").resolve()
    Path(f"{file}.lock").unlink(missing_ok=True)
    if file.exists():
        os.truncate(file, file.read_bytes().rfind(b"\n") + 1)
    return JournalStorage(JournalFileBackend(str(file)))


def _database(url: str) -> BaseStorage:
    # By default, psycopg waits over two minutes for each connection.
    limits = {"connect_timeout": 10} if url.startswith("postgresql") else {}
    for attempt in range(ATTEMPTS):
        time.sleep(attempt)
        try:
            return RDBStorage(url, engine_kwargs={"pool_pre_ping": True, "connect_args": limits})
        except DatabaseError as error:  # Workers that start together race to create the tables.
            cause = str(error.orig).splitlines()[0]
    raise HeadsmithError(
        f"The search's database at {make_url(url).render_as_string()} failed: {cause}\n"
        "Check HEADSMITH_STUDIES, and that the database is up."
    )
