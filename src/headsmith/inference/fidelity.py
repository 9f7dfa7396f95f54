"""Holds a headline against its article. It can warn; it can never say that a headline is true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import normalize

import regex

from headsmith.inference import amounts, cues, prose, protection

QUOTED = regex.compile(r"""["“«「『]([^"“”«»「」『』]+)["”»」』]|(?<!\w)['‘](\w.*?)['’](?!\w)""")
INFLECTED = ("s", "ed", "ing", "ly")
# The share of a headline's telling words that a sentence must have to count as its source.
SOURCE_SHARE = 0.5


class Article:
    def __init__(self, body: str, language: str) -> None:
        body = normalize("NFKC", body)
        self._sentences = [prose.split(span.of(body)) for span in prose.sentences(body, language)]
        self._places: dict[str, set[int]] = defaultdict(set)
        for number, words in enumerate(self._sentences):
            for word in words:
                self._places[prose.stem(word)].add(number)
        self._numbers = amounts.known(body)
        self._letters = _letters(body)

    def warnings(self, headline: str) -> list[str]:
        headline = normalize("NFKC", headline)
        words = prose.split(headline)
        quotations = ["".join(groups) for groups in QUOTED.findall(headline)]
        return [
            *self._unknown_names(words),
            *self._convictions(words),
            *(
                f"The article doesn't have the number {number}."
                for number, value in amounts.claimed(headline)
                if value not in self._numbers
            ),
            *(
                f"The article doesn't have the quotation “{text}”."
                for text in quotations
                if _letters(text) not in self._letters
            ),
            *self._dropped(words),
        ]

    def _unknown_names(self, words: Sequence[str]) -> Iterator[str]:
        long = [word for word in words if len(word) > 3 and word.isalpha()]
        title_case = all(word[0].isupper() for word in long)
        for at, word in enumerate(words):
            if amounts.AMOUNT.fullmatch(word):
                continue
            is_name = cues.is_name(word) or bool(regex.match(r"\p{Katakana}{2}", word))
            # Where any word would have a capital, one that looks inflected is probably no name.
            doubtful = title_case or at == 0 or words[at - 1] in ":" + prose.QUOTATION_MARKS
            # "Rents rise", but "Jones approves".
            singular = at == 0 and word.endswith("s") and "".join(words[1:2]).endswith("s")
            inflected = word.endswith(INFLECTED) and not singular
            if doubtful and (inflected or prose.stem(word) in self._places):
                continue
            if is_name and _letters(word) not in self._letters:
                # In Title Case, nothing tells a name from any other word.
                yield f"The article doesn't mention {word}{', if that is a name' * title_case}."

    def _convictions(self, words: Sequence[str]) -> Iterator[str]:
        if not any(_letters(word) in self._letters for word in cues.CONVICTIONS):
            for word in filter(lambda word: word.casefold() in cues.CONVICTIONS, words):
                yield f"The headline says “{word}”, and the article tells of no conviction."

    def _dropped(self, words: Sequence[str]) -> Iterator[str]:
        """What the sentence that is most like the headline says, and the headline leaves out."""
        stems = {
            prose.stem(w) for w in words if w[0].isalnum() and w.casefold() not in cues.ORDINARY
        }
        shared: dict[int, int] = defaultdict(int)
        for stem in stems:
            for number in self._places.get(stem, ()):
                shared[number] += 1
        best = min(shared, key=lambda number: (-shared[number], number), default=None)
        if best is None or shared[best] < max(2, SOURCE_SHARE * len(stems)):
            return
        source = self._sentences[best]
        kept = {at for at, word in enumerate(source) if prose.stem(word) in stems}
        places = sorted(protection.protect(source, kept))
        needed = [source[at] for at in places]
        cautious = any(cues.is_hedge(w) or cues.is_attribution(w) or w in ":?" for w in words)
        own = _negation(words, range(len(words)))
        if (word := _negation(source, places)) and not own:
            yield f"The article says “{word}” here, and the headline doesn't."
        elif own and not _negation(source, range(len(source))):
            yield f"The headline says “{own}”, which the closest sentence in the article doesn't."
        if (word := next(filter(cues.is_hedge, needed), None)) and not cautious:
            yield f"The article says “{word}”, and the headline states it as fact."
        elif (word := next(filter(cues.is_attribution, needed), None)) and not cautious:
            yield f"The article attributes this to someone (“{word}”), and the headline doesn't."


def _negation(words: Sequence[str], among: Iterable[int]) -> str | None:
    return next((words[at] for at in among if protection.negates(words, at)), None)


def _letters(text: str) -> str:
    """Each word between spaces, in lower case, so that only whole words match."""
    spaced = regex.sub(
        r"[\p{Han}\p{Hiragana}\p{Katakana}]", r" \g<0> ", text.casefold().replace(".", "")
    )
    return " ".join(["", *regex.findall(r"\w+", spaced), ""])
