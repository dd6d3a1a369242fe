"""The options of one call of the pipeline. `StyleD2TPipeline` describes them."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .processing_styled2t import LAYOUTS


def seed_of(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:7], "big")


def as_texts(value: str | Sequence[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


@dataclass(frozen=True)
class Options:
    style: str | None = None
    reference: str | Sequence[str] | None = None
    plan: Sequence[int] | None = None
    keep_order: bool = False
    layout: str | None = None
    phrasebook: Any = None
    guard: bool = True
    candidates: int = 4
    alternatives: int = 0
    ban: str | Sequence[str] = ()
    max_chars: int | None = None
    seed: int = 0
    generation: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.style is not None and self.reference:
            raise ValueError("Pass a style or a reference, not both.")
        if self.layout not in (None, *LAYOUTS):
            raise ValueError(f"layout is one of {LAYOUTS}, not {self.layout!r}.")
        if self.generation.get("num_return_sequences", 1) != 1:
            raise ValueError("For several texts of a product, pass alternatives.")
        if self.candidates < 1 or self.alternatives < 0 or (self.max_chars or 1) < 1:
            raise ValueError("candidates and max_chars must be 1 or more, alternatives 0 or more.")
        if not all(phrase.strip() for phrase in as_texts(self.ban)):
            raise ValueError("A banned phrase is empty. Give a word or a phrase.")

    @property
    def is_deterministic(self) -> bool:
        """Whether the user's own decoding would give every candidate the same text."""
        own = self.generation.keys() & {"do_sample", "num_beams"}
        return bool(own) and not self.generation.get("do_sample")
