import math
from types import SimpleNamespace

import pandas as pd
import pytest

from headsmith.cli import answers
from headsmith.data.frames import read_frame, write_frame
from headsmith.errors import HeadsmithError
from headsmith.inference import checks
from headsmith.inference.chat import Chat


@pytest.mark.parametrize("body", ["<p>Rents rose.</p>", " <div>Rents <b>rose</b>.</div>"])
def test_html_is_refused_with_a_remedy_that_works(desk, body):
    with pytest.raises(HeadsmithError, match=r"(?s)is HTML.*plain text"):
        checks.body(body)
    desk.add("articles", f"article_id,headline,body\na,Rents,{body}\n")
    [converted] = read_frame(desk.workspace.root / "data/articles.parquet", ["body"])["body"]
    assert checks.body(converted) == "Rents rose."


@pytest.mark.parametrize("body", ["<5% of rents fell.", "A stray </div> broke the site."])
def test_prose_with_an_angle_bracket_is_not_html(body):
    assert checks.body(body) == body


def test_an_access_that_is_not_text_is_named():
    with pytest.raises(HeadsmithError, match="Headline 2's access"):
        checks.access(["paid", math.nan], ["One", "Two"])


def test_a_workbook_is_not_answered_in_place(tmp_path, monkeypatch):
    release = SimpleNamespace(name="1", rank=lambda *_, body: [{"score": 0.5}])
    monkeypatch.setattr(answers, "loaded", lambda *_: release)
    workbook, table = tmp_path / "drafts.xlsx", tmp_path / "drafts.csv"
    write_frame(pd.DataFrame({"headline": ["Rents rise"]}), workbook)
    with pytest.raises(HeadsmithError, match="would replace the input"):
        answers.rank(input_=workbook, output=workbook)
    answers.rank(input_=workbook, output=table)
    answers.rank(input_=table, output=table)
    assert pd.read_csv(table)["score"].tolist() == [0.5]


def test_a_chat_answer_too_deep_to_parse_gives_no_headlines(monkeypatch):
    monkeypatch.setattr(Chat, "_post", lambda *_: b"[" * 50_000)
    assert Chat("unused", "m").headlines(["Rents rose."], 3, 90) == []
