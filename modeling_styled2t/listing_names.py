"""What a paragraph calls a product, given the shop's title."""

import re

from .phrasebook import key_of

LONGEST_NAME = 20  # words
_USUAL_NAME, _NAME_IN_PARTS = 10, 6  # words; with a comma or a dash, a title reads as a list sooner
_ANY_BREAK = re.compile(r" [-–—|/] |[,|;:] ?| ?[(\[]")
_CLEAR_BREAK = re.compile(r" [-–—|] |, (?=\d)| [(\[]")
_SMALL_WORDS = frozenset("a an at on in with for to by of and the".split())
_ACRONYMS = frozenset("usb led usa diy abs eva ipa spf oem uv".split())


def _unshouted(title: str) -> str:
    """A title in capitals, in Title Case. What looks like an acronym or a code stays."""

    def cased(word: re.Match[str]) -> str:
        lower = word[0].lower()
        if lower[0].isdigit() or (lower in _SMALL_WORDS and word.start()):
            return lower
        is_acronym = lower in _ACRONYMS or re.fullmatch(r"..?|[^aeiouy]+|.[^aeiouy]{3}", lower)
        return word[0] if is_acronym else word[0].capitalize()

    shouted = title.isupper() and len(title.split()) > 2
    return (
        re.sub(r"\b(?:[A-Z][A-Z'’]+|\d+(?:CT|ML|[CM]M|OZ|KG))\b", cased, title)
        if shouted
        else title
    )


def without_full_stop(title: str) -> str:
    return re.sub(r"(?<=[a-z]{3})\.$", "", title)


def name_in_prose(title: str, noun: str | None) -> str | None:
    """A title full of keywords is no name. One of its parts may be, or else the paragraph says
    "this shampoo" with the `noun` of its kind. The whole title is then in the details."""
    title = without_full_stop(_unshouted(title))
    parts, length = _ANY_BREAK.split(title), len(title.split())
    if length <= (_NAME_IN_PARTS if parts[1:] else _USUAL_NAME):
        return title
    if noun:
        named = (part for part in parts[:2] if key_of(part)[-1:] == key_of(noun)[-1:])
        return next((part.strip() for part in named if 1 < len(part.split()) <= 7), None)
    head, following, *_ = [*_CLEAR_BREAK.split(title), ""]
    # Before a longer part, the first may be only the maker's name.
    if max(2, len(following.split())) < len(head.split()) <= _USUAL_NAME:
        return head
    return title if length <= LONGEST_NAME else None
