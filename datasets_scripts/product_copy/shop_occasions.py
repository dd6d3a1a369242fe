"""The occasions that a shop sells its goods for: "your next event", "a girls' night out".

An occasion is a suggestion, where "for sensitive skin" or "for outdoor use" is a claim. So it may
be lent to a product whose own description would not have had it.
"""

import re
from collections import Counter
from collections.abc import Iterator, Set

from modeling_styled2t.phrasebook import key_of
from modeling_styled2t.text_occasions import AFTER_AN_EVENT, EVENT

from .neutral_words import PRAISE

_UNCOUNTED = ("entertaining", "gifting", "lounging", "travel", "work")
_HEAD = "|".join([EVENT, "gifts?", "presents?", "errands", *_UNCOUNTED])
_OF_OUTFITS, _MEALS = ("statement", "look", "outfit"), ("breakfast", "brunch", "lunch", "dinner")
_MODIFIERS = """
    all any big business busy casual cocktail coffee community corporate cosy cozy dance easy every
    everyday family formal girls' girls’ grand house kinds lazy leisurely next of quick quiet
    relaxed road romantic slow social special statement trade your
""".split()
_WORD = "|".join(["an?", "the", _HEAD, *_MODIFIERS, *sorted(PRAISE)])
_OCCASION = re.compile(
    rf"(?:\b(?:[Ff]or|at|to|and|or)|,) ((?:(?:{_WORD}) ){{0,4}}(?:{_HEAD}|(?<=\w )(?:look|outfit))"
    rf"{AFTER_AN_EVENT})(?=[,.!;]| (?:and|or|with|that)\b|$)"
)
_DENIED = re.compile(r"(?i)\b(?:not|never|no|avoid|except|unsuitable)\b|n['’]t\b")
_EMPTY = frozenset(key_of("a an the any every all kinds of your next"))
_THIN = re.compile(r"(?:an? )?\S+")  # "a date"
_MOST = 6  # wordings


def _plain(phrase: str) -> str:
    """The occasion itself: "the perfect date look" gives "a date", and "a brunch look" "brunch"."""
    kept = [word for word in phrase.split() if word not in (*PRAISE, *_OF_OUTFITS)] or ["the"]
    if kept[0] not in ("a", "an", "the") or not kept[1:]:
        return " ".join(kept)
    if " ".join(kept[1:]) in _MEALS:
        return kept[1]
    return " ".join(["an" if kept[1][0] in "aeiou" else "a", *kept[1:]])


def _sense(phrase: str) -> set[str]:
    """What "any event", "events" and "your next event" share."""
    return set(key_of(phrase)) - _EMPTY


def occasions_in(sentence: str) -> Iterator[str]:
    """Those that read after "for": a plural, or a singular with its article."""
    if _DENIED.search(sentence) or not re.search(r"\b(?:[Ff]or|any|your next)\b", sentence):
        return
    for found in _OCCASION.finditer(sentence):
        phrase = _plain(found[1])
        is_whole = re.match(r"(?:an?|any|every|your next|all) ", phrase)
        is_bare = phrase in (*_MEALS, *_UNCOUNTED) or re.search(rf"s{AFTER_AN_EVENT}$", phrase)
        is_named = re.search(rf"\b(?:{_HEAD})\b", phrase)  # unlike "a casual look"
        if is_named and (is_whole or (is_bare and not phrase.startswith("your "))):
            yield phrase


def _joined(one: str, other: str) -> str:
    """Empty if they share a word, or if only one of them is plural."""
    plural = [bool(re.search(rf"s{AFTER_AN_EVENT}$", phrase)) for phrase in (one, other)]
    if plural[0] != plural[1] or (set(key_of(one)) & set(key_of(other))) - {"a", "an"}:
        return ""
    return f"{one} {'and' if plural[0] else 'or'} {other}"


def wordings_of(occasions: Counter[str], usual: Set[str]) -> list[str]:
    """The shop's most frequent `occasions` that hold only `usual` words, two at a time."""
    fitting = [
        phrase
        for phrase, count in sorted(occasions.items(), key=lambda item: (-item[1], item[0]))
        if count > 1 and usual >= _sense(phrase)
    ][: 2 * _MOST]
    wordings = []
    while fitting:
        first, *fitting = fitting
        second = next((other for other in fitting if _joined(first, other)), "")
        fitting = [other for other in fitting if other != second]
        wordings.append(_joined(first, second) if second else first)
    return [wording for wording in wordings if not _THIN.fullmatch(wording)][:_MOST]
