import json
import shutil
import sqlite3
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np
import psutil
import pytest

import headsmith
import newsrooms
from driving import free_port, post, served
from headsmith.cli.serving import serve
from headsmith.errors import HeadsmithError
from headsmith.inference.predictor import Predictor
from headsmith.inference.release import describe
from headsmith_services.current import Current

HEADLINES = ["Council approves the budget", "You won't believe what the council did next"]


@pytest.fixture(scope="module")
def workspace(released, tmp_path_factory):
    return newsrooms.copy(released, tmp_path_factory.mktemp("service") / "newsroom")


@pytest.fixture(scope="module")
def url(workspace):
    with (workspace.root / "log").open("w") as file, served(workspace.root, file) as url:
        yield url


@pytest.fixture(scope="module")
def release(released):
    return headsmith.load(released.root)


def refusal(url, body, **headers):
    with pytest.raises(HTTPError) as refused:
        post(url, body, **headers)
    return refused.value.code, refused.value.read().decode()


def test_http_gives_the_answers_that_python_does_and_counts_them_by_release(url, release):
    scored = post(f"{url}/score", {"headlines": HEADLINES, "access": "paid"})
    assert scored == {"release": "1", "results": release.score(HEADLINES, "paid")}
    more = {"body": "The council met.", "explain": True}
    ranked = post(f"{url}/rank", {"headlines": HEADLINES, **more})
    assert ranked["results"] == release.rank(HEADLINES, **more)
    counted = b'headsmith_answer_seconds_count{operation="rank",release="1"}'
    assert counted in urlopen(f"{url}/metrics").read()


def test_requests_at_once_get_the_answers_that_each_would_alone(url, release):
    def ask(number):
        headlines = [f"Rents rise {'again ' * number}", HEADLINES[number % 2]]
        if number % 5 == 0:
            return refusal(f"{url}/score", {"headlines": headlines, "access": "gold"})[0] == 422
        path, access = ("score", "rank")[number % 2], ("free", "paid")[number % 4 // 2]
        alone = release.rank(headlines) if path == "rank" else release.score(headlines, access)
        found = post(f"{url}/{path}", {"headlines": headlines, "access": access})["results"]
        return found == [pytest.approx(each, abs=1e-4) for each in alone]

    with ThreadPoolExecutor(16) as clients:
        assert all(clients.map(ask, range(60)))


def test_it_listens_on_loopback_alone(url):
    port = int(url.rpartition(":")[2])
    sockets = [c for p in psutil.Process().children(recursive=True) for c in p.net_connections()]
    assert {c.laddr.ip for c in sockets if c.laddr.port == port} == {"127.0.0.1"}


def test_a_release_that_no_longer_repeats_its_scores_is_not_started(released, monkeypatch):
    monkeypatch.chdir(released.root)
    monkeypatch.setattr(Predictor, "scores", lambda *_: defaultdict(lambda: np.array(99.0)))
    with pytest.raises(HeadsmithError, match="differ from its stored ones"):
        serve(port=free_port())


def test_another_address_needs_keys(released):
    said = newsrooms.headsmith(released, "serve", "--host=0.0.0.0", fails=True).stderr
    assert "needs API keys" in said


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("score", {"headlines": []}, 422, "at least 1 item"),
        ("score", {"headlines": ["Embargoed"] * 1001}, 422, "at most 1000 items"),
        ("score", {"headlines": ["Embargoed"] * 21, "explain": True}, 422, "at most 20"),
        ("score", {"headlines": ["Embargoed" * 300]}, 422, "at most 2000 characters"),
        ("score", {"headlines": "Embargoed"}, 422, "valid list"),
        ("score", {"headlines": ["a"], "Embargoed": 1}, 422, "doesn't list"),
        ("score", {"headlines": [" "]}, 422, "headlines.0: String should not be empty"),
        ("score", {"headlines": ["Embargoed\ud800"]}, 422, "unicode"),
        ("score", {"headlines": ["a"], "access": "Embargoed"}, 422, "Use free or paid"),
        ("score", {"headlines": ["a" * 1_000_001]}, 413, "Too Large"),
        ("score", {"headlines": ["a" * 20_000_000]}, 413, "Too Large"),
        ("suggest", {"body": "Embargoed"}, 422, "Release 1 has no compression model"),
    ],
)
def test_a_bad_request_gets_its_cause_and_is_quoted_nowhere(
    url, workspace, path, body, status, cause
):
    found, text = refusal(f"{url}/{path}", body)
    assert (found, cause in text) == (status, True), text
    assert "initialized" in (log := (workspace.root / "log").read_text())
    assert "Embargoed" not in text + log


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Origin", "https://elsewhere.test", 403),
        ("Host", "rebound.test", 403),
        ("Content-Type", "text/plain", 422),
    ],
)
def test_a_page_from_elsewhere_cannot_use_it(url, header, value, status):
    assert refusal(f"{url}/score", {"headlines": HEADLINES}, **{header: value})[0] == status


def test_it_goes_on_answering_while_the_registry_is_down(url, workspace):
    with sqlite3.connect(workspace.root / "registry/mlflow.db") as database:
        database.execute("ALTER TABLE registered_model_aliases RENAME TO gone")
    deadline = time.monotonic() + 30
    while "can't be looked up" not in (workspace.root / "log").read_text():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert post(f"{url}/rank", {"headlines": HEADLINES})["release"] == "1"


def test_a_model_that_does_not_repeat_its_stored_scores_is_never_served(release, tmp_path):
    shutil.copytree(release.folder / "ranking", tmp_path / "ranking")
    describe(tmp_path, "2", ["ranking"])
    probe = json.loads((file := tmp_path / "ranking/probe.json").read_text())
    probe["scores"]["wins"][0] += 0.5
    file.write_text(json.dumps(probe))
    with pytest.raises(HeadsmithError, match=r"differ from its stored ones by 0\.5"):
        Current(tmp_path, None)
