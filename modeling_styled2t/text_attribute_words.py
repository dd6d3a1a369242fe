"""The words by which a text names an attribute: "wide" for width, "weighs" for weight."""

import re

from .text_lexicon import stem, words

BREAK = re.compile(r"[.!?;,](?=\s|$)|\b(?:and|with|while|plus|but)\b")
MEASURES = {
    "weight": "weigh weighs weighing heavy",
    "height": "high tall",
    "width": "wide",
    "length": "long",
    "depth": "deep",
    "thickness": "thick",
    "price": "priced cost costs retails",
}
_SAME = {stem(word): stem(name) for name, others in MEASURES.items() for word in others.split()}
_SAME |= {"maximum": "max", "minimum": "min", "aged": "age"}
_SAME |= dict.fromkeys(
    map(stem, "mpn sku ean upc gtin isbn barcode code reference".split()), "number"
)
# Words that a text uses whatever the attribute.
_VAGUE = frozenset(
    map(
        stem,
        "a an the of in on for to per is has with by from and or at no product item type "
        "name feature detail range collection category made available included use suitable "
        "fit finish design part kind quality pack contents selling point".split(),
    )
)


def cues(text: str) -> set[str]:
    stems = map(stem, words(text))
    return {_SAME.get(word, word) for word in stems} - _VAGUE


def naming(text: str, start: int, end: int, attribute: str) -> tuple[float, int]:
    """How fully the phrase around these characters names the attribute: a share, and a count."""
    phrase = BREAK.split(text[:start])[-1] + " " + BREAK.split(text[end:])[0]
    own = cues(attribute)
    said = len(own & cues(phrase))
    return said / max(len(own), 1), said
