"""Words that change what the facts near them mean: "not", "unlike", "feels like", "may".

These lists only ever make us do less. A sentence that they catch is kept as the shop wrote it.
"""

import re

from modeling_styled2t.text_lexicon import words

from .blocks import Block

_NEGATION = (
    r"not|no|non|none|never|nor|neither|without|cannot|except\w*|exclud\w+|lacks?|avoid\w*"
    r"|free (?:from|of)|\w+n['’]t|zero|minus|nicht|kein\w*|ohne|sans|pas|sin|senza|zonder"
)
_COMPARISON = (
    r"unlike|like|than|instead|versus|vs|resembl\w+|mimics?|imitat\w+|faux|fake|inspired|look"
    r"|looks|effect|alternative|compared?|others?|competitors?|similar|matching|pairs? (?:it|well)"
)
_CONDITION = (
    r"may|might|could|would|if|unless|when|once|until|but|although|though|however|optional\w*"
    r"|separately|extra|additional|upgrade|request|depending|var(?:y|ies)|some|sometimes|usually"
    r"|formerly|previous\w*|soon|traces?|requires?|required|needs?|needed|shown|pictured|only"
)
_QUALIFIER = re.compile(rf"(?i)\b(?:{_NEGATION}|{_COMPARISON}|{_CONDITION})\b|[*†‡?¹²³]")
_DOUBT = re.compile(rf"(?i)\b(?:{_COMPARISON}|{_CONDITION})\b|[*†‡?]")
# A heading made of these words says only that facts about the product follow.
_NEUTRAL_HEADING_WORDS = frozenset(
    "about additional and at benefits care composition construction description design detail "
    "details dimensions fabric facts feature features fit general glance highlights info "
    "information instructions item key main material materials measurements more overview product "
    "quick s spec specification specifications specs tech technical the this a".split()
)
_SHOP_TALK = re.compile(
    r"(?i)^(?:shop|see|view|browse|visit|read|learn|pair|shown|pictured|styled|please|order|buy)\b"
    r"|\b(?:also (?:available|comes)|(?:is|are) wearing|model (?:is|wears)|wears (?:a )?size"
    r"|click|contact us|call us|e-?mail|ships|shipping|delivery|returns?|refund|checkout|in stock"
    r"|sold out|final sale|on sale|size (?:chart|guide)|demonstration|newsletter|coupon)\b"
    r"|https?://|www\.|^\w+ is \d ?['’]|[$€£] ?\d|% off\b"
)


def is_qualified(text: str) -> bool:
    """Whether it holds a negation, a comparison, a condition, a question or a footnote mark."""
    return bool(_QUALIFIER.search(text))


def is_doubtful(text: str) -> bool:
    """As `is_qualified`, but a plain negation does not count."""
    return bool(_DOUBT.search(text))


def is_shop_talk(sentence: str) -> bool:
    """Whether it is about the shop, its photographs or its other products."""
    return bool(_SHOP_TALK.search(sentence))


def is_neutral_heading(heading: str) -> bool:
    """True for "Product details", false for "Not included" and for any heading we do not know."""
    found = words(heading)
    if "instructions" in found and "care" not in found:
        return False
    return (
        bool(found) and _NEUTRAL_HEADING_WORDS.issuperset(found) and not re.search(r"\d", heading)
    )


def speaks_of_the_product(block: Block, title: str = "") -> bool:
    """Whether nothing above the block can change its meaning."""
    return not block.is_struck_out and all(
        is_neutral_heading(heading) or words(heading) == words(title) for heading in block.headings
    )
