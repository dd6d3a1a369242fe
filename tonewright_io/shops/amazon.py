"""Amazon's flat files: a template with rows of settings and labels above the attribute names.

A template has hundreds of columns on offers, shipping and compliance, so only those named here
are facts. The others are reported, and `--include` adds any of them.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..fields import Column, Field
from .cell_values import from_slug
from .layout import Fact, Layout, Text, Variants
from .platform import Importer

_FACTS = """
    size style pattern scent flavor shape finish_type material fabric_type outer_material_type
    inner_material_type material_composition department target_gender age_range_description
    care_instructions closure_type fit_type neck_style sleeve_type special_feature special_features
    included_components compatible_devices ingredients allergen_information directions
    safety_warning legal_disclaimer_description warranty_description country_of_origin capacity
    wattage voltage power_source_type number_of_items number_of_pieces unit_count is_dishwasher_safe
    batteries_required are_batteries_included batteries_included water_resistance_level color
    item_weight item_length item_width item_height item_volume item_diameter item_form model_name
"""


def _attribute_names(columns: Sequence[str]) -> dict[str, str]:
    """`color` for both `color_name` and `color[marketplace_id=…][language_tag=…]#1.value`."""
    names = {}
    for column in columns:
        name = re.sub(r"\[[^\]]*\]|#\d+|\.value$|(?<=[a-z])\d+$", "", column).replace(".", "_")
        name = re.sub(
            r"^item_(?:\w+_)?(?:dimensions|height|width)_(?=length|width|height)", "item_", name
        )
        names[column] = re.sub(
            r"^(?!item_name|model_name)(\w+)_name$|^(material)_type$", r"\1\2", name
        )
    return {column: "title" if name == "item_name" else name for column, name in names.items()}


def _one_line(text: str) -> str:
    """A line break would end the row. `<br>` is the one tag that Amazon allows."""
    return re.sub(r"\r\n?|\n", "<br>", text).replace("\t", " ")


def _lines(cell: str) -> str:
    return re.sub(r"(?i)</?br ?/?>", "\n", cell)


_IMPORTER = Importer(
    "In Seller Central, choose Catalog > Add Products via Upload. Each row is a partial update.",
    columns=["feed_product_type", "item_sku"],
    constants={"update_delete": "PartialUpdate"},
    keeps_template=True,
    delimiter="\t",
)
OLD_TEMPLATE = Layout(
    name="Amazon",
    known_by=[("item_sku", "item_name")],
    names=_attribute_names,
    id=["item_sku", "contribution_sku"],
    title=["title"],
    texts={
        Field.DESCRIPTION: Text(
            Column("product_description", longest=2000, decode=_lines, encode=_one_line)
        ),
        Field.KEYWORDS: Text(Column("generic_keywords"), ["generic_keyword"], can_be_added=False),
    },
    variants=Variants(parent=["*parent_sku"], each_has_texts=True),
    facts=[
        Fact("brand"),
        Fact("item_type", "type", lambda name, cell: [(name, from_slug(cell))]),
        Fact("bullet_point", "feature"),
        *map(Fact, _FACTS.split()),
    ],
    other_columns="reported",
    importer=_IMPORTER,
)
NEW_TEMPLATE = replace(
    OLD_TEMPLATE,
    known_by=[("contribution_sku#value", "item_name*")],
    importer=replace(
        _IMPORTER,
        columns=["contribution_sku#value", "product_type#value"],
        constants={"::record_action": "Edit (Partial Update)"},
    ),
)
