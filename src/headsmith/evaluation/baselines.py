"""The simple alternatives, trained and calibrated on the same rows as the model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from headsmith.evaluation import calibration, linear
from headsmith.inference.inputs import Floats
from headsmith.tasks.labels import Labels, texts

NAMES = ("majority", "length", "position", "section", "tfidf")


def predict(labels: Labels, cases: pd.DataFrame) -> dict[str, Floats]:
    """Each baseline's calibrated logits for these cases."""
    train, validation = labels.to_train(), labels.to_judge("validation")

    def loss(scores: pd.DataFrame) -> float:
        return calibration.loss_when_calibrated(
            validation, calibration.of_cases(scores, validation)
        )

    predictions = {}
    for name, features in _features(labels.rows):
        fits = (linear.weights(features, train, strength) for strength in linear.STRENGTHS)
        scores = min((linear.scores(features, weights) for weights in fits), key=loss)
        axes = calibration.on_validation(labels, calibration.of_cases(scores, validation))
        predictions[name] = calibration.apply(axes, cases, calibration.of_cases(scores, cases))
    return predictions


def _features(rows: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    train = rows[rows["split"] == "train"]
    yield "majority", sparse.csr_array((len(rows), 1))
    lengths = texts(rows).str.len().to_frame()
    yield "length", sparse.csr_array(StandardScaler().fit_transform(lengths))
    if "position" in rows:
        yield "position", sparse.csr_array(np.log1p(rows[["position"]].to_numpy(float)) - 2)
    if "access" in rows and len(train[["section", "access"]].drop_duplicates()) > 1:
        yield "section", OneHotEncoder().fit_transform(rows[["section", "access"]].fillna(""))
    yield "tfidf", tf_idf(rows)


def tf_idf(rows: pd.DataFrame) -> Any:
    """Each row's character 2-6-grams, weighted by the training rows."""
    grams = TfidfVectorizer(analyzer="char", ngram_range=(2, 6), min_df=2, sublinear_tf=True)
    return grams.fit(texts(rows)[rows["split"] == "train"]).transform(texts(rows))
