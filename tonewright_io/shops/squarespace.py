"""Squarespace's product export. Rows with no title are further variants of the product above."""

from ..fields import Column, Field
from .cell_values import category_parser, parse_cell
from .layout import Fact, Layout, Options, Text, Variants
from .platform import Importer

LAYOUT = Layout(
    name="Squarespace",
    known_by=[
        ("Product ID [Non Editable]", "Title"),
        ("Product Page", "Product URL", "Title", "SKU"),
    ],
    id=["Product ID*", "Product URL", "SKU"],
    title=["Title"],
    texts={Field.DESCRIPTION: Text(Column("Description", is_html=True))},
    variants=Variants(follow=True),
    facts=[Fact("Categories", "Category", category_parser(slugs=True))],
    options=[Options("Option Name #", "Option Value #", parse_cell)],
    importer=Importer(
        "In Squarespace, choose Products > Import. Squarespace wants every column, so this file "
        "also sets these products' prices and stock: import it soon after the export.",
        columns=["*"],
        with_variants=True,
    ),
)
