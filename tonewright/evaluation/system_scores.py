"""One system's scores, and optionally a comparison with a second system, as plain data."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

from tonewright_io.errors import InputError

from .. import __version__
from .bootstrap import SAMPLES, compare, interval
from .measures import measures
from .system_outputs import Item


def _paired(items: Sequence[Item], others: Sequence[Item]) -> list[Item]:
    """The other system's items, in the order of the first's."""
    if len(items) != len(others):
        raise InputError(
            f"The systems have {len(items)} and {len(others)} outputs. Give both the same inputs."
        )
    if all(a.input == b.input for a, b in zip(items, others, strict=True)):
        return list(others)
    found = {(other.input, other.style): other for other in others}
    for number, item in enumerate(items, 1):
        if (item.input, item.style) not in found:
            raise InputError(f"The second system has no output for input {number}. Add it.")
    return [found[item.input, item.style] for item in items]


def report(
    items: Sequence[Item],
    against: Sequence[Item] | None = None,
    protocol: str | None = None,
    synonyms: Mapping[str, Sequence[str]] | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    others = None if against is None else _paired(items, against)
    own, signature = measures(items, protocol, synonyms)
    if not own:
        raise InputError("There is nothing to score against. Pass --gold, or add the inputs.")
    if synonyms:
        table = json.dumps(synonyms, sort_keys=True).encode()
        signature.append(f"synonyms:{hashlib.sha256(table).hexdigest()[:8]}")
    signature += [f"items:{len(items)}", f"bootstrap:{SAMPLES}", f"seed:{seed}"]
    result: dict[str, Any] = {name: round(measure.score, 2) for name, measure in own.items()}
    result["intervals"] = {name: interval(measure, seed) for name, measure in own.items()}
    if others is not None:
        theirs = measures(others, protocol, synonyms)[0]
        result["against"] = {
            name: {"score": round(theirs[name].score, 2), **compare(own[name], theirs[name], seed)}
            for name in own
            if name in theirs
        }
    return result | {
        "items": len(items),
        "signature": "|".join([*signature, f"version:{__version__}"]),
    }
