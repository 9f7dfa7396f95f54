import pytest

from candidates import served
from headsmith.errors import HeadsmithError
from headsmith.registry import promotion, retention
from headsmith.registry.store import Registry


def with_bento(registry, tmp_path):
    runs = {file.parents[1].name for file in tmp_path.rglob("bento.tar")}
    return [entry.release for entry in registry.entries() if entry.run_id in runs], len(runs)


def test_what_is_serving_waiting_or_next_in_a_rollback_is_never_pruned(registry, submit, tmp_path):
    submit("effectiveness", "e1")
    submit("effectiveness", "e2", "e1")
    for model, champion in (("r1", None), ("r2", "r1"), ("r3", "r2")):
        submit("ranking", model, champion)
    submit("ranking", "r4", "r3", "rejected")
    submit("ranking", "r5", "r3", automatic=False)

    assert [entry.release for entry in retention.expendable(registry, keep=2)] == ["3", "2"]
    assert [entry.release for entry in retention.prune(registry, keep=0)] == ["6", "3", "2"]
    # 1 has the model that effectiveness would fall back on.
    assert with_bento(registry, tmp_path) == (["7", "5", "4", "1"], 4)
    assert retention.prune(registry, keep=0) == []
    assert registry.lineage(registry.get(3))["ranking"]["model"] == "r1"

    promotion.rollback(registry)
    with pytest.raises(HeadsmithError, match="Release 3 has been pruned"):
        promotion.rollback(registry)
    assert served(registry) == {"effectiveness": "e2", "ranking": "r2"}
    assert promotion.predecessor(registry, registry.serving(), "ranking") is None


def test_the_files_of_an_upload_that_never_finished_go_too(registry, submit, tmp_path, monkeypatch):
    submit("ranking", "r1")
    with monkeypatch.context() as patch:
        patch.setattr(Registry, "save", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            submit("ranking", "r2", "r1")
    assert with_bento(registry, tmp_path) == (["1"], 2)
    retention.prune(registry, keep=10)
    assert with_bento(registry, tmp_path) == (["1"], 1)


def test_a_newer_registry_is_refused(registry, submit):
    submit("ranking", "r1")
    registry.save(registry.serving(), format=2)
    with pytest.raises(HeadsmithError, match="registry was written by a newer Headsmith"):
        registry.production()
