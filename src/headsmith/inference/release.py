"""A release, ready to answer. This is what `headsmith.load()` returns and the service wraps."""

import json
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

from headsmith.data.access import ACCESS
from headsmith.errors import HeadsmithError
from headsmith.inference import answers
from headsmith.inference.predictor import FORMAT, Predictor, read_versioned

MAX_HEADLINE_CHARACTERS = 2000


class MissingTask(HeadsmithError):
    """The release has no model for what was asked."""


def describe(folder: Path, name: str, tasks: Iterable[str]) -> None:
    """Make a release of a folder that has a model folder for each task."""
    manifest = {"format": FORMAT, "release": name, "tasks": sorted(tasks)}
    (folder / "release.json").write_text(json.dumps(manifest, indent=2))


class Release:
    def __init__(self, folder: Path) -> None:
        manifest = read_versioned(folder / "release.json")
        self.name: str = manifest["release"]
        self.tasks: list[str] = manifest["tasks"]
        self._folder = folder
        self._predictors: dict[str, Predictor] = {}

    def score(
        self, headlines: str | Iterable[str], access: str | Sequence[str | None] | None = "free"
    ) -> list[dict[str, Any]]:
        """Will each headline be clicked, and read? `access` is one value, or one per headline."""
        texts = _checked(headlines)
        given = [access] * len(texts) if access is None or isinstance(access, str) else access
        _check_one_each("access", given, texts)
        rows = {"headline": texts, "access": [_access(value) for value in given]}
        scores = {
            axis: s.tolist() for axis, s in self.predictor("effectiveness").scores(rows).items()
        }
        reading = scores.get("reading", [None] * len(texts))
        return self._results(texts, map(answers.quadrant, scores["clicks"], reading))

    def rank(
        self, headlines: str | Iterable[str], test_ids: Sequence[Hashable] | None = None
    ) -> list[dict[str, Any]]:
        """Which wording wins? They compete within their `test_ids`, or else all together."""
        texts = _checked(headlines)
        tests = [None] * len(texts) if test_ids is None else list(test_ids)
        _check_one_each("test_ids", tests, texts)
        scores = self.predictor("ranking").scores({"headline": texts})["wins"].tolist()
        fields = zip(scores, answers.chances_of_best(scores, tests), strict=True)
        return self._results(
            texts, (dict(zip(answers.RANK_FIELDS, f, strict=True)) for f in fields)
        )

    def predictor(self, task: str) -> Predictor:
        """A task's model, loaded on first use."""
        if task not in self.tasks:
            raise MissingTask(
                f"Release {self.name} has no {task} model.\n"
                f"Import data for it, then: headsmith run --task {task}"
            )
        if task not in self._predictors:
            self._predictors[task] = Predictor(self._folder / task)
        return self._predictors[task]

    def _results(self, texts: list[str], fields: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
        return [
            {"headline": text, **answer, "release": self.name}
            for text, answer in zip(texts, fields, strict=True)
        ]


def _checked(headlines: str | Iterable[str]) -> list[str]:
    texts = [headlines] if isinstance(headlines, str) else list(headlines)
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str) or not text.strip():
            raise HeadsmithError(
                f"Headline {number} is empty or not text.\nFill it in or remove it."
            )
        if len(text) > MAX_HEADLINE_CHARACTERS:
            raise HeadsmithError(
                f"Headline {number} has more than {MAX_HEADLINE_CHARACTERS:,} characters.\n"
                "Send the headline without its article."
            )
        if text.encode(errors="ignore").decode() != text:
            raise HeadsmithError(f"Headline {number} is not valid Unicode.\nSend it as UTF-8.")
    return texts


def _check_one_each(name: str, values: Sequence[object], texts: Sequence[str]) -> None:
    if len(values) != len(texts):
        raise HeadsmithError(
            f"There are {len(texts)} headlines and {len(values)} values of {name}.\n"
            "Give one for each headline."
        )


def _access(value: str | None) -> str:
    spelling = (value or "").strip().lower() or "free"
    if spelling not in ACCESS:
        raise HeadsmithError(f"{value!r} is not a kind of access.\nUse free or paid.")
    return ACCESS[spelling]
