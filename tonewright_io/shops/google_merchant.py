"""Google Merchant Center's product feeds, as delimited text or XML.

Google wants generated text in `structured_description`, labelled as such, and ignores that
attribute beside a `description`. So the new text goes there, and `description` is emptied.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from modeling_styled2t.text_pairs import Pair

from ..fields import Column, Field
from ..formats.product_feed import ProductFeed, labelled, split_label
from ..formats.rows import Table
from ..products import Selection
from .cell_values import category_parser, list_parser
from .columns import matching
from .layout import Fact, Layout, Text, Variants
from .layout_reader import LayoutReader
from .platform import Importer, ParsedCatalogue, Platform

_GENERATED = "trained_algorithmic_media"
_OWN_COLUMNS = ["google_product_category", "identifier_exists", "item_group_id", "custom_label_#"]


def _recognises(table: Table) -> bool:
    if isinstance(table.document, ProductFeed):
        return True
    names = _without_prefix(table.columns)
    has_links = len(matching(["link", "image_link"], names)) == 2
    is_feed = has_links or matching([*_OWN_COLUMNS, "structured_description"], names)
    return bool(
        is_feed and matching(["id"], names) and matching(["title", "structured_title"], names)
    )


def _without_prefix(columns: Sequence[str]) -> dict[str, str]:
    return {column: re.sub(r"^g:|\(.*\)$", "", column) for column in columns}


def _one_line(text: str) -> str:
    """A text feed may hold no tab or line break, so each line becomes a sentence."""
    *lines, last = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    closed = [line if line.endswith((*".!?:;,>",)) else f"{line}." for line in lines]
    return labelled(_GENERATED, " ".join([*closed, last]))


def _details(_: str, cell: str) -> list[Pair]:
    """`section:name:value`, several parted by commas. A part may be quoted, and a section empty."""
    part = r'("[^"]*"|[^:,]*)'
    found = re.findall(rf'{part}:{part}:("[^"]*"|.*?)(?:,(?={part}:{part}:)|$)', cell)
    return [(name.strip('"'), value.strip('"')) for _, name, value, *_ in found]


def _highlights(attribute: str, cell: str) -> list[Pair]:
    """Several in one cell are each quoted."""
    quoted = re.findall(r'"([^"]+)"', cell) if cell.startswith('"') else []
    return [(attribute, value) for value in quoted or [cell]]


def _unless_new(attribute: str, cell: str) -> list[Pair]:
    return [] if cell.lower() == "new" else [(attribute, cell)]


_LAYOUT = Layout(
    name="Google Merchant Center",
    names=_without_prefix,
    id=["id"],
    title=["title", "structured_title"],
    texts={},
    variants=Variants(key=["item_group_id"], each_has_texts=True),
    facts=[
        *map(Fact, "brand color size pattern gender age_group size_type multipack".split()),
        *(Fact(f"product_{name}", name) for name in ("length", "width", "height", "weight")),
        Fact("material", parse=list_parser("/")),
        Fact("condition", parse=_unless_new),
        Fact("product_type", "category", category_parser()),
        Fact("product_highlight", "feature", _highlights),
        Fact("product_detail", parse=_details),
    ],
    importer=Importer(
        "In Merchant Center, add this file as a supplemental data source. Google ignores "
        "structured_description beside a description, so add an attribute rule that clears the "
        "description of these products.",
        columns=["id", "g:id"],
        delimiter=None,
    ),
)


def _read(table: Table, selection: Selection) -> ParsedCatalogue:
    column = Column(
        "structured_description",
        longest=5000,
        decode=lambda cell: split_label(cell)[1],
        encode=(lambda text: labelled(_GENERATED, text))
        if isinstance(table.document, ProductFeed)
        else _one_line,
        replaces=table.column("description", "g:description"),
    )
    layout = replace(_LAYOUT, texts={Field.DESCRIPTION: Text(column, may_be_html=True)})
    return LayoutReader(layout, table, selection).read()


PLATFORM = Platform(_recognises, _read)
