"""Whether and where a text states an attribute-value pair.

Plans, the graph, the gate and Coverage all use this definition.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from .text_attribute_words import naming
from .text_lexicon import UNSPACED
from .text_pairs import Pair, attribute_name, flag_value, is_title, with_plain_flag
from .text_polarity import Claim, claims

Span = tuple[int, int]

_LETTER = rf"[^\W\d_{UNSPACED}]"
_ALNUM = rf"[^\W_{UNSPACED}]"
# A number, a word or a mark. A hyphen inside a word counts as a space, unless it joins numbers.
_PIECE = re.compile(rf"\d+|{_LETTER}+|[^\s-]|(?<!{_ALNUM})-|-(?!{_ALNUM})|(?<=\d)-(?=\d)")
_PLAIN_MARKS = str.maketrans("’‘′“”″‐‑–—", "'''\"\"\"----")
# What may not stand before and after a value, by the kind of its first and last character:
# 5 is not in 2.5 or A5, Large is not in X-Large, and size L is not in "5 L" or "L/XL".
_BEFORE_WORD = rf"{_ALNUM}|\w'|\bX+[ -]"
_BEFORE = {
    "number": re.compile(rf"(?:{_ALNUM}|\d[.,/:])\Z"),
    "word": re.compile(rf"(?:{_BEFORE_WORD})\Z"),
    "letter": re.compile(rf"(?:{_BEFORE_WORD}|\d |/)\Z"),
}
_AFTER = {
    "number": re.compile(rf"{_ALNUM}|[.,/:]\d"),
    "word": re.compile(_ALNUM),
    "letter": re.compile(rf"{_ALNUM}|[/'-]\w"),
}
_IS_LETTER = re.compile(_LETTER)


@lru_cache(maxsize=1024)
def _pieces(text: str) -> tuple[str, list[str], list[Span]]:
    """The text with ASCII quotes and dashes, its case-folded tokens, and their spans."""
    plain = text.translate(_PLAIN_MARKS)
    found = list(_PIECE.finditer(plain))
    return plain, [piece.group().casefold() for piece in found], [piece.span() for piece in found]


def _kind(value: str, at: int) -> str:
    if _IS_LETTER.match(value[at]):
        return "letter" if len(value) == 1 else "word"
    return "number" if value[at].isdigit() else "mark"


def occurrences(text: str, value: str) -> list[Span]:
    """Where the value stands as a whole, whatever its case, spacing, hyphens and quotes."""
    value, wanted, _ = _pieces(value.strip())
    text, pieces, spans = _pieces(text)
    if not wanted or wanted[0] not in pieces:
        return []
    before, after = _BEFORE.get(_kind(value, 0)), _AFTER.get(_kind(value, -1))
    found = []
    for at, piece in enumerate(pieces):
        if piece != wanted[0] or pieces[at : at + len(wanted)] != wanted:
            continue
        start, end = spans[at][0], spans[at + len(wanted) - 1][1]
        if before and before.search(text, max(0, start - 5), start):
            continue
        if after and after.match(text, end):
            continue
        if len(value) > 1 or text[start] in (value, value.upper()):  # grade A is not "a"
            found.append((start, end))
    return found


def _within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _is_bare(value: str) -> bool:
    """A lone number or letter means nothing when it is only part of another value."""
    return _kind(value, 0) == "letter" or bool(re.fullmatch(r"[\d.,]+", value))


def flag_claims(text: str, attribute: str, pairs: Sequence[Pair]) -> list[Claim]:
    """What the text says of a yes/no attribute. "Battery capacity" is not about "battery"."""
    found, own = claims(text, attribute), attribute_name(attribute)
    names = {attribute_name(name) for name, _ in pairs} if found else set()
    others = [span for name in names if name not in own for span in occurrences(text, name)]
    return [c for c in found if not any(_within((c.start, c.end), span) for span in others)]


def _locate_flag(found: list[Claim], wanted: bool, values: list[Span]) -> Span | None:
    own = [c for c in found if not any(_within((c.start, c.end), span) for span in values)]
    found = own or found
    fullest = max((claim.words for claim in found), default=0)
    found = [claim for claim in found if claim.words == fullest]
    if found and all(claim.affirmed == wanted for claim in found):
        return found[0].start, found[0].end
    return None


def _listed_flag(text: str, attribute: str, value: str) -> Span | None:
    """Where a line or a sentence of its own says "Attribute: yes", as a listing's details do."""
    name = re.escape(attribute_name(attribute).rstrip("?:"))
    found = re.search(rf"(?im)(?:^|(?<=[.!?] )){name}: {re.escape(value)}(?=\.|$)", text)
    return found.span() if found else None


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def _shared_out(
    text: str, pairs: Sequence[Pair], places: dict[int, list[Span]]
) -> dict[int, Span | None]:
    """Give equal numbers distinct spans, each the one whose context best names its attribute."""
    fits = {
        (index, span): naming(text, *span, attribute_name(pairs[index][0]))
        for index, spans in places.items()
        for span in spans
    }
    given: dict[int, Span | None] = dict.fromkeys(places)
    for index, span in sorted(fits, key=fits.__getitem__, reverse=True):
        if given[index] is None and span not in given.values():
            given[index] = span
    return given


def mentions(text: str, pairs: Sequence[Pair]) -> list[Span | None]:
    """For each pair, the characters at which the text states it, or None.

    A value is stated when it occurs whole in the text. A standalone occurrence is preferred to
    one inside a longer value, such as a colour in the title. A yes/no pair is stated when the
    text mentions its attribute with the right polarity, and never with the wrong one.
    """
    return list(_mentions(text, tuple(with_plain_flag((n, v)) for n, v in pairs)))


@lru_cache(maxsize=256)  # every check asks again
def _mentions(text: str, pairs: Sequence[Pair]) -> list[Span | None]:
    places = [occurrences(text, value) if flag_value(value) is None else [] for _, value in pairs]
    numbered = [attribute_name(name) for name in dict(pairs) if _has_digit(name)]  # "flow at 10 ft"
    names = [span for name in numbered for span in occurrences(text, name)]
    places = [[s for s in spans if not any(_within(s, name) for name in names)] for spans in places]
    every = [(span, pairs[index][0]) for index, spans in enumerate(places) for span in spans]
    taken: set[Span] = set()
    equals: dict[str, dict[int, list[Span]]] = {}
    result: list[Span | None] = []
    for (attribute, value), spans in zip(pairs, places, strict=True):
        wanted = flag_value(value)
        if wanted is not None:
            result.append(
                _listed_flag(text, attribute, value)
                or _locate_flag(flag_claims(text, attribute, pairs), wanted, [s for s, _ in every])
            )
            continue
        ranked = []
        for span in spans:
            hosts = [name for outer, name in every if outer != span and _within(span, outer)]
            measured = _has_digit(value) and not any(map(is_title, hosts))  # "5 V" in "3 to 5 V"
            measured |= _has_digit(value) and text[slice(*span)].casefold() != value.casefold()
            if not hosts or not (_is_bare(value) or measured or attribute in hosts):
                ranked.append((bool(hosts), span in taken, span))
        best = min(ranked)[2] if ranked else None
        if _has_digit(value):
            equals.setdefault(value.casefold(), {})[len(result)] = [span for *_, span in ranked]
        taken.update([best] if best else [])
        result.append(best)
    for group in equals.values():
        if len({pairs[index][0] for index in group}) > 1:
            for index, place in _shared_out(text, pairs, group).items():
                result[index] = place
    return result


def coverage(text: str, pairs: Sequence[Pair]) -> float:
    """The share of the pairs that the text states; 1 when there are none."""
    spans = mentions(text, pairs)
    return sum(span is not None for span in spans) / len(spans) if spans else 1.0


def mention_order(text: str, pairs: Sequence[Pair]) -> list[int]:
    """The gold plan: indices of the stated pairs, in the order in which the text states them."""
    stated = [(span, index) for index, span in enumerate(mentions(text, pairs)) if span]
    return [index for _, index in sorted(stated, key=lambda item: (item[0][0], -item[0][1]))]


def held_by_title(pairs: Sequence[Pair]) -> list[bool]:
    """For each pair, whether stating the title states it too."""
    title = next((index for index, (name, _) in enumerate(pairs) if is_title(name)), None)
    if title is None:
        return [False] * len(pairs)
    names = [attribute_name(name) for name, _ in pairs]
    return [
        index != title
        and names.count(names[index]) == 1  # one colour of several must still be listed
        and flag_value(pair[1]) is None
        and mentions(pairs[title][1], [pairs[title], pair])[1] is not None
        for index, pair in enumerate(pairs)
    ]
