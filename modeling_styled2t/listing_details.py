"""The details list: facts under their own labels, with their values as typed. It needs no model."""

import re
from collections.abc import Sequence

from .listing_attributes import standard_name
from .text_pairs import Pair, attribute_name, is_kind, is_maker, is_title, with_plain_flag
from .text_spelling import spoken_name

BULLET = "feature"  # each value of this attribute is a line of its own, with no label

_UNITS = "mm|cm|m|km|in|inches|ft|mg|g|kg|oz|lbs?|ml|cl|l|W|kW|V|mAh|Wh|Hz|dB|°C|°F|%|hours|years"
_UNIT_IN_NAME = re.compile(rf"(?i)(.+?) ?[(\[]({_UNITS})[)\]]|(.+?)[_ ](mm|cm|g|kg|ml|oz|lbs)")
_MEASURES = r"weight|length|width|height|depth|diameter|thickness|volume|capacity|dimensions"
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")
_PLURALS = frozenset("color colour size material flavor flavour scent style pattern".split())
_NEUTRAL_LABEL = re.compile(r"(?:\w+ )?(?:features|specifications?|specs|details|highlights)")
_NO_TYPE = re.compile(
    r"simple|variable|variation|grouped|configurable|default|other|general|misc|miscellaneous"
    r"|brands?|products?|all|all products|uncategori[sz]ed|none|n/?a|physical|item"
)
# Groups of attributes, in the order of the list. All others stand at None, in their input order.
_ORDER = (
    BULLET,
    r"(?:\w+ )?(?:material|fabric|composition)s?",
    r"(?:\w+ )?colou?rs?",
    r"(?:\w+ )?sizes?",
    rf"(?:\w+ )?(?:{_MEASURES})",
    None,
    r"care(?: instructions)?|made in|(?:country of )?origin|warranty",
    r".*\bprice\b.*|rrp|you save|deposit",
    r"sku|mpn|ean|upc|gtin|isbn|.*\b(?:code|number|no\.)",
)


def with_unit(pair: Pair) -> Pair:
    """`Weight (kg): 1.5` as `Weight: 1.5 kg`. Any other pair is returned as it is."""
    found = _UNIT_IN_NAME.fullmatch(pair[0])
    if not found or not _NUMBER.fullmatch(pair[1]):
        return pair
    if found[3] and not re.search(rf"(?i)(?:{_MEASURES})$", found[3]):
        return pair  # "price per kg"
    name, unit = found[1] or found[3], found[2] or found[4]
    return name, f"{pair[1]}{unit}" if unit == "%" else f"{pair[1]} {unit}"


def _label(attribute: str, values: int) -> str:
    name = spoken_name(attribute, ()).rstrip("?:")
    name = re.sub(
        r"^(?:custom|standardized) product |(?<=color|olour) name$|(?<=size) name$", "", name
    )
    name += "s" * (values > 1 and name in _PLURALS)
    return name[0].upper() + name[1:] if name[:2].islower() else name


def _bullets(value: str) -> list[str]:
    """The entries of a cell that holds a whole list: "• Oak legs • Folds flat"."""
    is_list = value.startswith(("•", "·")) or value.count("•") > 1
    parts = re.split(r"•|(?<!\S)·", value) if is_list else []
    return [part.strip() for part in parts if part.strip()] or [value]


def _joined(values: Sequence[str]) -> str:
    """Whole sentences follow one another, and other values are a list."""
    if all(re.fullmatch(r"[A-Z].* (?:\S{4,}|\S*°)\.", value) for value in values[:-1]):
        return " ".join(values)
    return ("; " if any(", " in value for value in values) else ", ").join(values)


def is_placeholder(pair: Pair, pairs: Sequence[Pair]) -> bool:
    """Whether a pair tells a shopper nothing: a platform's default, or the maker again."""
    name, value = pair[0], pair[1].casefold()
    earlier = pairs[: pairs.index(pair)]
    repeats_maker = any(is_maker(n) and v.casefold() == value for n, v in pairs if n != name)
    if is_kind(name):
        return repeats_maker or bool(_NO_TYPE.fullmatch(value))
    if is_maker(name):
        return any(standard_name(n) == standard_name(name) and v == pair[1] for n, v in earlier)
    return (
        value in ("default title", "as shown", "as picture") or value == "variant" == name.lower()
    )


def _place(attribute: str) -> int:
    if is_kind(attribute) or is_title(attribute):
        return len(_ORDER)
    name = attribute_name(attribute)
    places = (at for at, group in enumerate(_ORDER) if group and re.fullmatch(group, name))
    return next(places, _ORDER.index(None))


def details_of(pairs: Sequence[Pair], keep_order: bool = False, english: bool = True) -> list[Pair]:
    """A `(label, value)` for each attribute, with its values joined. A bullet has no label."""
    groups: dict[str, tuple[str, list[str]]] = {}
    for attribute, value in map(with_unit, map(with_plain_flag, pairs)):
        name = attribute_name(attribute).replace("colour", "color")
        is_size = name.startswith("size") and re.fullmatch(r"\d?x*[sml](?: to \d?x*[sml])?", value)
        value = value.upper().replace("TO", "to") if is_size else value
        groups.setdefault(name, (attribute, []))[1].append(value)
    details: list[Pair] = []
    for name in groups if keep_order else sorted(groups, key=_place):
        attribute, values = groups[name]
        parts = [part for value in values for part in _bullets(value)]
        is_list = len(parts) > len(values) and _NEUTRAL_LABEL.fullmatch(name)
        values = parts
        if is_list or name in (BULLET, "bullet point", "bullet points"):
            details += [("", v[0].upper() + v[1:] if v[:2].islower() else v) for v in values]
        else:
            label = _label(attribute, len(values)) if english else attribute.rstrip("?:")
            details.append((label, _joined(values)))
    return details


def _line(label: str, value: str) -> str:
    return f"{label}: {value}" if label else value


def listing_text(paragraph: str, details: Sequence[Sequence[str]]) -> str:
    """The paragraph, a blank line, and a line for each detail."""
    return "\n\n".join(filter(None, [paragraph, "\n".join(_line(*d) for d in details)]))


def running_text(paragraph: str, details: Sequence[Sequence[str]]) -> str:
    """The paragraph, followed by a sentence "Label: value." for each detail."""
    lines = (_line(*detail) for detail in details)
    closed = (line if line.endswith((".", "!", "?", "。")) else f"{line}." for line in lines)
    return " ".join(filter(None, [paragraph, *closed]))
