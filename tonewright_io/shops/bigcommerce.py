"""BigCommerce's product exports. Variant, image and rule rows follow the row of their product."""

import re

from modeling_styled2t.text_pairs import Pair

from ..fields import Column, Field
from .cell_values import category_parser
from .layout import Fact, Layout, Text, Variants
from .platform import Importer

_SEARCH_FIELDS = {
    Field.SEO_TITLE: Text(Column("Page Title", longest=255)),
    Field.SEO_DESCRIPTION: Text(Column("Meta Description")),
    Field.KEYWORDS: Text(Column("Search Keywords"), also=["Meta Keywords"]),
}


def _options(_: str, cell: str) -> list[Pair]:
    """`Type=Radio|Name=Size|Value=XSType=Swatch|Name=Color|Value=Silver[#cccccc]`."""
    found = re.findall(r"Name=([^|]*)\|Value=(.*?)(?=\|?Type=|[\r\n]|$)", cell)
    return [(name, re.sub(r"\[(?:#|http).*", "", value)) for name, value in found]


def _legacy_options(_: str, cell: str) -> list[Pair]:
    """`[RB]Size=Small,[CS]Color=Moss:#556b2f`, which a SKU row has in place of a name."""
    found = re.findall(r"\[[A-Z]+\]([^=]*)=(.*?)(?=,\[[A-Z]+\]|$)", cell)
    return [(name, re.sub(r":(?:#|http|\S+\.\w{3,4}$).*", "", value)) for name, value in found]


def _legacy_custom_fields(_: str, cell: str) -> list[Pair]:
    """`Material=Oak;"Care=Oil it; keep it dry"`."""
    fields = (field.strip('"').partition("=") for field in re.findall(r'"[^"]*"|[^;]+', cell))
    return [(name, value) for name, _, value in fields]


MODERN = Layout(
    name="BigCommerce",
    known_by=[
        ("Item", "ID", "Name", other)
        for other in ("Options", "Inventory Tracking", "Brand ID", "Is Visible", "Custom Fields")
    ],
    id=["ID", "SKU"],
    title=["Name"],
    texts={Field.DESCRIPTION: Text(Column("Description", is_html=True)), **_SEARCH_FIELDS},
    variants=Variants(follow=True, kind=["Item"]),
    facts=[Fact("Options", parse=_options), Fact("Custom Fields"), Fact("Warranty")],
    importer=Importer("In BigCommerce, choose Products > Import.", columns=["Item", "ID", "Name"]),
)
LEGACY = Layout(
    name="BigCommerce",
    known_by=[("Item Type", "Product ID", "Product Name")],
    id=["Product ID", "Product Code/SKU"],
    title=["Product Name"],
    texts={Field.DESCRIPTION: Text(Column("Product Description", is_html=True)), **_SEARCH_FIELDS},
    variants=Variants(follow=True, kind=["Item Type"], variant_kinds=["sku"]),
    facts=[
        Fact("Product Name", parse=_legacy_options),
        Fact("Brand Name", "Brand"),
        Fact("Category", parse=category_parser(";")),
        Fact("Product Custom Fields", parse=_legacy_custom_fields),
        Fact("Product Warranty", "Warranty"),
    ],
    importer=Importer(
        "In BigCommerce, choose Products > Import, and let it overwrite existing products.",
        columns=["Item Type", "Product ID", "Product Name", "Category"],
    ),
)
