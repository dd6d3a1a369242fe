"""Which of a product's facts the model may reword. All others go to the details list as typed.

The test is for what is allowed, not for what is harmful: the attribute must be one that the model
was trained on, and the value a plain phrase or a plain measure.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from .listing_attributes import (
    BRAND,
    FEATURE,
    MATERIAL,
    NAME,
    QUALITY,
    QUALITY_FLAGS,
    SELLING_POINT,
    Standard,
    standard_of,
)
from .listing_details import with_unit
from .listing_names import LONGEST_NAME
from .text_lexicon import COLOURS, words
from .text_pairs import (
    Pair,
    attribute_name,
    flag_of,
    is_maker,
    is_title,
    is_undecided,
    with_plain_flag,
)


@dataclass(frozen=True)
class Fact:
    """A pair as the model reads it, and the index of the product's pair that it stands for."""

    pair: Pair
    index: int


# Words that deny, hedge, limit, compare or refer elsewhere. A plain phrase has none.
_QUALIFIERS = frozenset(
    """
    no not non never none nor without except excluding excludes excluded excl unless if but or
    when once while though slightly barely equivalent gross nominal
    only also either may might can could must should do does don doesn isn is are was will
    approx approximately about around circa up under over above below less more than least most
    max maximum min minimum per from until between like unlike similar free zero
    see ask check contact please tbc tba tbd unknown varies vary depends depending random
    optional required requires needed needs separately sold extra additional request included
    available unavailable discontinued pictured shown sample compatible replaces replacement
    avoid warning caution hazard toxic traces contains contain allergen allergens allergy unsuitable
    you your we our it its this that these they i my
    """.split()
)
_LINKS = frozenset("at on in with for to by of and".split())
_PLAIN_CHARACTERS = re.compile(r"[\w%®™&'’ -]+")
_CODE = re.compile(r"\d{4}|_|[^\W\d]\d|^\d+$|\d-\d+°?[CF]\b")
_MEASURE = re.compile(r"\d+(?:[.,]\d+)?(?: ?[^\W\d_]+\.?){1,2}|\d+(?:[.,]\d+)?[\"″]")
_COUNT = re.compile(r"(?i)(?:count|ct|pcs|ounce|pound)$")
_VOLUME = re.compile(r"(?i)(?<![a-z])(?:[mc]?l|litres?|liters?|oz|qt|quarts?|cups?|gal\w*)\.?$")
_SHARES = re.compile(r"\d+ ?% [^\W\d][\w®™ -]*(?:[,/] ?\d+ ?% [^\W\d][\w®™ -]*)+")
_CONTENTS = re.compile(r"(?i)[\d.]+ ?(?:ml|cl|litres?|liters?|(?:fl\.? ?)?oz|g|kg)|[\d.]+ L")
_NOT_A_MAKER = re.compile(
    r"(?i)[(:,]|^(?:by|from) |\b(?:for|fits|compatible|inspired|unofficial|replica|not)\b"
)
_NOT_AFTER_FOR = re.compile("(?i)['’]s$|^(?:unisex|male|female|cat|dog|pet|horse|bird)$")
_JOINING = {"size": {"to"}}
_BLENDED = frozenset("spandex elastane lycra polyester nylon polyamide rayon viscose".split())
_EMPTY = re.compile(  # true, and not worth a shopper's reading
    r"(?i)solid(?:-\w+)?|plain|regular|standard|normal|original(?: version)?|multi(?:colou?r)?|all"
    r"|adults?|hooded|fabric|metal|face|body"
)
_ADJECTIVE = re.compile(
    r"(?:\w+ly |hand[ -]|machine |water[ -]|dishwasher |quick[ -]|double[ -]|pre-?)?"
    r"(?:\w{3,}(?:ed|[ai]ble|proof|less)|resistant|repellent|drying|safe|lightweight|handmade"
    r"|organic|natural|soft|stretchy|sheer|slim|shrunk)"
)
_SELLING_VERBS = frozenset(
    "keeps holds fits folds packs protects stores clips attaches adjusts converts doubles dries "
    "charges connects lasts stays wipes softens smooths cleans removes wicks rolls stacks".split()
)
_OTHER_VERBS = frozenset(
    "keep use wash wipe apply store add wear pair made comes come has have features includes "
    "measures weighs runs looks feels ships designed perfect great ideal suitable model "
    "go get enjoy choose create take make give bring try".split()
)
_OPINIONS = frozenset("beautiful comfy cute easy elegant fun good nice rare special unique".split())
# A long bullet with one of these is a clause or a report, as "folds flat in a second" is.
_NOT_OF_A_PART = re.compile(
    r"^(?:\w+[^s\W]s|\w+ly)\b|^\S+ (?:at|in|on|and)\b|^\S+(?:ed|ing) with\b|\d"
    r"|(?<!with)(?<! at)(?<! [io]n)(?<!and) (?:an?|the) |\b(?:to|for|of|by|condition|piece)\b"
)
_PRICE = re.compile(r"\b(?:price|cost|rrp|msrp|deposit|payment)s?\b(?! range)")
_MOST_OF_ONE_ATTRIBUTE = 6


def is_qualified(text: str) -> bool:
    return not _QUALIFIERS.isdisjoint(words(text)) or is_undecided(text)


def _is_plain(value: str, most_words: int) -> bool:
    return (
        bool(_PLAIN_CHARACTERS.fullmatch(value))
        and " - " not in value
        and len(value.split()) <= most_words
        and not (is_qualified(value) or _CODE.search(value))
    )


def _bullet(value: str) -> Pair | None:
    """A short bullet is an adjective, a claim with a verb, or a part. Longer ones stay bullets."""
    first, *rest = words(value) or [""]
    if _ADJECTIVE.fullmatch(value.lower()):
        return QUALITY, value
    if first in _SELLING_VERBS and rest and _is_plain(value, 8):
        return SELLING_POINT, value[0].lower() + value[1:]
    is_short = rest and rest[0] not in _LINKS and _is_plain(value, 5)
    return (FEATURE, value) if is_short and _is_noun_phrase(value) else None


def _is_noun_phrase(value: str) -> bool:
    found = words(value) or [""]
    is_adjective = _ADJECTIVE.fullmatch(found[-1]) or found[-1] in _OPINIONS
    return _OTHER_VERBS.isdisjoint(found) and found[0] not in _LINKS and not is_adjective


def is_described_part(value: str) -> bool:
    """Whether a long bullet is a part with its trim or its place: "Mesh sleeves with feathers"."""
    text = value.rstrip(".").lower()
    parts = re.split(r" (?:with|at|in|on|and)(?: an?| the)? ", text)
    is_plain = len(parts) > 1 and _is_plain(text, 10) and not _NOT_OF_A_PART.search(text)
    return is_plain and all(map(_is_noun_phrase, parts))


def _standard_pair(standard: Standard, value: str) -> Pair | None:
    attribute = standard.attribute
    if standard.is_measure:
        is_plain = _MEASURE.fullmatch(value) and not (is_qualified(value) or _COUNT.search(value))
        is_load = attribute == "capacity" and not _VOLUME.search(value)  # of a jack, say
        return (attribute, value) if is_plain and not is_load else None
    if attribute == BRAND:
        is_name = len(value.split()) <= 6 and not is_undecided(value)
        return (BRAND, value) if is_name and not _NOT_A_MAKER.search(value) else None
    if is_qualified(value) or _EMPTY.fullmatch(value):
        return None
    if standard.noun:
        named = any(word[:4] == standard.noun[:4] for word in words(value))
        plain = _is_plain(value, 3) and _LINKS.isdisjoint(words(value))
        plain &= named or not re.search(r"[^s]s$", value)  # not "Buttons closure"
        return (attribute, value if named else f"{value} {standard.noun}") if plain else None
    if attribute == SELLING_POINT and _is_plain(value, 10):
        return attribute, value
    if attribute == QUALITY:
        return (QUALITY, value) if _ADJECTIVE.fullmatch(value.lower()) else None
    if attribute == FEATURE:
        return _bullet(value.rstrip("."))
    return _short_value(attribute, value)


def _short_value(attribute: str, value: str) -> Pair | None:
    """A bare name of something. With a preposition it says more: "Packed in Wales"."""
    if attribute == "size" and _CONTENTS.fullmatch(value):
        return "contents", value
    if attribute == "for" and _NOT_AFTER_FOR.search(value):
        return None
    if attribute == MATERIAL and re.search(r"(?i)(?:filled|plated|coated|toned?)$", value):
        return None  # "made of gold plated" lacks its noun
    if attribute in ("flavour", "scent") and re.search(r"(?i)flavou?red|scented", value):
        return None
    if attribute == "colour" and COLOURS.isdisjoint(words(value)):
        return None  # "Space" or "Anchovy" needs its label to be read as a colour
    is_bare = _LINKS.intersection(words(value)) <= _JOINING.get(attribute, {"and"})
    fits = _is_plain(value, 4) or (attribute == MATERIAL and _SHARES.fullmatch(value))
    return (attribute, value) if fits and is_bare else None


def _by_attribute(pairs: Sequence[Pair]) -> Iterator[list[Fact]]:
    """Each attribute's facts. Columns that mean the same, as Color and Colour, are one."""
    groups: dict[object, list[Fact]] = defaultdict(list)
    for index, pair in enumerate(pairs):
        pair = with_unit(with_plain_flag(pair))
        groups[standard_of(pair[0]) or attribute_name(pair[0])].append(Fact(pair, index))
    return iter(groups.values())


def _limited(pairs: Sequence[Pair]) -> Callable[[str], bool]:
    """Tells whether another column qualifies an attribute, as `unavailable colors` does `color`."""
    names = [name for name in {attribute_name(a) for a, _ in pairs} if is_qualified(name)]
    stems = {word[:4] for name in names for word in words(name)}
    return lambda attribute: attribute_name(attribute)[:4] in stems


def standard_facts(pairs: Sequence[Pair]) -> list[Fact]:
    """For a model of the standard attributes. The title is left to `name_in_prose`."""
    facts, is_limited = list[Fact](), _limited(pairs)
    for group in _by_attribute(pairs):
        attribute, standard = group[0].pair[0], standard_of(group[0].pair[0])
        flag = attribute_name(attribute).replace("-", " ").removeprefix("is ")
        if flag in QUALITY_FLAGS and len(group) == 1 and flag_of(group[0].pair):
            facts.append(Fact((QUALITY, flag), group[0].index))
        if not standard or standard.attribute == NAME or is_limited(attribute):
            continue
        read = [
            Fact(pair, fact.index)
            for fact in group
            if flag_of(fact.pair) is None and (pair := _standard_pair(standard, fact.pair[1]))
        ]
        if standard.most_values > 3:  # independent values
            facts += read[: standard.most_values]
        elif len(read) == len(group) <= standard.most_values and not _are_variants(read):
            facts += read
    return sorted(facts, key=lambda fact: fact.index)


def _are_variants(facts: Sequence[Fact]) -> bool:
    """Several materials may be a choice (gold or silver), unless they are clearly a blend."""
    if len(facts) < 2 or facts[0].pair[0] != MATERIAL:
        return False
    values = " ".join(fact.pair[1] for fact in facts)
    if re.search("[®™]", values):  # in a list of fibres, it reads as the maker or the whole fabric
        return True
    return _BLENDED.isdisjoint(words(values)) and not re.search(r"\b\d\d? ?%", values)


def trained_facts(
    pairs: Sequence[Pair], attributes: Collection[str], has_pair: Callable[[Pair], bool]
) -> list[Fact]:
    """For a model that was trained on a data set's own attributes.

    `has_pair` tells the exact pairs that it learned, such as `familyFriendly: no`, which it may
    state although they are qualified. With no `attributes` on record, any plain one will do.
    """

    def is_handled(pair: Pair) -> bool:
        name, value = attribute_name(pair[0]), pair[1]
        if _PRICE.search(name) or (attributes and name not in attributes):
            return False
        if is_title(name) or is_maker(name):
            return len(value.split()) <= LONGEST_NAME and not is_undecided(value)
        if is_qualified(name) or is_limited(name):
            return False
        plain = not is_qualified(value) and flag_of(pair) is not False
        return has_pair(pair) or (plain and len(value.split()) <= 10 and "(" not in value)

    is_limited = _limited(pairs)
    groups = (g for g in _by_attribute(pairs) if len(g) <= _MOST_OF_ONE_ATTRIBUTE)
    facts = [fact for group in groups if all(is_handled(f.pair) for f in group) for fact in group]
    return sorted(facts, key=lambda fact: fact.index)
