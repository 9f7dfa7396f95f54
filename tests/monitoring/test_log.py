import gzip
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from headsmith.errors import HeadsmithError
from headsmith.monitoring import log, requests
from headsmith.params import MonitorParams


def writer(place, counts=None, days=30):
    counts = Counter() if counts is None else counts
    return log.Writer(str(place), days, lambda outcome, rows: counts.update({outcome: rows}))


def test_many_replicas_share_a_folder_and_lose_nothing(tmp_path):
    replicas = [writer(tmp_path) for _ in range(8)]
    for number in range(800):
        replicas[number % 8].record("ranking", [{"headline": f"Rents\n{number}\u2028"}])
    for replica in replicas:
        replica.close()
    assert {row["headline"] for row in log.read(str(tmp_path))} == {
        f"Rents\n{number}\u2028" for number in range(800)
    }


def test_a_store_that_fails_is_counted_and_raises_nothing(tmp_path):
    (tmp_path / "file").touch()
    failing = writer(tmp_path / "file/log", counts := Counter())
    failing.record("ranking", [{}, {}])
    failing.close()
    assert +counts == {"failed": 2}


def test_a_store_that_hangs_costs_bounded_memory(tmp_path, monkeypatch):
    answers = threading.Event()
    monkeypatch.setattr(log, "prune", lambda *_: answers.wait())
    monkeypatch.setattr(log, "MAX_WAITING_ROWS", 3)
    stuck = writer(tmp_path, counts := Counter())
    for _ in range(20):
        stuck.record("ranking", [{}])
    answers.set()
    stuck.close()
    assert counts["written"] <= 6
    assert counts.total() == 20


def test_days_past_the_limit_are_deleted_and_nothing_else_is(tmp_path):
    days = [tmp_path / f"{datetime.now(UTC) - timedelta(days=age):%F}" for age in (29, 30, 31)]
    for day in days:
        day.mkdir()
        (day / f"a{log.SUFFIX}").touch()
    (days[2] / "notes.txt").touch()
    writer(tmp_path).close()
    assert sorted(tmp_path.glob("*/*")) == [days[2] / "notes.txt", days[0] / f"a{log.SUFFIX}"]


def test_a_file_that_was_cut_short_is_passed_over(tmp_path):
    (day := tmp_path / "2025-01-01").mkdir()
    whole = gzip.compress(b'{"n": 1}\n{"n": 2}\n')
    for name, content in {"a": whole, "b": whole[:-9], "c": b""}.items():
        (day / f"{name}{log.SUFFIX}").write_bytes(content)
    assert list(log.read(str(tmp_path))) == [{"n": 2}, {"n": 1}]


def test_a_draft_counts_once_as_finished_and_only_this_models_scores_are_compared(tmp_path):
    served = writer(tmp_path)
    answers = [("A", "1", 0.9), ("B", "2", 0.1), ("By", "1", 0.9), ("By", "2", 0.5)]
    served.record(
        "effectiveness", [{"headline": h, "release": r, "p_clicks": p} for h, r, p in answers]
    )
    served.record("ranking", [{"headline": "C", "release": "2", "score": 1}])
    served.close()
    logged = requests.read(MonitorParams(log=str(tmp_path)))
    asked = requests.of_task(logged, "effectiveness", ["2"]).set_index("headline")
    assert asked["score: clicks"].to_dict() == pytest.approx(
        {"A": float("nan"), "By": 0}, nan_ok=True
    )


def test_a_newer_log_is_refused_and_still_expires(tmp_path):
    for day in ("2020-01-01", f"{datetime.now(UTC):%F}"):
        (tmp_path / day).mkdir()
        (tmp_path / day / "a.v2.jsonl.gz").touch()
    with pytest.raises(HeadsmithError, match="written by a newer Headsmith"):
        requests.read(MonitorParams(log=str(tmp_path)))
    assert not (tmp_path / "2020-01-01").exists()
