"""A platform's product file, described as data. A user's mapping file gives a `Layout` too.

Columns are named by patterns, in which letter case and punctuation do not count, `#` stands for a
number and `*` for anything.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ..fields import Column, Field
from .cell_values import Parser, list_parser, parse_cell
from .platform import Importer


@dataclass(frozen=True)
class Fact:
    """Columns that hold facts."""

    columns: str
    attribute: str = ""  # by default the column's name
    parse: Parser = parse_cell


@dataclass(frozen=True)
class Options:
    """Numbered columns in twos: an attribute's name, and its values."""

    name: str | None = None  # without these two, the columns are found by their usual names
    value: str | None = None
    parse: Parser = field(default=list_parser(",;|"))


@dataclass(frozen=True)
class Text:
    """Where a field is kept. `column` is used if the file has neither it nor one of `also`."""

    column: Column
    also: Sequence[str] = ()
    can_be_added: bool = True
    may_be_html: bool = False  # it is HTML if any of its cells is


@dataclass(frozen=True)
class Variants:
    """How the rows of one product are known."""

    key: Sequence[str] = ()  # rows that share this cell are one product
    parent: Sequence[str] = ()  # this cell holds the id of the row's parent
    follow: bool = False  # a row that is no product row belongs to the product above it
    kind: Sequence[str] = ()  # the column that says what a row is; without one, a title does
    product_kinds: Sequence[str] = ("product",)
    variant_kinds: Sequence[str] = ("variant",)  # other rows, such as images, hold no facts
    each_has_texts: bool = False  # every variant has a page, and so gets the description


@dataclass(frozen=True)
class Layout:
    name: str | None  # None for a plain table
    texts: Mapping[Field, Text]
    known_by: Sequence[Sequence[str]] = ()  # a file has all the columns of one of these sets
    id: Sequence[str] = ("id", "sku")
    title: Sequence[str] = ()
    variants: Variants = Variants()
    facts: Sequence[Fact] = ()
    options: Sequence[Options] = ()
    # Columns that nothing above names are no facts, or are judged by their names and values:
    # as an export's, whose settings are set aside, or as those of a table that may be no export.
    other_columns: Literal["ignored", "reported", "export", "table"] = "ignored"
    other_values: Parser | None = None
    ignore: Sequence[str] = ()
    # Each column's name less any locale, channel or hint. A column that it omits is not read.
    names: Callable[[Sequence[str]], dict[str, str]] = lambda names: {n: n for n in names}
    importer: Importer | None = None
