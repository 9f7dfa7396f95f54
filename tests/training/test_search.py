from types import SimpleNamespace

import pytest

from headsmith.params import TuneParams
from headsmith.tasks import TASKS
from headsmith.training import search, studies


class Killed(BaseException):
    pass


@pytest.fixture
def run(ranking_labels, quick, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = quick.train.model_copy(update={"epochs": 1, "learning_rate": 0.002})

    def run(worker=0, **budget):
        study = studies.open_study("study")
        search.search(study, TASKS["ranking"], ranking_labels, start, TuneParams(**budget), worker)
        return studies.summarise(study)

    return run


@pytest.fixture
def losses(monkeypatch):
    """Replaces fits with these losses, each the same in every round."""
    queue = []

    def fit(task, labels, params, title, referee):
        loss = queue.pop(0)
        if loss is Killed:
            raise Killed
        return SimpleNamespace(loss=loss, gave_up=any(referee(n, loss) for n in range(1, 7)))

    monkeypatch.setattr(search, "fit", fit)
    return queue


def test_the_search_starts_from_the_params_and_reports_every_round(run):
    summary = run(trials=2)
    defaults = {"epochs": 1, "learning_rate": 0.002, "head_learning_rate": 0.001}
    assert summary["trials"][0]["params"] == defaults != summary["trials"][1]["params"]
    assert list(studies.open_study("study").trials[0].intermediate_values) == [1, 2, 3, 4, 5, 6]


def test_a_poor_trial_is_pruned_a_third_of_the_way_in(run, losses):
    losses += [0.6, 0.7, 0.5]
    summary = run(trials=3)
    assert [trial["state"] for trial in summary["trials"]] == ["complete", "pruned", "complete"]
    assert studies.open_study("study").trials[1].last_step == 2
    assert summary["best"] == summary["trials"][2]["params"]


def test_a_killed_search_reclaims_its_trial_and_carries_on(run, losses):
    losses += [0.6, Killed, 0.5, 0.4]
    with pytest.raises(Killed):
        run(trials=3)
    states = [trial["state"] for trial in run(trials=3)["trials"]]
    assert states == ["complete", "fail", "complete", "complete"]
    assert len(run(trials=3)["trials"]) == 4


def test_workers_share_the_trials_and_repeat_none(run, losses):
    losses += [0.5] * 7
    trials = [run(worker, trials=7, workers=2) for worker in (1, 0)][-1]["trials"]
    assert [trial["worker"] for trial in trials] == [1, 1, 1, 0, 0, 0, 0]
    assert len({trial["params"]["learning_rate"] for trial in trials}) == 7


def test_the_time_budget_stops_a_trial_and_leaves_the_params_as_they_were(run):
    summary = run(trials=50, minutes=1e-6)
    assert [trial["state"] for trial in summary["trials"]] == ["pruned"]
    assert summary["best"] == {}
