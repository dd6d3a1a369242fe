"""Texts as escaped HTML, with what an editor must check marked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise
from typing import Any

from modeling_styled2t.text_mentions import mentions, occurrences
from tonewright_io.descriptions.blocks import Role, parse_description

_MOST_UNFOLDED = 40  # words
LEGEND = (
    '<p class="legend"><mark>A fact of the product</mark> · '
    '<mark class="added">A phrase added from the phrasebook</mark></p>'
)


@dataclass(frozen=True)
class _Mark:
    start: int
    end: int
    title: str
    is_added: bool = False


@dataclass(frozen=True)
class _Line:
    text: str
    is_item: bool = False
    is_old: bool = False


def marked_listing(result: Mapping[str, Any], text: str | None = None) -> str:
    """A result's paragraph and details list, or one of its alternative texts."""
    paragraph, _, details = (result["text"] if text is None else text).partition("\n\n")
    if text is None and not result["paragraph"]:
        paragraph, details = "", result["text"]
    lines = [_Line(paragraph), *(_Line(line, is_item=True) for line in details.split("\n"))]
    return _marked_lines(lines, result["pairs"], result["added"])


def marked_description(
    cell: str,
    pairs: Sequence[Sequence[str]] = (),
    added: Sequence[Mapping[str, str]] = (),
    old: str = "",
) -> str:
    """The text of a description cell, without its own markup. What `old` also has is set apart."""
    known = {block.text for block in parse_description(old).blocks}
    blocks = parse_description(cell).blocks
    lines = [_Line(block.text, block.role is Role.ITEM, block.text in known) for block in blocks]
    return _marked_lines(lines, pairs, added)


def marked_headline(text: str, source: str) -> str:
    """The words that were added."""
    known = set(re.findall(r"\w+", source.lower()))
    added = (word for word in re.finditer(r"\w+", text) if word[0].lower() not in known)
    return _marked(text, [_Mark(*word.span(), "not in the source") for word in added], 0, len(text))


def _marked_lines(
    lines: Sequence[_Line], pairs: Sequence[Sequence[str]], added: Sequence[Mapping[str, str]]
) -> str:
    lines = [line for line in lines if line.text]
    text = "\n".join(line.text for line in lines)
    marks = [
        _Mark(*span, f"added for {phrase['for']}, from the {phrase['source']} phrasebook", True)
        for phrase in added
        for span in occurrences(text, phrase["phrase"])
    ]
    for mark in marks:  # a value that stands inside an added phrase is not the fact itself
        text = text[: mark.start] + "_" * (mark.end - mark.start) + text[mark.end :]
    found = zip(mentions(text, [(name, value) for name, value in pairs]), pairs, strict=True)
    marks += [_Mark(*span, name) for span, (name, _) in found if span]

    whole, start, elements = "\n".join(line.text for line in lines), 0, []
    for line in lines:
        tag, inner = "li" if line.is_item else "p", _marked(whole, marks, start, len(line.text))
        old = ' class="old"' * line.is_old
        elements.append((line, f'<{tag}{old} dir="auto">{inner}</{tag}>'))
        start += len(line.text) + 1
    return "".join(_section(list(run)) for _, run in groupby(elements, lambda e: e[0].is_old))


def _section(elements: Sequence[tuple[_Line, str]]) -> str:
    """A long stretch of the shop's own text is folded, so that what is new can be seen."""
    html = "".join(
        ("<ul>{}</ul>" if is_list else "{}").format("".join(element for _, element in run))
        for is_list, run in groupby(elements, lambda element: element[0].is_item)
    )
    length = sum(len(line.text.split()) for line, _ in elements)
    if not elements[0][0].is_old or length <= _MOST_UNFOLDED:
        return html
    return f"<details><summary>{length} words of the old text, unchanged</summary>{html}</details>"


def _marked(text: str, marks: Sequence[_Mark], start: int, length: int) -> str:
    """A part of the text. Marks may overlap, as a colour does with the title that holds it."""
    end, parts = start + length, []
    marks = [mark for mark in marks if mark.start < end and mark.end > start]
    inner = {edge for mark in marks for edge in (mark.start, mark.end) if start < edge < end}
    for left, right in pairwise(sorted({start, end, *inner})):
        here, piece = [m for m in marks if m.start <= left < m.end], escape(text[left:right])
        if here:
            title = escape(", ".join(dict.fromkeys(mark.title for mark in here)))
            kind = ' class="added"' * any(mark.is_added for mark in here)
            piece = f'<mark{kind} title="{title}">{piece}</mark>'
        parts.append(piece)
    return "".join(parts)
