"""Sentences and words, as character offsets into the text that they came from."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex
from sentencex import get_sentence_boundaries

MAX_SENTENCE_CHARACTERS = 600
# The splitter's time can grow with the square of what it is given.
AT_ONCE = 4000

# Python takes these four for spaces, and Unicode doesn't.
SEPARATORS = dict.fromkeys(range(0x1C, 0x20), " ")
# A line was only wrapped if it goes on in lower case, or is long and stops in mid-sentence.
PARAGRAPH = regex.compile(r"(?:[^\r\n]|\r?\n(?=\p{Ll})|(?<=[^\r\n]{50}[\p{Ll},] ?)\r?\n(?=\S))+")
PIECE = regex.compile(
    rf"\S(?:.{{0,{MAX_SENTENCE_CHARACTERS - 2}}}\S)?(?!\S)|\S{{1,{MAX_SENTENCE_CHARACTERS}}}",
    regex.S,
)
QUOTES = {"“": "”", "«": "»", "「": "」", "『": "』"}
QUOTATION_MARKS = '"' + "".join([*QUOTES, *QUOTES.values()])
OPENING = regex.compile(r'(?r)(?:[“«「『]|(?<!\S)")*')
WORD = regex.compile(
    r"""
    \p{Han}{1,6} | \p{Hiragana}+ | [\p{Katakana}ー・]+   # These scripts have no spaces.
    | (?:\p{Lu}\.){2,}                                  # U.S.
    | \d+(?:[.,:]\d+)+ (?&letter)*                      # 1,200.5m
    | ['’]s\b
    | (?<letter>[\w--[\p{Han}\p{Hiragana}\p{Katakana}]])+ (?:(?:-|['’](?!s\b))(?&letter)+)*
    | \S
    """,
    regex.VERBOSE | regex.V1,
)


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def sentences(text: str, language: str) -> list[Span]:
    """In order. Together they hold every character that isn't a space, once."""
    text = text.translate(SEPARATORS)
    return [
        Span(*piece.span())
        for paragraph in PARAGRAPH.finditer(text)
        for start, end in pairwise(paragraph.start() + at for at in _cuts(paragraph[0], language))
        for piece in PIECE.finditer(text, start, end)
    ]


def words(text: str) -> list[Span]:
    """Each punctuation mark counts as one."""
    return [Span(*match.span()) for match in WORD.finditer(text.translate(SEPARATORS))]


def split(text: str) -> list[str]:
    return [span.of(text) for span in words(text)]


def stem(word: str) -> str:
    """A crude form in which two inflections of a word are likely to be equal."""
    return word.casefold().replace("’", "'").removesuffix("s")[:5]


def _cuts(paragraph: str, language: str) -> Iterator[int]:
    # The splitter never cuts inside a quotation, and searches far for the end of one left open.
    plain = paragraph.replace("\r", " ").replace("\n", " ")
    if plain.count('"') % 2 or any(plain.count(a) != plain.count(b) for a, b in QUOTES.items()):
        plain = regex.sub(f"[{QUOTATION_MARKS}]", " ", plain)
    yield (last := 0)
    for start in _starts(plain, language):
        opening = OPENING.match(paragraph, last, start)
        yield (last := opening.start() if opening else start)
    yield len(paragraph)


def _starts(text: str, language: str) -> Iterator[int]:
    """Of each sentence but the first. Each piece of the text begins with the last one found."""
    done = 0
    while done < len(text):
        found = get_sentence_boundaries(language, text[done : done + AT_ONCE])[1:]
        starts = [done + f["start_index"] + len(f["text"]) - len(f["text"].lstrip()) for f in found]
        yield from starts
        done = (
            starts[-1]
            if starts and done < starts[-1] < done + AT_ONCE < len(text)
            else done + AT_ONCE
        )
