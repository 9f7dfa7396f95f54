"""Where a model is right and where it is wrong."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from scipy.special import expit
from sklearn.metrics import confusion_matrix

from headsmith.data.needs import MIN_GROUPS
from headsmith.evaluation import calibration, metrics
from headsmith.tasks import labels
from headsmith.tasks.labels import NO_RIVAL

MOST_SLICES = 12
MISTAKES = 5


def confusion(test: pd.DataFrame) -> dict[str, list[list[int]]]:
    """For each axis, the counts by what happened and then by what the model said."""
    return {
        str(axis): confusion_matrix(
            cases["truth"] == 1, cases["model"] > 0, labels=[False, True]
        ).tolist()
        for axis, cases in test.groupby("axis")
    }


def quarters(lengths: "pd.Series[Any]", unit: str) -> "pd.Series[Any]":
    """Each length's quarter, named by the range that it holds."""
    quarter = ((lengths.rank(method="min") - 1) * 4 // lengths.count()).astype("Int64")
    ranges = lengths.groupby(quarter).agg(["min", "max"])
    names = {n: f"{low:,.0f}–{high:,.0f} {unit}" for n, low, high in ranges.itertuples()}
    return quarter.map(names).astype(pd.CategoricalDtype(list(names.values()), ordered=True))


def slices(
    test: pd.DataFrame, properties: Mapping[str, "pd.Series[Any]"], metric: str, rival: str
) -> dict[str, list[dict[str, Any]]]:
    """For each property of the rows that tells them apart, the model and a rival on each value."""
    found = {}
    for title, of_rows in properties.items():
        values = of_rows.iloc[test["row"]].set_axis(test.index)
        sizes = test.groupby(values, observed=True)["group"].nunique()
        large = sizes[sizes >= MIN_GROUPS].nlargest(MOST_SLICES).sort_index().index
        parts = {str(value): test[values == value] for value in large}
        if (rest := test[~values.isin(large)])["group"].nunique() >= MIN_GROUPS:
            parts["The others"] = rest
        if len(parts) > 1:
            found[title] = [
                {
                    "name": name,
                    "groups": cases["group"].nunique(),
                    "model": metrics.with_interval(cases, "model", metric),
                    "rival": metrics.with_interval(cases, rival, metric),
                }
                for name, cases in parts.items()
            ]
    return found


def mistakes(test: pd.DataFrame, rows: pd.DataFrame) -> list[dict[str, Any]]:
    """The model's surest wrong answers on each axis, where the outcome is beyond doubt."""
    wrong = test[test["clear"] & ((test["model"] > 0) != (test["truth"] == 1))]
    losses = calibration.log_losses(wrong["truth"].to_numpy(), wrong["model"].to_numpy())
    worst = wrong.assign(loss=losses).sort_values(["axis", "loss"], ascending=[True, False])
    worst = worst.drop_duplicates(["axis", "group"]).groupby("axis").head(MISTAKES)
    texts = labels.texts(rows)
    if "word" in rows:
        texts = "“" + texts + "” in: " + rows["sentence"]
    return [
        {
            "axis": case["axis"],
            "text": texts[case["row"]],
            "rival": None if case["rival"] == NO_RIVAL else texts[case["rival"]],
            "truth": int(case["truth"]),
            "sureness": expit(abs(case["model"])),
        }
        for case in worst.to_dict("records")
    ]
