"""Whether a text ties each value to its own attribute, judged by the words around the value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .guard_faults import Fault, FaultKind
from .text_attribute_words import BREAK, MEASURES, cues
from .text_lexicon import words
from .text_mentions import Span, occurrences
from .text_pairs import KIND, Pair, attribute_name, flag_value, is_maker, is_title

_MODIFIERS = cues("color material fabric size gender capacity volume")
_COUNTING = frozenset("count quantity qty pieces pack year".split())  # as in "a set of 20"
_CODE = re.compile(r"(?=.*\d)[\w./#-]+")
_UNIT = re.compile(r"[\d.,]+ ?(?!x )([^\d\s.,/–-]+)(?![\w-])")
_QUANTITY = re.compile(r"[\d.,]+ ?(\D+)")


@dataclass(frozen=True)
class _Run:
    """Values of one attribute that the text lists together."""

    attribute: str
    pair: Pair
    start: int
    end: int


def _unbroken(text: str, pairs: Sequence[Pair]) -> str:
    """Mask phrase breaks inside attribute names such as "article no." or "depth with stand"."""
    for name in dict(pairs):
        bare = re.sub(r" ?\(.*\)$", "", attribute_name(name))
        for start, end in occurrences(text, bare) if BREAK.search(bare) else ():
            whole = BREAK.sub(
                lambda found: found[0].upper().replace(".", " ").replace(",", " "), text[start:end]
            )
            text = text[:start] + whole + text[end:]
    return text


def _unit(value: str) -> str | None:
    """The value's unit: "" for a bare number or code, and None for a value with no digit."""
    quantity = _UNIT.match(value)
    return quantity[1] if quantity else "" if re.search(r"\d", value) else None


def _runs(pairs: Sequence[Pair], spans: Sequence[Span | None], text: str) -> list[_Run]:
    placed = [(span, pair) for span, pair in zip(spans, pairs, strict=True) if span]
    runs: list[_Run] = []
    for (start, end), pair in sorted(placed, key=lambda item: (item[0][0], -item[0][1])):
        name = attribute_name(pair[0])
        if runs and start < runs[-1].end:
            continue  # inside a longer value
        listed = runs and re.fullmatch(r"[\s,/]*(?:and|or)?\s*", text[runs[-1].end : start])
        if listed and runs[-1].attribute == name:
            runs[-1] = _Run(name, runs[-1].pair, runs[-1].start, end)
        else:
            runs.append(_Run(name, pair, start, end))
    return runs


def _around(text: str, runs: list[_Run], at: int) -> set[str]:
    """The cue words (which may name an attribute) in the phrase around a run.

    Cues that name only the attribute of a neighbouring run in the same phrase are left out.
    """
    found: set[str] = set()
    theirs: set[str] = set()
    for other, side in ((at - 1, -1), (at + 1, 0)):
        neighbour = runs[other] if 0 <= other < len(runs) else None
        if side:
            gap = text[neighbour.end if neighbour else 0 : runs[at].start]
        else:
            gap = text[runs[at].end : neighbour.start if neighbour else len(text)]
        if text[: neighbour.end if side and neighbour else runs[at].end].endswith(".") and (
            neighbour or not side
        ):
            gap = f". {gap}" if gap[1:2].isupper() else gap  # "31 lbs." may end its sentence too
        parts = BREAK.split(gap)
        found |= cues(parts[side])
        if neighbour and len(parts) == 1:
            theirs |= cues(neighbour.attribute)
    return found - (theirs - cues(runs[at].attribute))


def _needs_its_name(pair: Pair, pairs: Sequence[Pair]) -> bool:
    """Whether the value is ambiguous unless the text names its attribute.

    That holds for a bare code, and for a quantity in a unit that another attribute has too.
    """
    if re.match(r"[\d.]+ ?% ?[^\W\d]{4}", pair[1]):
        return False  # "100% Wool" names itself
    if _COUNTING & set(words(attribute_name(pair[0]))):
        return False
    if not (unit := _unit(pair[1])):
        return bool(_CODE.fullmatch(pair[1])) and "size" not in attribute_name(pair[0])
    return any(
        _unit(value) == unit for name, value in pairs if name != pair[0] and not is_title(name)
    )


def _is_unclear(pair: Pair, said: set[str], pairs: Sequence[Pair]) -> bool:
    """Whether the value could be another attribute's, given only the cue words `said`.

    "weighs 4 kg" does not identify a package weight if the product also has a weight.
    """
    if not said:
        return _needs_its_name(pair, pairs)
    name, bracket, _ = pair[0].partition("(")
    if bracket and any(
        n != pair[0] and n.startswith(name + bracket) and said <= cues(n) for n, _ in pairs
    ):
        return True  # as with "Warranty (parts)" and "Warranty (labour)"
    alike = (name for name, value in pairs if name != pair[0] and _unit(value) == _unit(pair[1]))
    return _unit(pair[1]) is not None and any(said <= cues(attribute_name(n)) for n in alike)


def _qualifies_the_next(text: str, runs: list[_Run], at: int) -> bool:
    """Whether the value reads as a modifier of the next value.

    The pattern "Solid" does in "a Solid, Padded strap". A colour or a material is allowed to.
    """
    run, plain = runs[at], _MODIFIERS.isdisjoint(cues(runs[at].attribute))
    if (
        at + 1 == len(runs)
        or not plain
        or is_maker(run.attribute)
        or is_title(runs[at + 1].attribute)
        or runs[at + 1].attribute in (KIND, "material")
    ):
        return False
    adjacent = text[run.end : runs[at + 1].start] in (" ", ", ")
    return adjacent and bool(re.search(r"\ban? $", text[: run.start]))


def _outbids(rival: set[str], own: set[str], said: set[str], near: set[str]) -> bool:
    """Whether the phrase names a rival attribute in full, other than by naming its own."""
    return bool(rival - own) and rival <= near and (said <= rival or rival.isdisjoint(own))


def attachment_faults(
    text: str, pairs: Sequence[Pair], spans: Sequence[Span | None]
) -> Iterator[Fault]:
    """Faults for values not tied to their attribute. `spans` is where the text states each pair."""
    text = _unbroken(text, pairs)
    runs = _runs(pairs, spans, text)
    rivals = {
        attribute_name(name): cues(attribute_name(name))
        for name, value in pairs
        if flag_value(value) is None and not is_title(name)
    }
    for at, run in enumerate(runs):
        attribute, value = run.pair
        credited = re.search(r"\b(?:by|from) $", text[: run.start]) or text[run.end :][:1] in "'’"
        if (
            is_title(attribute)
            or flag_value(value) is not None
            or (is_maker(attribute) and credited)
        ):
            continue
        near, own = _around(text, runs, at), rivals[run.attribute]
        said = own & (near | cues(value))
        measured = _QUANTITY.fullmatch(value) and not said and own and "size" not in run.attribute
        others = rivals | ({name: cues(name) for name in MEASURES} if measured else {})
        named = [n for n, its in others.items() if _outbids(its, own, said, near)]
        place = (run.start, run.end)
        if named:
            yield Fault(FaultKind.MISATTACHED, run.pair, place, named[0])
        elif at and re.fullmatch(r"\d \d", text[runs[at - 1].end - 1 : run.start + 1]):
            yield Fault(FaultKind.RUN_TOGETHER, run.pair, place)
        elif own and not said and _qualifies_the_next(text, runs, at):
            yield Fault(FaultKind.MISATTACHED, run.pair, place, runs[at + 1].attribute)
        elif said != own and not is_maker(attribute) and _is_unclear(run.pair, said, pairs):
            yield Fault(FaultKind.UNATTACHED, run.pair, place)
