"""Tell a shopper's facts from a shop's bookkeeping: costs, notes, ids, stock and settings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from modeling_styled2t.text_pairs import attribute_name, is_title

from ..formats.rows import Table
from ..products import is_placeholder
from . import column_words as words
from .cell_values import parse_cell
from .columns import plain_name

_LINK = re.compile(
    r"(?i)(?:https?|ftp|gid|s3|wix:\w+)://|//\w|www\.|data:image/"
    r"|[^\s,;|]+\.(?:jpe?g|png|gif|webp|avif|svg|tiff?|mp4|pdf|html?)(?:$|[?,;|\s])"
)
_NUMBER = re.compile(r"[-+']*\d[\d.,\s]*")
_TIMESTAMP = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[T ]\d\d?:\d\d")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$|1\d{9}(?:\d{3})?$")


class ColumnKind(Enum):
    """What a column of unknown purpose seems to be."""

    FACT = auto()
    PRIVATE = auto()  # costs, suppliers and staff notes
    NEVER_A_FACT = auto()  # ids, links, stock and timestamps
    SETTING = auto()  # this and the next are facts in a plain table, but not in an export
    EXPORT_FIELD = auto()


def is_link(value: str) -> bool:
    """A URL, or the name of an image or a document."""
    return bool(_LINK.match(value[:2000]))


def is_private(name: str) -> bool:
    """Whether a column of this name holds what a shop would not tell its customers."""
    return bool(words.PRIVATE.search(plain := plain_name(name)) and not words.PUBLIC.search(plain))


def is_bookkeeping(name: str) -> bool:
    """Whether a custom field of an export is for the shop and not for the shopper."""
    spaced = attribute_name(name.replace("-", " "))
    return bool(
        words.BOOKKEEPING.search(spaced) or words.CODE.search(plain_name(name))
    ) or is_private(name)


def _is_private_value(name: str, value: str) -> bool:
    """An e-mail address, a phone number or a note for the staff."""
    found = words.PRIVATE_VALUE.search(value[:2000])
    return bool(found and not words.FOR_SHOPPERS.search(plain_name(name)))


def is_custom_fact(name: str, values: Iterable[str]) -> bool:
    """Whether a custom field of an export, with these values, is for the shopper."""
    return not is_bookkeeping(name) and not any(
        is_link(value) or _is_private_value(name, value) for value in values
    )


def _value_kind(name: str, value: str) -> str:
    if _is_private_value(name, value):
        return "private"
    if is_link(value):
        return "link"
    if _TIMESTAMP.match(value):
        return "timestamp"
    if _DATE.match(value):
        return "date"
    if value in ("0", "1", "-1") or words.SWITCH.fullmatch(plain_name(value[:40])):
        return "switch"
    if words.ROW_TYPE.fullmatch(value.lower()):
        return "row type"
    if _NUMBER.fullmatch(value):
        return "number"
    return "staff talk" if words.STAFF_TALK.search(value[:300]) else "text"


def _classify(column: str, kinds: Counter[str], has_private_columns: bool) -> ColumnKind:
    name = plain_name(column)

    def mostly(*wanted: str) -> bool:
        return sum(kinds[kind] for kind in wanted) * 2 > kinds.total() or not kinds

    if is_title(column) or words.PRICE.fullmatch(name):
        return ColumnKind.FACT
    # "Notes" may be a perfume's. Beside costs, or with talk of reordering, they are the staff's.
    is_staff_note = words.NOTE.fullmatch(name) and (has_private_columns or kinds["staff talk"])
    if is_private(column) or is_staff_note or kinds["private"]:
        return ColumnKind.PRIVATE
    if (
        (kinds and mostly("link", "timestamp"))
        or words.LINK.search(name)
        or words.CODE.search(name)
        or (words.STOCK.search(name) and mostly("number", "switch"))
        or (words.CHANGED.search(name) and mostly("date", "timestamp"))
    ):
        return ColumnKind.NEVER_A_FACT
    if (
        words.SETTING.search(name) and mostly("switch", "number", "date")
    ) or words.TAX_OR_VISIBILITY.search(name):
        return ColumnKind.SETTING
    is_row_type = kinds["row type"] and mostly("row type")
    if (
        words.EXPORT_FIELD.search(name)
        or is_bookkeeping(column)
        or column[:1] == "_"
        or is_row_type
    ):
        return ColumnKind.EXPORT_FIELD
    return ColumnKind.FACT


def classify_columns(table: Table, names: Mapping[str, str]) -> dict[str, ColumnKind]:
    """Judge these columns, and the attributes nested in them, by their names and values.

    The result is by name. Columns with no values are judged too, as signs of an export.
    """
    kinds = defaultdict(Counter, {name: Counter[str]() for name in names.values()})
    for row in table.rows:
        for column, cell in row.cells:
            for name, value in parse_cell(names[column], cell) if column in names else ():
                if not is_placeholder(value):
                    kinds[name][_value_kind(name, value)] += 1
    has_private_columns = any(map(is_private, table.columns))
    return {name: _classify(name, own, has_private_columns) for name, own in kinds.items()}


def looks_like_an_export(column_kinds: Mapping[str, ColumnKind]) -> bool:
    counts = Counter(column_kinds.values())
    signs = counts.total() - counts[ColumnKind.FACT] - counts[ColumnKind.PRIVATE]
    return signs >= (4 if counts[ColumnKind.NEVER_A_FACT] else 8)
