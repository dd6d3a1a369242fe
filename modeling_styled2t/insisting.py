"""Lexically constrained decoding, for a pair that the model has twice failed to state.

The attribute and then the value must come before the sentence ends. The model writes the words
around them, under a pull toward the next phrase that grows with every token.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessor

from .text_pairs import Pair, flag_value, is_maker, is_title

Phrase = Sequence[Sequence[int]]  # the ids of each of its spellings
_PULL = 2.5  # logits, for each token since the last phrase
_LONGEST_WAIT = 7
_UNIT = re.compile(r"(.+?) ?[(\[]([^()]+)[)\]]")


@dataclass(frozen=True)
class Demand:
    """The phrases that must follow a row's first `start` ids; with `at_once`, straight away."""

    phrases: Sequence[Phrase]
    start: int
    at_once: bool = False


def phrases_of(pairs: Sequence[Pair], name_of: Callable[[str], str]) -> list[str]:
    """What a sentence on one attribute's values must hold, in order."""
    attribute, values = pairs[0][0], [value for _, value in pairs]
    if is_title(attribute) or is_maker(attribute):
        return values
    if flag_value(values[0]) is not None:
        return [name_of(attribute)]
    unit = _UNIT.fullmatch(attribute)
    if unit and re.fullmatch(r"[\d.,\s–-]+", values[-1]):  # as in `Weight (kg): 1.5`
        return [name_of(unit[1]), *values[:-1], f"{values[-1]} {unit[2]}"]
    return [name_of(attribute), *values]


def _progress(ids: list[int], phrases: Sequence[Phrase]) -> tuple[list[list[int]], int]:
    """What may come next of the first missing phrase, and how long it has waited; -1 if begun."""
    for phrase in phrases:
        forms = list(map(list, phrase))
        ends = [at + len(f) for f in forms for at in range(len(ids)) if ids[at : at + len(f)] == f]
        if not ends:
            begun = [(n, f) for f in forms for n in range(1, len(f)) if ids[-n:] == f[:n]]
            return ([max(begun)[1][max(begun)[0] :]], -1) if begun else (forms, len(ids))
        ids = ids[min(ends) :]
    return [], 0


def keep_only(scores: Any, ids: list[int]) -> None:
    """In place. One of `ids` is then the best, even if all were refused."""
    kept = scores[ids].clip(min=-1e4)
    scores[:] = -torch.inf
    scores[ids] = kept


class Insistence(LogitsProcessor):
    """Each row's demand must be met before any of the ids `ends`."""

    def __init__(self, demands: Sequence[Demand], ends: Sequence[int]) -> None:
        self._demands, self._ends = demands, list(ends)

    def steer(self, row: int, ids: list[int], scores: Any) -> None:
        """Change one row's scores in place. They may be a tensor or a NumPy array."""
        demand = self._demands[row]
        written = ids[demand.start :]
        rests, waited = _progress(written, demand.phrases)
        if not rests or len(ids) < demand.start:
            return
        wanted = list({rest[0] for rest in rests})
        if waited < 0 or waited >= _LONGEST_WAIT or (demand.at_once and not written):
            keep_only(scores, wanted)
            return
        of_ends, scores[self._ends] = scores[self._ends], -torch.inf
        scores[wanted] += _PULL * waited
        if scores.max() == -torch.inf:  # the guard left only a full stop, inside a value
            scores[self._ends] = of_ends

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores = scores.clone()
        for row, ids in enumerate(input_ids.tolist()):
            self.steer(row, ids, scores[row])
        return scores
