"""Every model, cross-validated in four folds of articles."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from headsmith import pages
from headsmith.errors import HeadsmithError
from headsmith.inference import answers, prose
from headsmith.inference.predictor import Predictor
from headsmith.params import DECISIVE, Params
from headsmith.progress import say
from headsmith.studies import Build
from headsmith.studies.key_sentences import figures, recurrent, word_vectors
from headsmith.tasks import labelling, splits
from headsmith.tasks.key_sentences import KEY_SENTENCES
from headsmith.tasks.labels import Labels

FOLDS = 4
MODELS = {
    "headsmith": "Headsmith's default",
    "lstm_svm": "The paper's: LSTM and SVM",
    "lstm": "The LSTM alone",
    "by_position": "Position",
    "random": "Random",
}


def run(params: Params, data: Path, build: Build, folder: Path) -> dict[str, Any]:
    """Write `results.json` and `report.html`, and return the results."""
    labels = labelling.label(KEY_SENTENCES, params, data)
    folds = splits.in_folds(labels, params.split, FOLDS)
    if reason := next(filter(None, (fold.shortfall() for fold in folds)), None):
        raise HeadsmithError(f"A fold is too small: {reason}.\nImport more posts or marks.")
    vectors = word_vectors.obtain(params.study.word_vectors, data, params.train.seed)
    scored = []
    for number, fold in enumerate(folds, 1):
        say(f"Fold {number} of {FOLDS}: {fold.describe_groups()}")
        scored.append(_score(fold, vectors, build, params.train.seed))
    sentences = pd.concat(scored).sort_index()
    luck = np.random.default_rng(params.split.seed).random(len(sentences))
    sentences = sentences.assign(by_position=-sentences["position"], random=luck)

    positions = {name: figures.positions(sentences, name) for name in ("key", *MODELS)}
    results = {
        "notes": list(dict.fromkeys(note for note in labels.notes if "split" not in note)),
        "articles": sentences["group"].nunique(),
        "sentences": len(sentences),
        "key_sentences": int(sentences["key"].sum()),
        "models": {n: {"title": t} | figures.of_model(sentences, n) for n, t in MODELS.items()},
        "positions": positions,
        "dropped": labels.dropped,
        "data": labels.data,
        "params": params.model_dump(mode="json", include=DECISIVE | {"study"}),
    }
    truth = {"Key sentences": positions["key"]}
    picks = {MODELS[name]: positions[name] for name in ("lstm_svm", "headsmith")}
    plots = {
        "roc": figures.roc(sentences, MODELS),
        "truth": figures.histogram(truth),
        "picks": figures.histogram(truth | picks),
    }
    pages.write(folder / "report.html", "study/key_sentences.html", **results, plots=plots)
    (folder / "results.json").write_text(json.dumps(results, indent=2))
    return results


def _score(fold: Labels, vectors: Any, build: Build, seed: int) -> pd.DataFrame:
    parts = [fold.rows[fold.rows["split"] == split] for split in ("train", "validation", "test")]
    train, validation, test = (
        [_as_words(rows, vectors) for _, rows in part.groupby("group", sort=False)]
        for part in parts
    )
    table = np.pad(vectors.vectors, ((0, 1), (0, 0)))
    with tempfile.TemporaryDirectory(prefix="headsmith-") as scratch:
        own = Predictor(build(fold, Path(scratch))).scores(parts[-1])["travels"]
    rows = parts[-1].assign(
        headsmith=own, **recurrent.predict(table, train, validation, test, seed)
    )
    return rows.assign(
        headsmith=rows.groupby("group")["headsmith"].transform(answers.against_the_mean)
    )


def _as_words(sentences: pd.DataFrame, vectors: Any) -> recurrent.Article:
    words = [word_vectors.rows_of(prose.split(text), vectors) for text in sentences["sentence"]]
    return recurrent.Article(
        torch.tensor([row for rows in words for row in rows]),
        torch.repeat_interleave(torch.tensor([len(rows) for rows in words])),
        torch.tensor(sentences["key"].tolist()),
    )
