"""The BentoML service: the editor's operations over HTTP."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bentoml
from pydantic import ConfigDict, Field, ValidationError
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse

from headsmith.errors import HeadsmithError
from headsmith.inference import archive
from headsmith.inference.chat import Chat
from headsmith.inference.release import Release
from headsmith.monitoring import log
from headsmith_services.current import Current

MAX_HEADLINES = 1000
MAX_BODY_BYTES = 1_000_000
LOG_DAYS = 30


def _quotes_no_request(record: logging.LogRecord) -> bool:
    """BentoML logs validation errors, which quote the request. Drafts must stay out of logs."""
    return not (record.exc_info and isinstance(record.exc_info[1], ValidationError))


class Question(bentoml.IODescriptor):
    model_config = ConfigDict(extra="forbid")

    headlines: list[str] = Field(min_length=1, max_length=MAX_HEADLINES)
    access: str | None = None
    body: str | None = None


class Article(bentoml.IODescriptor):
    model_config = ConfigDict(extra="forbid")

    body: str


class Draft(Article):
    count: int = 5
    max_characters: int = 90


class Answer(bentoml.IODescriptor):
    release: str
    results: list[dict[str, Any]]


@bentoml.service(
    name="headsmith",
    traffic={"timeout": 20, "max_concurrency": 64},
    logging={"access": {"enabled": False}},
)
class Headsmith:
    def __init__(self) -> None:
        logging.getLogger("bentoml._internal.server.http_app").addFilter(_quotes_no_request)
        bundled = Path(__file__).parents[1] / archive.MODELS.name
        url = os.environ.get("HEADSMITH_CHAT_URL")
        chat = Chat(url, os.environ.get("HEADSMITH_CHAT_MODEL", "")) if url else None
        self._current = Current(Path(os.environ.get("HEADSMITH_MODELS", bundled)), chat)
        self._log = _open_log()

    @bentoml.api(input_spec=Question, output_spec=Answer)
    def score(self, headlines: list[str], access: str | None, body: str | None) -> JSONResponse:
        """Will each headline be clicked, and read?"""
        return self._answer(lambda release: release.score(headlines, access, body), "effectiveness")

    @bentoml.api(input_spec=Question, output_spec=Answer)
    def rank(self, headlines: list[str], access: str | None, body: str | None) -> JSONResponse:
        """Which of these wordings of one story wins? They share its access, so that is ignored."""
        return self._answer(lambda release: release.rank(headlines, body=body), "ranking")

    @bentoml.api(route="/key-sentences", input_spec=Article, output_spec=Answer)
    def key_sentences(self, body: str) -> JSONResponse:
        """Which of this article's sentences would travel on social media?"""
        return self._answer(lambda release: release.key_sentences(body))

    @bentoml.api(input_spec=Draft, output_spec=Answer)
    def suggest(self, body: str, count: int, max_characters: int) -> JSONResponse:
        """Headlines for this article, best first."""
        return self._answer(lambda release: release.suggest(body, count, max_characters))

    @bentoml.on_shutdown
    def close(self) -> None:
        if self._log:
            self._log.close()

    def _answer(
        self, ask: Callable[[Release], list[dict[str, Any]]], logged_as: str | None = None
    ) -> JSONResponse:
        release = self._current.release
        try:
            results = ask(release)
        except HeadsmithError as error:
            return JSONResponse({"error": str(error)}, status_code=422)
        if self._log and logged_as:
            # No part of a body is logged, and a warning may quote one.
            kept = [{k: v for k, v in each.items() if k != "warnings"} for each in results]
            self._log.record(logged_as, kept)
        return JSONResponse({"release": release.name, "results": results})


def _open_log() -> log.Writer | None:
    # It must be imported after BentoML has told it where workers keep their metrics.
    from prometheus_client import Counter

    if not (place := os.environ.get("HEADSMITH_LOG")):
        return None
    rows = Counter("headsmith_log_rows", "Rows for the prediction log.", ["outcome"])
    counters = {outcome: rows.labels(outcome) for outcome in ("written", "failed", "dropped")}
    days = int(os.environ.get("HEADSMITH_LOG_DAYS", LOG_DAYS))
    return log.Writer(place, days, lambda outcome, count: counters[outcome].inc(count))


_service: Any = Headsmith
_service.add_asgi_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
