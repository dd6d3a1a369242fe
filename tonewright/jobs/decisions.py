"""An editor's decisions, and the file that keeps them. docs/describing.md gives its format."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from modeling_styled2t.text_pairs import Pair, as_pairs
from tonewright_io.atomic import append_json_lines
from tonewright_io.errors import InputError
from tonewright_io.fields import Field

FORMAT_VERSION = 1
_HEADER = {"format": "tonewright-decisions", "format_version": FORMAT_VERSION}


class Verdict(StrEnum):
    APPROVED = "approved"
    EDITED = "edited"
    KEPT = "kept"  # the new text is rejected, and the old one stays
    UNDECIDED = "undecided"  # takes an earlier decision back


@dataclass(frozen=True)
class Decision:
    product: str  # its key, as `tasks.product_keys` gives it
    verdict: Verdict
    facts: list[Pair] = field(default_factory=list)  # the product's own, when it was decided
    texts: Mapping[Field, str] = field(default_factory=dict)  # the new cells
    old: Mapping[Field, str] = field(default_factory=dict)  # the shop's cells that they build on
    replaces: Mapping[Field, str] = field(default_factory=dict)  # the cells of the day, if others
    added: list[dict[str, str]] = field(default_factory=list)  # the phrasebook's phrases in them

    def changed_facts(self, pairs: Iterable[Pair]) -> str:
        """How these facts differ from the decision's, in words. Their order does not count."""
        then, now = dict.fromkeys(self.facts), dict.fromkeys(pairs)
        changes = [f"no longer {': '.join(pair)}" for pair in then if pair not in now]
        return "; ".join(changes + [f"now {': '.join(pair)}" for pair in now if pair not in then])


def _decision(entry: Any) -> Decision:
    def cells(name: str) -> dict[Field, str]:
        found = {Field(key): text for key, text in entry.get(name, {}).items()}
        if not all(isinstance(text, str) for text in found.values()):
            raise TypeError(f"{name} may hold only text")
        return found

    added = [
        {key: str(one[key]) for key in ("for", "phrase", "source")}
        for one in entry.get("added", [])
    ]
    texts = {name: cells(name) for name in ("texts", "old", "replaces")}
    verdict, facts = Verdict(entry["verdict"]), as_pairs(entry.get("facts", []))
    return Decision(str(entry["product"]), verdict, facts, **texts, added=added)


def _check_header(line: bytes, path: Path) -> None:
    try:
        header = json.loads(line)
        is_ours, version = header["format"] == _HEADER["format"], header["format_version"]
    except (ValueError, KeyError, TypeError):
        is_ours, version = False, None
    if not is_ours:
        raise InputError(f"{path} is no decisions file. Download one from the studio's desk.")
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has format_version {version}. Upgrade Tonewright to read it.")


def read_decisions(path: Path) -> dict[str, Decision]:
    """Each product's latest decision."""
    try:
        header, *lines = path.read_bytes().split(b"\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error
    _check_header(header, path)
    latest = {}
    for number, line in enumerate(lines, 2):
        try:
            if line.strip():
                decision = _decision(json.loads(line))
                latest[decision.product] = decision
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            was_cut_short = number == len(lines) + 1 and not line.rstrip().endswith(b"}")
            if not was_cut_short:
                raise InputError(
                    f"{path}, line {number}: this is no decision ({error}). Mend or delete it."
                ) from error
    return latest


def append_decisions(path: Path, decisions: Iterable[Decision]) -> None:
    """They are on the disk when this returns. A new file gets its header."""
    is_new = not path.exists() or not path.stat().st_size
    append_json_lines(path, [*[_HEADER] * is_new, *map(asdict, decisions)])
