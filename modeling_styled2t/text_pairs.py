"""Attribute-value pairs: the one shape that every product is brought into."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

Pair = tuple[str, str]
Record = Mapping[str, Any] | Sequence[Sequence[Any]]

USE, KIND, BENEFIT = "use", "kind", "benefit of "  # attributes of the pairs that a phrasebook adds

_FLAGS = dict.fromkeys("yes true ✓ ✔ ✔️ ☑ ✅ ja oui sí sì".split(), True)
_FLAGS |= dict.fromkeys("no false none ✗ ✘ ✕ ✖ ❌ ☐ nein nee nej non".split(), False)
_FLAG_WORDS = frozenset("yes no none ja oui sí sì nein nee nej non".split())
# These are flags under some names only: N is also a ring size, F a grade and 1 a count.
_SHORT_FLAGS = {"y": True, "t": True, "1": True, "1.0": True}
_SHORT_FLAGS |= {"n": False, "f": False, "0": False, "0.0": False}
_FLAG_NAME = re.compile(
    r"(?:is|has|contains?|includes|requires|non|no|not|suitable for)\b.*"
    r"|.*(?:\bfree|\bsafe|proof|resistant|friendly|[a-z]{3}[ai]ble|less|[a-z]{3}[^e]ed(?<!included)(?<!required))"
    r"|(?:\w+ )?(?:organic|vegan|vegetarian|halal|kosher|handmade|lined|padded|sterile|recycled)"
)
_FLAG_OR_COUNT_NAME = re.compile(r".*\b(?:included|required)")  # "batteries included: 1"
_LETTERED_NAME = re.compile(
    r"\b(?:size|grade|type|class|width|fit|code|model|letter|initial|colou?r|axis|gauge|scale"
    r"|series|rating|version|variant|option|style|pole|unit|gender|sex|temp\w*|key|note)s?\b"
)
_UNDECIDED = re.compile(
    r"(?i)(?:vendor[ -])?(?:unknown|tb[acd]|n/?a|unspecified|undefined|pending|other|default"
    r"|generic|unbranded|various|varies|assorted|misc|optional|\?+)\.?"
)
_TITLES = frozenset({"title", "name", "product", "product name", "product title", "item name"})
_TITLES |= frozenset("titel produktname artikelname titre nom título titolo nome".split())
_KINDS = re.compile(
    r"(?:(?:custom |standardized |google )?product |item |sub ?)?(?:type|category|categories|kind)"
)
_MAKERS = frozenset("brand vendor manufacturer maker designer author publisher artist".split())
_MAKERS |= frozenset("marke hersteller marque fabricant marca merk".split())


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


def flag_of(pair: Pair) -> bool | None:
    """As `flag_value`, and also Y/N, T/F and 1/0 where the attribute shows that they are flags."""
    name, value = attribute_name(pair[0]), pair[1].strip().lower()
    if value not in _SHORT_FLAGS:
        return flag_value(value)
    is_flag = (
        _FLAG_NAME.fullmatch(name.rstrip("?"))
        or name.endswith("?")
        or (value not in ("1", "1.0") and _FLAG_OR_COUNT_NAME.fullmatch(name))
        or (value in "yntf" and not _LETTERED_NAME.search(name))
    )
    return _SHORT_FLAGS[value] if is_flag else None


def with_plain_flag(pair: Pair) -> Pair:
    """A flag as yes or no, unless it is such a word already. Any other pair stays as it is."""
    flag = flag_of(pair)
    if flag is None or pair[1].lower() in _FLAG_WORDS:
        return pair
    return pair[0], "yes" if flag else "no"


def is_undecided(value: str) -> bool:
    """Whether the value asserts nothing, as `unknown` and `TBC` do."""
    return bool(_UNDECIDED.fullmatch(value.strip()))


def benefit_subject(attribute: str) -> str | None:
    """`stoneware` for the attribute `benefit of stoneware`; None for any other attribute."""
    return attribute.removeprefix(BENEFIT) if attribute.startswith(BENEFIT) else None


def is_maker(attribute: str) -> bool:
    """Whether the attribute names who made or sells the product."""
    return attribute_name(attribute).removesuffix(" name") in _MAKERS


def is_kind(attribute: str) -> bool:
    """Whether the attribute says what kind of thing the product is."""
    return bool(_KINDS.fullmatch(attribute_name(attribute)))


def is_title(attribute: str) -> bool:
    """Whether the attribute names the product itself."""
    return attribute_name(attribute) in _TITLES


def title_of(pairs: Sequence[Pair]) -> str:
    return next((value for name, value in pairs if is_title(name)), "")
