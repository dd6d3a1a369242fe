"""A plain table, which may be the export of a shop that we do not know, in any language."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from modeling_styled2t.text_pairs import Pair, as_pairs, attribute_name, is_title

from ..descriptions.markup import has_tags
from ..fields import Column, Field
from ..formats.rows import column_key
from ..notices import Notice, NoticeKind, listed
from ..products import Selection, is_placeholder, tidy_pairs
from ..tables import Row, Table
from . import column_words as words
from .facts import best_category, is_bookkeeping, is_link, split_list
from .platform import RawProduct, Reading, text_column

_NUMBER = re.compile(r"[-+']*\d[\d.,\s]*")
_TIMESTAMP = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[T ]\d\d?:\d\d")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$|1\d{9}(?:\d{3})?$")
_NAME_OF_OPTION = re.compile(rf"(?:{words.OPTION})\D*(\d+)")


@dataclass(frozen=True)
class Layout:
    """What the columns of a plain table are for."""

    description: str = "description"
    is_html: bool = False
    set_aside: frozenset[str] = frozenset()
    is_export: bool = False
    options: dict[str, str] = field(default_factory=dict)  # a column of values: that of its name
    notices: tuple[Notice, ...] = ()


@lru_cache(maxsize=4096)
def _plain_name(column: str) -> str:
    """Lower-case words with no accents, as `column_words` has them."""
    letters = unicodedata.normalize("NFKD", attribute_name(column))
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(re.findall(r"[^\W\d]+|\d+", bare))


def _kind(value: str) -> str:
    if is_link(value):
        return "link"
    if _TIMESTAMP.match(value):
        return "timestamp"
    if _DATE.match(value):
        return "date"
    if value in ("0", "1", "-1") or words.SWITCH.fullmatch(_plain_name(value[:40])):
        return "switch"
    if words.ROW_TYPE.fullmatch(value.lower()):
        return "row type"
    return "number" if _NUMBER.fullmatch(value) else "text"


def _sign(column: str, kinds: Counter[str]) -> str | None:
    """ "sure" for a column that is never a fact, "likely" for one that is none in an export."""
    name = _plain_name(column)

    def mostly(*wanted: str) -> bool:
        return sum(kinds[kind] for kind in wanted) * 2 > kinds.total() or not kinds

    if is_title(column):
        return None
    if (
        (kinds and mostly("link", "timestamp"))
        or words.LINK.search(name)
        or (words.STOCK.search(name) and mostly("number", "switch"))
        or (words.CHANGED.search(name) and mostly("date", "timestamp"))
    ):
        return "sure"
    if words.PRICE.fullmatch(name):
        return None
    likely = (
        words.INTERNAL.search(name)
        or is_bookkeeping(column)
        or column.startswith("_")
        or (words.SETTING.search(name) and mostly("switch", "number", "date"))
        or (kinds["row type"] and mostly("row type"))
    )
    return "likely" if likely else None


def _options(columns: list[str]) -> dict[str, str]:
    """Columns in twos, such as `Option 1 Name` and `Option 1 Value`."""
    names, values = {}, {}
    for column in columns:
        if found := _NAME_OF_OPTION.search(plain := _plain_name(column)):
            if words.OPTION_VALUE.search(plain):
                values[column] = found[1]
            elif words.OPTION_NAME.search(plain):
                names[found[1]] = column
    return {column: names[number] for column, number in values.items() if number in names}


def survey(table: Table, selection: Selection) -> Layout:
    """Judge each column by its name and its values, and say which are set aside."""
    described = (c for c in table.columns if words.DESCRIPTION.fullmatch(_plain_name(c)))
    description = table.column("description") or next(described, "description")
    options, is_html = _options(table.columns), "html" in description.lower()
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for row in table.rows:
        is_html = is_html or has_tags(row.text(description))
        for column, cell in row.cells:  # a nested value is judged under its own name
            for name, value in as_pairs([(column, cell)]) if cell != "" else ():
                if not is_placeholder(value):
                    kinds[name][_kind(value)] += 1
    roles = {"id", "sku", *map(column_key, [description, *options, *options.values()])}
    judged = [c for c in dict.fromkeys([*table.columns, *kinds]) if column_key(c) not in roles]
    signs = {column: _sign(column, kinds.get(column, Counter())) for column in judged}
    counts = Counter(filter(None, signs.values()))
    is_export = counts.total() >= (4 if counts["sure"] else 8)
    aside = [c for c, sign in signs.items() if sign == "sure" or (sign and is_export)]
    named = tuple(c for c in aside if c in kinds and not selection.wants(c, usually=False))
    notice = Notice(NoticeKind.COLUMNS_SET_ASIDE, f"Set aside as no facts: {listed(named)}.", named)
    return Layout(
        description, is_html, frozenset(aside), is_export, options, (notice,) * bool(named)
    )


def read(table: Table, selection: Selection) -> Reading:
    layout = survey(table, selection)
    columns = {field: text_column(table, field.value) for field in Field}
    columns[Field.DESCRIPTION] = Column(layout.description, layout.is_html)
    products = (
        RawProduct(
            row.text("id", "sku") or str(row.number),
            _facts(row, selection, layout),
            [row],
            row.error,
        )
        for row in table.rows
    )
    return Reading(None, products, columns, notices=layout.notices)


def row_pairs(row: Row, selection: Selection) -> list[Pair]:
    """The facts of a row in which every column is one, but for the id and the description."""
    return tidy_pairs(_facts(row, selection, Layout()))


def _facts(row: Row, selection: Selection, layout: Layout) -> Iterator[tuple[str, Any]]:
    roles = {"id", "sku", *map(column_key, [layout.description, *layout.options.values()])}
    for column, cell in row.cells:
        if column in layout.options:
            name = row.text(layout.options[column]) or column
            if selection.wants(column, name, usually=True):
                yield name, re.split(r"(?<!\d),|,(?!\d)|[;|]", row.text(column))
            continue
        usually = column_key(column) not in roles and column not in layout.set_aside
        for name, value in as_pairs([(column, cell)]):
            if selection.wants(column, name, usually=usually and name not in layout.set_aside):
                yield name, _exported(name, value) if layout.is_export else value


def _exported(name: str, value: str) -> list[str]:
    """An export gives a category as a path, and a measure that nobody set as zero."""
    if words.CATEGORY.search(_plain_name(name)):
        return best_category(re.split(r">|(?<! )/", path) for path in split_list(value))
    return [] if re.fullmatch(r"0[.,]0+", value) else [value]
