"""Sentence splitting for product texts."""

import re
from collections.abc import Sequence

from .text_mentions import occurrences
from .text_pairs import Pair

_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?(?=\s+[^\sa-z])|[。！？]")


def sentences(text: str, pairs: Sequence[Pair]) -> list[str]:
    """Sentences that concatenate back to the text. A full stop inside a value does not split."""
    values = [span for _, value in pairs for span in occurrences(text, value)]
    names = [span for name in dict(pairs) if "." in name for span in occurrences(text, name)]
    values += [(start, stop + 1) for start, stop in names]  # as in "article no. 704"
    ends = [m.end() for m in _SENTENCE_END.finditer(text)]
    ends = [end for end in ends if not any(start < end < stop for start, stop in values)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece.strip()]


def closed(sentence: str) -> str:
    """With a full stop, if it has no closing mark. A model may leave it off after a bracket."""
    return sentence if re.search(r"[.!?。！？][\"'”’]?$", sentence) else f"{sentence}."
