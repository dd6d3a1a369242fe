"""WooCommerce's product export: a row for each product, and one for each of its variations.

The exporter lets a shop choose its columns, and translates their names.
"""

import re
from collections.abc import Iterator
from typing import Any

from modeling_styled2t.text_pairs import is_title

from ..fields import Column, Field
from ..formats.rows import Row, Table, column_key, first_error
from ..products import Selection, is_placeholder
from . import column_words as words
from .bookkeeping import ColumnKind, classify_columns, is_custom_fact
from .cell_values import best_category, split_list
from .columns import guess_numbered_pairs, matching, plain_name
from .platform import Importer, ParsedCatalogue, Platform, RawProduct
from .row_groups import group_rows

_OWN = (
    "regular price",
    "visibility in catalog",
    "is featured?",
    "in stock?",
    "attribute # value(s)",
    "tax status",
    "backorders allowed?",
    "short description",
    "parent",
)
_TYPES = re.compile(
    r"(?:simple|variable|variation|grouped|external|subscription|bundle|composite)[\w-]*"
    r"(?:, (?:downloadable|virtual))*"
)
# What the columns are called, as `plain_name` gives it.
_NAMES = {
    "id": re.compile(r"id|identifiant|identyfikator"),
    "type": re.compile(r"type?|tipo|rodzaj|тип|类型|タイプ"),
    "sku": re.compile(r"sku|artikelnummer|artikelnr|ugs|cod|ref|артикул"),
    "name": re.compile(rf"{words.TITLE.pattern}|имя|名前"),
    "parent": re.compile(
        r"parent|ubergeordnet\w*(?: produkt)?|superior|padre|genitore|ascendente|pai|hoofd\w*"
        r"|nadrzedny|overordnad|родительскии|父级|親"
    ),
    "description": re.compile(rf"{words.DESCRIPTION.pattern}|описание"),
    "short": words.SHORT_DESCRIPTION,
    "categories": re.compile(r"[ck]at[eé]gor\w+|категории|分类|カテゴリー?"),
    "brands": re.compile(r"brands?|marken?|marques?|marcas?|marchi|merken|marki|varumarken"),
    "tags": re.compile(r"tags|schlagworter|etiquettes|etiquetas|tag|tagi|etiketter"),
}
_MEASURE = re.compile(r"(?i)(?!meta)([^\W\d_]+)[\W_]+(kg|g|lbs|oz|m|cm|mm|in|yd)\W*")
_FULL_EXPORT = 30  # columns
_VISIBLE = "visib|visiv|sichtbar|zichtbaar|widoczn|synlig"
# WooCommerce has no search fields of its own. These are Yoast's and Rank Math's.
_PLUGIN_FIELDS = {
    Field.SEO_TITLE: ("Meta: _yoast_wpseo_title", "Meta: rank_math_title"),
    Field.SEO_DESCRIPTION: ("Meta: _yoast_wpseo_metadesc", "Meta: rank_math_description"),
    Field.KEYWORDS: ("Meta: _yoast_wpseo_focuskw", "Meta: rank_math_focus_keyword"),
}


def _roles(table: Table) -> dict[str, str]:
    """The file's own name for each column in `_NAMES` that it has."""
    return {
        role: column
        for column in reversed(table.columns)
        for role, names in _NAMES.items()
        if names.fullmatch(plain_name(column))
    }


def _recognises(table: Table) -> bool:
    roles, own = _roles(table), len(matching(_OWN, table.columns))
    if "name" not in roles:
        return False
    if "type" not in roles:
        return own >= 3 or bool(table.column("attribute 1 value(s)"))
    types = {row.text(roles["type"]).lower() for row in table.rows if not row.error} - {""}
    known = list(filter(_TYPES.fullmatch, types))
    if not known or own:
        return bool(known)
    # A plain table may call its products simple too, and has columns of facts.
    others = {c: c for c in table.columns if c not in roles.values() and not _MEASURE.fullmatch(c)}
    return len(known) == len(types) and bool(
        guess_numbered_pairs(table.columns)
        or len(table.columns) >= _FULL_EXPORT
        or (len(roles) > 3 and ColumnKind.FACT not in classify_columns(table, others).values())
    )


def _unescaped(cell: str) -> str:
    r"""The exporter writes a line break as \n."""
    return re.sub(r"(?<!\\)\\n", "\n", cell)


def _cell(row: Row, column: str) -> str:
    """The exporter puts an apostrophe before what a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=[-=+@])", "", row.text(column))


def _read(table: Table, selection: Selection) -> ParsedCatalogue:
    export = _Export(table, selection)
    description = export.roles.get("description", "Description")
    short = export.roles.get("short", "Short description")
    columns = {
        Field.DESCRIPTION: Column(description, is_html=True, decode=_unescaped),
        Field.SHORT_DESCRIPTION: Column(short, is_html=True, decode=_unescaped),
    }
    plugin = int(bool(matching(["Meta: rank_math*"], table.columns)))
    for field, names in _PLUGIN_FIELDS.items():
        columns[field] = Column(table.column(*names) or names[plugin])
    keys = [export.roles[role] for role in ("id", "sku") if role in export.roles]
    advice = 'In WooCommerce, choose Products > Import and tick "Update existing products".'
    importer = Importer(advice, keys) if keys else None
    return ParsedCatalogue("WooCommerce", export.products(), columns, importer)


class _Export:
    def __init__(self, table: Table, selection: Selection) -> None:
        self.table, self.selection, self.roles = table, selection, _roles(table)
        self.columns = sorted(table.columns, key=lambda column: column != self.roles["name"])
        own = (column for column in table.columns if not column_key(column).startswith("meta"))
        self.attributes = guess_numbered_pairs(own)
        self.switches = {  # by an attribute's number, the column that says whether it is shown
            number[0]: column
            for column in table.columns
            if re.search(_VISIBLE, plain_name(column)) and (number := re.search(r"\d+", column))
        }
        variable = (row for row in table.rows if self._get(row, "type").startswith("variable"))
        self.variable_names = {self._get(row, "name") for row in variable}

    def _get(self, row: Row, role: str) -> str:
        return _cell(row, self.roles[role]) if role in self.roles else ""

    def _key(self, row: Row) -> str:
        """A variation names its parent by SKU or as `id:123`. Failing that, it has its name."""
        kind, name = self._get(row, "type").lower(), self._get(row, "name")
        if (parent := self._get(row, "parent")) and ("variation" in kind or not kind):
            return f"of {parent.replace('id: ', 'id:')}"
        while "variation" in kind and name:
            if name in self.variable_names:
                return f"of name:{name}"
            name = name.rpartition(" - ")[0]
        return f"row {row.number}"

    def _child_keys(self, row: Row) -> list[str]:
        if self._key(row).startswith("of "):
            return []
        id_, is_variable = self._get(row, "id"), self._get(row, "type").startswith("variable")
        by_name = [f"of name:{self._get(row, 'name')}"] * is_variable
        return [f"of {self._get(row, 'sku')}", f"of id:{id_}", f"of {id_}", *by_name]

    def products(self) -> Iterator[RawProduct]:
        for group in group_rows(self.table, self._key, self._child_keys):
            # A group has several rows only for variations whose parent is not in the file.
            for row in () if group.is_child else group.rows:
                error = first_error([row, *group.children])
                if not error and not self._get(row, "name"):
                    fault = "no Name. Fill it in, or mend the Parent."
                    error = f"{self.table.name}, line {row.line}: {fault}"
                id_ = self._get(row, "id") or self._get(row, "sku") or str(row.number)
                variations = [child for child in group.children if not child.is_hidden]
                yield RawProduct(id_, self._facts(row, variations), [row], error)

    def _column_fact(
        self, column: str, row: Row, variations: list[Row]
    ) -> tuple[str, list[str], bool]:
        """The attribute, its values, and whether it is a fact unless the user says otherwise."""
        cell = _cell(row, column)
        if column == self.roles["name"]:
            return column if is_title(column) else "Name", [cell], True
        if measure := _MEASURE.fullmatch(column):
            amounts = [variation.text(column) for variation in variations]
            return measure[1], _measure(cell, amounts, measure[2]), True
        if column == self.roles.get("categories"):
            return "Category", best_category(path.split(">") for path in split_list(cell)), True
        if column == self.roles.get("brands"):
            return "Brand", [path.split(">")[-1] for path in split_list(cell)], True
        if column == self.roles.get("tags"):
            return column, split_list(cell), False
        is_meta = column_key(column).startswith("meta")
        name = re.sub(r"(?i)^meta[\W_]+", "", column).replace("_", " ") if is_meta else column
        # Only the variations may have a price, say.
        return name, [cell] if cell else [_cell(other, column) for other in variations], False

    def _facts(self, row: Row, variations: list[Row]) -> Iterator[tuple[str, Any]]:
        later: list[tuple[str, Any]] = []
        for column in self.columns:
            name, values, default = self._column_fact(column, row, variations)
            if self.selection.wants(column, name, default=default):
                if default and not _MEASURE.fullmatch(column):
                    yield name, values
                else:
                    later.append((name, values))
        chosen = [found for variation in variations for found in self._attributes(variation)]
        varied = {name.lower() for name, _, _ in chosen}
        for name, values, visible in [*self._attributes(row), *chosen]:
            default = (visible or name.lower() in varied) and is_custom_fact(name, values)
            if self.selection.wants(name, default=default):
                yield name, values
        yield from later

    def _attributes(self, row: Row) -> Iterator[tuple[str, list[str], bool]]:
        """Each attribute's name and values, and whether the product's page shows it."""
        for column, name_column in self.attributes.items():
            name, cell = row.text(name_column), _cell(row, column)
            if name.startswith("pa_"):  # the slug of a global attribute
                name = re.sub(r"[-_]", " ", name[3:])
            # The exporter parts values with ", ", so a bare comma between digits is a decimal one.
            listed = split_list(re.sub(r"^(\d+),(?=\d+\D*$)", r"\1\\,", cell))
            switch = self.switches.get(re.findall(r"\d+", column)[0])
            is_shown = not switch or row.text(switch).lower() not in ("0", "0.0", "no", "false")
            if name and cell and column not in self.selection.hidden:
                yield name, split_list(cell, "|") if " | " in cell else listed, is_shown


def _measure(own: str, of_variations: list[str], unit: str) -> list[str]:
    """A variation inherits its parent's measure. One that differs among them is no single fact."""
    amounts = {amount or own for amount in of_variations} or {own}
    amount = amounts.pop()
    if amounts or not amount.strip("0.,") or is_placeholder(amount):
        return []
    amount = "0" * (amount[0] in ".,") + amount
    return [f"{amount} {unit.lower()}" if amount[-1].isdigit() else amount]


PLATFORM = Platform(_recognises, _read)
