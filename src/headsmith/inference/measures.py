"""What can be counted in a headline without a language model.

These are part of the stored model format: a changed measure needs a new name.
"""

import re
from collections.abc import Callable, Sequence
from unicodedata import normalize

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+(?:['’.,-][^\W{UNSPACED}]+)*")
SENTENCE_END = re.compile(r"[.!?]+[\"'’”»]*\s|[。！？]")
# A single quotation mark opens only before a word and closes only after one, unlike an apostrophe.
QUOTATION = re.compile(r"[\"“”„«»「『]|(?<!\w)['‘’]\w.*['’](?!\w)")
LABEL = re.compile(r"[^\s:：]+(?::\s|：)|【")
PUNCTUATION = {
    "colons": ":：",
    "semicolons": ";；",
    "commas": ",，、",
    "dots": ".。",
    "dashes": "-‐–—―",
    "exclamation_marks": "!！",
    "question_marks": "?？",
}


def words(headline: str) -> list[str]:
    return WORD.findall(headline)


def mentions(headline: str, names: Sequence[str]) -> bool:
    """Whether a word begins with one of the names, so that Oulu finds Oulussa."""
    text = headline.casefold()
    return any(
        not text[: found.start()][-1:].islower()
        for name in names
        for found in re.finditer(re.escape(normalize("NFC", name).casefold()), text)
    )


def _count(marks: str) -> Callable[[str], float]:
    return lambda headline: sum(map(headline.count, marks))


MEASURES: dict[str, Callable[[str], float]] = {
    "characters": len,
    "words": lambda headline: len(words(headline)),
    "word_length": lambda headline: len("".join(found := words(headline))) / max(len(found), 1),
    "sentences": lambda headline: sum(1 for part in SENTENCE_END.split(headline) if words(part)),
    **{name: _count(marks) for name, marks in PUNCTUATION.items()},
    "quotation": lambda headline: bool(QUOTATION.search(headline)),
    "label": lambda headline: bool(LABEL.match(headline)),
}
