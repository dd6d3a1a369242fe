"""Slips of grammar that leave a text true, and unfit to publish."""

import re
from collections.abc import Sequence

from .guard_checks import without
from .listing_attributes import BRAND, FEATURE, MATERIAL, NAME, NOUN, SELLING_POINT
from .text_lexicon import MATERIALS, words
from .text_mentions import mentions, occurrences
from .text_occasions import is_occasion
from .text_pairs import BENEFIT, KIND, USE, Pair, benefit_subject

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
# What must not come before a value of each attribute. Other values stand there as underscores.
_BAD_LEAD_INS = {
    MATERIAL: re.compile(r"(?i)\b(?:contains?|has|have|got) $"),
    USE: re.compile(r"(?i)\blooking for $"),
    SELLING_POINT: re.compile(
        r"(?:^|[.!?] )(?:(?:Try|Meet|Pick|Say|Take|Turn|Reach|Go)\b[^.!?,;]*_"
        r"|[^.!?,;]*(?:by|from) _+,) $"
    ),
    BENEFIT: re.compile(r", and the [\w -]+ that $"),
}

_BEFORE_AN_OCCASION = re.compile(
    r"(?:\b(?:Elevate|Enhance|Upgrade|Transform|Brighten|Make|Take|up)"
    r"|\b(?:fun|joy|special|magic|excitement|addition|touch) to|[Ww]ear:) $"
)
_STUFFS = MATERIALS.union(
    "organza tulle crepe mesh jacquard twill modal velour wax gold silver".split()
)
_PARTICIPLE = re.compile(
    r"(?:^|[.!?] )(?:Made|Designed|Intended|Well suited|A good choice)\b[\w ]*$"
)
_LEADS_NOWHERE = re.compile(
    r"_+(?: in mind)?, (?:the|this|these) _+(?: (?:from|by) _+)?"
    r"(?: (?:is|are) available(?: from _+)?)?\."
)


_GOES_ON = re.compile(r"\b(?:Co|Inc|Ltd|Bros)\. $")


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


def _is_no_material(attribute: str, before: str) -> bool:
    subject = benefit_subject(attribute) or ""
    lead_in = rf"(?i)\b(?:made|crafted) with {re.escape(subject)}(?: that|, which) $"
    return bool(re.search(lead_in, before)) and _STUFFS.isdisjoint(words(subject)[-1:])


def slips(text: str, pairs: Sequence[Pair], plural: bool | None) -> bool:
    """`plural` is the product's number, if that is known."""
    spans = mentions(text, pairs)
    own = without(text, spans)
    placed = [(span[0], *pair) for pair, span in zip(pairs, spans, strict=True) if span]
    named = min((start for start, name, _ in placed if name in (NAME, KIND)), default=0)
    for start, name, value in placed:
        kind, before = BENEFIT if benefit_subject(name) else name, own[:start]
        is_order = kind == SELLING_POINT and not re.match(r"\w*[^s]s\b", value)
        if (
            is_order
            and re.search(r"(?:^|[.!?] )$", text[:start])
            and not _GOES_ON.search(text, 0, start)
        ) or (kind in _BAD_LEAD_INS and _BAD_LEAD_INS[kind].search(before)):
            return True  # "Bring back memories." and "contains stoneware"
        if kind == BENEFIT and re.search(r"[.!?] ", own[start:named]):
            return True  # a sentence on a part, before the product is named
        if kind == BENEFIT and _is_no_material(name, text[:start]):
            return True  # "Made with midi length that shows off a shoe"
        if kind == USE and _BEFORE_AN_OCCASION.search(before) and not is_occasion(value):
            return True  # "Elevate collectors with our coin."
        if kind == FEATURE and " with " in value and re.search(r"\b[Ww]ith (?:an? )?$", before):
            return True  # "It comes with a bodice with boning."
        is_fronted = kind in (USE, MATERIAL) and _PARTICIPLE.search(before)
        if is_fronted and _LEADS_NOWHERE.match(own, start):
            return True  # "Made of tin, the Fen Mug."
    alone = re.finditer(r"(?<=[.!?] )([^\W\d][\w -]+)[.!](?= |$)", text)
    if any(occurrences(text[: found.start()], found[1]) for found in alone):
        return True  # "The brass gleams. Brass."
    if re.search(r"[.!?] (?:Shop|Browse)\b[^.!?]*[.!?] \S", own):
        return True  # a closing line that does not close
    if re.search(r"\b(?:This|These|The|Our) _+ (?:is|are|has|have)[.!]", own):
        return True  # "This inflatable is."
    if re.search(r"\ban (?:one|uni[cfstv]|eu)", text):
        return True
    says_label = "ingredient" in dict(pairs) and re.search(r"\bingredient\b(?!:)", own)
    return bool(says_label) or (plural is not None and _disagrees(text, pairs, plural))
