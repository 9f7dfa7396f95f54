"""People against the model and chance, on the same headlines: section 5.2 and Table 4."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from headsmith import pages
from headsmith.errors import HeadsmithError
from headsmith.evaluation import metrics
from headsmith.studies.effectiveness import charts
from headsmith.studies.effectiveness.survey import Survey, read_sheets

FEWEST_HEADLINES = 10


def run(sheets: Sequence[Path], keys: Path, folder: Path) -> dict[str, Any]:
    """Write `journalists.json` and `journalists.html`, and return the results."""
    results = compare(*read_sheets(sheets, keys))
    marks = {
        "People on the sheet": results["people"]["value"],
        "Model on the sheet": results["model"]["value"],
    }
    figure = charts.bootstrap(results["bootstrap"], marks)
    pages.write(folder / "journalists.html", "study/journalists.html", **results, figure=figure)
    (folder / "journalists.json").write_text(json.dumps(results, indent=2))
    return results


def compare(survey: Survey, answers: pd.DataFrame) -> dict[str, Any]:
    """Only the headlines that every sheet answers count, so that all figures share their rows."""
    common = answers.dropna()
    if len(common) < FEWEST_HEADLINES:
        raise HeadsmithError(
            f"Only {len(common)} headlines are answered on every sheet, and {FEWEST_HEADLINES} "
            f"are needed.\nFinish or leave out {answers.count().idxmin()}, which has the fewest."
        )
    key = pd.DataFrame([dict(survey.items[id_]) for id_ in common.index], common.index)
    right, model = common.eq(key["truth"], axis="index"), key["model"] == key["truth"]
    people, number_right = right.mean(axis="columns"), right.sum(axis="columns")

    def mean(values: "pd.Series[Any]") -> dict[str, float]:
        return metrics.interval(*metrics.mean_of(values, key["headline"]))

    crowds = {
        "all_right": people == 1,
        "some_right": people.between(0, 1, inclusive="neither"),
        "none_right": people == 0,
    }
    return {
        "survey": survey.name,
        "notes": survey.notes,
        "headlines": len(common),
        "skipped": {name: int(count) for name, count in answers.isna().sum().items() if count},
        "chance": 1 / len(survey.classes),
        "model": mean(model),
        "people": mean(people),
        "model_less_people": mean(model - people),
        "sheets": {name: mean(right[name]) for name in right.columns},
        "unanimous": round(float((common.nunique(axis="columns") == 1).mean()), 4),
        "headlines_by_people_right": [
            int((number_right == count).sum()) for count in range(len(right.columns) + 1)
        ],
        "against_model": {
            name: {
                "model_right": round(float((crowd & model).mean()), 4),
                "model_wrong": round(float((crowd & ~model).mean()), 4),
            }
            for name, crowd in crowds.items()
        },
        "bootstrap": survey.bootstrap,
    }
