"""Tells people what the monitor decided, in the JSON that Slack's incoming webhooks take."""

import html
import os

import httpx

from headsmith.monitoring.findings import Check
from headsmith.progress import say

# The URL is a secret, so it stays out of params.yaml, which is committed and pushed.
VARIABLE = "HEADSMITH_WEBHOOK"
TIMEOUT_SECONDS = 10


def is_news(check: Check, previous: Check | None) -> bool:
    """A state that has been announced is not announced again at every check."""
    if not previous or not previous.announced or check.acted:
        return True
    return _gist(check) != _gist(previous)


def send(check: Check) -> bool:
    """Whether it arrived. A failure is reported, and stops nothing."""
    if not (url := os.environ.get(VARIABLE)):
        return False
    heading = f"Headsmith, release {check.release}: {check.verdict.replace('_', ' ')}"
    # Slack reads <...> as links and mentions, and asks for just these three escapes.
    text = html.escape("\n".join([heading, *check.reasons]), quote=False)
    try:
        answer = httpx.post(url, json={"text": text}, timeout=TIMEOUT_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        problem = type(error).__name__  # Its message may quote the URL.
    else:
        if answer.is_success:
            return True
        problem = f"status {answer.status_code}"
    say(f"The webhook failed ({problem}). Check {VARIABLE}; the next check tries again.")
    return False


def _gist(check: Check) -> object:
    states = {name: (t.verdict, set(t.findings), t.action) for name, t in check.tasks.items()}
    return states, bool(check.trouble)
