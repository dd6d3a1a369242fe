"""A product as read from a file, and the tidying that every format shares."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from modeling_styled2t.text_pairs import Pair, as_pairs, attribute_name, flag_value, is_maker

from .descriptions.blocks import plain_text
from .descriptions.markup import visible_text
from .fields import Field
from .formats.rows import column_key
from .notices import Notice
from .sizes import merge_sizes

_PLACEHOLDERS = frozenset(
    "n/a #n/a null - -- – — \\n #ref! #value! #div/0! #name? #num! #null! <na>".split()
)
_NO_MAKER = re.compile(
    r"(?i)(?:(?:vendor|brand)[ _-]?)?(?:unknown|none|default|n/?a)(?:[ _-](?:vendor|brand))?"
    r"|my store(?: \d+)?|no ?brand|does not apply|vendor|brand"
)
_SIZE = re.compile(r"(?:\w+ )?(?:sizes?|größe|taille|talla|taglia)")
_EXPONENT = re.compile(r"^-?\d(?:\.\d+)?[Ee][-+]\d\d(?= |$)")
_INITIALS = re.compile(r"\.\w\.$")


@dataclass(frozen=True)
class Product:
    """`pairs` is exactly what a text must state. A row that failed has an `error` instead."""

    id: str
    pairs: list[Pair]
    description: str = ""  # the old one as plain text, with a line for each block
    error: str | None = None
    # The old cell, with its markup, of each field in `Catalogue.columns`. "" where it is empty.
    old: Mapping[Field, str] = field(default_factory=dict, compare=False)
    notices: tuple[Notice, ...] = ()  # to show if the product gets a new text
    # For writing back: the rows that hold its texts, those that an import file needs, and its
    # description with the exporter's escapes.
    rows: tuple[int, ...] = field(default=(), compare=False)
    import_rows: tuple[int, ...] = field(default=(), compare=False)
    stored_description: str = field(default="", compare=False)

    @property
    def keywords(self) -> list[str]:
        """The search terms that the shop wants the product found by."""
        terms = re.split(r"[,;|\n]", self.old.get(Field.KEYWORDS, ""))
        return list(dict.fromkeys(filter(None, map(str.strip, terms))))


@dataclass(frozen=True)
class Selection:
    """The columns that a user asked to add to, or take from, a format's usual facts."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    hidden: Sequence[str] = ()  # columns that are facts only if included
    seen: set[str] = field(default_factory=set, compare=False)  # every name decided on so far

    def wants(self, *names: str, default: bool) -> bool:
        """Decide for a column, which may go by several names."""
        if not self.include and not self.exclude and not self.hidden:
            return default
        self.seen.update(names)
        keys = set(map(column_key, names))

        def named_in(columns: Sequence[str]) -> bool:
            return not keys.isdisjoint(filter(None, map(column_key, columns)))

        return not named_in(self.exclude) and (
            (default and not named_in(self.hidden)) or named_in(self.include)
        )


def is_placeholder(value: str) -> bool:
    return value.lower() in _PLACEHOLDERS or value in ("NaN", "nan", "NaT", "inf", "-inf")


def _without_exponent(number: re.Match[str]) -> str:
    """A spreadsheet writes 12.5 as 1.25E+01. The digits that it cut from 4.00638E+12 are lost."""
    digits = str(Decimal(number[0]))
    return number[0] if "E" in digits else digits


def tidy_pairs(cells: Iterable[tuple[str, Any]]) -> list[Pair]:
    """Cells as pairs: plain text, no placeholders or repeats, each attribute's values together."""
    names: dict[str, str] = {}
    values: dict[str, dict[str, str]] = {}
    for attribute, raw in dict.fromkeys(as_pairs(list(cells))):
        value = visible_text(plain_text(raw))  # some exporters escape an entity twice
        value = _EXPONENT.sub(_without_exponent, value)
        attribute = unicodedata.normalize("NFC", attribute)
        is_unset = is_maker(attribute) and _NO_MAKER.fullmatch(value)
        if value and not is_placeholder(value) and not is_unset:
            distinct = values.setdefault(names.setdefault(attribute.lower(), attribute), {})
            bare = value if _INITIALS.search(value) else value.rstrip(".,; ")
            spelling = unicodedata.normalize("NFKC", bare).lower()
            # "Indigo." beside "Indigo" is a typo. On its own, the full stop is kept.
            if spelling not in distinct or distinct[spelling][-1] in ".,;":
                distinct[spelling] = value
    pairs = []
    for attribute, distinct in values.items():
        found = list(distinct.values())
        if set(map(flag_value, found)) == {True, False}:  # variants with and without a logo
            found = ["optional"]
        elif _SIZE.fullmatch(attribute_name(attribute)):
            found = merge_sizes(found)
        pairs += [(attribute, value) for value in found]
    return pairs
