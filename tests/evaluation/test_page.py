import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plotly.offline import get_plotlyjs

from headsmith.evaluation import breakdown, gate, page, quadrants
from headsmith.params import GateParams
from headsmith.registry.store import Registry
from headsmith.tasks import TASKS
from headsmith.tasks.labels import NO_RIVAL

TASK = TASKS["effectiveness"]


@pytest.fixture
def kept(released, quick):
    registry = Registry(quick, released.root)
    return registry.models(registry.production())


def ours(path):
    return path.read_text(encoding="utf-8").replace(get_plotlyjs(), "")


def render(released, kept, labels, judgement, tmp_path):
    lineage = json.loads((kept / "effectiveness/lineage.json").read_text())
    details = released.root / "reports/effectiveness/details"
    page.write(tmp_path / "report.html", TASK, labels, details, lineage, judgement)
    return ours(tmp_path / "report.html")


@pytest.mark.parametrize("task", ["effectiveness", "ranking"])
def test_only_the_report_kept_with_a_release_has_a_verdict(task, released, kept):
    final = ours(kept / task / "reports/report.html")
    early = ours(released.root / "reports" / task / "report.html")
    assert "Passed. It may go into production." in final
    assert "No verdict on this page." in early
    assert "Passed" not in early
    assert ("Clicked, read, both or neither?" in final) == (task == "effectiveness")
    assert not re.search(r"\b(src|href)=", final)


def test_a_rejection_gives_its_reason_beside_the_champions_figures(
    released, kept, labels, predicted, tmp_path
):
    champion = shutil.copytree(kept / "effectiveness", tmp_path / "champion")
    worse = predicted.assign(model=predicted["model"] - 0.3 * (2 * predicted["truth"] - 1))
    judged = gate.judge(TASK, labels, worse, champion, GateParams())
    text = render(released, kept, labels, judged, tmp_path)
    assert "Turned down." in text
    assert judged.objections["champion"][0] in text
    assert "<td>The model in production" in text


def test_a_report_on_clicks_alone_says_what_it_cannot_know(released, kept, labels, tmp_path):
    unknown = dict.fromkeys(["read_percentage", "timed_share", "length"], np.nan)
    rows = labels.rows.assign(time=pd.NaT, section=None, **unknown)
    bare = replace(labels, rows=rows, cases=labels.cases.query("axis == 'clicks'"))
    text = render(released, kept, bare, None, tmp_path)
    assert "No article has a reading time." in text
    assert "Clicked, read, both or neither?" not in text


def test_a_publishers_text_stays_text(released, kept, labels, tmp_path):
    markup = "</script><b onclick=x>"
    rows = labels.rows.assign(
        headline=markup + labels.rows["headline"], section=markup + labels.rows["section"]
    )
    text = render(released, kept, replace(labels, rows=rows, notes=[markup]), None, tmp_path)
    assert "&lt;/script&gt;&lt;b onclick=x&gt;" in text
    # Plotly would read a tag back out of its JSON escape.
    assert not re.search(r"(<|\\u003c)b onclick", text)


def test_the_model_tells_clicked_and_read_from_clicked_but_abandoned(labels, predicted):
    test = predicted.query("split == 'test' and axis == 'reading'")
    clicked = test.join(labels.rows["class"], on="row").groupby("class")["model"].mean()
    assert clicked["effective"] > 0 > clicked["appealing"]


def test_length_explains_reading_that_follows_from_it_and_nothing_of_noise(labels, predicted):
    test = predicted.query("split == 'test'")

    def length(read):
        rows = labels.rows.assign(read_percentage=read)
        return quadrants.describe(replace(labels, rows=rows), test)["length"]

    by_length = length(100 - 10 * np.log(labels.rows["length"]))
    assert (by_length["explained"], by_length["on_raw"]["value"]) == pytest.approx((1, 1))
    assert length(np.random.default_rng(0).random(len(labels.rows)))["explained"] < 0.01


def cases(truth, model, clear=True):
    names = [str(n) for n in range(len(truth))]
    return pd.DataFrame({"truth": truth, "model": model, "clear": clear, "group": names}).assign(
        axis="clicks", row=range(len(truth)), rival=NO_RIVAL, story=names
    )


def test_the_worst_mistakes_are_the_surest_of_those_that_were_no_close_call():
    test = cases([1, 0, 1, 1], [-1.0, 2, 3, -9], clear=[True, True, True, False])
    found = breakdown.mistakes(test, pd.DataFrame({"headline": [*"abcd"]}))
    assert [(mistake["text"], mistake["truth"]) for mistake in found] == [("b", 0), ("a", 1)]
    assert breakdown.confusion(test) == {"clicks": [[0, 1], [2, 1]]}


def test_small_slices_are_pooled_and_a_constant_property_is_no_slice():
    test = cases([1] * 50, [1.0] * 25 + [-1.0] * 25)
    sections = pd.Series(["sport"] * 25 + ["arts"] * 15 + [None] * 10)
    properties = {"Section": sections, "Access": pd.Series(["free"] * 50)}
    [(title, parts)] = breakdown.slices(test, properties, "accuracy", "model").items()
    assert title == "Section"
    assert [(p["name"], p["model"]["value"]) for p in parts] == [("sport", 1), ("The others", 0)]


@given(st.lists(st.none() | st.integers(1, 30), min_size=1, max_size=60))
def test_every_known_length_falls_in_the_quarter_that_names_it(values):
    named = breakdown.quarters(pd.Series(values, dtype=float), "words")
    assert named.nunique() <= 4
    for value, name in zip(values, named, strict=True):
        if value is None:
            assert pd.isna(name)
        else:
            low, high = map(int, re.findall(r"\d+", name))
            assert low <= value <= high
