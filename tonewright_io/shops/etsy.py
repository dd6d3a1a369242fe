"""Etsy's download of listings. Its descriptions are plain text, and Etsy imports no files."""

from ..fields import Column, Field
from .cell_values import list_parser
from .layout import Fact, Layout, Options, Text

LAYOUT = Layout(
    name="Etsy",
    known_by=[
        ("TITLE", "CURRENCY_CODE", "MATERIALS", "IMAGE#"),
        ("TITLE", "VARIATION # TYPE", "VARIATION # VALUES"),
        ("TITEL", "WÄHRUNGSCODE", "MATERIALIEN"),
    ],
    id=["LISTING_ID", "SKU", "BESTANDSEINHEIT"],
    title=["TITLE", "TITEL"],
    texts={
        Field.DESCRIPTION: Text(Column("DESCRIPTION"), also=["BESCHREIBUNG"]),
        Field.KEYWORDS: Text(Column("TAGS", decode=lambda tags: tags.replace("_", " "))),
    },
    facts=[Fact("MATERIAL*", "material", list_parser(","))],
    options=[Options(parse=list_parser(","))],
)
