"""Attribute names are read and written in lower case, but for their acronyms."""

import re
from collections.abc import Container, Sequence

from .text_mentions import occurrences
from .text_pairs import Pair, attribute_name, benefit_subject, is_maker, is_title

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_BEFORE = re.compile(r"(?:^|(?<!approx)(?<!max)(?<!min)(?<!\.\w)[.!?] )$")
_ACRONYMS = frozenset("mpn ean upc gtin isbn sku led usb cpu gpu hdmi oem spf abv".split())
_USUAL = frozenset("title name type size color vendor brand style price model".split())


def _is_sayable(word: str) -> bool:
    return len(word) > 5 and not re.search(
        "[^aeiouy]{4}", word.replace("ght", "t").replace("th", "t")
    )


def _acronyms(attribute: str, ordinary: Container[str]) -> dict[str, str]:
    """Map the name's acronyms from lower case to their spelling.

    A name in all capitals, such as COLOR, need not be an acronym.
    """
    found = {}
    for word in _WORD.findall(attribute):
        lower = word.lower()
        shouted = attribute.isupper() and (
            lower in ordinary or lower in _USUAL or _is_sayable(lower)
        )
        if lower in _ACRONYMS:
            found[lower] = word.upper()
        elif (word[1:] != lower[1:] or (len(word) == 1 and lower not in "as")) and not shouted:
            found[lower] = word
    return found


def spoken_name(attribute: str, ordinary: Container[str]) -> str:
    spellings = _acronyms(attribute, ordinary)
    return _WORD.sub(lambda word: spellings.get(word[0], word[0]), attribute_name(attribute))


def with_capitals(text: str, pairs: Sequence[Pair]) -> str:
    """A value in lower case gets a capital where it opens a sentence, unless it is a name."""
    places = [(span, name) for name, value in pairs for span in occurrences(text, value)]
    subjects = filter(None, (benefit_subject(name) for name, _ in pairs))
    places += [(span, "") for subject in subjects for span in occurrences(text, subject)]
    named = [span for name in dict(pairs) if "." in name for span in occurrences(text, name)]
    named += [span for span, _ in places if text[span[1] - 1] == "."]  # "Fen & Co. folds flat"
    for (start, _), name in places:
        word = _WORD.match(text, start)
        within = any(a < start < b for (a, b), _ in places) or any(b + 1 == start for _, b in named)
        opens = _SENTENCE_BEFORE.search(text, 0, start) and not within
        if word and opens and word[0].islower() and not (is_maker(name) or is_title(name)):
            text = text[:start] + text[start].upper()[:1] + text[start + 1 :]
    return text


def with_acronyms(text: str, pairs: Sequence[Pair], ordinary: Container[str]) -> str:
    spellings = {key: word for name, _ in pairs for key, word in _acronyms(name, ordinary).items()}
    values = [span for _, value in pairs for span in occurrences(text, value)] if spellings else []

    def spelt(match: re.Match[str]) -> str:
        in_value = any(start <= match.start() < end for start, end in values)
        clitic = text[: match.start()].endswith(("'", "’"))
        return match[0] if in_value or clitic else spellings.get(match[0].lower(), match[0])

    return _WORD.sub(spelt, text)


def with_plural_possessives(text: str, pairs: Sequence[Pair]) -> str:
    """A maker's name that ends in a plural takes only an apostrophe."""
    for name, value in pairs:
        if is_maker(name) and re.search(r"[^su]s$", value):
            text = text.replace(f"{value}'s ", f"{value}' ")
    return text


def with_one_article(text: str, pairs: Sequence[Pair]) -> str:
    """A name such as "The Fen" takes no "our" or "the" before it."""
    for name, value in pairs:
        if is_title(name) and value.startswith("The "):
            text = re.sub(rf"\b(?:[Oo]ur|[Tt]h(?:is|ese|e)) (?={re.escape(value)})", "", text)
    return text
