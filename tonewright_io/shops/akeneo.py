"""Akeneo's product export, whose columns are named `attribute-locale-channel` or `weight-unit`."""

import re
from collections.abc import Sequence

from modeling_styled2t.text_pairs import Pair

from ..fields import Column, Field
from ..formats.rows import Table
from ..products import Selection
from .cell_values import from_slug, without_padding
from .columns import preferred_locale
from .layout import Fact, Layout, Text, Variants
from .layout_reader import LayoutReader
from .platform import Importer, ParsedCatalogue, Platform

_LOCALE = re.compile(r"(?i)-([a-z]{2,3}(?:_[a-z]{4})?_[a-z]{2})(?=-|$)")
_ASSOCIATION = re.compile(r"(?i)-(?:products|groups|product_models|product_uuids)(?:-quantity)?$")
_COUNT = re.compile(r"(?i)count|number|pieces|pack|size|zoom|quantity|s$")


def _recognises(table: Table) -> bool:
    has_suffixes = any(_LOCALE.search(c) or _ASSOCIATION.search(c) for c in table.columns)
    signs = [table.column("family", "family_variant"), table.column("enabled"), has_suffixes]
    signs.append(any(column.lower().endswith("-unit") for column in table.columns))
    is_akeneo = sum(map(bool, signs)) >= 2 and (signs[0] or has_suffixes)
    return bool(is_akeneo and table.column("sku", "uuid", "code", "identifier"))


def _attribute_names(columns: Sequence[str], filled: frozenset[str]) -> dict[str, str]:
    """One column for each attribute: of one locale, and of the web shop's channel if it has one."""
    locale = preferred_locale(m[1] for c in columns if c in filled and (m := _LOCALE.search(c)))
    chosen: dict[str, str] = {}
    for column in sorted(columns, key=lambda c: not re.search(r"(?i)-(?:e-?commerce|web)", c)):
        own = _LOCALE.search(column)
        if not _ASSOCIATION.search(column) and (not own or locale in (None, own[1])):
            is_unit = column.lower().endswith("-unit")
            chosen.setdefault(column.partition("-")[0] + "-unit" * is_unit, column)
    return {column: name for name, column in chosen.items()}


def _values(attribute: str, cell: str) -> list[Pair]:
    """A switch is 0 or 1, and a choice is a list of option codes."""
    if cell in ("0", "1", "0.0", "1.0") and not _COUNT.search(attribute):
        return [(attribute, "yes" if cell[0] == "1" else "no")]
    is_codes = re.fullmatch(r"\w*[a-z]\w*(?:,\w+)*", cell)
    return [
        (attribute, from_slug(without_padding(v)))
        for v in (cell.split(",") if is_codes else [cell])
    ]


def _read(table: Table, selection: Selection) -> ParsedCatalogue:
    layout = Layout(
        name="Akeneo",
        names=lambda columns: _attribute_names(columns, table.filled_columns),
        id=["sku", "identifier", "code", "uuid"],
        title=["name", "label", "title", "product_name", "variation_name", "erp_name"],
        texts={
            Field.DESCRIPTION: Text(Column("description"), ["long_description"], may_be_html=True),
            Field.SHORT_DESCRIPTION: Text(
                Column("short_description"), can_be_added=False, may_be_html=True
            ),
            Field.SEO_TITLE: Text(Column("meta_title"), ["seo_title"], can_be_added=False),
            Field.SEO_DESCRIPTION: Text(
                Column("meta_description"), ["seo_description"], can_be_added=False
            ),
            Field.KEYWORDS: Text(Column("keywords"), ["meta_keywords"], can_be_added=False),
        },
        variants=Variants(key=["parent"], each_has_texts=True),
        facts=[Fact("family", "category", _values)],
        other_columns="export",
        other_values=_values,
        ignore=[
            "categories",
            "enabled",
            "groups",
            "family_variant",
            "price",
            "variation_*",
            "*_name",
        ],
        importer=Importer(
            "In Akeneo, run a product import profile. A description that belongs to a product "
            "model must be written into an export of the product models instead.",
            columns=["sku", "identifier", "code", "uuid", "family_variant", "parent"],
            delimiter=None,
        ),
    )
    return LayoutReader(layout, table, selection).read()


PLATFORM = Platform(_recognises, _read)
