"""More headlines from a chat model at an OpenAI-compatible URL, if the user has named one."""

import json
import logging
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass

import httpx
import regex

# The service gives a request 20 seconds in all.
TIMEOUT_SECONDS = 10
MAX_ANSWER_BYTES = 100_000
INSTRUCTION = (
    "Write {count} different news headlines for the sentences that follow, in their language. "
    "Use only what they say, and keep any negation, attribution or doubt. Each has at most "
    "{characters} characters. Answer with one headline on each line, and nothing else."
)
DECORATION = regex.compile(
    r"""^\s*(?:\d+[.)]\s+|[-*•]\s+)?[*_]*(?:["“]([^"“”]*)["”]|(.*?))[*_]*\s*$"""
)

# All that a request, or an answer of any shape, can raise.
FAULTS = (
    *(httpx.HTTPError, httpx.InvalidURL),
    *(AttributeError, LookupError, RecursionError, TypeError, ValueError),
)

logger = logging.getLogger("bentoml.headsmith")


@dataclass(frozen=True)
class Chat:
    url: str
    """Up to and without /chat/completions."""
    model: str

    def headlines(self, sentences: Sequence[str], count: int, max_characters: int) -> list[str]:
        """Empty if it fails, whatever the cause."""
        instruction = INSTRUCTION.format(count=count, characters=max_characters)
        messages = [
            {"role": "system", "content": instruction},
            {"role": "user", "content": "\n".join(sentences)},
        ]
        try:
            answer = json.loads(self._post({"model": self.model, "messages": messages}))
            lines = answer["choices"][0]["message"]["content"].splitlines()
        except FAULTS as error:
            # Its own message might quote the article.
            cause = (
                error.response.status_code
                if isinstance(error, httpx.HTTPStatusError)
                else type(error).__name__
            )
            logger.warning(
                "The chat model failed (%s), so only built-in suggestions follow.", cause
            )
            return []
        found = (DECORATION.sub(r"\1\2", line) for line in lines if len(line) < 2 * max_characters)
        fitting = (text for text in found if 0 < len(text) <= max_characters and text.isprintable())
        return [text for text in fitting if not text.endswith(":")][:count]

    def _post(self, request: object) -> bytes:
        key = os.environ.get("HEADSMITH_CHAT_KEY")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        url = f"{self.url.rstrip('/')}/chat/completions"
        deadline = time.monotonic() + TIMEOUT_SECONDS
        content = b""
        with httpx.stream(
            "POST", url, json=request, headers=headers, timeout=TIMEOUT_SECONDS
        ) as answer:
            # httpx's time-out is for each read, not for all of them.
            for chunk in answer.raise_for_status().iter_bytes():
                content += chunk
                if len(content) > MAX_ANSWER_BYTES or time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The answer doesn't end.")
        return content
