"""A text as escaped HTML, with what an editor must check marked."""

import re
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from modeling_styled2t.text_mentions import mentions


def marked_copy(text: str, pairs: Sequence[Sequence[str]]) -> str:
    """Each value, titled with its attribute."""
    found = zip(mentions(text, [(name, value) for name, value in pairs]), pairs, strict=True)
    return _marked(text, [(*span, name) for span, (name, _) in found if span])


def marked_headline(text: str, source: str) -> str:
    """The words that were added."""
    known = set(re.findall(r"\w+", source.lower()))
    added = (word for word in re.finditer(r"\w+", text) if word[0].lower() not in known)
    return _marked(text, [(*word.span(), "not in the source") for word in added])


def _marked(text: str, spans: Sequence[tuple[int, int, str]]) -> str:
    """Spans may overlap, as a colour does with the title that holds it."""
    edges, parts = sorted({0, len(text), *(edge for span in spans for edge in span[:2])}), []
    for start, end in pairwise(edges):
        names = dict.fromkeys(name for left, right, name in spans if left <= start < right)
        piece = escape(text[start:end])
        parts.append(f'<mark title="{escape(", ".join(names))}">{piece}</mark>' if names else piece)
    return "".join(parts)
