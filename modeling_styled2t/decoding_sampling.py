"""Sampling in which a row's text depends on its own seed, and not on its batch."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from transformers import LogitsProcessor

_MIN_P = 0.3  # a token is drawn only if it is at least this likely, relative to the best
_NEGLIGIBLE = 12.0  # logits below the best, past which a token adds nothing to the softmax


@dataclass(frozen=True)
class Sampling:
    """Sample a row's first `tokens` tokens (None for all), and decode the rest greedily."""

    tokens: int | None
    seed: int


class SeededChoice(LogitsProcessor):
    """Turns greedy decoding into min-p sampling, among tokens nearly as likely as the best.

    A token being copied has no close rival, so only the wording varies. `log_probs` keeps each
    row's chosen tokens' log-probabilities, for the ranker.
    """

    def __init__(self, rows: Sequence[Sampling], start: int) -> None:
        self._rows, self._start = rows, start
        self._generators = [random.Random(row.seed) for row in rows]
        self.log_probs: list[list[float]] = [[] for _ in rows]

    def choose(self, row: int, place: int, scores: np.ndarray) -> int:
        """The token at this position. Position 0 is always the start token."""
        if not place:
            return self._start
        ids = np.flatnonzero(scores >= scores.max() - _NEGLIGIBLE)
        chances = np.exp(scores[ids] - scores[ids].max())
        most, at = self._rows[row].tokens, int(chances.argmax())
        if most is None or place <= most:
            totals = np.where(chances >= _MIN_P, chances, 0).cumsum()
            at = int(totals.searchsorted(self._generators[row].random() * totals[-1], "right"))
        self.log_probs[row].append(math.log(chances[at] / chances.sum()))
        return int(ids[at])

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        rows, place = scores.float().cpu().numpy(), input_ids.shape[1] - 1
        chosen = torch.full_like(scores, -torch.inf)
        for row in range(len(rows)):
            chosen[row, self.choose(row, place, rows[row])] = 0
        return chosen
