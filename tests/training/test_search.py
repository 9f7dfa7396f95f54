from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

from headsmith.errors import HeadsmithError
from headsmith.params import TuneParams
from headsmith.tasks import TASKS
from headsmith.training import search, shelf, studies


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
    monkeypatch.setattr(shelf, "keep", lambda name, fitted: None)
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


def test_when_time_is_up_only_the_first_trial_finishes(run, losses):
    losses += [0.6, 0.5]
    trials = [run(worker, trials=50, minutes=1e-9, workers=2) for worker in (0, 1)][-1]["trials"]
    assert [trial["state"] for trial in trials] == ["complete", "pruned"]


def test_only_the_best_trials_weights_are_kept_and_they_are_what_a_refit_gives(run, ranking_labels):
    summary = run(trials=3)
    assert [file.stem for file in Path().rglob("*.safetensors")] == [summary["weights"]]
    kept = shelf.take(summary["weights"], TASKS["ranking"], ranking_labels)
    again = search.fit(TASKS["ranking"], ranking_labels, kept.params, "again")
    torch.testing.assert_close(kept.network.state_dict(), again.network.state_dict())


def test_a_journal_that_a_crash_left_locked_and_cut_short_carries_on(run, losses):
    losses += [0.6, 0.5]
    run(trials=1)
    journal = studies.JOURNALS / "study.journal"
    journal.write_text(journal.read_text() + '{"op_code": 4, "wor')
    Path(f"{journal}.lock").symlink_to(journal.resolve())
    assert [trial["loss"] for trial in run(trials=2)["trials"]] == [0.6, 0.5]


def test_an_encoder_too_large_to_export_is_refused_before_it_trains(run, monkeypatch):
    monkeypatch.setattr("headsmith.training.fit.MAX_ENCODER_BYTES", 1000)
    with pytest.raises(HeadsmithError, match="too large to export"):
        run(trials=1)
