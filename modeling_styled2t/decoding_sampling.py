"""Sampling in which a row's text depends on its own seed, and not on its batch."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from transformers import LogitsProcessor

_MIN_P = 0.3  # a token is drawn only if it is at least this likely, relative to the best
_NEGLIGIBLE = 12.0  # logits below the best, past which a token adds nothing to the softmax


@dataclass(frozen=True)
class Step:
    """One token of a text, with the tokens that could have been drawn in its place."""

    token: int
    log_prob: float
    chances: Mapping[int, float]  # relative to the best token's, in the order of their ids


@dataclass(frozen=True)
class Sampling:
    """Sample a row's first `tokens` tokens (None for all), and decode the rest greedily."""

    tokens: int | None
    seed: int

    def draw(self, generator: random.Random, place: int, chances: Mapping[int, float]) -> int:
        if self.tokens is None or place <= self.tokens:
            return generator.choices(list(chances), list(chances.values()))[0]
        return max(chances, key=chances.__getitem__)

    def repeats(self, steps: Sequence[Step]) -> bool:
        """Whether, from the same input, this would write the text that took these steps."""
        generator = random.Random(self.seed)
        return bool(steps) and all(
            self.draw(generator, place, step.chances) == step.token
            for place, step in enumerate(steps, 1)
        )


class SeededChoice(LogitsProcessor):
    """Turns greedy decoding into min-p sampling, among tokens nearly as likely as the best.

    A token being copied has no close rival, so only the wording varies. `steps` keeps each row's
    choices.
    """

    def __init__(self, rows: Sequence[Sampling], start: int) -> None:
        self._rows, self._start = rows, start
        self._generators = [random.Random(row.seed) for row in rows]
        self.steps: list[list[Step]] = [[] for _ in rows]

    def choose(self, row: int, place: int, scores: np.ndarray) -> int:
        """The token at this position. Position 0 is always the start token."""
        if not place:
            return self._start
        best = scores.max()
        ids = np.flatnonzero(scores >= best - _NEGLIGIBLE)
        chances = np.exp(scores[ids] - best)
        likely = chances >= _MIN_P
        drawable = dict(zip(ids[likely].tolist(), chances[likely].tolist(), strict=True))
        return self.choose_among(row, place, drawable, float(chances.sum()))

    def choose_among(self, row: int, place: int, chances: Mapping[int, float], total: float) -> int:
        """`total` is the sum of all tokens' chances, with those that are too small to be drawn."""
        token = self._rows[row].draw(self._generators[row], place, chances)
        self.steps[row].append(Step(token, math.log(chances[token] / total), chances))
        return token

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        rows, place = scores.float().cpu().numpy(), input_ids.shape[1] - 1
        chosen = torch.full_like(scores, -torch.inf)
        for row in range(len(rows)):
            chosen[row, self.choose(row, place, rows[row])] = 0
        return chosen
