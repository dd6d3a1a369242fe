"""The notations in which public data-to-text sets and shop exports write pairs in one cell."""

import re

from modeling_styled2t.text_pairs import Pair, as_pairs

_ACT = re.compile(r"(?P<act>\w+)\((?P<slots>.*)\)", re.DOTALL)
_SLOT = re.compile(r"(?P<name>[^\[\],]+)\[(?P<value>[^\[\]]*)\]\s*(?:,|$)")
_LIST_SLOTS = frozenset({"genres", "platforms", "player_perspective"})  # in ViGGO
_CODE = re.compile(r"(?:^|,)([A-Za-z]\w*+)=")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_QUOTED_VALUES = re.compile(rf"{_QUOTED.pattern}(?:\|{_QUOTED.pattern})*+(?=,|\Z)")
ACT = "dialogue act"


def parse_slots(text: str) -> list[Pair]:
    """E2E's and Personage's `name[Aromi], area[riverside]`, and ViGGO's `inform(name[…])`.

    ViGGO's act becomes a pair, and a slot that it only asks about gets the value `?`.
    """
    text, pairs = text.strip(), []
    if act := _ACT.fullmatch(text):
        text, pairs = act["slots"].strip(), [(ACT, act["act"])]
    position = 0
    while position < len(text):
        slot = _SLOT.match(text, position)
        if not slot or not slot["name"].strip():
            raise ValueError(f"expected attribute[value] at {text[position : position + 30]!r}")
        name, value = slot["name"].strip(), slot["value"].strip() or "?"
        pairs += [(name, part) for part in (value.split(",") if name in _LIST_SLOTS else [value])]
        position = slot.end()
    return as_pairs(pairs)


def parse_advertisegen(text: str) -> list[Pair]:
    """AdvertiseGen's `属性#值*属性#值`. A `*` with no `#` after it is part of a value (`10*20`)."""
    pairs: list[Pair] = []
    for part in text.strip().split("*"):
        name, mark, value = part.partition("#")
        if mark and name.strip():
            pairs.append((name, value))
        elif pairs and not mark:
            pairs[-1] = (pairs[-1][0], f"{pairs[-1][1]}*{part}")
        else:
            raise ValueError(f"expected attribute#value at {part[:30]!r}")
    return list(dict.fromkeys(as_pairs(pairs)))


def parse_assignments(text: str) -> list[tuple[str, list[str]]]:
    """Magento's `material=Wool|Cotton,care=Wash cold, dry flat`, with values quoted or not.

    A comma with no `code=` after it is part of a value. Text before the first code is dropped.
    """
    found, start = [], 0
    while code := _CODE.search(text, start):
        if quoted := _QUOTED_VALUES.match(text, code.end()):
            values = [value.replace('""', '"') for value in _QUOTED.findall(quoted[0])]
            start = quoted.end()
        else:
            following = _CODE.search(text, code.end())
            start = following.start() if following else len(text)
            values = text[code.end() : start].split("|")
        found.append((code[1], [value.strip() for value in values if value.strip()]))
    return found
