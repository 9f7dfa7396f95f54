"""Logistic regression on cases, over sparse features of their rows."""

from typing import Any

import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression

STRENGTHS = (0.3, 1, 3)


def weights(features: Any, cases: pd.DataFrame, strength: float) -> pd.DataFrame:
    """A column of weights per axis. A case counts by how far its target is from one half."""
    # The row of zeros at the end is what NO_RIVAL points to.
    padded = sparse.vstack([features, sparse.csr_array((1, features.shape[1]))], "csr")
    return pd.DataFrame(
        {
            axis: LogisticRegression(C=strength, solver="liblinear", random_state=0)
            .fit(
                padded[on_axis["row"].to_numpy()] - padded[on_axis["rival"].to_numpy()],
                on_axis["target"] > 0.5,
                sample_weight=on_axis["weight"] * (2 * on_axis["target"] - 1).abs(),
            )
            .coef_[0]
            for axis, on_axis in cases.groupby("axis")
        }
    )


def scores(features: Any, weights: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(features @ weights.to_numpy(), columns=weights.columns)
