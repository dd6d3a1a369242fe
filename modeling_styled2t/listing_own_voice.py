"""How a brief differs for a voice that was learned from a shop."""

import re
from collections.abc import Callable, Sequence

from .listing_attributes import FEATURE, NAME, NOUN, SHORT_NAME, standard_name
from .listing_brief import Brief, Item
from .listing_facts import is_described_part
from .listing_names import head_noun, is_plural, noun_phrase
from .phrasebook import Phrasebook, key_of
from .text_pairs import KIND, Pair

_MOST_FEATURES = 2  # more make a paragraph a list
_HUMDRUM = re.compile(r"(?i)\b(?:zip(?:per)?s?|closures?|fly|fastenings?|plackets?|lining)\b")


def with_best_features(brief: Brief, pairs: Sequence[Pair]) -> Brief:
    """The first features that are worth a sentence, even long ones. Fastenings are for the list."""
    short = {item.index: item for item in brief if item.pair[0] == FEATURE}
    taken = {item.index for item in brief}
    long = {
        at: Item((FEATURE, value.rstrip(".")), at)
        for at, (name, value) in enumerate(pairs)
        if at not in taken and standard_name(name) == FEATURE and is_described_part(value)
    }
    features = sorted([*short.values(), *long.values()], key=lambda item: item.index or 0)
    worthy = [item for item in features if not _HUMDRUM.search(noun_phrase(item.pair[1]))]
    best = worthy[:_MOST_FEATURES]
    kept = [item for item in brief if item.pair[0] != FEATURE or item.required or item in best]
    return [*kept, *(item for item in best if item not in kept)] if brief else brief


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
    return [*brief, *[Item((NOUN, noun))] * is_shorter, *[Item((SHORT_NAME, first))] * is_given]
