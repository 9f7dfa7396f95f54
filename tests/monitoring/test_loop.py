"""The monitor's decisions, over a real registry. Nothing here trains."""

import json
import shutil
import threading
from dataclasses import replace
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

import candidates
import newsrooms
from headsmith.data.simulator import Newsroom, simulate
from headsmith.data.simulator.filling import fill
from headsmith.inference.predictor import Card
from headsmith.monitoring import loop, page, webhook
from headsmith.monitoring.journal import Journal
from headsmith.params import Params
from headsmith.registry import bento, promotion
from headsmith.registry.entry import Verdict
from headsmith.registry.store import Registry

MAY = Newsroom(seed=1, articles=1, clicks=0, tests=250, days=30, start=date(2025, 5, 1))
REJECTED = Verdict(task="ranking", outcome="rejected", reasons=["Not better <!channel>."])


class Newsdesk:
    """A registry whose production release has the ranking model alone."""

    def __init__(self, released, root):
        self.root, self.params = root, Params.read(released.params)
        self.registry = Registry(self.params, root)
        store = Registry(self.params, released.root)
        self.models = store.models(store.serving())
        self.first = self.promote("ranking")
        (root / "data").mkdir()
        shutil.copy(released.data / "tests.parquet", root / "data")

    def promote(self, task, sign=1):
        """With a sign of -1, a model that has everything backwards."""
        folder = shutil.copytree(self.models / task, self.root / f"{task}{sign}")
        card = Card.read(folder)
        axes = {a: c.model_copy(update={"slope": sign * c.slope}) for a, c in card.axes.items()}
        card.model_copy(update={"id": folder.name, "axes": axes}).write(folder)
        live = self.registry.production()
        champion = live.models.get(task) if live else None
        Verdict(task=task, outcome="passed", model=folder.name, champion=champion).write(folder)
        return promotion.submit(self.registry, [folder], automatic=True)[0]

    def add(self, newsroom, shuffled=False):
        tests = pd.read_parquet(simulate(newsroom, self.root / "raw")["tests"])
        tests["started_at"] = tests["started_at"].dt.tz_localize(None)
        if shuffled:
            tests["headline"] = tests["headline"].sample(frac=1, random_state=0).to_numpy()
        file = self.root / "data/tests.parquet"
        pd.concat([pd.read_parquet(file), tests]).to_parquet(file)

    def check(self, by="a laptop", act=True):
        return loop.check(
            self.registry, self.params, self.root / "data", self.root / "out", by, act
        )


@pytest.fixture
def newsdesk(released, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bento, "build", candidates.pack_without_bentoml)
    monkeypatch.setattr("headsmith.monitoring.drift.Yardstick.draw", lambda *_: None)
    return Newsdesk(released, tmp_path)


@pytest.fixture
def slack(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.texts.append(
                json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
            )
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.texts, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv(webhook.VARIABLE, f"http://127.0.0.1:{server.server_port}/s3cret")
        yield server
        server.shutdown()


def test_a_state_is_announced_once_it_gets_through(newsdesk, slack, capsys):
    slack.status = 500
    assert newsdesk.check().verdict == "not_enough_data"
    said = capsys.readouterr().err
    assert "status 500" in said
    assert "s3cret" not in said
    slack.status = 200
    for _ in range(2):
        newsdesk.check()
    assert len(slack.texts) == 2
    assert len(Journal(newsdesk.registry).newest(9)) == 3


def test_one_retraining_at_a_time_and_new_labels_after_a_rejection(newsdesk, slack):
    newsdesk.add(replace(MAY, drift_from=0))
    begun = newsdesk.check()
    assert begun.doing("retraining") == ["ranking"]
    assert "clearly below its test figure" in begun.tasks["ranking"].findings["decay"]
    split = loop.params_to_retrain(begun, "ranking", newsdesk.params).split
    assert split.drifted_from.date() <= date(2025, 5, 4)
    assert "a laptop has been retraining since" in newsdesk.check("a cluster").reasons[-1]

    # The same laptop can only be checking again if its run has died.
    resumed = newsdesk.check()
    assert Journal(newsdesk.registry).get(begun.id).doing("failed") == ["ranking"]
    loop.conclude(newsdesk.registry, resumed.id, "ranking", REJECTED)
    assert "Not better &lt;!channel&gt;." in slack.texts[-1]

    newsdesk.add(replace(MAY, drift_from=0, tests=60, start=date(2025, 6, 1)))
    assert "waits for 200 new labels, and has 60" in newsdesk.check().reasons[-1]
    report = (newsdesk.root / "out" / page.PAGE).read_text()
    assert "Across checks" in report
    assert "Not better &lt;!channel&gt;." in report


def test_a_model_that_proves_worse_is_rolled_back_and_the_other_task_stays(newsdesk):
    newsdesk.promote("ranking", -1)
    newsdesk.promote("effectiveness")
    newsdesk.add(MAY)
    assert "would be rolled back" in newsdesk.check(act=False).tasks["ranking"].decision
    check = newsdesk.check()
    assert check.doing("rolled_back") == ["ranking"]
    assert "nothing to label" in check.tasks["effectiveness"].findings["fault"]
    live = newsdesk.registry.production()
    assert live.models == {"effectiveness": "effectiveness1", "ranking": "ranking1"}
    assert promotion.predecessor(newsdesk.registry, live, "ranking") is None
    shutil.rmtree(newsdesk.root / "ranking-1")
    assert "rolled back" in newsdesk.promote("ranking", -1).reasons[0]


def test_corrupted_labels_roll_nothing_back(newsdesk):
    newsdesk.promote("ranking", -1)
    newsdesk.add(MAY, shuffled=True)
    assert "regression" not in newsdesk.check().tasks["ranking"].findings


def test_key_sentences_and_compression_are_watched_like_the_other_tasks(writing, tmp_path):
    workspace = newsrooms.copy(writing, tmp_path / "newsroom")
    fill(workspace, replace(newsrooms.WRITERS, seed=1, days=30, start=date(2025, 5, 1)))
    params = Params.read(workspace.params)
    check = loop.check(
        Registry(params, workspace.root), params, workspace.data, tmp_path / "out", "me", False
    )
    assert check.verdict == "stable", check.reasons
    for task in ("key_sentences", "compression"):
        assert set(check.tasks[task].strengths) == {"input", "prediction", "decay"}
