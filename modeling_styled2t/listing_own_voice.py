"""How a brief differs for a voice that was learned from a shop."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from .listing_attributes import FEATURE, NAME, NOUN, SHORT_NAME, standard_name
from .listing_brief import Brief, Item
from .listing_facts import is_described_part
from .listing_names import head_noun, is_plural, noun_phrase
from .phrasebook import Phrasebook, key_of, type_of
from .tagging_inputs import Tags
from .text_pairs import KIND, Pair, title_of

_JOINED = re.compile(" (?:and|with|&) ")
_HUMDRUM = re.compile(
    r"(?i)\b(?:zip(?:per)?s?|closures?|fly|fastenings?|plackets?|lining|nice|good|great|quality)\b"
)


def without_guess(tags: Tags | None, pairs: Sequence[Pair], book: Phrasebook) -> Tags | None:
    """Keeps the tagger's kind only if the title names it, or the type does and the title names no
    other. A shop's voice states the kind outright, and a timer under Clocks is not "this clock"."""
    if not tags or not tags.kind:
        return tags
    title = title_of(pairs)
    names_one = not book.kinds_with.keys().isdisjoint(key_of(head_noun(title)))
    by_type = () if names_one else key_of(head_noun(type_of(pairs)))
    is_named = key_of(tags.kind.wording)[-1] in (*key_of(title), *by_type)
    return tags if is_named else replace(tags, kind=None, aisle="")


def _in_prose(feature: Item) -> Item:
    """Required, and without the capitals of a list in Title Case."""
    value = feature.pair[1].rstrip(".")
    if not re.search(r"(?<![\w-])(?!with\b)[a-z]{4}|®", value):
        value = re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), value)
    return replace(feature, pair=(FEATURE, value), required=True)


def with_best_features(brief: Brief, pairs: Sequence[Pair]) -> Brief:
    """One long feature or two short ones, since more make a list. Fastenings are only listed."""
    taken = {item.index for item in brief}
    features = [item for item in brief if item.pair[0] == FEATURE] + [
        Item((FEATURE, value), at)
        for at, (name, value) in enumerate(pairs)
        if at not in taken and standard_name(name) == FEATURE and is_described_part(value)
    ]
    worthy = (item for item in features if not _HUMDRUM.search(noun_phrase(item.pair[1])))
    best = sorted(worthy, key=lambda item: item.index or 0)[:2]
    best = best[: 1 if any(_JOINED.search(item.pair[1]) for item in best) else 2]
    kept = [i for i in brief if i.pair[0] != FEATURE or (i.required and i not in best)]
    return [*kept, *map(_in_prose, best)] if brief else brief


def with_other_names(brief: Brief, book: Phrasebook, is_ordinary: Callable[[str], bool]) -> Brief:
    """So that the text may go on with "our Rowena" or "this dress".

    `is_ordinary` tells a word such as "Linen" from a given name.
    """
    given = dict(item.pair for item in brief)
    noun, (first, *rest) = head_noun(given.get(NAME, "")), given.get(NAME, "").split(" ")
    if not rest or KIND in given or (book.uses and key_of(noun) not in book.uses):
        return brief
    is_given = first.istitle() and first.isalpha() and not is_ordinary(first.lower())
    is_given &= not is_plural(given[NAME])  # "our Ava" could not go on with "are"
    is_shorter = bool(noun and rest[1:])  # a Waffle Iron is not "this iron"
    is_shorter &= not re.search(rf"(?i),|(?:and|&|\+) {noun}\b", given[NAME])  # "Pendant and Chain"
    return [*brief, *[Item((NOUN, noun))] * is_shorter, *[Item((SHORT_NAME, first))] * is_given]
