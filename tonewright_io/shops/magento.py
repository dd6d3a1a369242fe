"""Magento 2's product export, and the form in which its sample data is written."""

import re
from collections.abc import Iterator
from typing import Any

from modeling_styled2t.text_pairs import attribute_name, flag_value

from ..fields import Field
from ..formats.rows import Row, Table, column_key, first_error
from ..notations import parse_assignments
from ..notices import Notice, NoticeKind
from ..products import Selection
from .bookkeeping import is_bookkeeping, is_custom_fact
from .cell_values import best_category, split_list
from .platform import Importer, ParsedCatalogue, Platform, RawProduct, text_column
from .row_groups import group_rows

_SET = ("attribute_set_code", "attribute_set")
_OWN = ("additional_attributes", "configurable_variations", "store_view_code", "product_websites")
# Magento's own fields, by their keys. Any other is an attribute that the shop added.
_SYSTEM = re.compile(
    r"(?:store|website|attributeset|product(?:type|websites|online|options)|useconfig|custom(?:des"
    r"|lay|opt)|configurable|bundle|associated|downloadable|giftcard|gift(?:mess|wrap)|links|samples"
    r"|map(?:pri|ena)|special(?:pri|from|to)|news?(?:from|to)|crosssell|swatch|display(?:prod|act)"
    r"|(?:min|max)(?:cart|sale)|notify|(?:allow)?backorders|managestock|isdecimal|isreturnable"
    r"|deferred|shipment|quantityand|tsdim|tspack|tshs|tscountry|categoryids|mediagallery|tierprice).*"
    r"|weight(?:type)?|(?:has|required)options|optionscontainer|type(?:id)?|additionalattributes"
)
_CHILD = "not visible individually"


def _recognises(table: Table) -> bool:
    """Magento 1's export, with its `_attribute_set`, has another layout, and is not read here."""
    own = table.column(*_OWN, *_SET)
    return bool(table.column("sku") and table.column("name") and own and own[0] != "_")


def _read(table: Table, selection: Selection) -> ParsedCatalogue:
    columns = {
        Field.DESCRIPTION: text_column(table, "description", is_html=True),
        Field.SHORT_DESCRIPTION: text_column(table, "short_description", is_html=True),
        Field.SEO_TITLE: text_column(table, "meta_title", longest=255),
        Field.SEO_DESCRIPTION: text_column(table, "meta_description", longest=255),
        Field.KEYWORDS: text_column(table, "meta_keywords", "meta_keyword"),
    }
    # Some versions erase a URL key that the file lacks, and a name makes them generate a new one.
    needed = ("sku", "store_view_code", "attribute_set_code", "product_type", "url_key")
    advice = 'In Magento, choose System > Import > Products, with the behaviour "Add/Update".'
    importer = Importer(advice, needed)
    return ParsedCatalogue("Magento", _products(table, selection), columns, importer)


def _variations(row: Row) -> list[list[tuple[str, list[str]]]]:
    return [parse_assignments(part) for part in row.text("configurable_variations").split("|")]


def _child_skus(row: Row) -> list[str]:
    listed = (pair for variation in _variations(row) for pair in variation)
    return [sku for name, values in listed if name == "sku" for sku in values]


def _products(table: Table, selection: Selection) -> Iterator[RawProduct]:
    """A store view's row only overrides the default row, which is the one described."""
    switches = _switches(table)
    for group in group_rows(table, lambda row: row.text("sku") or f"\n{row.number}", _child_skus):
        row = min(group.rows, key=lambda row: bool(row.get("store_view_code")))
        if group.is_child and row.text("visibility").lower() in (_CHILD, "", "1"):
            continue  # it has no page of its own
        error = first_error(group.rows)
        if not error and (view := row.text("store_view_code")):
            error = (
                f"{table.name}, line {row.line}: {group.key} has only a row for the store view "
                f"{view!r}, whose own text is never overwritten. Export its default row too."
            )
        elif not error and not row.get("name"):
            error = f"{table.name}, line {row.line}: no name. Fill it in, or mend the sku."
        facts, notices = _facts(row, switches, selection), _store_view_notices(group.rows)
        yield RawProduct(group.key.strip(), facts, [row], error, notices=notices)


def _store_view_notices(rows: list[Row]) -> list[Notice]:
    views = tuple(
        view for r in rows if (view := r.text("store_view_code")) and r.get("description")
    )
    message = (
        f"The store view {', '.join(map(repr, views))} has its own description, which is left as "
        "it is and hides the new one there."
    )
    return [Notice(NoticeKind.HIDDEN_BY_STORE_VIEW, message, views)] if views else []


def _is_custom(code: str) -> bool:
    return not _SYSTEM.fullmatch(column_key(code)) and not is_bookkeeping(code)


def _switches(table: Table) -> set[str]:
    """The shop's own columns that hold only 0 and 1, which stand for no and yes."""
    counts = re.compile(r"count|number|pieces|pack|size|s$")
    switches = {c for c in table.columns if _is_custom(c) and not counts.search(c.lower())}
    for row in table.rows:
        switches -= {column for column in switches if row.text(column) not in ("", "0", "1")}
        if not switches:
            break
    return switches


def _fields(row: Row, switches: set[str]) -> Iterator[tuple[str, list[str]]]:
    """The name first, then the row's other columns, its attributes and its variations' own."""
    for column, _ in sorted(row.cells, key=lambda cell: column_key(cell[0]) != "name"):
        key, cell = column_key(column), row.text(column)
        if key == "categories":
            paths = [split_list(path, "/") for path in re.split(r"(?<!\\),(?! )|\|", cell)]
            yield column, best_category(paths)
        elif key == "category":  # a line for each level, one path after another
            levels = re.split(r"(?im)^(?:collections|promotions)\s*$", cell)[0].splitlines()
            yield column, best_category([level] for level in reversed(levels))
        elif column in switches:
            yield column, [{"0": "no", "1": "yes"}.get(cell, "")]
        else:
            yield column, [cell] if key == "name" else re.split(r"[\r\n|]+", cell)
    yield from parse_assignments(row.text("additional_attributes"))
    for variation in _variations(row):
        yield from (pair for pair in variation if pair[0] not in ("sku", "default", "display"))


def _facts(row: Row, switches: set[str], selection: Selection) -> Iterator[tuple[str, Any]]:
    groups = f"general {row.text(*_SET)} {row.text('categories', 'category')}".lower()
    kinds = {word.removesuffix("s") for word in re.findall(r"\w+", groups)}
    for code, values in _fields(row, switches):
        name = _attribute_label(code, kinds)
        # A yes/no attribute that nobody set is exported as No.
        unset = all(flag_value(value) is False for value in values)
        default = name == "name" or (_is_custom(code) and is_custom_fact(code, values))
        if selection.wants(code, name, default=default and not unset):
            yield name, values


def _attribute_label(code: str, kinds: set[str]) -> str:
    """`strap_bags` as `strap`. Codes must be unique, so many end in their kind of product."""
    words = attribute_name(code).split()
    if len(words) == 2 and words[1].removesuffix("s") in kinds:
        generic = (
            words[0] in "style features feature strap category size color material type fit".split()
        )
        words = words[:1] if generic else words
    return "category" if words == ["categories"] else " ".join(words)


PLATFORM = Platform(_recognises, _read)
