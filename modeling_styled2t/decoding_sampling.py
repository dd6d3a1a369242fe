"""Sampling in which a row's text depends on its own seed, and not on its batch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessor

_MIN_P = 0.3


@dataclass(frozen=True)
class Start:
    """A row is decoded as `forced`, then with `sampled` tokens (None for all), then greedily."""

    forced: Sequence[int]
    sampled: int | None
    seed: int


class SeededChoice(LogitsProcessor):
    """Makes greedy decoding sample, among the tokens that are nearly as likely as the best.

    A token being copied has no close rival, so only the wording varies.
    """

    def __init__(self, starts: Sequence[Start]) -> None:
        self._starts = starts
        self._generators = [torch.Generator().manual_seed(start.seed) for start in starts]

    def draw(self, product: int, place: int, scores: Any) -> int | None:
        """The token for this place past the decoder's start, unless the best is to be taken."""
        start = self._starts[product]
        if place < len(start.forced):
            return start.forced[place]
        if start.sampled is not None and place >= len(start.forced) + start.sampled:
            return None
        best = scores.max()
        close = torch.as_tensor(scores >= best + math.log(_MIN_P)).nonzero().squeeze(1)
        totals = (torch.as_tensor(scores)[close] - float(best)).exp().cumsum(0).cpu()
        share = torch.rand((), generator=self._generators[product])
        return int(close[torch.searchsorted(totals, share * totals[-1])])

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores, copies = scores.clone(), len(scores) // len(self._starts)
        for row in range(len(scores)):
            drawn = self.draw(row // copies, input_ids.shape[1] - 1, scores[row])
            if drawn is not None:
                scores[row] = -torch.inf
                scores[row, drawn] = 0
        return scores
