import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import candidates
from candidates import served
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry import promotion
from headsmith.registry.store import Registry


def statuses(registry):
    return [(entry.release, entry.status) for entry in registry.entries()]


def test_a_new_model_joins_the_other_tasks_in_production(registry, submit):
    submit("effectiveness", "e1")
    verdict = submit("ranking", "r1")
    assert (verdict.outcome, verdict.release) == ("released", "2")
    assert served(registry) == {"effectiveness": "e1", "ranking": "r1"}
    assert statuses(registry) == [("2", "production"), ("1", "retired")]


def test_a_rejected_candidate_is_listed_once_and_leaves_production_alone(registry, submit):
    submit("ranking", "r1")
    for _ in range(2):
        submit("ranking", "r2", "r1", "rejected")
    assert statuses(registry) == [("2", "rejected"), ("1", "production")]
    assert registry.get(2).reasons == ["Too weak."]
    with pytest.raises(HeadsmithError, match="not pending"):
        promotion.approve(registry, "2")


def test_approving_one_tasks_model_never_reverts_the_others(registry, submit):
    submit("effectiveness", "e1")
    submit("ranking", "r1")
    first = submit("effectiveness", "e2", "e1", automatic=False)
    second = submit("ranking", "r2", "r1", automatic=False)
    assert served(registry) == {"effectiveness": "e1", "ranking": "r1"}
    assert promotion.approve(registry, second.release).release == second.release
    assert promotion.approve(registry, first.release).release == "5"
    assert served(registry) == {"effectiveness": "e2", "ranking": "r2"}
    assert [status for _, status in statuses(registry)] == ["production", *["retired"] * 4]


def test_a_candidate_judged_against_an_earlier_champion_is_refused(registry, submit):
    waiting = submit("ranking", "r1", automatic=False)
    submit("ranking", "r2")
    with pytest.raises(HeadsmithError, match="ranking model in production has changed"):
        promotion.approve(registry, waiting.release)
    assert "champion changed" in submit("ranking", "r3").reasons[0]
    assert served(registry) == {"ranking": "r2"}


def test_rollbacks_walk_back_and_a_withdrawn_model_stays_out(registry, submit):
    for model, champion in (("r1", None), ("r2", "r1"), ("r3", "r2")):
        submit("ranking", model, champion)
    assert [promotion.rollback(registry).release for _ in range(2)] == ["2", "1"]
    with pytest.raises(HeadsmithError, match="Nothing was in production before"):
        promotion.rollback(registry)
    assert submit("ranking", "r2", "r1").outcome == "rejected"
    promotion.rollback(registry, "3")
    assert served(registry) == {"ranking": "r3"}


def test_a_model_that_a_person_rejected_is_not_promoted_by_a_rerun(registry, submit):
    promotion.reject(registry, submit("ranking", "r1", automatic=False).release, "Too shouty.")
    assert submit("ranking", "r1").outcome == "rejected"
    assert registry.production() is None
    submit("ranking", "r2")
    with pytest.raises(HeadsmithError, match="not an earlier production"):
        promotion.rollback(registry, "1")


@pytest.mark.parametrize("write", ["upload", "save", "point_at"])
def test_a_crash_leaves_the_old_release_and_a_rerun_finishes(registry, submit, monkeypatch, write):
    submit("ranking", "r1")
    with monkeypatch.context() as patch:
        patch.setattr(Registry, write, lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            submit("ranking", "r2", "r1")
    assert served(registry) == {"ranking": "r1"}
    submit("ranking", "r2", "r1")
    assert served(registry) == {"ranking": "r2"}
    assert [status for _, status in statuses(registry)] == ["production", "retired"]


def test_simultaneous_promotions_keep_both_winners(registry, tmp_path):
    def promote(task):
        return candidates.submit(Registry(Params(), tmp_path / "workspace"), tmp_path, task, task)

    with ThreadPoolExecutor() as threads:
        list(threads.map(promote, ["effectiveness", "ranking"]))
    assert served(registry) == {"effectiveness": "effectiveness", "ranking": "ranking"}


def test_a_moved_workspace_keeps_its_releases_and_a_damaged_bento_is_refused(submit, tmp_path):
    submit("ranking", "r1")
    moved = (tmp_path / "workspace").rename(tmp_path / "moved here")
    registry = Registry(Params(), moved)
    shutil.rmtree(moved / ".headsmith")
    assert served(registry) == {"ranking": "r1"}

    shutil.rmtree(moved / ".headsmith")
    next(moved.rglob("bento.tar")).write_bytes(b"damaged")
    with pytest.raises(HeadsmithError, match="doesn't match its checksum"):
        served(registry)
