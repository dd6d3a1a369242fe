"""A plain table: every column is a fact, but for ids, texts and the shop's bookkeeping.

A table that seems to be the export of an unknown platform is refused, since any guess at its
variant rows and settings would publish nonsense. A mapping file settles it.
"""

from collections import Counter
from itertools import pairwise

from modeling_styled2t.text_pairs import Pair

from ..errors import InputError
from ..fields import Column, Field
from ..formats.rows import Row, Table
from ..notices import join_names
from ..products import Selection, tidy_pairs
from . import column_words as words
from .bookkeeping import ColumnKind
from .columns import plain_name, without_locales
from .layout import Layout, Options, Text
from .layout_reader import LayoutReader
from .platform import ParsedCatalogue

_FIELD_NAMES = {
    Field.DESCRIPTION: words.DESCRIPTION,
    Field.SHORT_DESCRIPTION: words.SHORT_DESCRIPTION,
    Field.SEO_TITLE: words.SEO_TITLE,
    Field.SEO_DESCRIPTION: words.SEO_DESCRIPTION,
    Field.KEYWORDS: words.KEYWORDS,
}
_MOST_SETTINGS = 3  # columns; a table with more is some platform's export


def guess_layout(table: Table) -> Layout:
    names = list(without_locales(table.columns).values())
    texts = {
        field: Text(
            Column(field.value),
            also=[name for name in names if usual.fullmatch(plain_name(name))],
            may_be_html=field in (Field.DESCRIPTION, Field.SHORT_DESCRIPTION),
        )
        for field, usual in _FIELD_NAMES.items()
    }
    return Layout(None, texts, names=without_locales, options=[Options()], other_columns="table")


def read(table: Table, selection: Selection) -> ParsedCatalogue:
    reader = LayoutReader(guess_layout(table), table, selection)
    roles = reader.roles
    titles = [c for c, name in roles.names.items() if words.TITLE.fullmatch(plain_name(name))]
    key, sign = _variant_rows(table, titles, bool(roles.options))
    settings = [name for name, kind in roles.column_kinds.items() if kind is ColumnKind.SETTING]
    if not sign and len(settings) > _MOST_SETTINGS:
        sign = f"columns of settings ({join_names(settings, 5)})"
    if sign:
        raise InputError(_unknown_layout(reader, sign, titles, key))
    return reader.read()


def _variant_rows(table: Table, titles: list[str], has_options: bool) -> tuple[str | None, str]:
    """The column that may tie a product's rows together, and the sign that there are variants."""
    keys = [column for column in table.columns if words.VARIANT_KEY.fullmatch(plain_name(column))]
    repeats, row_types, untitled = Counter[str](), Counter[str](), 0
    for above, row in pairwise(table.rows):
        is_alike = row.text(*titles).split()[:1] in ([], above.text(*titles).split()[:1])
        for key in keys:
            is_parent = "parent" in key.lower() and row.get(key) == above.get("id", "sku")
            is_shared = row.get(key) == above.get(key) and is_alike and row.cells != above.cells
            repeats[key] += bool(row.get(key) and titles and (is_parent or is_shared))
        row_types.update(
            column
            for column, cell in row.cells
            if str(cell).lower() in ("variant", "variation", "child")
            and words.ROW_KIND.search(plain_name(column))
        )
        untitled += bool(titles and has_options and not row.get(*titles) and not row.error)
    if +repeats:
        key = repeats.most_common(1)[0][0]
        return key, f"several rows for one product (they share {key!r})"
    if row_types:
        return None, f"rows of variants (see {next(iter(row_types))!r})"
    return None, "rows of variants (they have options and no title)" if untitled else ""


def _unknown_layout(reader: LayoutReader, sign: str, titles: list[str], key: str | None) -> str:
    table = reader.table
    shown = []
    for _, product in zip(range(3), reader.products(), strict=False):
        pairs = "; ".join(f"{name}: {value[:40]}" for name, value in tidy_pairs(product.facts)[:15])
        shown.append(f"  line {product.rows[0].line}: {pairs}")
    aside = reader.roles.set_aside()
    taken = {*aside, *titles, key}
    facts = [c for c in reader.roles.others if c in table.filled_columns and c not in taken]
    description = reader.roles.texts[Field.DESCRIPTION].name
    mapping = {"title": "".join(titles[:1]), "description": description, "variant_key": key}
    lines = [f"  {name}: {column!r}" for name, column in mapping.items() if column]
    return "\n".join(
        [
            f"{table.name} is in no layout that Tonewright knows, and seems to have {sign}.",
            "Row by row, it would be read as:",
            *shown,
            f"Set aside: {join_names(aside) or 'nothing'}.",
            "Save this as mapping.yaml, correct it, and pass --mapping mapping.yaml:",
            *lines,
            f"  facts: {facts!r}",
        ]
    )


def row_pairs(row: Row, selection: Selection) -> list[Pair]:
    """The facts of a row of a data set, in which every column is one but the id and description."""
    own = ("id", "sku", "description")
    return tidy_pairs(
        (column, cell)
        for column, cell in row.cells
        if selection.wants(column, default=column.lower() not in own)
    )
