"""A voice's own phrasebook: what a shop says across a kind of product or a feature.

A phrase about one product is never lent to another. The products of one range count once, and a
phrase with a name or a number in it is left out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from modeling_styled2t.listing_attributes import SELLING_POINT
from modeling_styled2t.listing_names import head_noun, is_plural
from modeling_styled2t.phrasebook import EVERY_TYPE, STANDING, Row, key_of, type_of
from modeling_styled2t.text_pairs import USE, benefit_subject, is_maker, title_of
from tonewright_io.descriptions.mining import stated_fact

from .sentence_frames import pairs_of
from .shop_copy import Description

_FEWEST_RANGES = 3  # that must share a phrase
_FEWEST_KINDS = 5  # that must share a use, for it to be the whole shop's
_MANY_MAKERS = 5
# The share of a kind's ranges that must have a phrase. A selling point is a claim.
_SHARES = {USE: 0.2, SELLING_POINT: 0.8, "benefit": 0.0}
_STANDING_SHARE, _FEWEST_STANDING = 0.9, 5
_SHORTEST_PHRASE = 2  # words
_PARTICULAR = re.compile(r"\d|[A-Z]| / |^(?:our|that|this) ")
_OF_A_PHOTO = re.compile(r"(?i)\b(?:wearing|wears|model|pictured|shown|also available)\b|\d ?['’]")
_OF_ONE_ITEM = re.compile(r"(?i)\bthis (?:item|piece|product) (?:is|was|has)\b")


def _ranges(descriptions: Sequence[Description]) -> list[str]:
    """What makes products one range: their maker in a shop of many, or else their first word."""
    products = [description.sample.pairs for description in descriptions]
    makers = [next((v for name, v in pairs if is_maker(name)), "") for pairs in products]
    if len(set(makers)) >= _MANY_MAKERS:
        return makers
    return [title_of(pairs).lower().partition(" ")[0] for pairs in products]


def _phrases(descriptions: Sequence[Description]) -> Iterator[Row]:
    users: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    ranges: dict[str, set[str]] = defaultdict(set)
    for description, range_ in zip(descriptions, _ranges(descriptions), strict=True):
        title = title_of(description.sample.pairs)
        ranges[head_noun(title)].add(range_)
        for attribute, value in (pair for f in description.frames for pair in pairs_of(f)):
            if subject := benefit_subject(attribute):
                users["benefit", subject, value].add(range_)
            elif attribute == USE or (attribute == SELLING_POINT and not is_plural(title)):
                users[attribute, head_noun(title), value].add(range_)
    for value in {value for entry, _, value in users if entry == USE}:
        kinds = [
            own for (entry, _, phrase), own in users.items() if (entry, phrase) == (USE, value)
        ]
        if len(kinds) >= _FEWEST_KINDS:
            users[USE, EVERY_TYPE, value] = set[str]().union(*kinds)
    wordings = defaultdict(list)
    for (entry, key, phrase), own in sorted(users.items()):
        fewest = max(_FEWEST_RANGES, _SHARES[entry] * len(ranges.get(key, ())))
        is_general = len(phrase.split()) >= _SHORTEST_PHRASE and not _PARTICULAR.search(phrase)
        if len(own) >= fewest and is_general and (key_of(key) or key == EVERY_TYPE):
            wordings[entry, key].append(phrase)
    for (entry, key), phrases in sorted(wordings.items()):
        yield Row(entry, "", key, "", " / ".join(phrases))


def _standing(descriptions: Sequence[Description]) -> Iterator[Row]:
    """Sentences that nearly all of the shop's products have, or nearly all of a type's."""
    types = [type_of(description.sample.pairs) for description in descriptions]
    sizes, users, ranges = Counter(types), defaultdict(list), defaultdict(set)
    for description, type_, range_ in zip(descriptions, types, _ranges(descriptions), strict=True):
        for sentence in description.standing:
            users[sentence].append(type_)
            ranges[sentence].add(range_)
    for sentence, own in users.items():
        scope = [
            type_
            for type_, count in Counter(own).items()
            if type_ and count >= max(_FEWEST_STANDING, _STANDING_SHARE * sizes[type_])
        ]
        scope = [EVERY_TYPE] if len(own) >= _STANDING_SHARE * len(types) else scope
        is_particular = _OF_A_PHOTO.search(sentence) or _OF_ONE_ITEM.search(sentence)
        if scope and len(ranges[sentence]) >= _FEWEST_RANGES and not is_particular:
            subject, _ = stated_fact(sentence) or ("", "")
            yield Row(STANDING, "", "; ".join(scope), subject, sentence)


def own_phrasebook(descriptions: Sequence[Description]) -> list[Row]:
    return [*_phrases(descriptions), *_standing(descriptions)]
