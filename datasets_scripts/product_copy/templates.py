"""Sentences with slots that any product's name, facts and phrases can fill.

    Made with {material}, our {name} [comes|come] with {a feature}.

They make training texts, and never a model's output. corpus/README.md lists the slots.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from modeling_styled2t.listing_attributes import (
    FEATURE,
    MATERIAL,
    NAME,
    NOUN,
    SELLING_POINT,
    SHORT_NAME,
)
from modeling_styled2t.listing_names import is_plural, noun_phrase
from modeling_styled2t.text_occasions import is_occasion
from modeling_styled2t.text_pairs import BENEFIT, USE, Pair, benefit_subject

from .neutral_words import PRAISE
from .sentence_frames import Frame, Slot

PHRASES = (USE, SELLING_POINT, BENEFIT)
PRAISES = ("praise", "apt")  # slots for the shop's own adjectives: before a noun, and before "for"
SUBJECT = "subject"
SLOT_NAMES = {SELLING_POINT: "point", SHORT_NAME: "short", BENEFIT: "benefit"}
OCCASION = "occasion"  # a use that can be a verb's object: "Elevate your next event"
_KINDS = {slot: kind for kind, slot in SLOT_NAMES.items()} | {OCCASION: USE}
_LIBRARY = Path(__file__).parents[1] / "corpus" / "frames" / "frames.txt"
_SLOT = re.compile(r"\{(an? )?([^}]*)\}")
_NUMBERED = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")
_TOKEN = re.compile(r"\{[^}]*\}|[\w']+(?:-\w+)*|\S")


def kind_of(attribute: str) -> str:
    return BENEFIT if benefit_subject(attribute) else attribute


def tokens_of(text: str) -> list[str]:
    """Words, marks and slots, after a "^" for the sentence's start."""
    return ["^", *_TOKEN.findall(text.lower().replace("’", "'"))]


@dataclass(frozen=True)
class Template:
    text: str
    plural: bool | None = None  # the product's number; None where that does not show

    @cached_property
    def kinds(self) -> list[str]:
        """The attributes that fill it."""
        slots = (slot for _, slot in _SLOT.findall(self.text) if slot not in (*PRAISES, SUBJECT))
        return [_KINDS.get(slot, slot) for slot in slots]

    def trigrams(self) -> set[tuple[str, ...]]:
        """With all praise as one word, and "our" as "the"."""
        text = re.sub(r"\{(an? )?(?:praise|apt)\}", r"\1great", self.text)
        alike = {"an": "a", "our": "the"} | dict.fromkeys(PRAISE, "great")
        tokens = [alike.get(token, token) for token in tokens_of(text)]
        return set(zip(tokens, tokens[1:], tokens[2:], strict=False))


@cache
def library() -> list[Template]:
    """Ours, each of which claims nothing and is grammatical whatever fills it."""
    templates = []
    for line in _LIBRARY.read_text("utf-8").splitlines():
        one, many = _NUMBERED.sub(r"\1", line), _NUMBERED.sub(r"\2", line)
        templates += (
            [Template(one)] if one == many else [Template(one, False), Template(many, True)]
        )
    return templates


@cache
def _known_trigrams() -> frozenset[tuple[str, ...]]:
    return frozenset(gram for template in library() for gram in template.trigrams())


def is_attested(template: Template) -> bool:
    """Whether every three words of it stand together somewhere in the library."""
    return template.trigrams() <= _known_trigrams()


def _article(slot: str, value: str) -> str:
    is_uncounted = re.search(r"(?i)^(?:an?|\d+) |ing$", noun_phrase(value))
    if slot == FEATURE and (is_plural(value) or is_uncounted):
        return ""
    return "an " if re.match(r"(?i)(?!one|eu)[aeio]|u(?!ni|s[ae])", value) else "a "


def _benefit(left: Sequence[Pair]) -> tuple[Pair, Pair] | None:
    """A benefit's subject, which is its fact's whole value if that ends in it, and the benefit."""
    for pair in left:
        if subject := benefit_subject(pair[0]):
            facts = (p for p in left if p[0] in (MATERIAL, FEATURE))
            plain = (p for p in facts if "%" not in p[1].removeprefix("100%"))
            return next((p for p in plain if p[1].lower().endswith(subject)), ("", subject)), pair
    return None


def _filler(slot: str, left: Sequence[Pair], others: Mapping[str, str]) -> Pair | None:
    """A fact whose benefit is still to come waits for it. Of a list, one value is never enough."""
    if slot in (*PRAISES, NAME, NOUN, SLOT_NAMES[SHORT_NAME]):
        kind = _KINDS.get(slot, slot)
        return ("" if slot in PRAISES else kind, others[kind]) if kind in others else None
    subjects = tuple(filter(None, (benefit_subject(attribute) for attribute, _ in left)))
    pairs = [pair for pair in left if pair[0] == _KINDS.get(slot, slot)]
    pairs = [pair for pair in pairs if slot != OCCASION or is_occasion(pair[1])]
    free = [pair for pair in pairs if not pair[1].lower().endswith(subjects)]
    return free[0] if free and (len(pairs) == 1 or slot == FEATURE) else None


def filled(template: Template, pairs: Sequence[Pair], others: Mapping[str, str]) -> Frame | None:
    """None if the pairs lack what it needs. `others` are the product's names, and the praise."""
    parts, left, done = list[str | Slot](), list(pairs), 0
    with_benefit = dict(zip((SUBJECT, "benefit"), _benefit(left) or (), strict=False))
    for found in _SLOT.finditer(template.text):
        slot = found[2]
        is_benefit = slot in (SUBJECT, "benefit")
        if not (pair := with_benefit.get(slot) if is_benefit else _filler(slot, left, others)):
            return None
        left, value = [other for other in left if other != pair], pair[1]
        if slot in (SUBJECT, FEATURE, MATERIAL) and "®" not in value:
            value = re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), value)
        lead = template.text[done : found.start()] + (_article(slot, value) if found[1] else "")
        if slot == SUBJECT and value.startswith("100%"):
            lead = re.sub(r"(?i)\b(?:the|its|their) $", "", lead)
        if not (parts or lead) and slot != NAME:
            value = value[0].upper() + value[1:]
        lead = lead if parts else lead[:1].upper() + lead[1:]
        parts, done = [*parts, lead, Slot(pair[0], value)], found.end()
    ending = template.text[done:]
    is_closed = parts and ending == "." and str(getattr(parts[-1], "value", "")).endswith(".")
    return tuple(filter(None, [*parts, "" if is_closed else ending]))
