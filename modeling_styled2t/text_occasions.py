"""Words for the occasions that goods are bought for.

None is a place, a season, a sport or a kind of person, since those ask something of the product.
"""

import re

_EVENTS = """
    adventure afternoon anniversary barbecue bbq birthday breakfast brunch celebration ceremony
    commute conference date day dinner evening event fair festival function fundraiser gala
    gathering get-together getaway graduation lunch meal meeting milestone morning night occasion
    opening outing party picnic promotion reception reunion show stroll trip vacation wedding
    weekday weekend weeknight workday
""".split()
_PLURALS = (re.sub(r"(?<=[^aeiou])y$", "ie", word) + "e" * word.endswith("ch") for word in _EVENTS)
EVENT = "|".join([*(f"{stem}s" for stem in _PLURALS), *_EVENTS])
AFTER_AN_EVENT = r"(?: (?:out on the town|out|in town|in|off|at home))?"
_ENDS_IN_AN_EVENT = re.compile(rf"(?:(?!\w+ing )\S+ ){{0,4}}(?:{EVENT}){AFTER_AN_EVENT}")


def is_occasion(use: str) -> bool:
    """True of "parties and nights out", and false of "collectors" or "keeping the rain off"."""
    return all(map(_ENDS_IN_AN_EVENT.fullmatch, re.split(r",? (?:and|or) |, ", use)))
