"""The frames of a shop's sentences that could be said of any product, and how to refill them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from modeling_styled2t.listing_attributes import (
    FEATURE,
    MATERIAL,
    NAME,
    NOUN,
    SELLING_POINT,
    SHORT_NAME,
    standard_of,
)
from modeling_styled2t.listing_names import is_plural
from modeling_styled2t.text_lexicon import words
from modeling_styled2t.text_pairs import BENEFIT, USE, Pair, benefit_subject
from tonewright_io.descriptions.mining import title_of

from .neutral_words import DETERMINERS, PRAISE
from .sentence_frames import NAMING, Frame, Slot, pairs_of, text_of
from .shop_copy import Description

PHRASES = (USE, SELLING_POINT, BENEFIT)
_ARTICLE = re.compile(rf"(?i)\b(an?) ((?:(?:{'|'.join(PRAISE)}) )*)$")
_SUBJECT = re.compile(r".*, (?=(?:our |the |this |these )?$|(?:it|they)\b)")
_PRONOUN = re.compile(r"(?i)\b(?:it|its|they|their|them|this|these)\b")
_PLURAL = re.compile(r"(?i)\b(?:they|their|them|these)\b")
_NAMED = rf"<(?:{'|'.join(NAMING)})>"
_MODIFIERS = f"(?:(?:{'|'.join(DETERMINERS | PRAISE)}) )*"
# A phrase that runs on into the product's name, or a question that is only a value.
_CUT_SHORT = re.compile(rf"<(?:{'|'.join(PHRASES)})> {_MODIFIERS}{_NAMED}|^<[^>]*>\?$")
_CLAUSE_WITH_BENEFIT = re.compile(
    rf"(?i)(?:^|,? (?:and|while) |; ){_MODIFIERS}<{FEATURE}> <{BENEFIT}>"
)


def kind_of(attribute: str) -> str:
    return BENEFIT if benefit_subject(attribute) else attribute


def kinds_of(frame: Frame) -> list[str]:
    return [kind_of(attribute) for attribute, _ in pairs_of(frame)]


@dataclass(frozen=True)
class Pattern:
    frame: Frame
    place: int  # of its sentence in the description
    plural: bool | None  # the number of its product's name; None where that does not show


def _capitalised(frame: Frame) -> Frame:
    first, *rest = filter(None, frame)
    if isinstance(first, str):
        return (first[0].upper() + first[1:], *rest)
    return (Slot(first.attribute, first.value[0].upper() + first.value[1:]), *rest)


def _clauses(frame: Frame) -> Iterator[Frame]:
    """The sentence, and its main clause without what is put before or after it."""
    mark, starts = re.findall(r"[.!?]", f".{text_of(frame)[-2:]}")[-1], [frame]
    for at, part in enumerate(frame[:-1]):
        following = frame[at + 1]
        is_named = isinstance(following, Slot) and following.attribute in NAMING
        found = isinstance(part, str) and _SUBJECT.match(part)
        if found and (is_named or _PRONOUN.match(str(part)[found.end() :])):
            starts.append(_capitalised((str(part)[found.end() :], *frame[at + 1 :])))
    for start in starts:
        yield start
        for at, part in enumerate(start[:-1]):
            is_fronted = part == next((p for p in start if isinstance(p, Slot)), None)
            is_fronted &= any(kind in NAMING for kind in kinds_of(start[at:]))
            if isinstance(part, Slot) and kind_of(part.attribute) in PHRASES and not is_fronted:
                yield (*start[: at + 1], mark)
    uses = [part for part in frame if isinstance(part, Slot) and part.attribute == USE]
    if uses and isinstance(frame[0], str) and frame[0].endswith(": "):  # the shop's own label
        yield frame[0], uses[0], mark


def _takes_any_phrase(frame: Frame) -> bool:
    """Whether each benefit and selling point is the verb of a clause that is whole without it."""
    outline = "".join(p if isinstance(p, str) else f"<{kind_of(p.attribute)}>" for p in frame)
    main = re.sub(rf"(?: that|, which) <{BENEFIT}>", "", outline)
    is_fragment = main != outline and not (_PRONOUN.search(main) or re.search(_NAMED, main))
    is_fragment |= len(re.findall(_NAMED, main)) > 1  # the second may be another product
    is_fragment |= bool(_CUT_SHORT.search(main))
    other = _CLAUSE_WITH_BENEFIT.sub("", main)
    return not (is_fragment or f"<{BENEFIT}>" in other or f"that <{SELLING_POINT}>" in other)


def patterns_of(descriptions: Sequence[Description]) -> list[Pattern]:
    """Clauses whose content a product's row and the phrasebook can give, as often as used."""
    patterns = []
    for description in descriptions:
        for place, sentence in enumerate(description.frames):
            for frame in filter(_takes_any_phrase, dict.fromkeys(_clauses(sentence))):
                kinds, own = kinds_of(frame), " ".join(p for p in frame if isinstance(p, str))
                refers = any(kind in NAMING for kind in kinds) or _PRONOUN.search(own)
                plural = is_plural(title_of(description.sample.pairs)) or _PLURAL.search(own)
                if kinds and all(k in (*NAMING, *PHRASES) or standard_of(k) for k in kinds):
                    patterns.append(Pattern(frame, place, bool(plural) if refers else None))
    return patterns


def plain_pattern(kind: str, plural: bool, patterns: Sequence[Pattern]) -> Pattern:
    """For what the shop never says. It takes the shop's usual closing mark."""
    marks = Counter(text_of(pattern.frame)[-1] for pattern in patterns)
    slot, mark = Slot(kind, ""), "!" if marks["!"] > marks["."] else "."
    frames: dict[str, Frame] = {
        NAME: (slot, mark),
        USE: ("Made for ", slot, mark),
        SELLING_POINT: ("They " if plural else "It ", slot, mark),
        BENEFIT: ("The ", Slot(FEATURE, ""), " ", Slot(f"{BENEFIT}it", ""), mark),
    }
    return Pattern(frames[kind], 0 if kind == NAME else 1, plural)


def _with_article(before: str, slot: Slot, old: Slot, is_subject: bool) -> str:
    """The words before a slot, with the article that its new value needs."""
    found = _ARTICLE.search(before)
    has_determiner = not (DETERMINERS | PRAISE).isdisjoint(words(before)[-1:])
    if slot.attribute in (NAME, NOUN) or is_subject:
        if found and (is_subject or old.attribute != slot.attribute):
            return f"{before[: found.start()]}the {found[2]}"
        needs_one = is_subject or old.attribute == SHORT_NAME
        return before if has_determiner or not needs_one else f"{before}the "
    if not found:
        return before
    if slot.attribute == MATERIAL or re.search(r"(?i)^(?:an?|\d+) |ing$", slot.value):
        return before[: found.start()] + found[2]
    article = "an" if (found[2] + slot.value)[0].lower() in "aeio" else "a"
    return f"{before[: found.start()]}{article} {found[2]}"


def _benefit(left: Sequence[Pair]) -> tuple[Slot, Slot] | None:
    """A benefit and its subject, which is its fact's whole value if that ends in it."""
    for attribute, phrase in left:
        if subject := benefit_subject(attribute):
            plain = (p for p in left if p[0] in (MATERIAL, FEATURE) and "%" not in p[1])
            facts = (pair for pair in plain if pair[1].lower().endswith(subject))
            return Slot(*next(facts, ("", subject))), Slot(attribute, phrase)
    return None


def _filler(old: Slot, left: Sequence[Pair], names: dict[str, str], named: bool) -> Slot | None:
    if old.attribute in NAMING:
        later = SHORT_NAME if old.attribute == SHORT_NAME and SHORT_NAME in names else NOUN
        attribute = later if named else NAME
        return Slot(attribute, names[attribute]) if attribute in names else None
    values = [value for attribute, value in left if attribute == old.attribute]
    if old.attribute == FEATURE:  # a verb may agree with it
        values = [value for value in values if is_plural(value) == is_plural(old.value)][:1]
    return Slot(old.attribute, values[0]) if len(values) == 1 else None


def refilled(
    frame: Frame, pairs: Sequence[Pair], names: dict[str, str], named: bool
) -> Frame | None:
    """The frame with these pairs in its slots, or None if they lack what it needs.

    `names` are the product's, by attribute, and `named` is whether the text has named it yet.
    """
    parts, left, slots = list[str | Slot](), list(pairs), [p for p in frame if isinstance(p, Slot)]
    waiting: Slot | None = None  # a benefit whose subject has been placed
    for part in frame:
        if isinstance(part, str):
            parts.append(part)
            continue
        slots.pop(0)
        is_subject = bool(slots and benefit_subject(slots[0].attribute))
        new: Slot | None
        if is_subject:
            new, waiting = _benefit(left) or (None, None)
        else:
            new, waiting = waiting or _filler(part, left, names, named), None
        if new is None:
            return None
        named |= new.attribute == NAME
        left = [pair for pair in left if pair != (new.attribute, new.value)]
        if is_subject or (new.attribute in (FEATURE, MATERIAL) and "®" not in new.value):
            new = Slot(new.attribute, re.sub(r"\b[A-Z][a-z]+", lambda w: w[0].lower(), new.value))
        before = str(parts.pop()) if parts and isinstance(parts[-1], str) else ""
        parts += [_with_article(before, new, part, is_subject), new]
    text = text_of(tuple(parts))
    parts += ["."] * (text.rstrip('"”’)')[-1] not in ".!?")
    return _capitalised(tuple(parts[:-1] if text.endswith("..") and parts[-1] == "." else parts))
