import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

import headsmith
import newsrooms
from driving import post, served
from headsmith.data.simulator import Newsroom, desk
from headsmith.errors import HeadsmithError
from headsmith.inference import context, prose
from headsmith.inference.answers import SUGGESTION_FIELDS
from headsmith.inference.release import Release, describe

[BODY, OTHER] = [article["body"] for article in desk.articles(Newsroom(seed=5, articles=2))]
TABLE = "Team P W D L Pts\n" + "Arsenal 38 26 12 0 90\nLeeds United 38 8 9 21 33\n" * 10


@pytest.fixture(scope="module")
def release(writing):
    return headsmith.load(writing.root)


@pytest.fixture
def chat(writing, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked = self.path, self.headers["Authorization"], request
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.answer.encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("HEADSMITH_CHAT_KEY", "sesame")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings = [
            f"suggest.chat_url=http://127.0.0.1:{server.server_port}/v1/",
            "suggest.chat_model=m",
        ]
        server.status, server.release = 200, headsmith.load(writing.root, overrides=settings)
        yield server
        server.shutdown()


def test_key_sentences_keep_their_offsets_and_find_what_was_planted(release):
    body = f"😀 {BODY}"
    found = release.key_sentences(body)
    assert [body[each["start"] : each["end"]] for each in found] == [each["text"] for each in found]
    scores = pd.DataFrame(found).groupby(lambda n: any(map(str.isdigit, found[n]["text"])))["score"]
    assert scores.mean()[True] > scores.mean()[False]


def test_an_article_is_scored_the_same_alone_and_beside_another(release):
    first, second = (context.sentence_rows(body, "en") for body in (BODY, OTHER))
    model = release.predictor("key_sentences")
    together = model.scores({name: first[name] + second[name] for name in first})["travels"]
    assert together[len(first["start"]) :] == pytest.approx(model.scores(second)["travels"])


def test_suggestions_are_distinct_fit_and_come_from_their_source(release):
    found = release.suggest(BODY, max_characters=80)
    assert len({each["headline"] for each in found}) == len(found) > 1
    assert found == sorted(found, key=lambda each: -each["score"])
    for each in found:
        source = BODY[each["source_start"] : each["source_end"]]
        assert set(prose.split(each["headline"].lower())) <= set(prose.split(source.lower()))
        assert len(each["headline"]) <= 80


def test_odd_bodies_get_a_sensible_result_or_a_refusal(release):
    one = "The council approved the new bridge on Monday."
    assert [each["score"] for each in release.key_sentences(one)] == [0.5]
    assert release.suggest(one)[0]["headline"].startswith("The council approved")
    assert (len(release.key_sentences(TABLE)), release.suggest(TABLE)) == (21, [])
    assert len(release.key_sentences('He said "no. ' + f"“{one} " * 1999)) == 2000
    for body, message in (
        (" \n", "empty"),
        ("<p>Hello.</p>", "is HTML"),
        ("a" * 500_001, "more than 500,000"),
    ):
        with pytest.raises(HeadsmithError, match=message):
            release.suggest(body)


def test_the_ranking_model_orders_suggestions_and_position_stands_in_for_key_sentences(
    all_models, tmp_path
):
    for task in ("compression", "ranking"):
        (tmp_path / task).symlink_to(all_models / task)
    describe(tmp_path, "9", ["compression", "ranking"])
    found = (release := Release(tmp_path)).suggest(BODY, 9)
    ranked = release.rank([each["headline"] for each in found])
    assert [each["score"] for each in found] == pytest.approx(
        [r["score"] for r in ranked], abs=1e-4
    )
    assert 0 in [each["source_start"] for each in found]
    assert "number 9999" in release.rank("Rents up 9999", body=BODY)[0]["warnings"][0]


def test_a_chat_models_headlines_are_checked_like_any_other(chat):
    lines = 'Here you go:\n1. "Zanzibar wins 777 prizes"\n\n' + "long " * 30
    chat.answer = json.dumps({"choices": [{"message": {"content": lines}}]})
    [written] = [each for each in chat.release.suggest(BODY, 20) if each["written_by"] == "chat"]
    assert (written["headline"], len(written["warnings"])) == ("Zanzibar wins 777 prizes", 2)
    path, key, request = chat.asked
    assert (path, key, request["model"]) == ("/v1/chat/completions", "Bearer sesame", "m")
    assert len(request["messages"][1]["content"].splitlines()) == 3


@pytest.mark.parametrize(
    ("status", "answer"),
    [
        (500, ""),
        (200, "<html>"),
        (200, '{"choices": [{"message": {"content": null}}]}'),
        (200, " " * 200_000),
    ],
    ids=["error", "not JSON", "no content", "endless"],
)
def test_a_chat_models_failure_leaves_the_built_in_suggestions(chat, release, status, answer):
    chat.status, chat.answer = status, answer
    assert chat.release.suggest(BODY) == release.suggest(BODY)


def test_the_command_line_and_http_give_the_answers_that_python_does(writing, release, tmp_path):
    articles = pd.DataFrame({"Article ID": ["007", "008", "009"], "Body": [BODY, None, TABLE]})
    articles.to_csv(tmp_path / "in.csv", sep=";", index=False)
    files = "--input", tmp_path / "in.csv", "--output", tmp_path / "out.csv"
    said = newsrooms.headsmith(writing, "suggest", *files).stderr
    assert "1 of 3 rows have no body" in said
    assert "In 1 of 2 articles" in said
    written = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert list(written) == ["article_id", *SUGGESTION_FIELDS, "release"]
    assert list(written["headline"]) == [each["headline"] for each in release.suggest(BODY)]
    assert set(written["article_id"]) == {"007"}

    same = "--input", tmp_path / "in.csv", "--output", tmp_path / "in.csv"
    assert "would replace" in newsrooms.headsmith(writing, "suggest", *same, fails=True).stderr

    with served(newsrooms.copy(writing, tmp_path / "newsroom").root) as url:
        assert post(f"{url}/suggest", {"body": BODY})["results"] == release.suggest(BODY)
        assert post(f"{url}/key-sentences", {"body": BODY})["results"] == release.key_sentences(
            BODY
        )
    assert not (tmp_path / "newsroom/.headsmith/predictions").exists()
