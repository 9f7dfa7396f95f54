import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from headsmith.errors import HeadsmithError
from headsmith.params import Params
from headsmith.registry.store import Registry
from headsmith.studies.key_sentences import figures, recurrent, study, word_vectors


def test_every_article_is_judged_once_by_models_that_never_saw_it(writing, tmp_path, monkeypatch):
    for name, value in {"EPOCHS": 1, "SVM_WORDS": 200, "HIDDEN_UNITS": 8, "CUTS": ()}.items():
        monkeypatch.setattr(recurrent, name, value)
    store, folds = Registry(Params(), writing.root), []

    def build(labels, _):
        folds.append(labels.rows.groupby("split")["group"].agg(set))
        return store.models(store.serving()) / "key_sentences"

    results = study.run(Params(), writing.data, build, tmp_path)
    assert sum(len(fold["test"]) for fold in folds) == results["articles"]
    assert len(set().union(*(fold["test"] for fold in folds))) == results["articles"]
    assert not any(fold["test"] & (fold["train"] | fold["validation"]) for fold in folds)
    aucs = {name: model["auc"]["value"] for name, model in results["models"].items()}
    assert aucs["headsmith"] > aucs["by_position"] > aucs["random"]
    assert {sum(counts) for counts in results["positions"].values()} == {results["key_sentences"]}
    assert "The data is simulated." in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("length", "last_key", "copies"),
    [(35, 3, [10, 20, 30]), (35, 10, [20, 30]), (20, 0, [10]), (35, 34, [])],
)
def test_a_copy_is_cut_only_where_no_key_sentence_is_lost(length, last_key, copies):
    sentence = torch.arange(length).repeat_interleave(2)
    article = recurrent.Article(sentence * 7, sentence, torch.arange(length) == last_key)
    made = list(recurrent.augmented([article]))
    assert [len(each.key) for each in made] == [length, *copies]
    assert all(
        each.word_labels.sum() == 2 and len(each.words) == 2 * len(each.key) for each in made
    )


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans(), st.integers(0, 4)), min_size=1))
def test_an_articles_auc_is_scikit_learns(rows):
    sentences = pd.DataFrame(rows, columns=["group", "key", "score"])
    mixed = {group: own for group, own in sentences.groupby("group") if own["key"].nunique() == 2}
    expected = {group: roc_auc_score(own["key"], own["score"]) for group, own in mixed.items()}
    assert figures.auc_by_article(sentences, "score").to_dict() == pytest.approx(expected)


def test_word_vectors_load_from_a_file(tmp_path):
    (file := tmp_path / "vectors.txt").write_text("2 2\nrents 1 0\nOulu 0 1\n")
    vectors = word_vectors.obtain(str(file), tmp_path, 0)
    assert word_vectors.rows_of(["Rents", "Oulu", "unheard"], vectors) == [0, 1, 2]
    file.write_text("not vectors")
    with pytest.raises(HeadsmithError, match="can't be read as word vectors"):
        word_vectors.obtain(str(file), tmp_path, 0)
