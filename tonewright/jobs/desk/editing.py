"""A hand edit: a cell as text that is easy to type, and the checks on what was typed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby, takewhile

from modeling_styled2t.guard_checks import added_numbers, errors
from modeling_styled2t.guard_faults import FaultKind
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import Pair
from tonewright_io.descriptions.blocks import Role, parse_description, plain_lines
from tonewright_io.descriptions.markup import Kind, tokenize
from tonewright_io.descriptions.stated import detail_line, lacking_details
from tonewright_io.fields import Field

from ..search_fields import LONGEST

KEPT_MARKUP = "[[the shop's own formatted text]]"
_MEDIA = {"img": "a picture", "table": "a table", "a": "a link", "iframe": "an embedded page"}
_ITEM = re.compile(r"[-•*] ")
# An editor may use any words, so only the checks on meaning apply.
_OF_MEANING = (FaultKind.REVERSED, FaultKind.DENIED, FaultKind.STRETCHED)


def _as_html(typed: str) -> str:
    parts = []
    lines = filter(None, map(str.strip, typed.splitlines()))
    for is_list, run in groupby(lines, lambda line: bool(_ITEM.match(line))):
        texts = [escape(line[2:].strip() if is_list else line, quote=False) for line in run]
        inner = "".join(f"<li>{text}</li>" if is_list else f"<p>{text}</p>" for text in texts)
        parts.append(f"<ul>{inner}</ul>" if is_list else inner)
    return "".join(parts)


def _as_typed(cell: str) -> str:
    runs = groupby(parse_description(cell).blocks, lambda block: block.role is Role.ITEM)
    return "\n\n".join(
        "\n".join(f"- {b.text}" for b in run) if is_list else "\n\n".join(b.text for b in run)
        for is_list, run in runs
    )


def _split(cell: str) -> tuple[list[str], list[str], list[str]]:
    """The lines at each end that are bare paragraphs and lists, and those between."""

    def is_simple(line: str) -> bool:
        return _as_html(_as_typed(line)) == line

    lines = cell.split("\n")
    head = list(takewhile(is_simple, lines))
    end = len(lines) - len(list(takewhile(is_simple, reversed(lines[len(head) :]))))
    return head, lines[len(head) : end], lines[end:]


def editable(cell: str) -> str:
    """An HTML cell as plain text. A marker stands for markup that plain text would lose."""
    head, middle, tail = _split(cell)
    parts = [*map(_as_typed, head), KEPT_MARKUP * bool(middle), *map(_as_typed, tail)]
    return "\n\n".join(filter(None, parts))


def edited_cell(typed: str, cell: str) -> str:
    """The HTML for `editable(cell)` after an edit."""
    if typed.strip() == editable(cell):
        return cell
    before, marker, after = typed.partition(KEPT_MARKUP)
    kept = "\n".join(_split(cell)[1]) if marker else ""
    return "\n".join(filter(None, [_as_html(before), kept, _as_html(after.replace(marker, ""))]))


def _media(cell: str) -> Counter[str]:
    opened = (token.tag for token in tokenize(cell) if token.kind is Kind.OPEN)
    return Counter(_MEDIA[tag] for tag in opened if tag in _MEDIA)


def edit_warnings(
    field: Field, cell: str, pairs: Sequence[Pair], old: str, banned: Sequence[str] = ()
) -> Iterator[str]:
    """What an editor should look at again. What the shop's `old` text says is not questioned."""
    text, old_text = plain_lines(cell), plain_lines(old)
    if field is Field.DESCRIPTION:
        for detail in lacking_details(parse_description(cell).blocks, pairs):
            yield f"not stated: {detail_line(*detail)}"
        if lost := _media(old) - _media(cell):
            yield f"lacks what the old description had: {', '.join(lost)}"
    elif field is not Field.SHORT_DESCRIPTION and len(text) > LONGEST[field]:
        yield f"has {len(text)} characters, and search engines show about {LONGEST[field]}"
    for number in added_numbers(text, [*pairs, ("", old_text)]):
        yield f"number not in the facts: {number}"
    known = set(old_text.splitlines())
    for line in (line for line in text.splitlines() if line not in known):
        yield from (str(fault) for fault in errors(line, pairs) if fault.kind in _OF_MEANING)
    yield from (f"rejected phrase: {phrase}" for phrase in banned if occurrences(text, phrase))
