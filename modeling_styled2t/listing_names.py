"""What a paragraph calls a product, given the shop's title."""

import re
from collections.abc import Set

from .phrasebook import key_of
from .text_lexicon import COLOURS

LONGEST_NAME = 20  # words
_USUAL_NAME, _LONG_NAME = 10, 13  # words
_PART = re.compile(r"[,|;(]?(?:(?! [-–—] )[^,|;(])+")
_AFTER_THE_NOUN = re.compile(r"(?i) (?:in|with|w/|for|by|from|of|\+) | [-–—|/] |[,(]")
_QUANTITY = re.compile(  # "9ct gold" and "1oz coin" say what the thing is, so the unit must end it
    r"(?i)(?<=[ (,])(?:(?:size )?\d[\d.]*[ -]?"
    r"(?:(?:fl\.? ?)?(?:oz|ounces?)|lbs?|pounds?|ml|ct|count|pk|packs?|pcs|ea|loads?|[MDBW] US)\b"
    r"(?!\.? (?:solid |white |yellow |rose )?(?:gold|diamond))|(?:pack|box|case) of \d+)"
)
_PROMOTED = (
    r"on sale|sale|new(?: in| arrival)?|clearance|reduced|discounted|restock(?:ed)?|back in stock"
    r"|free shipping"
)
_PROMOTION = re.compile(
    rf"(?i)^\W*(?:{_PROMOTED})(?:[!*:\])]+| -) ?| [-|(*\[]+ ?(?:{_PROMOTED})\W*$"
    r"|\W+(?:Default Title|buy \d get \d(?: free)?)\W*$"
)
_BREAK = re.compile(r" [-–—|/] |[|;:)\]*] ?|, ")
_PREPOSITION = re.compile(r"(?i) (?:in|with|w/|(?:ideal |perfect |suitable )?for|by|from) ")
_RUNS_ON = re.compile(r"(?:(?! [-–—|/] | ?[,;:(\[*|]).)*")  # up to a break
_NUMBERED = re.compile(r"(?i)\b(?:vol(?:ume)?|no|mk|mark|part|issue)\.? ?\d+\b")  # never cut apart
_CODE = r"[A-Z]{1,4}-?\d{4,}\w*|[A-Z]{2,4}\d{3}(?:-\w+)?|(?!19|20)\d{4,}"
_STATE = r"used|pre-?owned|refurbished|seconds|ex[ -]display|pre-?order|final sale|refill"
_SIZE = (
    r"[\d.,/ ]+ ?(?:(?:fl\.? ?)?(?:oz|ounces?)|lbs?|[mc]?l|l(?:itre|t)s?|gal|k?g|gms?"
    r"|[cm]m|inch(?:es)?|f(?:ee)?t|[\"″])"
)
_COUNT = r"(?:(?:pack|box|case|set) of |x ?)\d+|\d+[ -]?(?:count|pk|pack|pcs?|pieces?|ea|sessions?)"
_LABELS = {
    "Weight": r"[\d.,]+ ?(?:k?g|gms?|lbs?)",
    "Size": rf"(?:approx\.? )?(?:[\d.]+ ?x ?)*{_SIZE}\.?(?: approx\.?)?",
    "Quantity": rf"{_COUNT}|pair|single",
    "Reference": _CODE,
    "Note": _STATE,
}
_NO_PART_OF_A_NAME = re.compile(
    rf"(?i) (?:(?:[\d.]+ ?x ?)*{_SIZE}|{_COUNT}|{_CODE}|\d+ ?ct$)(?!\w)"
)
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

    shouted = re.sub(r"\d\w*", "", title).isupper() and len(title.split()) > 2
    return (
        re.sub(r"\b(?:[A-Z][A-Z'’]+|\d+(?:CT|ML|[CM]M|OZ|KG))\b", cased, title)
        if shouted
        else title
    )


def without_full_stop(title: str) -> str:
    return re.sub(r"(?<=[a-z]{3})\.$", "", title)


def _without_promotion(title: str) -> str:
    """The title without a leading or trailing "ON SALE!" or "**NEW**"."""
    return _PROMOTION.sub("", title).strip() or title


def _without_quantity(title: str) -> str:
    """The title up to its pack size or net contents, which belong in the details."""
    return _QUANTITY.split(title)[0].rstrip(" ,-–—(")


def noun_phrase(name: str) -> str:
    """The name up to any "in", "with" or pack size: "Fen Boots" of "Fen Boots in Tan"."""
    return _AFTER_THE_NOUN.split(_without_quantity(name))[0]


def head_noun(name: str) -> str:
    """The word that says what the thing is: "boots" in "Fen Boots in Tan". It may be empty."""
    words = re.findall(r"[^\W\d_]+", noun_phrase(name).lower())
    return next((word for word in reversed(words) if word not in COLOURS and len(word) > 2), "")


def is_plural(name: str) -> bool:
    return bool(re.search(r"(?<![sui])s$|^(?:feet|dice|skis|bikinis|minis)$", head_noun(name)))


def _start_of_name(title: str, start: int, maker: str) -> int:
    """Words that run into a name belong to it, as in "Faux Leather Jacket", but for the maker's."""
    first = max((found.end() for found in _BREAK.finditer(title, 0, start)), default=0)
    before = "".join(key_of(re.sub(rf"(?i)^(?:the|{_CODE}) ", "", title[first:start])))
    makers = "".join(key_of(re.sub(r"(?i)^the | (?:co|inc|ltd|llc)\.?$", "", maker)))
    return start if before in ("", makers, makers * 2) else first


def _end_of_name(title: str, start: int, end: int, noun: str, others: Set[str]) -> int:
    """A name ends at a break, a size or a code. A long one also ends before a preposition, or with
    the `noun` of its kind. Cut anywhere else, "Vogue Cover Magnet" would sell a cover."""
    tail = _NO_PART_OF_A_NAME.split(_RUNS_ON.findall(title[end:])[0])[0].rstrip()
    has_noun = bool(noun) and key_of(title[start:end])[-1:] == key_of(noun)[-1:]
    is_said = others >= set(key_of(tail)) - _SMALL_WORDS and (has_noun or _PREPOSITION.match(tail))
    if not re.match(r"-| (?:&|\+|and) ", tail) and (is_said or not re.search(r"[^\W\d_]{3}", tail)):
        return end
    if len(title[start : end + len(tail)].split()) < _USUAL_NAME:
        return end + len(tail)
    return end if has_noun else end + len(_PREPOSITION.split(tail)[0])


def name_in_prose(
    title: str,
    tagged: str | None = None,
    noun: str = "",
    maker: str = "",
    others: Set[str] = frozenset(),
) -> str | None:
    """The `tagged` part of the title, widened to where it can safely be cut, or else the whole of
    a short title. `noun` is the product's kind, and `others` are the other columns' words."""
    title = _without_promotion(_unshouted(title))
    start = title.lower().find(tagged.lower()) if tagged else -1
    if tagged and start >= 0 and not tagged.startswith("("):
        start, end = _start_of_name(title, start, maker), start + len(tagged)
        end = next((m.end() for m in _NUMBERED.finditer(title) if m.start() < end < m.end()), end)
        name = without_full_stop(title[start : _end_of_name(title, start, end, noun, others)])
        if name.count("(") > name.count(")"):
            name = title[start : title.find(")", start + len(name)) + 1] or name
        name = name.strip(" -–—|,:")
        return name if len(name.split()) <= (_LONG_NAME if noun else LONGEST_NAME) else None
    is_long = title.endswith(("!", "?")) or len(title.split()) > _USUAL_NAME
    return None if is_long else without_full_stop(title)


def as_noun(kind: str, name: str = "") -> str:
    """A kind's words that the name lacks, with acronyms in capitals."""
    new = (word for word in kind.split() if not set(key_of(word)) <= set(key_of(name)))
    is_acronym = re.compile(rf"\d[a-z]|[^\Waeiouy\d]{{2,4}}|{'|'.join(_ACRONYMS)}").fullmatch
    return " ".join(word.upper() if is_acronym(word) else word for word in new)


def _tidied(part: str) -> str:
    part = without_full_stop(re.sub(r"^[\s,|;:/–—-]+|[\s,|;:/–—-]+$", "", part))
    return re.sub(r"^[(\[*]+([^()\[\]*]*)[)\]*]+(?=$| [-–—] )", r"\1", part).strip()


def rest_of_title(title: str, name: str, said: Set[str]) -> list[str] | None:
    """What a title says before and after the name, less any parts that are `said`.

    None if the title cannot be parted so, and must be listed whole.
    """
    title = _without_promotion(_unshouted(title))
    start = title.lower().find(name.lower())
    before, after = title[:start], title[start + len(name) :]
    for part in reversed(list(_PART.finditer(after))):
        if not said >= set(key_of(part[0])):
            break
        after = after[: part.start()]
    parts = [_tidied(part) for part in (before, after) if not said >= set(key_of(part))]
    is_paired = all(part.count("(") == part.count(")") for part in parts)
    return parts if start >= 0 and is_paired else None


def labelled(rest: str, taken: Set[str]) -> tuple[str, str]:
    """The rest of a title as a detail. `taken` are the product's own attributes."""
    if led := re.fullmatch(r"(?i)(with|w/|for) (.+)", rest):
        return "For" if led[1].lower() == "for" else "With", led[2]
    fitting = (label for label, form in _LABELS.items() if re.fullmatch(form, rest, re.IGNORECASE))
    return next((label for label in fitting if label.lower() not in taken), "Details"), rest
