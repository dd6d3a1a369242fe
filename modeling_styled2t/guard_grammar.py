"""Slips of grammar that leave a text true, and unfit to publish."""

import re
from collections.abc import Sequence

from .guard_checks import without
from .listing_attributes import BRAND, MATERIAL, NAME, NOUN, SELLING_POINT
from .text_mentions import mentions
from .text_pairs import KIND, Pair

_SUBJECTS = (NAME, KIND, NOUN, BRAND)
# Words that show the product's number anywhere, and verbs that do right after its name.
_PRONOUNS = {
    False: re.compile(
        r"\b(?:it|its|itself|this one)\b(?! comes to| is worth)|\bthis (?:is (?:the|our) )?$"
    ),
    True: re.compile(r"\b(?:they|them|their|themselves)\b|\bthese (?:are (?:the|our) )?$"),
}
_VERBS = {
    False: "is|has|comes|contains|suits|weighs|holds|features",
    True: "are|have|come|contain|suit|weigh|hold|feature",
}
_AFTER_AN_ORDER = re.compile(r"(?:^|[.!?] )(?:Try|Meet|Pick|Say|Take|Turn|Reach|Go)\b[^.!?,;]*_ $")
_MATERIAL_AS_A_PART = re.compile(r"(?i)\b(?:contains?|has|have|got) $")


def _disagrees(text: str, pairs: Sequence[Pair], plural: bool) -> bool:
    spans = mentions(text, pairs)
    own = without(text, spans).lower()
    named = [
        span for (name, _), span in zip(pairs, spans, strict=True) if span and name in _SUBJECTS
    ]
    verb = re.compile(rf" (?:{_VERBS[not plural]})\b")
    joined = re.search(rf"\b(?:it|they)\b[^.;]* and (?:{_VERBS[not plural]})\b", own)
    pronoun = any(
        _PRONOUNS[not plural].search(own, 0, end) for end in (len(own), *(a for a, _ in named))
    )
    return bool(joined or pronoun or any(verb.match(own, end) for _, end in named))


def slips(text: str, pairs: Sequence[Pair], plural: bool | None) -> bool:
    """`plural` is the product's number, if that is known."""
    spans = mentions(text, pairs)
    for (name, value), span in zip(pairs, spans, strict=True):
        before = text[: span[0]] if span else "-"
        if name == MATERIAL and _MATERIAL_AS_A_PART.search(before) and len(value.split()) == 1:
            return True  # "contains stoneware"
        if (
            name == SELLING_POINT
            and not re.match(r"\w*[^s]s\b", value)
            and re.search(r"(?:^|[.!?] )$", before)
        ):
            return True  # "Bring back memories." would be an order
        if name == SELLING_POINT and _AFTER_AN_ORDER.search(without(text, spans)[: len(before)]):
            return True  # "Try the Fen Mug from Orrow & Co. keeps tea hot."
    if re.search(r"\bingredient\b(?!:)", without(text, spans)) and "ingredient" in dict(pairs):
        return True
    return plural is not None and _disagrees(text, pairs, plural)
