"""The standard attributes that `copy-en` was trained on, and the column names that mean each.

A column that is not named here never reaches that model: its facts go to the details list.
"""

from dataclasses import dataclass

from .text_pairs import attribute_name, is_title

NAME, BRAND, MATERIAL, INGREDIENT = "name", "brand", "material", "ingredient"
FEATURE, QUALITY, SELLING_POINT = "feature", "quality", "selling point"
# What a shop's own voice may call the product after naming it: "our Rowena", "this dress".
SHORT_NAME, NOUN = "short name", "noun"
# One value of these can be stated without the others. Of any other attribute, all are or none is.
INDEPENDENT = frozenset({FEATURE, QUALITY, SELLING_POINT})


@dataclass(frozen=True)
class Standard:
    """How a column reaches the model."""

    attribute: str
    most_values: int = 1  # more may be variants, or a long list
    is_measure: bool = False
    noun: str = ""  # follows the value: `sole: Rubber` is the feature "Rubber sole"


def _columns(names: str, standard: Standard) -> dict[str, Standard]:
    return dict.fromkeys([standard.attribute, *filter(None, names.split(", "))], standard)


_WORDED = {
    BRAND: (1, "brand name, vendor, manufacturer, maker, designer, producer, winery"),
    MATERIAL: (3, "materials, fabric, composition, metal, main material, jewelry material, wood"),
    INGREDIENT: (3, "key ingredient, key ingredients, grape, grapes, grape variety"),
    FEATURE: (12, "features, key features, highlights, bullet point, bullet points"),
    QUALITY: (6, "specialty"),
    SELLING_POINT: (4, "selling points"),
    "for": (2, "gender, target gender, audience, animal, animal type, pet type"),
    "activity": (3, "activities, sport"),
    "colour": (3, "color, colors, colours, shade, color name, colour name"),
    "scent": (1, "fragrance"),
    "flavour": (1, "flavor"),
    "finish": (1, ""),
    "fit": (1, ""),
    "made in": (1, "country of manufacture"),
    "size": (1, "sizes, size name"),
}
_MEASURED = {
    "capacity": "",
    "contents": "volume, net content, net contents, net weight, net volume",
    "power": "wattage",
    "battery life": "",
    "weight": "",
}
_PARTS = "closure lining sole upper handle blade frame strap lid collar upholstery filling".split()
_STANDARDS: dict[str, Standard] = {
    "hair type": Standard("for", noun="hair"),
    "skin type": Standard("for", noun="skin"),
    "neckline": Standard(FEATURE, noun="neckline"),
    "roast type": Standard(FEATURE, noun="roast"),
    "roast": Standard(FEATURE, noun="roast"),
    "pattern": Standard(FEATURE, noun="pattern"),
    "shape": Standard(FEATURE, noun="shape"),
    "gemstone": Standard(MATERIAL),
}
for _attribute, (_most, _names) in _WORDED.items():
    _STANDARDS |= _columns(_names, Standard(_attribute, _most))
for _attribute, _names in _MEASURED.items():
    _STANDARDS |= _columns(_names, Standard(_attribute, is_measure=True))
for _part in _PARTS:
    for _name in (_part, f"{_part} material", f"{_part} type"):
        _STANDARDS[_name] = Standard(FEATURE, noun=_part)

# Flags whose yes becomes a `quality`. Flags about diet, safety and health are never reworded.
QUALITY_FLAGS = frozenset(
    "waterproof, water resistant, windproof, breathable, lightweight, handmade, organic, recycled, "
    "reusable, cordless, wireless, rechargeable, dimmable, foldable, packable, stackable, "
    "adjustable, reversible, insulated, padded, lined, seamless, leakproof, machine washable, "
    "dishwasher safe".split(", ")
)


def standard_of(attribute: str) -> Standard | None:
    if is_title(attribute):
        return Standard(NAME)
    return _STANDARDS.get(attribute_name(attribute))


def standard_name(attribute: str) -> str:
    """The standard attribute that a column means, if its value needs no rewording."""
    standard = standard_of(attribute)
    return standard.attribute if standard and not standard.noun else attribute
