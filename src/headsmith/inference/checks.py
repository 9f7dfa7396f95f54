"""What a release may be asked. No message here quotes a draft."""

import re
from collections.abc import Iterable, Sequence

from headsmith.data.access import ACCESS
from headsmith.errors import HeadsmithError

MAX_HEADLINE_CHARACTERS = 2000
MAX_BODY_CHARACTERS = 500_000
CLOSING_TAG = re.compile(r"</\w+>")


class HtmlBody(HeadsmithError):
    """Offsets into its converted text would not fit what was given."""


def headlines(given: str | Iterable[str]) -> list[str]:
    texts = [given] if isinstance(given, str) else list(given)
    remedy = "Send the headline without its article."
    for number, text in enumerate(texts, start=1):
        _check_text(text, f"Headline {number}", MAX_HEADLINE_CHARACTERS, remedy)
    return texts


def body(given: str) -> str:
    _check_text(given, "The body", MAX_BODY_CHARACTERS, "Send one article at a time.")
    if given.lstrip().startswith("<") and CLOSING_TAG.search(given):
        raise HtmlBody("The body is HTML.\nGive the article's plain text.")
    return given


def access(given: str | Sequence[str | None] | None, texts: Sequence[str]) -> list[str]:
    values = [given] * len(texts) if given is None or isinstance(given, str) else given
    one_each("access", values, texts)
    spellings = [str(value or "").strip().lower() or "free" for value in values]
    for number, spelling in enumerate(spellings, start=1):
        if spelling not in ACCESS:
            raise HeadsmithError(
                f"Headline {number}'s access is not a kind of access.\nUse free or paid."
            )
    return [ACCESS[spelling] for spelling in spellings]


def one_each(name: str, values: Sequence[object], texts: Sequence[str]) -> None:
    if len(values) != len(texts):
        raise HeadsmithError(
            f"There are {len(texts)} headlines and {len(values)} values of {name}.\n"
            "Give one for each headline."
        )


def _check_text(text: object, name: str, limit: int, remedy: str) -> None:
    if not isinstance(text, str) or not text.strip():
        raise HeadsmithError(f"{name} is empty or not text.\nFill it in or remove it.")
    if len(text) > limit:
        raise HeadsmithError(f"{name} has more than {limit:,} characters.\n{remedy}")
    if text.encode(errors="ignore").decode() != text:
        raise HeadsmithError(f"{name} is not valid Unicode.\nSend it as UTF-8.")
