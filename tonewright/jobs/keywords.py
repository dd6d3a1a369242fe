"""Whether a shop's search keyword is true of a product, so that a text may use it."""

import re
from collections.abc import Sequence

from modeling_styled2t.listing_facts import is_qualified, standard_facts
from modeling_styled2t.phrasebook import Key, key_of
from modeling_styled2t.text_pairs import Pair, is_kind, is_title

# Standard attributes whose whole value is true of the product when it stands before its noun.
_MODIFIERS = frozenset("brand material colour pattern quality capacity fit shape style for".split())
# As colours these say nothing of what a thing is made of, though "gold ring" would.
_ALSO_MATERIALS = frozenset(
    "gold silver bronze copper brass platinum steel titanium ivory pearl jade ruby emerald "
    "sapphire amber turquoise oak walnut mahogany marble stone slate denim linen".split()
)
# These change what the next word means: a "faux leather bag" is no "leather bag".
_IMITATIONS = frozenset("faux fake imitation artificial synthetic vegan mock pu toy anti".split())
_END_OF_NOUN = re.compile(r"(?i) [-–—|/] |[,|;:(\[]| (?:with|for|in|of|by) ")


def _nouns(pairs: Sequence[Pair]) -> set[Key]:
    """What the product can be called: its type, and the endings of its title's first part."""
    nouns = {key_of(value) for name, value in pairs if is_kind(name) and not is_qualified(value)}
    for title in (value for name, value in pairs if is_title(name)):
        nouns.add(key_of(title))
        head = () if is_qualified(title) else key_of(_END_OF_NOUN.split(title)[0])
        nouns |= {head[at:] for at in range(len(head)) if _IMITATIONS.isdisjoint(head[:at])}
    return nouns


def is_true_of(keyword: str, pairs: Sequence[Pair]) -> bool:
    """It must be whole values of plain facts, followed by a noun for the product.

    That its words occur somewhere is not enough: a leather strap makes no "leather bag".
    """
    facts = [fact.pair for fact in standard_facts(pairs)]
    is_blend = sum(name == "material" for name, _ in facts) > 1
    modifiers = {
        key_of(value)
        for name, value in facts
        if name in _MODIFIERS and not (name == "material" and is_blend)
        if name == "material" or name == "brand" or _ALSO_MATERIALS.isdisjoint(key_of(value))
    }
    nouns, rest = _nouns(pairs), key_of(keyword)
    while rest and rest not in nouns:
        rest = rest[
            max((len(m) for m in modifiers if m and rest[: len(m)] == m), default=len(rest)) :
        ]
    return bool(rest)
