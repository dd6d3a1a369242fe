"""A voice's own phrasebook: what a shop says across a kind of product or a feature.

A phrase about one product is never lent to another. The products of one range count once, and a
phrase with a name or a number in it is left out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from modeling_styled2t.listing_attributes import SELLING_POINT
from modeling_styled2t.listing_names import head_noun, is_plural
from modeling_styled2t.phrasebook import (
    CAPITALS,
    EVERY_TYPE,
    STANDING,
    Key,
    Phrasebook,
    Row,
    key_of,
    type_of,
)
from modeling_styled2t.text_pairs import USE, benefit_subject, is_maker, title_of
from tonewright_io.descriptions.mining import stated_fact

from .sentence_frames import pairs_of, text_of
from .shop_copy import Description
from .shop_occasions import occasions_in, wordings_of

_FEWEST_RANGES = 3  # that must share a phrase
_FEWEST_NOUNS = 5  # among goods of no known kind, for their occasions to be the whole shop's
_FEWEST_WORDINGS = 3  # of a kind's occasions, to be better than the built-in use
_OCCASION_SHARE = 0.12  # of a kind's ranges, whose descriptions must have each word of an occasion
_BROAD, _OFTEN = 40, 0.2  # narrower kinds in our phrasebook; a share of the descriptions
_MANY_MAKERS, _MANY_PRODUCTS = 5, 20
# The share of a kind's ranges that must have a phrase. Unless it is an occasion, a use is a claim.
_SHARES = {USE: 0.9, SELLING_POINT: 0.9, "benefit": 0.0}
# Of the products: for standing text to be the whole shop's, and to be offered to the user.
_STANDING_SHARE, _OFFERED_SHARE, _FEWEST_STANDING = 0.98, 0.2, 5
_OF_ITS_TYPES = 0.7  # share of a sentence's products that are of the types which all have it
_SHORTEST_PHRASE = 2  # words
_PARTICULAR = re.compile(r"\d|[A-Z]| / |^(?:our|that|this) ")
_OF_A_PHOTO = re.compile(r"(?i)\b(?:wearing|wears|model|pictured|shown|also available)\b|\d ?['’]")
_OF_ONE_ITEM = re.compile(r"(?i)\bthis (?:item|piece|product)\b|^however\b")
_LABELLED = re.compile(r"(?m)^([^\W\d][\w &]{2,30}): ?\S")
_FORMULA = re.compile(r"[=+@-]")  # as a spreadsheet would take it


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
    wordings = defaultdict(list)
    for (entry, key, phrase), own in sorted(users.items()):
        fewest = max(_FEWEST_RANGES, _SHARES[entry] * len(ranges.get(key, ())))
        is_general = len(phrase.split()) >= _SHORTEST_PHRASE and not _PARTICULAR.search(phrase)
        if len(own) >= fewest and is_general and key_of(key):
            wordings[entry, key].append(phrase)
    for (entry, key), phrases in sorted(wordings.items()):
        yield Row(entry, "", key, "", " / ".join(phrases))


def _occasions(descriptions: Sequence[Description], kinds: Sequence[str]) -> Iterator[Row]:
    """Kinds that end in one word, as "mini dress" and "wrap dress" do, share their occasions."""
    groups = defaultdict[Key, list[int]](list)
    for at, kind in enumerate(kinds):
        groups[key_of(kind)[-1:]].append(at)
    ranges, texts = _ranges(descriptions), [list(map(text_of, d.frames)) for d in descriptions]
    named = {
        (r, o) for r, own in zip(ranges, texts, strict=True) for s in own for o in occasions_in(s)
    }
    occasions = Counter(occasion for _, occasion in named)
    for key, places in sorted(groups.items()):
        used = {(ranges[at], word) for at in places for word in key_of(" ".join(texts[at]))}
        fewest = max(_FEWEST_RANGES, _OCCASION_SHARE * len({ranges[at] for at in places}))
        usual = {
            word for word, count in Counter(word for _, word in used).items() if count >= fewest
        }
        wordings = wordings_of(occasions, usual)
        nouns = {head_noun(title_of(descriptions[at].sample.pairs)) for at in places}
        is_enough = len(wordings) >= _FEWEST_WORDINGS if key else len(nouns) >= _FEWEST_NOUNS
        if wordings and is_enough:
            # A row for each, since the names of one row would share a selling point.
            for kind in sorted({kinds[at] for at in places}):
                yield Row(USE, "", kind or EVERY_TYPE, "", " / ".join(wordings))
        elif not key and len(places) > len(kinds) / 2:  # then our guess at an aisle is likely wrong
            yield Row(USE, "", EVERY_TYPE, "", "")


def _standing(descriptions: Sequence[Description]) -> Iterator[Row]:
    """Sentences that all of the shop's products have, or all of a type's.

    One that only many have gets a row with no `match`, for the user to fill in or leave.
    """
    types = [type_of(description.sample.pairs) for description in descriptions]
    sizes, users, ranges = Counter(types), defaultdict(list), defaultdict(set)
    for description, type_, range_ in zip(descriptions, types, _ranges(descriptions), strict=True):
        for sentence in description.standing:
            users[sentence].append(type_)
            ranges[sentence].add(range_)
    for sentence, own in users.items():
        counts = Counter(filter(None, own))
        scope = [type_ for type_, n in counts.items() if n >= max(_FEWEST_STANDING, sizes[type_])]
        if sum(counts[type_] for type_ in scope) < _OF_ITS_TYPES * len(own):
            scope = []  # many types have it in part, so that one has it throughout is chance
        scope = [EVERY_TYPE] if len(own) >= _STANDING_SHARE * len(types) else scope
        is_particular = _OF_A_PHOTO.search(sentence) or _OF_ONE_ITEM.search(sentence)
        is_wanted = scope or len(own) >= _OFFERED_SHARE * len(types)
        is_shared = len(ranges[sentence]) >= _FEWEST_RANGES
        if is_wanted and is_shared and not (is_particular or _FORMULA.match(sentence)):
            subject, _ = stated_fact(sentence) or ("", "")
            yield Row(STANDING, "", "; ".join(scope), subject, sentence)


def _unwanted(
    descriptions: Sequence[Description], kinds: Sequence[str], book: Phrasebook
) -> Iterator[Row]:
    """The selling point of a broad kind has to suit every bag or every ring. It is only padding in
    a shop that sells many, or seldom says what goods are for. A row with no phrase removes it.
    """
    saying = sum(any(USE in dict(pairs_of(frame)) for frame in d.frames) for d in descriptions)
    narrower = Counter(entries[0].first[-1:] for entries in book.uses.values())
    broad = [
        kind
        for kind, count in sorted(Counter(kinds).items())
        if kind and " " not in kind
        if count > max(_MANY_PRODUCTS, _OFTEN * len(kinds))
        or (narrower[key_of(kind)] >= _BROAD and saying < _OFTEN * len(kinds))
    ]
    if broad:
        yield Row(SELLING_POINT, "", "; ".join(broad), "", "")


def _capitals(descriptions: Sequence[Description]) -> Iterator[Row]:
    """For a shop that has many labelled lines, most of them like "WEIGHT: 3 grams"."""
    labels = [label for d in descriptions for label in _LABELLED.findall(d.sample.text)]
    if sum(map(str.isupper, labels)) > max(len(labels), len(descriptions)) / 2:
        yield Row(CAPITALS, "", EVERY_TYPE, "", "")


def own_phrasebook(
    descriptions: Sequence[Description], kinds: Sequence[str], book: Phrasebook
) -> list[Row]:
    """`kinds` are the products' kinds by our `book`, or "" where it knows none.

    Of two rows for one kind, the later one holds.
    """
    return [
        *_unwanted(descriptions, kinds, book),
        *_occasions(descriptions, kinds),
        *_phrases(descriptions),
        *_standing(descriptions),
        *_capitals(descriptions),
    ]
