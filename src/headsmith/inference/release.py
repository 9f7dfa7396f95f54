"""A release, ready to answer. This is what `headsmith.load()` returns and the service wraps."""

import json
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from headsmith.data import needs
from headsmith.errors import HeadsmithError
from headsmith.inference import answers, checks, context, explaining, fidelity, suggesting
from headsmith.inference.chat import Chat
from headsmith.inference.predictor import FORMAT, Card, Predictor, read_versioned


def describe(folder: Path, name: str, tasks: Iterable[str]) -> None:
    """Make a release of a folder that has a model folder for each task."""
    manifest = {"format": FORMAT, "release": name, "tasks": sorted(tasks)}
    (folder / "release.json").write_text(json.dumps(manifest, indent=2))


class Release:
    def __init__(self, folder: Path, chat: Chat | None = None) -> None:
        manifest = read_versioned(folder / "release.json")
        self.name: str = manifest["release"]
        self.tasks: list[str] = manifest["tasks"]
        self.folder, self._chat = folder, chat
        self._predictors: dict[str, Predictor] = {}

    def score(
        self,
        headlines: str | Iterable[str],
        access: str | Sequence[str | None] | None = "free",
        body: str | None = None,
        explain: bool = False,
    ) -> list[dict[str, Any]]:
        """Will each headline be clicked, and read? `access` is one value, or one per headline.

        Here and in `rank`, the article's `body` adds `warnings`, and `explain` adds `words`.
        """
        texts, predictor = checks.headlines(headlines), self.predictor("effectiveness")
        rows = {"headline": texts, "access": checks.access(access, texts)}
        scores = {axis: values.tolist() for axis, values in predictor.scores(rows).items()}
        reading = scores.get("reading", [None] * len(texts))
        fields = list(map(answers.quadrant, scores["clicks"], reading))
        if explain:
            _add_words(fields, predictor, texts, rows["access"])
        return self._results(texts, fields, body)

    def rank(
        self,
        headlines: str | Iterable[str],
        test_ids: Sequence[Hashable] | None = None,
        body: str | None = None,
        explain: bool = False,
    ) -> list[dict[str, Any]]:
        """Which wording wins? They compete within their `test_ids`, or else all together."""
        texts, predictor = checks.headlines(headlines), self.predictor("ranking")
        tests = [None] * len(texts) if test_ids is None else list(test_ids)
        checks.one_each("test_ids", tests, texts)
        scores = predictor.scores({"headline": texts})["wins"].tolist()
        columns = answers.chances_of_best(scores, tests), answers.too_close_to_call(scores, tests)
        rows = zip(scores, *columns, strict=True)
        fields = [dict(zip(answers.RANK_FIELDS, row, strict=True)) for row in rows]
        if explain:
            _add_words(fields, predictor, texts, ["free"] * len(texts))
        return self._results(texts, fields, body)

    def key_sentences(self, body: str) -> list[dict[str, Any]]:
        """Each sentence, in order, with its chance of going further than the average one."""
        predictor = self.predictor("key_sentences")
        rows = context.sentence_rows(checks.body(body), predictor.card.language)
        return self._sentences(rows, answers.against_the_mean(predictor.scores(rows)["travels"]))

    def suggest(self, body: str, count: int = 5, max_characters: int = 90) -> list[dict[str, Any]]:
        """Headlines made from the key sentences, best first. A body with no prose gets none."""
        if count < 1 or max_characters < 1:
            raise HeadsmithError("count and max_characters must be 1 or more.")
        tagger = self.predictor("compression")
        if "key_sentences" in self.tasks:
            sentences = self.key_sentences(body)
        else:
            rows = context.sentence_rows(checks.body(body), tagger.card.language)
            sentences = self._sentences(rows, [1 / (1 + place) for place in rows["position"]])
        found = suggesting.candidates(sentences, tagger, max_characters, self._chat)
        if not (texts := [candidate.headline for candidate in found]):
            return []
        scores = self._appeal(texts) or [candidate.source["score"] for candidate in found]
        fields = [
            {
                "source_start": candidate.source["start"],
                "source_end": candidate.source["end"],
                "score": score,
                "written_by": candidate.written_by,
            }
            for candidate, score in zip(found, scores, strict=True)
        ]
        return sorted(self._results(texts, fields, body), key=lambda result: -result["score"])[
            :count
        ]

    def predictor(self, task: str) -> Predictor:
        """A task's model, loaded on first use, once it has repeated its stored scores."""
        if task not in self.tasks:
            raise HeadsmithError(
                f"Release {self.name} has no {task} model: {needs.describe(needs.NEEDS[task])}.\n"
                f"Import them, then: headsmith run --task {task}"
            )
        if task not in self._predictors:
            (loaded := Predictor(self.folder / task)).verify()
            self._predictors[task] = loaded
        return self._predictors[task]

    def loaded(self) -> Self:
        """With every model ready to answer."""
        for task in self.tasks:
            self.predictor(task)
        return self

    @cached_property
    def _language(self) -> str:
        return Card.read(self.folder / self.tasks[0]).language

    def _appeal(self, texts: list[str]) -> list[float] | None:
        if "ranking" in self.tasks:
            return [result["score"] for result in self.rank(texts)]
        if "effectiveness" in self.tasks:
            return [result["p_effective"] or result["p_clicks"] for result in self.score(texts)]
        return None

    def _sentences(self, rows: context.Rows, scores: Iterable[float]) -> list[dict[str, Any]]:
        found = zip(rows["start"], rows["end"], rows["sentence"], scores, strict=True)
        return [
            dict(zip(answers.SENTENCE_FIELDS, f, strict=True), release=self.name) for f in found
        ]

    def _results(
        self, texts: list[str], fields: Iterable[dict[str, Any]], body: str | None
    ) -> list[dict[str, Any]]:
        if body is not None:
            article = fidelity.Article(checks.body(body), self._language)
            fields = [
                f | {"warnings": article.warnings(t)} for f, t in zip(fields, texts, strict=True)
            ]
        return [
            {"headline": text, **answer, "release": self.name}
            for text, answer in zip(texts, fields, strict=True)
        ]


def _add_words(
    fields: list[dict[str, Any]], predictor: Predictor, texts: list[str], access: list[str]
) -> None:
    for answer, *row in zip(fields, texts, access, strict=True):
        answer["words"] = explaining.effects(predictor, *row)
