"""Evidently's report of how the test rows differ from the training rows."""

import warnings
from pathlib import Path

import pandas as pd
from evidently import DataDefinition, Dataset, Report
from evidently.metrics import ValueDrift

from headsmith.tasks.labels import Labels

# Evidently writes values into its page unescaped, so it gets no headline and only tame names.
UNSAFE = r"[^\w \-]"


def between_splits(labels: Labels, path: Path) -> None:
    properties = _properties(labels.rows)
    split = labels.rows["split"]
    # A constant column has no test statistic, which would be drawn as "no drift".
    properties = properties.loc[:, properties[split.isin(["train", "test"])].nunique() > 1]
    numerical = list(properties.select_dtypes("number"))
    categorical = [name for name in properties if name not in numerical]
    definition = DataDefinition(numerical_columns=numerical, categorical_columns=categorical)
    train, test = (
        Dataset.from_pandas(properties[split == name], definition) for name in ("train", "test")
    )
    # Distances, because a significance test on thousands of rows flags every trifle.
    report = Report(
        [ValueDrift(column=name, method="wasserstein", threshold=0.2) for name in numerical]
        + [ValueDrift(column=name, method="jensenshannon", threshold=0.1) for name in categorical]
    )
    with warnings.catch_warnings(action="ignore"):
        report.run(current_data=test, reference_data=train).save_html(str(path))


def _properties(rows: pd.DataFrame) -> pd.DataFrame:
    headline = rows["headline"].astype(object).str
    marks = {"question": r"[?？]", "number": r"\d", "colon": r"[:：]", "quotation": r"[\"“”«»「]"}
    properties = pd.DataFrame(
        {
            "characters": headline.len(),
            "words": headline.count(r"\S+"),
            **{
                f"has {name}": headline.contains(pattern).map({True: "yes", False: "no"})
                for name, pattern in marks.items()
            },
        }
    )
    for name in {"section", "access"} & set(rows):
        properties[name] = (
            rows[name].fillna("none").astype(object).str.replace(UNSAFE, "_", regex=True)
        )
    return properties.sort_index(axis="columns")
