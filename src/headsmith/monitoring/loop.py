"""A check of the production release, from the data to a recorded decision."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd

from headsmith import tasks
from headsmith.errors import HeadsmithError
from headsmith.monitoring import faults, page, policy, requests, webhook
from headsmith.monitoring.examination import Examination
from headsmith.monitoring.findings import Check
from headsmith.monitoring.journal import Journal
from headsmith.params import Params
from headsmith.progress import say
from headsmith.registry import deployment, promotion
from headsmith.registry.entry import Entry, Verdict
from headsmith.registry.store import Registry
from headsmith.tasks import labelling

# A retraining that somebody else began this long ago is taken to have died.
LONGEST_RETRAINING = timedelta(hours=24)
OUTCOMES = {
    "released": "The retrained model is in production, as release {release}.",
    "pending": "The retrained model waits for: headsmith releases approve {release}",
    "rejected": "The gate turned the retrained model down. {reasons}",
    "unchanged": "Retraining gave the model that is in production.",
    "skipped": "It could not be retrained: {reasons}.",
}


def check(
    registry: Registry, params: Params, data: Path, reports: Path, by: str, act: bool
) -> Check:
    """With `act`, this rolls back, and claims the retrainings that the caller must `conclude`."""
    live, journal = registry.serving(), Journal(registry)
    try:
        logged, trouble = requests.read(params.monitor), None
    except HeadsmithError as error:
        logged, trouble = None, str(error)
    examined = [_examine(registry, live, task, params, data, logged) for task in live.tasks]
    found = {each.task.name: each.result() for each in examined}
    made = Check(at=datetime.now(UTC), by=by, release=live.release, tasks=found, trouble=trouble)

    with registry.lock():
        for task in live.tasks:
            made = _decide(registry, made, task, params, act)
        previous = next(iter(journal.newest(1)), None)
        made = journal.save(made)
    try:
        if made.doing("rolled_back"):
            deployment.follow(registry)
    finally:
        made = _announce(journal, made, previous)
        page.write(made, examined, journal.newest(page.HISTORY), reports)
    return made


def params_to_retrain(check: Check, task: str, params: Params) -> Params:
    # A fixed `test_from` would keep every new label away from the challenger.
    since = {"test_from": None, "drifted_from": check.tasks[task].drifted_from}
    return params.model_copy(update={"split": params.split.model_copy(update=since)})


def conclude(registry: Registry, check_id: str, task: str, verdict: Verdict | None) -> Check:
    """Record how a retraining ended. No verdict means that its run failed."""
    journal = Journal(registry)
    with registry.lock():
        made = journal.get(check_id)
        if verdict:
            facts = {"release": verdict.release, "reasons": " ".join(verdict.reasons)}
            made = made.with_task(task, "retrained", OUTCOMES[verdict.outcome].format(**facts))
        else:
            made = made.with_task(task, "failed", "Retraining failed. The next check tries again.")
        journal.save(made)
    return _announce(journal, made, None)


def _examine(
    registry: Registry,
    live: Entry,
    name: str,
    params: Params,
    data: Path,
    logged: pd.DataFrame | None,
) -> Examination:
    say(f"{name}: checking release {live.release}")
    task = tasks.named(name)
    examination = Examination(task, registry.models(live) / name, params)
    if logged is not None:
        same = [e.release for e in registry.entries() if e.models.get(name) == live.models[name]]
        examination.requests(requests.of_task(logged, name, same))
    try:
        labels = labelling.label(task, params, data)
    except HeadsmithError as error:
        examination.fault(" ".join(str(error).split()))
        return examination
    examination.feeds(faults.Feeds(task, data))
    examination.published(labels)
    earlier = promotion.predecessor(registry, live, name)
    examination.matured(labels, registry.models(earlier) / name if earlier else None)
    tried = Journal(registry).last_of(name, "retrained")
    examination.count(labels, tried.labelled_until if tried else None)
    return examination


def _decide(registry: Registry, made: Check, task: str, params: Params, act: bool) -> Check:
    journal, found = Journal(registry), made.tasks[task]
    if registry.serving().models.get(task) != found.model:
        return made.with_task(task, "wait", "Its model was replaced during the check.")
    if policy.wants_rollback(found, journal.last_of(task, "rolled_back")):
        if not act:
            return made.with_task(task, "wait", "With --retrain, it would be rolled back.")
        entry = promotion.restore_predecessor(registry, task, found.findings["regression"])
        decision = f"Its predecessor is back in production, as release {entry.release}."
        return made.with_task(task, "rolled_back", decision)

    action, decision = policy.decide(found, journal.last_of(task, "retrained"), params.monitor)
    if action == "wait" and (waiting := promotion.awaiting(registry, task, found.model)):
        decision += " " + OUTCOMES["pending"].format(release=waiting.release)
    if action != "due" or not act:
        return made.with_task(task, action, decision)
    for other in filter(None, (journal.last(name, "retraining") for name in made.tasks)):
        if other.by != made.by and made.at - other.at < LONGEST_RETRAINING:
            since = f"{other.at:%F %R} UTC"
            return made.with_task(task, "wait", f"{other.by} has been retraining since {since}.")
        for name in other.doing("retraining"):
            other = journal.save(other.with_task(name, "failed", "Retraining never finished."))
    return made.with_task(
        task, "retraining", "Retraining has begun. For how it ends, see: headsmith releases list"
    )


def _announce(journal: Journal, made: Check, previous: Check | None) -> Check:
    if webhook.is_news(made, previous) and not webhook.send(made):
        return made
    journal.mark_announced(made)
    return made
