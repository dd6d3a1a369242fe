"""PrestaShop's product file, whose column names carry hints such as `(0 = No, 1 = Yes)`."""

import re
from collections.abc import Sequence

from modeling_styled2t.text_pairs import Pair

from ..fields import Column, Field
from .cell_values import category_parser
from .layout import Fact, Layout, Text
from .platform import Importer


def _without_hints(columns: Sequence[str]) -> dict[str, str]:
    return {column: re.sub(r"\s*(?:[(（].*[)）]|[*#])\s*$", "", column) for column in columns}


def _features(_: str, cell: str) -> list[Pair]:
    """`Material:Brass:1,Shade:Linen:2:0`: a name, a value, a position and whether it is custom."""
    features = re.split(r"[,|;](?=[^,|;:]+:)", cell)
    parts = (re.sub(r"(?::\d*){1,2}$", "", value.partition(":")[2]) for value in features)
    return [(f.partition(":")[0], value) for f, value in zip(features, parts, strict=True)]


LAYOUT = Layout(
    name="PrestaShop",
    known_by=[
        ("Name", other)
        for other in (
            "Active (0/1)",
            "Categories (x,y,z...)",
            "Feature (Name:Value:Position*",
            "URL rewritten",
            "Tax rules ID",
            "Price (tax excl.)",
        )
    ],
    names=_without_hints,
    id=["Product ID", "ID", "Reference"],
    title=["Name"],
    texts={
        Field.DESCRIPTION: Text(Column("Description", is_html=True)),
        Field.SHORT_DESCRIPTION: Text(
            Column("Summary", is_html=True, longest=800), ["Short description"]
        ),
        Field.SEO_TITLE: Text(Column("Meta title", longest=128)),
        Field.SEO_DESCRIPTION: Text(Column("Meta description", longest=512)),
        Field.KEYWORDS: Text(Column("Meta keywords")),
    },
    facts=[
        Fact("Categor*", "Category", category_parser()),
        Fact("Manufacturer"),
        Fact("Brand"),
        Fact("Feature", parse=_features),
        Fact("Features", parse=_features),
    ],
    importer=Importer(
        'In PrestaShop, choose Advanced Parameters > Import. Turn on "Force all ID numbers" (or, '
        'without IDs, "Use product reference as key"), and match each column by its name.',
        columns=["Product ID", "ID", "Name", "Reference"],
        delimiter=";",
    ),
)
