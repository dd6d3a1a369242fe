"""A product as an editor types it: one `name: value` a line."""

import re
from collections.abc import Sequence

from modeling_styled2t.text_pairs import Pair, as_pairs

_LINE = re.compile(r"((?:\\.|[^:：\t\\])+)[:：\t](.*)")  # a tab, as pasted from a spreadsheet


def read_typed(text: str) -> list[Pair]:
    pairs = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        found = _LINE.fullmatch(line)
        if line and not (found and found[2].strip()):
            raise ValueError(
                f"Line {number}, {line!r}, needs a name and a value, as in color: blue"
            )
        pairs += [(re.sub(r"\\(.)", r"\1", found[1]), found[2])] if found else []
    if not pairs:
        raise ValueError("Type some attributes first, as in color: blue")
    return as_pairs(pairs)


def as_typed(pairs: Sequence[Pair]) -> str:
    """A colon within a name gets a backslash."""
    names = (re.sub(r"([:：\\])", r"\\\1", " ".join(name.split())) for name, _ in pairs)
    return "\n".join(f"{name}: {value}" for name, (_, value) in zip(names, pairs, strict=True))
