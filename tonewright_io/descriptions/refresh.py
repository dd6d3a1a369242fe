"""Combine a product's old description with its new listing. These functions are pure.

if needs_paragraph(old, pairs, mode):
    paragraph, details = ...  # from the model
else:
    paragraph, details = "", []
new = refresh(old, pairs, paragraph, details, mode, as_html=True)
"""

import html
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from modeling_styled2t.listing_details import details_of, listing_text
from modeling_styled2t.text_lexicon import UNSPACED, words
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import Pair, title_of

from . import markup
from .blocks import Block, Description, Role, parse_description
from .mining import facts_by_block, stated_fact
from .qualifiers import is_neutral_heading, is_shop_talk
from .sentences import LONGEST_FRAGMENT, is_direction, is_prose, sentences
from .stated import Statements, detail_line, lacking_details

_OUR_HEADING = "Details"
_SHORTEST_PROSE = 6  # words, for a sentence in which we see no verb
_MEDIA = {"img": "image", "picture": "image", "iframe": "embedded page", "a": "link"}
_MEDIA |= {tag: tag for tag in ("table", "video", "audio", "script", "form")}


class Mode(StrEnum):
    KEEP = "keep"  # the old description stays whole, and gains only what it lacks
    REWRITE = "rewrite"  # the listing, then every old block that it does not wholly carry
    REPLACE = "replace"  # the listing alone


@dataclass(frozen=True)
class Refreshed:
    cell: str  # the new description, as HTML or plain text
    text: str  # the same as plain text
    changed: bool
    paragraph: str = ""  # what of ours is in it
    details: tuple[Pair, ...] = ()
    lost: tuple[str, ...] = ()  # under REPLACE: the old blocks, images and so on that went
    repeated_labels: tuple[str, ...] = ()  # the old text has these labels too, with other values


def has_prose(old: str, pairs: Sequence[Pair] = ()) -> bool:
    """Whether it has a sentence about the product, and not only lists, labels and directions."""
    title = title_of(pairs)

    def is_running_text(sentence: str, block: Block) -> bool:
        length = len(sentence.split()) + len(re.findall(f"[{UNSPACED}]", sentence)) // 2
        if block.role is Role.ROW or re.match(r"[^:.!?,]{1,30}: ", sentence) or not words(sentence):
            return False
        if block.role is not Role.PARAGRAPH:  # some shops set whole paragraphs as headings
            return length > LONGEST_FRAGMENT and is_prose(sentence) and sentence[-1] in ".!"
        if title and occurrences(sentence, title) and sentence[-1] in ".!。":
            return True
        is_other = is_shop_talk(sentence) or stated_fact(sentence) or is_direction(sentence)
        is_long = length >= _SHORTEST_PROSE or (length >= 3 and is_prose(sentence))
        return is_long and (not is_other or length > 2 * LONGEST_FRAGMENT)

    blocks = parse_description(old).blocks
    return any(is_running_text(text, block) for block in blocks for text in sentences(block.text))


def needs_paragraph(old: str, pairs: Sequence[Pair], mode: Mode = Mode.KEEP) -> bool:
    """Whether `refresh` would use the model's listing. If not, the model need not run."""
    return mode is not Mode.KEEP or not has_prose(old, pairs)


def listing_cell(paragraph: str, details: Sequence[Sequence[str]], as_html: bool) -> str:
    """A listing alone: `<p>` and `<ul>`, or plain text."""
    if not as_html:
        return listing_text(paragraph, details)
    lines = (html.escape(detail_line(*detail), quote=False) for detail in details)
    items = "".join(f"<li>{line}</li>" for line in lines)
    return markup.as_html(paragraph) + (f"<ul>{items}</ul>" if items else "")


def refresh(
    old: str,
    pairs: Sequence[Pair],
    paragraph: str = "",
    details: Sequence[Sequence[str]] = (),
    mode: Mode = Mode.KEEP,
    as_html: bool = True,
) -> Refreshed:
    """The new description.

    `old` is the description cell, with its markup. `pairs` are the product's facts, which under
    REWRITE include those mined from `old`. `paragraph` and `details` are the model's listing.
    """
    pairs = [(attribute, value) for attribute, value in pairs]
    listed = [(label, value) for label, value in details]
    if mode is Mode.KEEP:
        return _keep(old, pairs, paragraph, listed, as_html)
    description = parse_description(old)
    carried = _carried_blocks(old, pairs, listing_text(paragraph, listed))
    if mode is Mode.REPLACE:
        cell, text = listing_cell(paragraph, listed, as_html), listing_text(paragraph, listed)
        return Refreshed(
            cell, text, cell != old, paragraph, tuple(listed), _lost(description, carried)
        )
    removed = {token for place in carried for token in description.blocks[place].tokens}
    rest = markup.without(description.tokens, removed)
    kept = parse_description(rest)
    statements = Statements(kept.blocks, pairs)
    listed = [
        (label, value)
        for label, value in listed
        if not (statements.has_line(label, value) if label else occurrences(kept.text, value))
    ]
    cell = _joined([listing_cell(paragraph, listed, as_html), rest], as_html)
    text = _joined([listing_text(paragraph, listed), kept.text], False)
    return Refreshed(cell, text, cell != old, paragraph, tuple(listed))


def _joined(parts: Sequence[str], as_html: bool) -> str:
    return ("\n" if as_html else "\n\n").join(part for part in parts if part.strip())


def _keep(
    old: str, pairs: list[Pair], paragraph: str, listed: list[Pair], as_html: bool
) -> Refreshed:
    description = parse_description(old)
    if has_prose(old, pairs) or markup.visible_text(html.escape(paragraph)) in description.text:
        paragraph = ""
    opening = listing_cell(paragraph, [], as_html)
    # Judged on the text as the next run will find it, so that the next run adds nothing.
    details = lacking_details(parse_description(_joined([opening, old], as_html)).blocks, pairs)
    if not description.blocks:  # the model's own list, in its order, and whatever it left in doubt
        labels = {label.lower() or value for label, value in listed}
        details = [*listed, *(d for d in details if (d[0].lower() or d[1]) not in labels)]
    if not paragraph and not details:
        return Refreshed(old, description.text, changed=False)
    ours, our_text = listing_cell("", details, as_html), listing_text("", details)
    if not description.blocks or description.is_unfinished:
        cells = [listing_cell(paragraph, details, as_html), old]
        texts = [paragraph, our_text, description.text]
    else:
        # Our list must not read as part of one such as "Not included".
        if details and parse_description(_joined([old, ours], as_html)).blocks[-1].headings:
            ours = _heading(description.open_heading, as_html) + ours
            our_text = f"{_OUR_HEADING}:\n{our_text}"
        cells, texts = [opening, old, ours], [paragraph, description.text, our_text]
    statements = Statements(description.blocks, pairs)
    repeated = tuple(label for label, _ in details if statements.has_label(label))
    cell, text = _joined(cells, as_html), _joined(texts, False)
    return Refreshed(cell, text, True, paragraph, tuple(details), repeated_labels=repeated)


def _heading(level: int, as_html: bool) -> str:
    if not as_html:
        return f"{_OUR_HEADING}:\n"
    if not 0 < level <= 6:
        return f"<p><strong>{_OUR_HEADING}</strong></p>"
    return f"<h{level}>{_OUR_HEADING}</h{level}>"


def _carried_blocks(old: str, pairs: list[Pair], listing: str) -> set[int]:
    """The places of the old blocks of which the listing says everything."""
    blocks = parse_description(old).blocks
    new = Statements(parse_description(html.escape(listing, quote=False)).blocks, pairs)
    given = {
        (label.lower(), value.lower()) for pair in pairs for label, value in details_of([pair])
    }

    def is_carried(sentence: str, facts: list[Pair]) -> bool:
        own = {(label.lower(), value.lower()) for label, value in details_of(facts)}
        in_listing = all(occurrences(listing, value) for _, value in facts)
        return bool(facts and own <= given and in_listing) or new.has_line("", sentence)

    carried = set()
    title = words(title_of(pairs))
    for place, (block, facts) in enumerate(zip(blocks, facts_by_block(old, pairs), strict=True)):
        is_free = all(is_neutral_heading(h) or words(h) == title for h in block.headings)
        introduces = any(
            block.text.endswith(h) for b in blocks[place + 1 : place + 2] for h in b.headings
        )
        if block.is_plain and is_free and block.role is not Role.HEADING and not introduces:
            parts = list(zip(sentences(block.text), facts, strict=True))
            if new.has_line("", block.text) or (parts and all(is_carried(*p) for p in parts)):
                carried.add(place)
    return carried | _emptied_headings(blocks, carried)


def _emptied_headings(blocks: Sequence[Block], carried: set[int]) -> set[int]:
    """Headings such as "Features" that have nothing left under them."""
    emptied: set[int] = set()
    for place in reversed(range(len(blocks))):
        heading, end = blocks[place], place + 1
        if heading.role is Role.HEADING and heading.is_plain and is_neutral_heading(heading.text):
            while end < len(blocks) and heading.text in blocks[end].headings:
                end += 1
            if end > place + 1 and all(
                at in carried or at in emptied for at in range(place + 1, end)
            ):
                emptied.add(place)
    return emptied


def _lost(description: Description, carried: set[int]) -> tuple[str, ...]:
    texts = [block.text for place, block in enumerate(description.blocks) if place not in carried]
    opened = [token.tag for token in description.tokens if token.kind is markup.Kind.OPEN]
    counts = Counter(_MEDIA[tag] for tag in opened if tag in _MEDIA)
    return (*texts, *(f"{count} {name}{'s' * (count > 1)}" for name, count in counts.items()))
