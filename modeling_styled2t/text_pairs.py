"""Attribute-value pairs: the one shape that every product is brought into."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

Pair = tuple[str, str]
Record = Mapping[str, Any] | Sequence[Sequence[Any]]

_FLAGS = {"yes": True, "true": True, "no": False, "false": False, "none": False}
_TITLES = frozenset({"title", "name", "product", "product name", "product title", "item name"})
_MAKERS = frozenset("brand vendor manufacturer maker designer author publisher artist".split())


def as_pairs(record: Record) -> list[Pair]:
    """Read `{attribute: value or values}` or `[[attribute, value], ...]`.

    Empty values give no pair, booleans become yes and no, and nested names are joined.
    """
    if isinstance(record, Mapping):
        items: list[Any] = list(record.items())
    elif _is_list(record) and all(_is_list(item) and len(item) == 2 for item in record):
        items = list(record)
    else:
        raise TypeError(
            "A product is a mapping of attributes to values, or a list of [attribute, value] "
            f"pairs, not {record!r:.80}."
        )
    return [pair for name, value in items for pair in _flatten(str(name).strip(), value)]


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _flatten(attribute: str, value: Any) -> Iterator[Pair]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _flatten(f"{attribute} {str(name).strip()}", inner)
    elif _is_list(value):
        for inner in value:
            yield from _flatten(attribute, inner)
    elif isinstance(value, bool):
        yield attribute, "yes" if value else "no"
    elif value is not None and not (isinstance(value, float) and math.isnan(value)):
        text = " ".join(str(value).split())
        if text:
            yield attribute, text


@lru_cache(maxsize=1024)
def attribute_name(attribute: str) -> str:
    """An attribute as plain words: `familyFriendly` and `FAMILY_FRIENDLY` give the same name."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", attribute).replace("_", " ")
    return " ".join(spaced.lower().split())


def flag_value(value: str) -> bool | None:
    """True or False for a yes/no value, None for any other."""
    return _FLAGS.get(value.strip().lower())


def is_maker(attribute: str) -> bool:
    """Whether the attribute names who made or sells the product."""
    return attribute_name(attribute).removesuffix(" name") in _MAKERS


def is_kind(attribute: str) -> bool:
    """Whether the attribute names the product's range."""
    return attribute_name(attribute).removeprefix("product ") in ("type", "category")


def is_title(attribute: str) -> bool:
    """Whether the attribute names the product itself."""
    return attribute_name(attribute) in _TITLES
