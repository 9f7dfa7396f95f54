"""Every model, on every question, in every setting."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from headsmith import languages, pages
from headsmith.evaluation import baselines
from headsmith.inference.predictor import Predictor
from headsmith.params import DECISIVE, Params
from headsmith.progress import say
from headsmith.studies import Build
from headsmith.studies.effectiveness import charts, classifiers, sampling, settings, survey
from headsmith.studies.effectiveness.questions import AVERAGING, Question
from headsmith.studies.effectiveness.representations import BERTS, Representations
from headsmith.studies.effectiveness.settings import Setting

MODELS = {
    **{
        f"{role}{suffix}": f"{title}{addition}"
        for role, title in BERTS.items()
        for suffix, addition in (("", ""), ("_features", " + features"))
    },
    "features": "Features alone",
    "tfidf": "Character TF-IDF",
    "commonest": "The commonest class",
    "headsmith": "Headsmith's default",
}
# The paper's journalists faced the first. The others stand in where its encoder is left out.
CONTENDERS = ("language_features", "multilingual_features", "features")
Answered = dict[Question, pd.DataFrame]
"""Each question's examples, with a column of each model's answers on the test rows."""


def run(params: Params, data: Path, build: Build, folder: Path) -> dict[str, Any]:
    """Write `results.json`, `report.html` and the journalists' sample, and return the results."""
    made, left_out = settings.make(params, data)
    # The paper's journalists saw free articles, labelled by its protocol.
    surveyed = min(made, key=lambda s: (s.protocol != "paper", s.articles != "free"))
    sampling.named(params.study.sheet_sections, surveyed.labels.rows)
    headlines = sorted({text for setting in made for text in setting.labels.rows["headline"]})
    languages.check(headlines, params.language)
    known = Representations.of(headlines, params)

    tables = []
    for setting in made:
        answered = _answer(setting, known, build, params.train.seed)
        tables.append(_table(setting, answered))
        if setting is surveyed:
            sample = _sample(setting, answered, params)

    results = {
        "notes": list(dict.fromkeys(note for s in made for note in s.labels.notes)),
        "averaging": AVERAGING,
        "models": {
            n: title for n, title in MODELS.items() if n in tables[0]["tasks"]["clicks"]["models"]
        },
        "encoders": known.encoders,
        "features": ["paid", *known.features.columns],
        "tables": tables,
        "bootstrap": sample.bootstrap,
        "left_out": left_out | known.left_out,
        "data": made[0].labels.data,
        "params": params.model_dump(mode="json", include=DECISIVE | {"study"}),
    }
    figure = charts.bootstrap(sample.bootstrap)
    pages.write(folder / "report.html", "study/effectiveness.html", **results, figure=figure)
    (folder / "results.json").write_text(json.dumps(results, indent=2))
    sample.write(folder / survey.LATEST)
    return results


def _answer(setting: Setting, known: Representations, build: Build, seed: int) -> Answered:
    say(f"{setting.title}: {setting.labels.describe_groups()}")
    rows = setting.labels.rows
    test = rows[rows["split"] == "test"]
    with tempfile.TemporaryDirectory(prefix="headsmith-") as scratch:
        own = pd.DataFrame(Predictor(build(setting.labels, Path(scratch))).scores(test), test.index)
    grams = baselines.tf_idf(rows)

    def answers(question: Question, examples: pd.DataFrame) -> Iterator[tuple[str, Any]]:
        for name, inputs in known.for_rows(examples):
            yield name, classifiers.tanh_head(inputs, examples, len(question.classes), seed)
        yield "tfidf", classifiers.logistic(grams[examples.index], examples)
        yield "commonest", classifiers.commonest(examples)

    answered = {}
    for question, examples in setting.examples.items():
        say(f"{setting.title}: {question.title.lower()}")
        asked = examples.index[examples["split"] == "test"]
        given = pd.DataFrame(dict(answers(question, examples)), asked)
        answered[question] = examples.join(given.assign(headsmith=question.from_logits(own)))
    return answered


def _table(setting: Setting, answered: Answered) -> dict[str, Any]:
    tasks = {}
    for question, examples in answered.items():
        test = examples[examples["split"] == "test"]
        marks = {
            name: question.mark(test, test[name].astype(int)) for name in MODELS if name in test
        }
        tasks[question.name] = {"title": question.title, "test_rows": len(test), "models": marks}
    return {
        "protocol": setting.protocol,
        "articles": setting.articles,
        "title": setting.title,
        "groups": setting.labels.groups(),
        "dropped": setting.labels.dropped,
        "tasks": tasks,
    }


def _sample(setting: Setting, answered: Answered, params: Params) -> survey.Survey:
    """On four classes, or on clicks where the data has no reading."""
    question = max(answered, key=lambda question: len(question.classes))
    model = next(name for name in CONTENDERS if name in answered[question])
    examples = answered[question].assign(predicted=answered[question][model])
    strata = sampling.stratify(examples, params.study.sheet_headlines, params.study.sheet_sections)
    test = examples[examples["split"] == "test"]
    bootstrap = {
        "setting": setting.title,
        "task": question.title,
        "contender": MODELS[model],
        "samples": sampling.SAMPLES,
        "size": strata.size,
        "sections": strata.sections,
        "test_accuracy": round(float((test["predicted"] == test["answer"]).mean()), 4),
        **strata.bootstrap(len(question.classes), params.split.seed),
    }
    drawn = strata.draw(params.split.seed)
    return survey.Survey.of(drawn, question.classes, bootstrap, setting.labels.notes)
