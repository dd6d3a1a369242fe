"""From one cell to its facts, where it holds a list, a category path, JSON or a bare number."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from modeling_styled2t.text_pairs import Pair, as_pairs

from ..formats.rows import column_key

Parser = Callable[[str, str], Iterable[Pair]]
"""From an attribute and its cell to pairs."""

_PROMOTION = re.compile(
    r"(?i)\b(?:sale|promotions?|collections?|clearance|outlet|featured|recommend\w*|deals|offers"
    r"|best ?sellers?|new arrivals?|new in|what's new|uncategori[sz]ed|default category)\b"
    r"|^(?:new|all|shop|shop all|all products|home|home page|root|\d+)$"
)
_UNITS = {"millimeter": "mm", "centimeter": "cm", "meter": "m", "inch": "in", "inche": "in"}
_UNITS |= {"feet": "ft", "foot": "ft", "milligram": "mg", "gram": "g", "gr": "g", "kilogram": "kg"}
_UNITS |= {"ounce": "oz", "pound": "lb", "milliliter": "ml", "liter": "L", "watt": "W", "volt": "V"}
_UNITS |= {unit: unit for unit in "mm cm in ft mg kg oz lb ml".split()} | {"celsiu": "°C"}
_NAME_KEYS = ("name", "key", "label", "attribute", "attributename", "title")
_VALUE_KEYS = ("value", "values", "options", "attributevalue")
_BAG_OF_FACTS = re.compile(r"\w*?(?:attributes|specs|specifications?|properties|details|options)")


def split_list(cell: str, separator: str = ",") -> list[str]:
    """A backslash keeps a separator in its value."""
    parts = re.split(rf"(?<!\\){re.escape(separator)}", cell)
    return [part.replace(f"\\{separator}", separator).strip() for part in parts if part.strip()]


def best_category(paths: Iterable[Sequence[str]]) -> list[str]:
    """The last level of the deepest path that says what the product is, if there is one."""
    usable = []
    for path in paths:
        levels = [level.strip() for level in path if level.strip()]
        if levels and re.match(r"(?i)default|root|home$", levels[0]):
            del levels[0]
        if levels and not any(map(_PROMOTION.search, levels)):
            usable.append(levels)
    return max(usable, key=len)[-1:] if usable else []


def from_slug(value: str) -> str:
    """`coconut-oil` and `video_cameras` as words. Anything that is no slug stays as it is."""
    is_slug = re.fullmatch(r"[a-z\d]+(?:[-_][a-z\d]+)+", value)
    return re.sub(r"_|(?<=[a-z]{2})-(?=[a-z]{2})", " ", value) if is_slug else value


def with_unit(amount: str, unit: str) -> str:
    """`310.0000` and `GRAM` as `310 g`. An amount that ends in a word is left as it is."""
    if not amount[-1:].isdigit():
        return amount
    key = unit.lower().rstrip(".").replace("tre", "ter").removesuffix("s")
    spelt = unit.lower().replace("_", " ") if unit.isupper() and len(unit) > 3 else unit
    return f"{without_padding(amount)} {_UNITS.get(key, spelt)}".strip()


def without_padding(amount: str) -> str:
    """A database writes 1.2 as 1.2000. Fewer decimals may be as typed, and stay."""
    return amount.rstrip("0").rstrip(".,") if re.fullmatch(r"-?\d+[.,]\d{3,}0", amount) else amount


def list_parser(separators: str) -> Parser:
    """A list, parted by any of these characters. A comma between digits is a decimal comma."""
    marks = [r"(?<!\d),|,(?!\d)" if mark == "," else re.escape(mark) for mark in separators]

    def parse(attribute: str, cell: str) -> list[Pair]:
        is_numbers = "," in separators and re.fullmatch(r"\d+(?:,\d+){2,}|\d\d+,\d\d", cell)
        values = cell.split(",") if is_numbers else re.split("|".join(marks), cell)
        return [(attribute, value) for value in values]

    return parse


def category_parser(separator: str = ",", slugs: bool = False) -> Parser:
    """A list of category paths, such as `Home > Mugs, Sale`, of which the best is the fact."""

    def parse(attribute: str, cell: str) -> list[Pair]:
        paths = (re.split(r">|(?<![ \\])/", path) for path in split_list(cell, separator))
        spell = from_slug if slugs else str
        best = best_category([spell(level).replace("\\/", "/") for level in path] for path in paths)
        return [(attribute, value) for value in best]

    return parse


def parse_json(cell: Any) -> Any:
    """The list or mapping that a cell holds as JSON, or as Python prints it. Else the cell."""
    if not isinstance(cell, str) or not re.match(r"""\[\s*["'{\d\]]|\{\s*["'}]""", cell):
        return cell
    try:
        return json.loads(cell, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        try:
            return ast.literal_eval(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return cell


def parse_cell(attribute: str, cell: Any) -> Iterator[Pair]:
    """Any cell: text, a list, `{"value": 2, "unit": "kg"}`, or `{"name": "Shape", "value": …}`."""
    cell = parse_json(cell)
    if isinstance(cell, list | tuple):
        is_path = "categor" in attribute.lower() and all(isinstance(item, dict) for item in cell)
        for item in cell[-1:] if is_path else cell:
            yield from parse_cell(attribute, item)
    elif isinstance(cell, dict):
        yield from _mapping(attribute, cell)
    else:
        yield from as_pairs([(attribute, cell)])


def _mapping(attribute: str, cell: dict[Any, Any]) -> Iterator[Pair]:
    keys = {column_key(str(key)): value for key, value in cell.items()}
    name = next((keys[key] for key in _NAME_KEYS if isinstance(keys.get(key), str)), None)
    value = next((keys[key] for key in _VALUE_KEYS if key in keys), None)
    if isinstance(value, str | int | float) and isinstance(keys.get("unit"), str):
        yield from as_pairs([(name or attribute, with_unit(str(value), keys["unit"]))])
    elif name and value is not None:
        yield from parse_cell(name, value)
    elif name and keys.keys() <= {*_NAME_KEYS, "id", "url", "link", "slug", "handle"}:
        yield from as_pairs([(attribute, name)])
    else:
        prefix = "" if _BAG_OF_FACTS.fullmatch(column_key(attribute)) else attribute
        for key, inner in cell.items():
            yield from parse_cell(f"{prefix} {key}".strip(), inner)
