"""Sizes in their natural order, with five or more consecutive ones as one range."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

_SHORTEST_RANGE = 5
_NUMERIC = re.compile(r"(?P<scale>[^\W\d_]+ ?)?(?P<whole>\d{1,3})(?P<half>[.,]5| 1/2|½)?")
_ONE_SIZE = re.compile(r"(?i)^(?:o/?s|osfa|osfm)$")
_NATIONS = frozenset("italian french german european spanish japanese british american".split())
_LETTERED = re.compile(r"(?:(?P<count>[2-6])x|(?P<xs>x*))(?P<base>s|small|l|large)")


def _place(size: str) -> tuple[str | None, Fraction] | None:
    """The scale of a size (None for letters, "UK " for UK 8) and its place on it."""
    if match := _NUMERIC.fullmatch(size):
        return match["scale"] or "", int(match["whole"]) + Fraction(bool(match["half"]), 2)
    word = re.sub(r"[ -]", "", size.lower()).replace("extra", "x")
    if word in ("m", "medium"):
        return None, Fraction(0)
    if match := _LETTERED.fullmatch(word):
        distance = 1 + int(match["count"] or len(match["xs"]))
        return None, Fraction(-distance if match["base"][0] == "s" else distance)
    return None


def _run_length(places: Sequence[Fraction], step: Fraction) -> int:
    """How many of the first places follow one another at this step."""
    gaps = (later - earlier for earlier, later in pairwise(places))
    return next((count for count, gap in enumerate(gaps, 1) if gap != step), len(places))


def merge_sizes(sizes: Sequence[str]) -> list[str]:
    """Sort each scale's sizes and join their runs.

    A range never covers a size that is missing. Numbers join only if they go by halves, since
    "7 to 11" would promise a 7.5.
    """
    scales: dict[object, list[tuple[Fraction, str]]] = {}
    for index, size in enumerate(dict.fromkeys(_ONE_SIZE.sub("One Size", s) for s in sizes)):
        scale, place = _place(size) or (index, Fraction(0))
        scales.setdefault(scale, []).append((place, size))
    result: list[str] = []
    for key, members in scales.items():
        members.sort(key=lambda member: member[0])
        step = Fraction(1) if key is None else Fraction(1, 2)
        scale, start = key if isinstance(key, str) else "", len(result)
        while members:
            length = _run_length([place for place, _ in members], step)
            if length < _SHORTEST_RANGE:
                result.append(members.pop(0)[1])
                continue
            last = members[length - 1][1].removeprefix(scale)
            result.append(f"{members[0][1]} to {last}")
            del members[:length]
        if scale.strip().lower() in _NATIONS and len(scales) == 1:  # "Italian 40, 42 and 44"
            result[start + 1 :] = [size.removeprefix(scale) for size in result[start + 1 :]]
    return result
