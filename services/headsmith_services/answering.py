"""From a valid request to its answer: through a lane to the release, and into the log."""

import json
import os
import time
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from headsmith.inference import archive, checks, explaining
from headsmith.inference.chat import Chat
from headsmith.inference.release import Release
from headsmith.monitoring import log
from headsmith_services.current import Current
from headsmith_services.lanes import Job, Lane
from headsmith_services.metrics import Metrics
from headsmith_services.schemas import Article, Draft, Question

LOG_DAYS = 30
# A chat model's answer is waited for, not computed.
CHAT_WORKERS = 4
# An encoder reads about this many characters of a headline.
READ_CHARACTERS = 300

Answer = dict[str, Any]


class Answering:
    def __init__(self) -> None:
        settings = os.environ
        url = settings.get("HEADSMITH_CHAT_URL")
        chat = Chat(url, settings.get("HEADSMITH_CHAT_MODEL", "")) if url else None
        bundled = Path(__file__).parents[1] / archive.MODELS.name
        self._current = Current(Path(settings.get("HEADSMITH_MODELS", bundled)), chat)
        self._metrics = Metrics()
        place, days = (
            settings.get("HEADSMITH_LOG"),
            int(settings.get("HEADSMITH_LOG_DAYS", LOG_DAYS)),
        )
        self._log = log.Writer(place, days, self._metrics.logged) if place else None
        # Apart, so that a long article never keeps a headline waiting.
        self._headlines, self._articles = Lane(), Lane(CHAT_WORKERS if chat else 1)

    @property
    def release(self) -> Release:
        return self._current.release

    def close(self) -> None:
        if self._log:
            self._log.close()

    async def score(self, question: Question) -> Answer:
        checks.access(question.access, question.headlines[:1])
        return await self._judge("score", "effectiveness", self._score, question)

    async def rank(self, question: Question) -> Answer:
        return await self._judge("rank", "ranking", self._rank, question)

    async def key_sentences(self, article: Article) -> Answer:
        job = Job(self._key_sentences, article, len(article.body))
        return await self._timed("key-sentences", self._articles, job)

    async def suggest(self, draft: Draft) -> Answer:
        return await self._timed(
            "suggest", self._articles, Job(self._suggest, draft, len(draft.body))
        )

    def describe(self) -> Answer:
        release = self.release
        return {
            "release": release.name,
            "tasks": {t: _quality(release.folder / t) for t in release.tasks},
        }

    async def _judge(self, operation: str, task: str, work: Any, question: Question) -> Answer:
        self.release.predictor(task)
        cost = sum(
            min(len(text), READ_CHARACTERS)
            * (1 + question.explain * min(len(text) // 5, explaining.MAX_WORDS))
            for text in question.headlines
        )
        plain = not question.explain and question.body is None
        job = Job(work, question, cost + len(question.body or "") // 10, plain)
        answer = await self._timed(operation, self._headlines, job)
        if self._log:
            # No part of a body is logged, and a warning may quote one.
            unlogged = ("warnings", "words")
            self._log.record(
                task, [{k: r[k] for k in r if k not in unlogged} for r in answer["results"]]
            )
        return answer

    async def _timed(self, operation: str, lane: Lane, job: Job) -> Answer:
        started = time.perf_counter()
        answer: Answer = await lane.ask(job)
        self._metrics.answered(operation, answer["release"], time.perf_counter() - started)
        return answer

    # Only plain questions are batched, so the first one's `body` and `explain` hold for all.
    def _score(self, questions: list[Question]) -> list[Answer]:
        release, first = self.release, questions[0]
        access = [question.access for question in questions for _ in question.headlines]
        return _divide(
            release, questions, release.score(_texts(questions), access, first.body, first.explain)
        )

    def _rank(self, questions: list[Question]) -> list[Answer]:
        release, first = self.release, questions[0]
        tests = [number for number, question in enumerate(questions) for _ in question.headlines]
        return _divide(
            release, questions, release.rank(_texts(questions), tests, first.body, first.explain)
        )

    def _key_sentences(self, articles: list[Article]) -> list[Answer]:
        release = self.release
        return [
            {"release": release.name, "results": release.key_sentences(a.body)} for a in articles
        ]

    def _suggest(self, drafts: list[Draft]) -> list[Answer]:
        release = self.release
        return [{"release": release.name, "results": release.suggest(**dict(d))} for d in drafts]


def _texts(questions: list[Question]) -> list[str]:
    return [text for question in questions for text in question.headlines]


def _divide(release: Release, questions: list[Question], results: list[Any]) -> list[Answer]:
    ends = accumulate((len(question.headlines) for question in questions), initial=0)
    return [{"release": release.name, "results": results[a:b]} for a, b in pairwise(ends)]


@lru_cache
def _quality(model: Path) -> dict[str, Any]:
    figures = json.loads((model / "reports/figures.json").read_text())["all"]
    accuracies = {
        name: f["accuracy"]["value"] for name, f in figures.items() if isinstance(f, dict)
    }
    return {
        "accuracy": accuracies.pop("model"),
        "best_baseline": max(accuracies.values()),
        "test_groups": figures["groups"],
        "notes": json.loads((model / "lineage.json").read_text())["notes"],
    }
