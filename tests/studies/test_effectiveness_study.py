import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import newsrooms
from headsmith import steps
from headsmith.cli import app
from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.studies.effectiveness import classifiers, grammar, questions, sampling, settings
from headsmith.training import vectors


def command(*arguments):
    done = CliRunner().invoke(app, ["study", *map(str, arguments), "--json"])
    if done.exception:
        raise done.exception
    return json.loads(done.stdout)


def test_from_the_study_to_generated_answers(released, simulated, encoder, tmp_path, monkeypatch):
    root = newsrooms.copy(simulated, tmp_path / "newsroom").root
    monkeypatch.chdir(root / "data")
    # Four more fits would take most of a minute. tests/test_languages.py runs the real one.
    monkeypatch.setattr(steps, "build", lambda *_: released.root / "build/effectiveness/model")
    encoders = f"--set=study.language_encoder={encoder}", "--set=study.multilingual_encoder=null"
    results = command("effectiveness", *encoders)

    tables = {(table["protocol"], table["articles"]): table for table in results["tables"]}
    assert list(tables) == [(p, a) for p in ("paper", "default") for a in ("all", "free")]
    for table in tables.values():
        assert list(table["tasks"]) == ["clicks", "reading", "effective", "four_classes"]
        marks = table["tasks"]["four_classes"]["models"]
        assert list(marks) == list(results["models"])
        assert marks["tfidf"]["recall"] == marks["tfidf"]["accuracy"]["value"]
        assert marks["language"]["accuracy"]["value"] > marks["commonest"]["accuracy"]["value"]
    assert {"Multilingual BERT", "Home city", "Named entities"} <= set(results["left_out"])
    drawn = results["bootstrap"]
    assert sum(drawn["model"]["samples_by_number_right"]) == 10_000
    assert drawn["model"]["mean"] == pytest.approx(drawn["test_accuracy"], abs=0.02)
    assert (
        "The data is simulated." in (root / "reports/study/effectiveness/report.html").read_text()
    )

    exported = command("sheet", "--output", tmp_path / "blank.csv")
    sheet = pd.read_csv(tmp_path / "blank.csv")
    assert list(sheet) == ["id", "headline", "answer", "choices"]
    paper = settings.make(Params(), simulated.data)[0][0].labels.rows.set_index("headline")
    asked = paper.loc[sheet["headline"]]
    assert (len(asked), *set(asked["split"]), *set(asked["access"])) == (80, "test", "free")

    sheet.assign(answer=asked["class"].to_numpy()).to_csv(tmp_path / "perfect.csv", index=False)
    compared = command("journalists", tmp_path / "perfect.csv")
    assert (compared["headlines"], compared["people"]["value"]) == (exported["headlines"], 1)


def test_what_the_data_cannot_support_is_left_out_with_the_reason(desk):
    days = pd.date_range("2025-01-01", periods=300)
    frame = pd.DataFrame({"article_id": range(300), "published_at": days})
    frame = frame.assign(headline="Story " + days.astype(str), clicks=frame.index * 37 % 101)
    for table in ("articles", "totals"):
        desk.add(table, frame.to_csv(index=False))
    dated = Params.parse("", ["split.test_from=2025-09-01"])
    (paper, default), left_out = settings.make(dated, desk.workspace.data)
    assert [question.name for question in paper.examples] == ["clicks"]
    assert left_out["The paper's protocol, all articles: reading"].endswith("a reading time")
    assert left_out["The paper's protocol, free articles"].startswith("no article is paid")

    def first_test(setting):
        return setting.labels.rows.query("split == 'test'")["time"].min()

    assert first_test(paper) < first_test(default) == pd.Timestamp("2025-09-01")
    assert not default.examples[questions.CLICKS].query("split == 'test'")["clear"].all()
    assert default.examples[questions.CLICKS].query("split == 'train'")["clear"].all()


def test_marks_worked_out_by_hand():
    test = pd.DataFrame({"answer": [1, 1, 1, 0], "story": [*"abcd"], "clear": [True] * 3 + [False]})
    marks = questions.CLICKS.mark(test, pd.Series([1, 0, 0, 1]))
    assert marks.pop("accuracy")["value"] == 0.25
    assert marks == {
        "recall": 0.3333,
        "precision": 0.5,
        "f1": 0.4,
        "accuracy_outside_dead_band": 0.3333,
    }


def test_each_quadrant_is_named_as_the_service_names_it():
    logits = pd.DataFrame({"clicks": [-3, 3, -3, 3], "reading": [-3, -3, 3, 3]})
    four = questions.FOUR_CLASSES
    names = [four.classes[position] for position in four.from_logits(logits)]
    assert names == ["non_effective", "appealing", "engaging", "effective"]
    assert questions.EFFECTIVE.from_logits(logits).tolist() == [0, 0, 0, 1]


def test_the_head_learns_and_never_looks_at_a_test_answer():
    features = np.random.default_rng(0).normal(size=(300, 4))
    splits = np.resize(["train", "train", "validation", "test"], 300)
    examples = pd.DataFrame({"answer": (features[:, 0] > 0).astype(int), "split": splits})
    said = classifiers.tanh_head(features, examples, 2, seed=0)
    assert (said == examples["answer"][splits == "test"]).mean() > 0.9
    examples.loc[splits == "test", "answer"] = 0
    assert (classifiers.tanh_head(features, examples, 2, seed=0) == said).all()


def test_no_headline_is_encoded_twice(quick, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encoded, encode = [], vectors._encode
    monkeypatch.setattr(vectors, "_encode", lambda t, *rest: encoded.extend(t) or encode(t, *rest))
    first = vectors.of(["why", "the council", "why"], quick.train)
    again = vectors.of(["what the council means for you", "why"], quick.train)
    assert sorted(encoded) == ["the council", "what the council means for you", "why"]
    assert again.loc["why"].equals(first.loc["why"])


@given(st.integers(0, 1000), st.integers(40, 3000), st.integers(1, 6))
def test_a_sample_keeps_the_classes_shares_and_balances_the_sections(seed, rows, sections):
    random = np.random.default_rng(seed)
    examples = pd.DataFrame(
        {
            "answer": random.choice(4, rows, p=[0.4, 0.1, 0.2, 0.3]),
            "section": random.choice([*"abcdef"][:sections], rows),
            "split": np.resize(["test", "train"], rows),
        }
    )
    strata = sampling.stratify(examples, 80, ())
    drawn = strata.draw(seed)
    assert drawn.index.is_unique
    assert set(drawn["split"]) == {"test"}
    assert len(drawn) == min(80, (rows + 1) // 2)
    whole = examples if strata.sections else examples.query("split == 'test'")
    wanted = whole["answer"].value_counts(normalize=True) * len(drawn)
    assert wanted.sub(drawn["answer"].value_counts(), fill_value=0).abs().max() <= 1
    if rows > 1000:
        sizes = drawn["section"].value_counts()
        assert (len(sizes), sizes.max() - sizes.min() <= 1) == (min(sections, 4), True)


def test_an_unknown_section_is_refused_with_those_that_exist():
    rows = pd.DataFrame({"section": ["Sport", None]})
    assert sampling.named(["SPORT"], rows) == ["Sport"]
    with pytest.raises(HeadsmithError, match=r"section Local.\n.*There are: Sport"):
        sampling.named(["Local"], rows)


def test_spacy_counts_what_its_pipeline_finds(tmp_path):
    pipeline = pytest.importorskip("spacy").blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline.add_pipe("attribute_ruler").add([[{"LOWER": "rose"}]], {"POS": "VERB"})
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Oulu"}])
    pipeline.to_disk(tmp_path / "tiny")
    loaded = grammar.load(str(tmp_path / "tiny"), "en")
    counted = grammar.counts(loaded, ["Oulu rose. Oulu fell.", "Nothing"])
    assert counted.to_dict("list") == {
        "class VERB": [1, 0],
        "entity GPE": [2, 0],
        "split sentences": [2, 1],
    }
    assert grammar.missing(counted) == ["Lemma lengths"]
    with pytest.raises(HeadsmithError, match="is for en, and the headlines are fi"):
        grammar.load(str(tmp_path / "tiny"), "fi")
    with pytest.raises(HeadsmithError, match="could not be loaded"):
        grammar.load("no_such_pipeline", "en")
