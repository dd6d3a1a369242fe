"""What a paragraph calls a product, given the shop's title."""

import re
from collections.abc import Set

from .phrasebook import key_of
from .text_lexicon import COLOURS

LONGEST_NAME = 20  # words
_SHORT_NAME, _PART_AS_NAME, _PAST_THE_NOUN = 5, 7, 3  # words
_USUAL_NAME, _NAME_IN_PARTS = 10, 6  # words; with a comma or a dash, a title reads as a list sooner
_ANY_BREAK = re.compile(r" [-–—|/] |(?:[|;:]|,(?!\d{3}\b)) ?| ?[(\[]")
_PART = re.compile(r"[,|;(]?(?:(?! [-–—] )[^,|;(])+")
_CLEAR_BREAK = re.compile(r" [-–—|] |, (?=\d)| [(\[]")
_AFTER_THE_NOUN = re.compile(r"(?i) (?:in|with|w/|for|by|from|of|\+) | [-–—|/] |[,(]")
_QUANTITY = re.compile(  # "9ct gold" and "1oz coin" say what the thing is, so the unit must end it
    r"(?i)(?<=[ (,])(?:(?:size )?\d[\d.]*[ -]?"
    r"(?:(?:fl\.? ?)?(?:oz|ounces?)|lbs?|pounds?|ml|ct|count|pk|packs?|pcs|ea|loads?|[MDBW] US)\b"
    r"(?!\.? (?:solid |white |yellow |rose )?(?:gold|diamond))|(?:pack|box|case) of \d+)"
)
_PROMOTION = re.compile(
    r"(?i)^(?:\W*(?:on sale|sale|new|clearance|reduced)(?:[!*:\])]+| -) ?|[A-Z]*\d{4}\w* - )"
    r"| [-(*\[]+ ?(?:on sale|sale|new|clearance|reduced)\W*$"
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


def without_promotion(title: str) -> str:
    """The title without a leading or trailing "ON SALE!", "**NEW**" or stock code."""
    return _PROMOTION.sub("", title).strip() or title


def has_quantity(title: str) -> bool:
    return bool(_QUANTITY.search(title))


def without_quantity(title: str) -> str:
    """The title up to its pack size or net contents, which belong in the details."""
    return _QUANTITY.split(title)[0].rstrip(" ,-–—(")


def head_noun(name: str) -> str:
    """The word that says what the thing is: "boots" in "Fen Boots in Tan". It may be empty."""
    words = re.findall(r"[^\W\d_]+", _AFTER_THE_NOUN.split(without_quantity(name))[0].lower())
    return next((word for word in reversed(words) if word not in COLOURS and len(word) > 2), "")


def is_plural(name: str) -> bool:
    return bool(re.search(r"(?<![sui])s$|^(?:feet|dice)$", head_noun(name)))


def _ending_in(part: str, noun: str, brand: str) -> str:
    """The part up to its noun, if the noun stands near its end and not after "with" or "for"."""
    start = len(brand) if part.lower().startswith(brand.lower()) else 0
    own = part[:start] + _AFTER_THE_NOUN.split(part[start:])[0]
    words, last = own.split(), key_of(noun)[-1:]
    ends = [at + 1 for at, word in enumerate(words) if key_of(word)[-1:] == last]
    if ends and re.fullmatch(r"[A-Z]\d*", "".join(words[ends[-1] :][:1])):  # "Vitamin C"
        ends[-1] += 1
    return " ".join(words[: ends[-1]]) if ends and len(words) - ends[-1] <= _PAST_THE_NOUN else ""


def name_in_prose(title: str, noun: str | None, brand: str = "") -> str | None:
    """A title full of keywords is no name. One of its parts may be, or else the paragraph says
    "this shampoo" with the `noun` of its kind. A title that is a sentence is no name either."""
    title = without_full_stop(without_promotion(_unshouted(title)))
    parts, length = _ANY_BREAK.split(title), len(title.split())
    if title.endswith(("!", "?")) and length > _NAME_IN_PARTS:
        return None
    is_plain = not has_quantity(title) or (length <= _SHORT_NAME and not parts[1:])
    if is_plain and length <= (_NAME_IN_PARTS if parts[1:] else _USUAL_NAME):
        return title
    # A later part with no capital is a count or a keyword, as in "50 Tea Bags".
    names = [without_quantity(p).strip() for p in parts[:2] if p == parts[0] or p[:1].isupper()]
    if noun:
        names = [_ending_in(name, noun, brand) for name in names]
    else:  # before a longer part, the first may be only the maker's name
        head, following, *_ = [*map(without_quantity, _CLEAR_BREAK.split(title)), ""]
        first = re.sub(r",(?!\d{3}\b| \w+ (?:&|and) ).*", "", head)  # but keep "Hair, Skin & Nails"
        names = [first] if brand or len(following.split()) < len(head.split()) else []
    for name in names:
        unbranded = re.sub(rf"(?i)^{re.escape(brand)},? ", "", name) if brand else name
        for shorter in (name, unbranded):
            if 1 < len(shorter.split()) <= _PART_AS_NAME and key_of(shorter) != key_of(brand):
                return shorter
    return None if noun or not names or len(names[0].split()) > _USUAL_NAME else names[0] or None


def rest_of_title(title: str, name: str, said: Set[str]) -> str | None:
    """What a title says after the name, as typed, less its last parts if their words are `said`.

    None if the title has words before the name that are not said, or does not hold the name.
    """
    start = title.lower().find(name.lower())
    if start < 0 or not said >= set(key_of(title[:start])):
        return None
    rest = title[start + len(name) :]
    for part in reversed(list(_PART.finditer(rest))):
        if not said >= set(key_of(part[0])):
            break
        rest = rest[: part.start()]
    rest = re.sub(r"^[\s,|;:/–—-]+|[\s,|;:/–—-]+$", "", rest)
    return rest if rest.count("(") == rest.count(")") else None
