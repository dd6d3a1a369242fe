"""Sampling in which a row's text depends on its own seed, and not on its batch."""

from collections.abc import Sequence
from dataclasses import dataclass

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

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores, copies = scores.clone(), len(scores) // len(self._starts)
        place = input_ids.shape[1] - 1  # past the decoder's start
        for row in range(len(scores)):
            start, generator = self._starts[row // copies], self._generators[row // copies]
            if place < len(start.forced):
                scores[row] = -torch.inf
                scores[row, start.forced[place]] = 0
            elif start.sampled is None or place < len(start.forced) + start.sampled:
                odds = (scores[row] - scores[row].max()).exp()
                close = (odds >= _MIN_P).nonzero().squeeze(1)
                totals = odds[close].cumsum(0).cpu()
                drawn = torch.searchsorted(totals, torch.rand((), generator=generator) * totals[-1])
                scores[row, close[drawn]] = scores[row].max() + 1
        return scores
