"""Find columns by pattern, and those that belong together: names and values, units, locales."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from modeling_styled2t.text_pairs import attribute_name

from ..formats.rows import column_key
from . import column_words as words

_LOCALE = re.compile(r"(?i)[-_ .:(\[]+([a-z]{2}(?:[-_][a-z]{2})?)[)\]]?$")
_LANGUAGES = frozenset(
    "en de fr es it nl pt pl sv da no nb fi cs ja zh ko ru tr ar el hu ro".split()
)
_UNIT_COLUMN = re.compile(r"(.+?)(?:unit(?:ofmeasure(?:ment)?)?s?|uom|einheit|unite)")
_DIMENSIONS = ("length", "width", "height", "depth", "diameter")
_NUMBERED = re.compile(rf"(?:{words.OPTION})\D*(\d+)")


@lru_cache(maxsize=4096)
def _pattern(pattern: str) -> re.Pattern[str]:
    pieces = re.split(r"([*#])", pattern)
    wild = {"*": ".*", "#": r"(?:(\d+))"}
    return re.compile("".join(wild.get(piece) or re.escape(column_key(piece)) for piece in pieces))


def match(pattern: str, column: str) -> re.Match[str] | None:
    """Letter case and punctuation do not count. `#` stands for a number, and `*` for anything."""
    return _pattern(pattern).fullmatch(column_key(column))


def matching(patterns: Iterable[str], names: Mapping[str, str] | Sequence[str]) -> list[str]:
    """The columns that match, in the patterns' order. `names` may give each a name to match by."""
    named = names if isinstance(names, Mapping) else {column: column for column in names}
    found = (column for p in patterns for column, name in named.items() if match(p, name))
    return list(dict.fromkeys(found))


@lru_cache(maxsize=4096)
def plain_name(column: str) -> str:
    """Lower-case words with no accents, as `column_words` has them."""
    letters = unicodedata.normalize("NFKD", attribute_name(column))
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(re.findall(r"[^\W\d]+|\d+", bare))


def numbered_pairs(name: str, value: str, names: Mapping[str, str]) -> dict[str, str]:
    """For each column that matches `value`, the one with its number that matches `name`."""
    by_number = {m.groups(): column for column, own in names.items() if (m := match(name, own))}
    values = {column: m.groups() for column, own in names.items() if (m := match(value, own))}
    return {column: by_number[number] for column, number in values.items() if number in by_number}


def guess_numbered_pairs(columns: Iterable[str]) -> dict[str, str]:
    """As `numbered_pairs`, for names such as `Option 1 Name` and `Attribut 1 Wert(e)`."""
    names, values = {}, {}
    for column in columns:
        if found := _NUMBERED.search(plain := plain_name(column)):
            group = found[0][:4], found[1]  # options and attributes are numbered apart
            if words.OPTION_VALUE.search(plain):
                values[column] = group
            elif words.OPTION_NAME.search(plain):
                names[group] = column
    return {column: names[group] for column, group in values.items() if group in names}


def unit_columns(names: Mapping[str, str]) -> dict[str, str]:
    """For each measure whose unit has a column of its own, that column."""
    by_key = {column_key(name): column for column, name in names.items()}
    units: dict[str, str] = {}
    for key, column in by_key.items():
        if found := _UNIT_COLUMN.fullmatch(key):
            measures = [found[1], f"{found[1]}value"]
            if found[1] in ("dimension", "dimensions", "length"):
                measures += [name for name in _DIMENSIONS if f"{name}unit" not in by_key]
            units |= {by_key[measure]: column for measure in measures if measure in by_key}
    if currency := by_key.get("currency") or by_key.get("currencycode"):
        units |= {column: currency for key, column in by_key.items() if key.endswith("price")}
    return units


def preferred_locale(locales: Iterable[str]) -> str | None:
    """English, in which the starter writes, or else the first."""
    return min(locales, key=lambda locale: not locale.lower().startswith("en"), default=None)


def without_locales(columns: Sequence[str]) -> dict[str, str]:
    """Each column's name less its locale, as `name` for `name_en`. Other locales are left out.

    Only a suffix that a title or a description has is a locale: `size_it` may be Italian sizing.
    """
    split = {c: (c[: m.start()], m[1].lower()) for c in columns if (m := _LOCALE.search(c))}
    locales = [
        locale
        for name, locale in split.values()
        if locale[:2] in _LANGUAGES
        and (
            words.TITLE.fullmatch(plain_name(name)) or words.DESCRIPTION.fullmatch(plain_name(name))
        )
    ]
    chosen, keys = preferred_locale(locales), set(map(column_key, columns))
    names = {}
    for column in columns:
        name, locale = split.get(column, (column, ""))
        if locale not in locales or name.lower().endswith("size"):
            names[column] = column
        elif locale == chosen and column_key(name) not in keys:
            names[column] = name
    return names
