"""The model reads attribute names in lower case. An acronym gets its capitals back here."""

import re
from collections.abc import Sequence

from .mentions import occurrences
from .pairs import Pair

_WORD = re.compile(r"[^\W\d_]+")
_ACRONYMS = frozenset("mpn ean upc gtin isbn sku led usb cpu gpu hdmi oem spf abv".split())
_SHORT_WORDS = frozenset(
    "age use fit cut top net max min for per row gas oil ink lid no in of".split()
)


def _acronyms(attribute: str) -> dict[str, str]:
    """In a name that is all capitals, only a short word or one with few vowels is an acronym."""
    found = {}
    for word in _WORD.findall(attribute):
        lower, capitals = word.lower(), sum(map(str.isupper, word))
        unspeakable = len(word) <= 3 or (
            re.search("[^aeiouy]{3}$|^[^aeiouy]{4}", lower) and len(word) <= 4
        )
        if lower in _ACRONYMS:
            found[lower] = word.upper()
        elif (
            capitals > 1 and lower not in _SHORT_WORDS and (unspeakable or not attribute.isupper())
        ):
            found[lower] = word
    return found


def with_acronyms(text: str, pairs: Sequence[Pair]) -> str:
    spellings = {key: word for name, _ in pairs for key, word in _acronyms(name).items()}
    values = [span for _, value in pairs for span in occurrences(text, value)] if spellings else []

    def spelt(match: re.Match[str]) -> str:
        in_value = any(start <= match.start() < end for start, end in values)
        return match[0] if in_value else spellings.get(match[0].lower(), match[0])

    return _WORD.sub(spelt, text)
