"""Whether a product's own facts may contradict what is usual for its kind and its materials."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .listing_facts import is_qualified
from .phrasebook import key_of
from .text_pairs import Pair, attribute_name, flag_of, is_maker, is_title, is_undecided

# Next to one of these, a key names a look, a colour or something absent.
IMITATING = frozenset(
    key_of("faux fake imitation artificial synthetic vegan mock simulated simulant created anti")
)
_COVERING = IMITATING | frozenset(key_of("plated plating oxidised oxidized"))
_ROUTINE = re.compile(
    r"(?i)care|wash|size|price|warranty|sold (?:as|in|by)|caffeine|organic|vegan|on sale|gift wrap"
)
# A product that lacks one of these is still used as others of its kind are.
_EXTRA = re.compile(
    r"(?:dimm|recycl|personali[sz]|customi[sz]|engrav|tax|return)\w*|handmade|new|sale|featured"
    r"|.*\b(?:recommend\w*|collection|free|fabric)"
)
_HARMLESS = re.compile(
    r"(?i)\b(?:approx\w*|about|around|circa|up to|max\w*|min(?:imum)?|from)\b\.?(?=[^.;]{0,20}\d)"
    r"|\b(?:(?:gluten|fragrance|paraben|bpa|nickel|cruelty)[ -]free|non[ -](?:gmo|slip|stick))\b"
    r"|\d ?min\b"
    r"|\b(?:extra|also|available|per|is|are|you|your|we|our|it|its|this|that|these|they)\b"
)
_RESTRICTING = re.compile(
    r"(?i)\b(?:not(?! included)|never|nor|cannot|\w+n['’]t|except|unless|only|but|if|must|should"
    r"|avoid|warning|caution|hazard|toxic|unsuitable|sample|pictured|shown|replace\w+"
    r"|faux|fake|artificial|non[ -](?:working|functional|edible|running))\b"
)
# Lacking one of these, a product may not be fit for the usual use.
_FITNESS = re.compile(
    r"(?i)safe|proof|resist|suit|friendly|door|food|edible|\buse\b|\bfor\b|work|function|rated|grade"
    r"|drain|lin(?:ed|ing)|[ai]ble\b"
)


@dataclass(frozen=True)
class Doubt:
    of_use: bool  # as "not bathroom safe" casts on a mirror's
    of_parts: bool  # as "gold plated" does on what gold is like
    words: set[str]  # of the qualified facts, which no phrase may hold


def doubt_of(pairs: Sequence[Pair]) -> Doubt:
    """Care, sizes, prices and rough figures cast none."""
    facts = [
        _HARMLESS.sub(" ", f"{attribute_name(name)} {'no' if is_lacking else value}")
        for name, value in pairs
        for is_lacking in [flag_of((name, value)) is False]
        if not (is_title(name) or is_maker(name) or _ROUTINE.search(name) or is_undecided(value))
        if not (is_lacking and _EXTRA.fullmatch(attribute_name(name)))
    ]
    doubtful = [
        fact for fact in facts if is_qualified(fact) or _COVERING.intersection(key_of(fact))
    ]
    unfit = (re.search(r"(?i)\b(?:non?|without)\b", f) and _FITNESS.search(f) for f in doubtful)
    of_use = any(map(_RESTRICTING.search, facts)) or any(unfit)
    return Doubt(of_use, bool(doubtful), {word for fact in doubtful for word in key_of(fact)})
