"""The options of one call of the pipeline. `DHSTPipeline` describes them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .ranking_clicks import ClickRanker
from .structures import split_words


@dataclass(frozen=True)
class Options:
    candidates: int
    guard: bool
    gamma: float
    ranker: str | None
    min_score: float | None
    structure: str | None = None
    clicks: ClickRanker | None = None
    case: str | None = None
    max_chars: int | None = None
    alternatives: int = 0
    skip: str | Sequence[str] = ()
    ban: str | Sequence[str] = ()
    explain: bool = False
    seed: int = 0
    generation: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.case not in (None, "title", "sentence"):
            raise ValueError(f"case is 'title' or 'sentence', not {self.case!r}.")
        if not 0 <= self.gamma <= 1:
            raise ValueError(f"gamma lies between 0 and 1, not {self.gamma}.")
        if self.candidates < 1 or self.alternatives < 0 or (self.max_chars or 1) < 1:
            raise ValueError("candidates and max_chars must be 1 or more, alternatives 0 or more.")
        if "num_return_sequences" in self.generation:
            raise ValueError("For several rewrites of a headline, pass alternatives.")
        self.skipping("")
        self.banned("")

    def banned(self, text: str) -> list[str]:
        phrases = [self.ban] if isinstance(self.ban, str) else self.ban
        if not all(phrase.strip() for phrase in phrases):
            raise ValueError("A banned phrase is empty. Give a word or a phrase.")
        words = " ".join(["", *split_words(text.lower()), ""])
        return [p for p in phrases if " ".join(["", *split_words(p.lower()), ""]) in words]

    def skipping(self, text: str) -> list[str]:
        patterns = [self.skip] if isinstance(self.skip, str) else self.skip
        try:
            return [pattern for pattern in patterns if re.search(pattern, text, re.IGNORECASE)]
        except re.error as error:
            raise ValueError(
                f"skip {error.pattern!r} is no regular expression: {error}."
            ) from error
