"""Eq. 17: the four conditions under which a generated text becomes a pseudo triplet."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from datasets_scripts.product_copy.triplets import Triplet
from modeling_styled2t.text_mentions import coverage

from .recipe import StyleD2TRecipe

_START, _END = -1, -2


class NgramModel:
    """A 5-gram model over token ids, with Witten-Bell interpolation down to a uniform one."""

    def __init__(self, texts: Iterable[Sequence[int]], vocabulary: int, order: int = 5) -> None:
        self._order, self._vocabulary = order, vocabulary
        self._followers: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
        for ids in texts:
            for context, token in self._steps(ids):
                for start in range(order):
                    self._followers[context[start:]][token] += 1

    def _steps(self, ids: Sequence[int]) -> list[tuple[tuple[int, ...], int]]:
        size = self._order - 1
        padded = (*[_START] * size, *ids, _END)
        return [(padded[at - size : at], padded[at]) for at in range(size, len(padded))]

    def probability(self, context: tuple[int, ...], token: int) -> float:
        result = 1 / self._vocabulary
        for start in reversed(range(len(context) + 1)):
            if seen := self._followers.get(context[start:]):
                result = (seen[token] + len(seen) * result) / (seen.total() + len(seen))
        return result

    def perplexity(self, ids: Sequence[int]) -> float:
        logs = [math.log(self.probability(*step)) for step in self._steps(ids)]
        return math.exp(-sum(logs) / len(logs))


@dataclass(frozen=True)
class Gate:
    tokenize: Callable[[str], Sequence[int]]
    perplexity: Callable[[Sequence[int]], float]
    classify: Callable[[list[str]], list[str]]
    min_length: float
    max_length: float
    max_perplexity: float
    min_coverage: float

    def conditions(self, triplet: Triplet) -> dict[str, bool]:
        """Eq. 17's τ is 1 when all of these hold."""
        ids = self.tokenize(triplet.target)
        return {
            "length": self.min_length < len(ids) < self.max_length,
            "perplexity": self.perplexity(ids) < self.max_perplexity,
            "style": self.classify([triplet.target]) == [triplet.style],
            "coverage": coverage(triplet.target, triplet.data) > self.min_coverage,
        }


def fit_gate(
    triplets: Sequence[Triplet],
    tokenize: Callable[[str], Sequence[int]],
    classify: Callable[[list[str]], list[str]],
    recipe: StyleD2TRecipe,
) -> Gate:
    """Limits that the recipe leaves open come from the training texts' percentiles."""
    texts = [tokenize(triplet.target) for triplet in triplets]
    vocabulary = len({id_ for ids in texts for id_ in ids}) + 2
    low, high = np.percentile([len(ids) for ids in texts], [0.5, 99.5])
    shortest, longest = recipe.pseudo_length or (float(low) - 1, float(high) + 1)
    limit = recipe.pseudo_perplexity
    if limit is None:  # a model finds its own training texts too likely, so hold some out
        held = set(list(dict.fromkeys(triplet.id for triplet in triplets))[::10][:100])
        is_held = [triplet.id in held for triplet in triplets]
        rest = NgramModel((t for t, out in zip(texts, is_held, strict=True) if not out), vocabulary)
        scores = [rest.perplexity(t) for t, out in zip(texts, is_held, strict=True) if out]
        limit = float(np.percentile(scores, 90))
    perplexity = NgramModel(texts, vocabulary).perplexity
    return Gate(tokenize, perplexity, classify, shortest, longest, limit, recipe.pseudo_coverage)
