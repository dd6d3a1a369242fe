"""WooCommerce's product export: a row for each product, and one for each of its variations."""

import re
from collections.abc import Iterator
from typing import Any

from ..fields import Field
from ..formats.rows import column_key
from ..products import Selection
from ..tables import Row, Table
from .facts import best_category, is_bookkeeping, is_link, split_list
from .families import Family, families
from .platform import Importer, Platform, RawProduct, Reading, text_column

_OWN = (
    "regular price",
    "visibility in catalog",
    "is featured?",
    "in stock?",
    "attribute 1 value(s)",
    "tax status",
    "backorders allowed?",
    "short description",
    "parent",
)
_TYPES = re.compile(r"(?i)simple|variable|variation|grouped|external")
_VALUES = re.compile(r"attribute(\d+)values?")
_MEASURE = re.compile(r"(?i)(weight|length|width|height)[\W_]+([a-z]+)\W*")


def is_woocommerce(table: Table) -> bool:
    own = sum(table.column(name) is not None for name in _OWN)
    if not own or not table.column("name"):
        return False
    if table.column("type"):
        return any(_TYPES.match(row.text("type")) for row in table.rows)
    return own >= 3 or bool(table.column("attribute 1 value(s)"))


def read(table: Table, selection: Selection) -> Reading:
    columns = {
        Field.DESCRIPTION: text_column(table, "Description", is_html=True),
        Field.SHORT_DESCRIPTION: text_column(table, "Short description", is_html=True),
    }
    keys = [column for name in ("id", "sku") if (column := table.column(name))]
    advice = 'In WooCommerce, choose Products > Import and tick "Update existing products".'
    importer = Importer(keys, advice) if keys else None
    return Reading("WooCommerce", _products(table, selection), columns, importer, decode=_decode)


def _decode(cell: str) -> str:
    r"""The exporter writes a line break as \n."""
    return re.sub(r"(?<!\\)\\n", "\n", cell)


def _key(row: Row) -> str:
    is_variation = "variation" in row.text("type").lower() or not row.get("type")
    parent = row.text("parent") if is_variation else ""
    return f"of {parent.replace('id: ', 'id:')}" if parent else f"row {row.number}"


def _claims(row: Row) -> list[str]:
    """A variation names its parent by SKU, or as `id:123`."""
    if _key(row).startswith("of "):
        return []
    return [f"of {row.text('sku')}", f"of id:{row.text('id')}", f"of {row.text('id')}"]


def _products(table: Table, selection: Selection) -> Iterator[RawProduct]:
    columns = sorted(table.columns, key=lambda column: column_key(column) != "name")
    for family in families(table, _key, _claims):
        if family.is_child:
            continue
        for row in family.rows:  # several only for variations whose parent is not in the file
            error = Family(family.key, [row], family.children, False).error
            if not error and not row.get("name"):
                error = f"{table.name}, line {row.line}: no Name. Fill it in, or mend the Parent."
            facts = _facts(row, family.children, columns, selection)
            yield RawProduct(row.text("id", "sku") or str(row.number), facts, [row], error)


def _cell(row: Row, column: str) -> str:
    """The exporter puts an apostrophe before what a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=[-=+@])", "", row.text(column))


def _facts(
    row: Row, variations: list[Row], columns: list[str], selection: Selection
) -> Iterator[tuple[str, Any]]:
    chosen = [pair for variation in variations for pair in _attributes(variation, columns)]
    varied = {name.lower() for name, _, _ in chosen}
    later: list[tuple[str, Any]] = []
    for column in columns:
        key, cell = column_key(column), _cell(row, column)
        attribute, values, usually = column, [cell], key == "name"
        if measure := _MEASURE.fullmatch(column):
            attribute, usually = measure[1], True
            values = _measure(cell, [other.text(column) for other in variations], measure[2])
        elif key == "categories":
            paths = (path.split(">") for path in split_list(cell))
            attribute, values, usually = "Category", best_category(paths), True
        elif key in ("brands", "brand"):
            leaves = [path.split(">")[-1] for path in split_list(cell)]
            attribute, values, usually = "Brand", leaves, True
        elif key == "tags":
            values = split_list(cell)
        elif key.startswith("meta"):
            attribute = re.sub(r"(?i)^meta[\W_]+", "", column).replace("_", " ")
        if not cell and not usually:  # a price, say, that only the variations have
            values = [_cell(other, column) for other in variations]
        if selection.wants(column, attribute, usually=usually):
            if usually and not measure:
                yield attribute, values
            else:
                later.append((attribute, values))
    for name, values, visible in [*_attributes(row, columns), *chosen]:
        usually = (visible or name.lower() in varied) and not is_bookkeeping(name)
        if selection.wants(name, usually=usually and not any(map(is_link, values))):
            yield name, values
    yield from later


def _measure(own: str, of_variations: list[str], unit: str) -> list[str]:
    """A variation inherits its parent's measure. One that differs among them is no single fact."""
    amounts = {amount or own for amount in of_variations} or {own}
    amount = amounts.pop()
    if amounts or not amount.strip("0.,"):
        return []
    return [f"{'0' * (amount[0] in '.,')}{amount} {unit.lower()}"]


def _attributes(row: Row, columns: list[str]) -> Iterator[tuple[str, list[str], bool]]:
    """Each attribute's name and values, and whether the product's page shows it."""
    for column in columns:
        if found := _VALUES.fullmatch(column_key(column)):
            name, cell = row.text(f"attribute {found[1]} name"), _cell(row, column)
            if name.startswith("pa_"):  # the slug of a global attribute
                name = re.sub(r"[-_]", " ", name[3:])
            # The exporter parts values with ", ", so a bare comma between digits is a decimal one.
            listed = split_list(re.sub(r"^(\d+),(?=\d+\D*$)", r"\1\\,", cell))
            hidden = row.text(f"attribute {found[1]} visible").lower() in ("0", "no", "false")
            if name and cell:
                yield name, split_list(cell, "|") if " | " in cell else listed, not hidden


PLATFORM = Platform("WooCommerce", is_woocommerce, read)
