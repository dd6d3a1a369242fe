"""Wix Stores' two product exports. A product's row is followed by its variants and its media."""

import re
from dataclasses import replace

from modeling_styled2t.text_pairs import Pair

from ..fields import Column, Field
from .cell_values import category_parser
from .layout import Fact, Layout, Options, Text, Variants
from .platform import Importer


def _choices(attribute: str, cell: str) -> list[Pair]:
    """`#556b2f:Moss;rgb(183,65,14):Rust`. A swatch's colour code is no fact."""
    return [(attribute, re.sub(r"(?i)^\s*(?:#\w+|rgba?\(.*?\)):", "", c)) for c in cell.split(";")]


OLD_CATALOGUE = Layout(
    name="Wix",
    known_by=[("handleId", "fieldType", "name")],
    id=["handleId"],
    title=["name"],
    texts={Field.DESCRIPTION: Text(Column("description", is_html=True, longest=8000))},
    variants=Variants(key=["handleId"], kind=["fieldType"], variant_kinds=()),
    facts=[Fact("brand"), Fact("collection", "category", category_parser(";"))],
    options=[Options("productOptionName#", "productOptionDescription#", _choices)],
    importer=Importer(
        "In Wix, choose Store Products > More Actions > Import. Wix takes whole rows, so this file "
        "also sets these products' prices and stock: import it soon after the export.",
        columns=["*"],
        with_variants=True,
    ),
)
NEW_CATALOGUE = replace(
    OLD_CATALOGUE,
    known_by=[("handle", "fieldType", "name")],
    id=["handle"],
    texts={Field.DESCRIPTION: Text(Column("plainDescription", is_html=True, longest=16000))},
    variants=Variants(key=["handle"], kind=["fieldType"]),
    facts=[Fact("brand"), Fact("categorySlugs", "category", category_parser(";", slugs=True))],
    options=[Options("productOptionName#", "productOptionChoices#", _choices)],
)
