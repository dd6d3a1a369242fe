"""Which of a product's facts a description already states, beyond doubt.

When in doubt a fact counts as not stated: the cost is one repeated line, and no lost warning.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from modeling_styled2t.listing_details import details_of, with_unit
from modeling_styled2t.text_attribute_words import cues
from modeling_styled2t.text_lexicon import stem, words
from modeling_styled2t.text_mentions import mentions, occurrences
from modeling_styled2t.text_pairs import (
    Pair,
    attribute_name,
    flag_of,
    is_kind,
    is_maker,
    is_title,
    title_of,
    with_plain_flag,
)

from .blocks import BULLET, Block, Role
from .mining import FEATURE
from .qualifiers import is_doubtful, is_qualified, speaks_of_the_product
from .sentences import sentences

# The values of these attributes say what they are: "red" needs no "colour" beside it.
_SELF_EVIDENT = re.compile(
    r"(?:colou?r|material|fabric|composition|size|pattern|style|scent|flavou?r|finish|fit|shape"
    rf"|weight|capacity|volume|dimension|care|variant|gender|{FEATURE})s?"
)
_FILLERS = frozenset(
    "a an the this these our it its s they re is are has have and or also both with by from in of "
    "come comes made fully completely".split()
)
_NEGATORS = frozenset({"not", "no", "isn", "aren", "t", "nor"})


@dataclass(frozen=True)
class _Sentence:
    text: str
    headings: str
    is_about_product: bool


def _spelling(line: str) -> str:
    """A line less its bullet, letter case and closing mark."""
    bullet = BULLET.match(line)
    return " ".join(line[bullet.end() if bullet else 0 :].lower().split()).rstrip(". ")


def _withdraws(heading: str) -> bool:
    """A sentence above a list, such as our own "It is not waterproof.", takes back nothing."""
    is_whole = heading.endswith((".", "!")) and not re.search(r"\b(?:following|below)\b", heading)
    return is_qualified(heading) and not is_whole


def detail_line(label: str, value: str) -> str:
    return f"{label}: {value}" if label else value


def says_only(sentence: str, pairs: Sequence[Pair]) -> bool:
    """Whether it has no words but the attributes, the values and a few such as "it is"."""
    given = {stem(word) for pair in pairs for word in words(attribute_name(" ".join(pair)))}
    return all(word in _FILLERS | _NEGATORS or stem(word) in given for word in words(sentence))


class Statements:
    """What the blocks of one description say of the product with these pairs."""

    def __init__(self, blocks: Sequence[Block], pairs: Sequence[Pair]) -> None:
        title = title_of(pairs)
        self._pairs = pairs
        self._names = [pair for pair in pairs if is_title(pair[0]) or is_kind(pair[0])]
        visible = [block for block in blocks if not block.is_struck_out]
        self._sentences = [
            _Sentence(text, " ".join(block.headings), speaks_of_the_product(block, title))
            for block in visible
            if block.role is not Role.HEADING or len(block.text.split()) > 3
            for text in sentences(block.text)
        ]
        # "Battery: AA" under "Not included" is no detail of the product.
        unqualified = [b for b in visible if not any(map(_withdraws, b.headings))]
        self._lines = {_spelling(block.text) for block in unqualified}
        self._lines |= {_spelling(text) for b in unqualified for text in sentences(b.text)}

    def has_line(self, label: str, value: str) -> bool:
        """Whether this very detail is a line or a sentence of the description."""
        return _spelling(detail_line(label, value)) in self._lines

    def has_label(self, label: str) -> bool:
        return bool(label) and any(line.startswith(f"{label.lower()}: ") for line in self._lines)

    def states(self, pair: Pair) -> bool:
        pair = with_unit(with_plain_flag(pair))
        if flag_of(pair) is not None:
            return self._states_flag(pair)
        return any(self._states_value(sentence, pair) for sentence in self._sentences)

    def _states_flag(self, pair: Pair) -> bool:
        """Every sentence on the subject agrees, and one of them is about nothing else."""
        opposite = pair[0], "no" if flag_of(pair) else "yes"
        agreeing = [s for s in self._sentences if mentions(s.text, [pair])[0]]
        return not any(mentions(s.text, [opposite])[0] for s in self._sentences) and any(
            s.is_about_product and not is_doubtful(s.text) and says_only(s.text, self._pairs)
            for s in agreeing
        )

    def _states_value(self, sentence: _Sentence, pair: Pair) -> bool:
        attribute, value = attribute_name(pair[0]), pair[1]
        spans = occurrences(sentence.text, value)
        if not spans:
            return False
        start, end = spans[0]
        around = f"{sentence.headings} {sentence.text[:start]} | {sentence.text[end:]}"
        if is_maker(attribute) or is_kind(attribute):
            return True
        if is_qualified(attribute) or re.search(r"\b(?:to|for|with|contains?)$", attribute):
            # The label must stand just before the value, or be the heading above it.
            before = words(sentence.text[:start]) or words(sentence.headings)
            label = words(attribute)
            return before[-len(label) :] == label and not is_qualified(
                " ".join(before[: -len(label)])
            )
        if is_qualified(around) or re.match(r"(?i)[ -]free\b", sentence.text[end:]):
            return False
        is_bare = len(value) < 2 or not words(value)
        is_named = bool(cues(attribute)) and cues(attribute) <= cues(around)
        is_named |= bool(occurrences(around, attribute))
        is_evident = _SELF_EVIDENT.fullmatch(attribute) and sentence.is_about_product
        return is_named or bool(is_evident and not is_bare)


def lacking_details(blocks: Sequence[Block], pairs: Sequence[Pair]) -> list[Pair]:
    """The details that the blocks do not state. The title is none: it heads the page.

    An attribute is listed with all of its values or not at all, since "Size: XL" would mislead
    where the text names only the other sizes.
    """
    statements, groups = Statements(blocks, pairs), dict[object, list[Pair]]()
    for pair in pairs:
        name = attribute_name(with_unit(pair)[0])
        if not is_title(name):
            groups.setdefault(pair if name == FEATURE else name, []).append(pair)
    lacking = [
        pair
        for group in groups.values()
        if not all(statements.has_line(*detail) for detail in details_of(group))
        and not all(map(statements.states, group))
        for pair in group
    ]
    return details_of(lacking)
