import json
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest

import headsmith
from driving import post, served

HEADLINES = ["Council approves the budget", "You won't believe what the council did next"]


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("service") / "log"


@pytest.fixture(scope="module")
def url(released, log):
    with log.open("w") as file, served(released.root, file) as url:
        yield url


def test_http_gives_the_answers_that_python_does(url, released):
    release = headsmith.load(released.root)
    scored = post(f"{url}/score", {"headlines": HEADLINES, "access": "paid"})
    assert scored == {"release": "1", "results": release.score(HEADLINES, "paid")}
    assert post(f"{url}/rank", {"headlines": HEADLINES})["results"] == release.rank(HEADLINES)


def test_it_listens_on_loopback_alone(url):
    port = int(url.rpartition(":")[2])
    sockets = [c for p in psutil.Process().children(recursive=True) for c in p.net_connections()]
    assert {c.laddr.ip for c in sockets if c.laddr.port == port} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"headlines": []}, 400),
        ({"headlines": ["a"] * 1001}, 400),
        ({"headline": "a"}, 400),
        ({"headlines": [" "]}, 422),
        ({"headlines": ["a"], "access": "gold"}, 422),
        ({"headlines": ["a" * 1_000_001]}, 413),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(url, body, status):
    with pytest.raises(HTTPError) as refusal:
        post(f"{url}/score", body)
    assert refusal.value.code == status
    assert status == 413 or json.load(refusal.value)["error"]


def test_a_draft_in_a_malformed_request_stays_out_of_the_log(url, log):
    with pytest.raises(HTTPError):
        urlopen(f"{url}/score", b'{"headlines": ["Embargoed"]}')  # Sent as a form.
    with pytest.raises(HTTPError):
        post(f"{url}/score", {"headlines": "Embargoed"})
    assert "initialized" in log.read_text()
    assert "Embargoed" not in log.read_text()
