"""The numbers in a text, as values, so that "1.2m" and "1,200,000" are the same."""

from collections.abc import Iterator
from decimal import Decimal

import regex

SMALL = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SPELLED = {word: n for n, word in enumerate(["one", *SMALL.split()], 1)} | {
    word: 10 * n for n, word in enumerate(TENS.split(), 2)
}
POWERS = {
    "hundred": 2,
    "k": 3,
    "thousand": 3,
    "m": 6,
    "million": 6,
    "bn": 9,
    "billion": 9,
    "trillion": 12,
}
AMOUNT = regex.compile(
    r"(\d{1,30}(?:[.,]\d{1,30}| \d{3}(?!\d)){0,9}|\b\L<spelled>\b(?:-\L<spelled>\b)?)"
    r"(?:[ -]?(\L<powers>)\b)?",
    regex.IGNORECASE,
    spelled=list(SPELLED),
    powers=list(POWERS),
)


def claimed(headline: str) -> Iterator[tuple[str, Decimal | str]]:
    """Each number as it is written, with its value. "One" is too often no number."""
    found = (match for match in AMOUNT.finditer(headline) if match[0].casefold() != "one")
    return ((match[0], _value(match[1], match[2])) for match in found)


def known(body: str) -> set[Decimal | str]:
    """Every value that the body could mean: "in 2019 500 left" has two numbers, and "1 500" one."""
    found = [*AMOUNT.findall(body), *AMOUNT.findall(body.replace(" ", "\n"))]
    return {_value(number, scale) for number, power in found for scale in (power, None)}


def _value(number: str, power: str | None) -> Decimal | str:
    if not number[0].isdigit():
        number = str(sum(SPELLED.get(word, 0) for word in number.casefold().split("-")))
    plain = regex.sub(r"\D(?=\d{3}(?!\d))", "", number).replace(",", ".")
    # A date or a version has no value.
    return (
        plain
        if plain.count(".") > 1
        else Decimal(plain).scaleb(POWERS.get((power or "").casefold(), 0))
    )
