"""Algorithm 1's style-balanced batches."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from torch.utils.data import Dataset

from datasets_scripts.product_copy.triplets import Triplet, by_style, draw_reference
from modeling_styled2t.collating_styled2t import StyleD2TCollator

from .order import lay_out


def _length(triplet: Triplet) -> int:
    return len(triplet.target) + sum(len(name) + len(value) + 8 for name, value in triplet.data)


class BalancedBatches(Dataset[Triplet]):
    """Every run of `per_style` times the number of styles rows has each style equally often.

    Args:
        targets: The triplets to learn.
        references: The triplets whose texts serve as references, drawn anew for each use.
        per_style: Rows of each style in one step, over all ranks and accumulated batches.
        shares: Styles that count several times over, as if they were so many styles.
        vary: Changes a triplet at random before use.
        reference_rate: The share of rows that get a reference. The others take their style's
            stored centre, which spares the style encoder a pass.
    """

    def __init__(
        self,
        targets: Sequence[Triplet],
        references: Sequence[Triplet],
        per_style: int,
        steps: int,
        seed: int,
        vary: Callable[[Triplet, random.Random], Triplet] | None = None,
        shares: Mapping[str, int] | None = None,
        reference_rate: float = 1.0,
    ) -> None:
        self._reference_rate = reference_rate
        self._references, self._seed, self._vary = by_style(references), seed, vary
        styles = by_style(targets).items()
        groups = [rows for style, rows in styles for _ in range((shares or {}).get(style, 1))]
        self._rows = lay_out(groups, per_style, steps, seed, _length)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Triplet:
        rng = random.Random(f"{self._seed} {index}")
        triplet = self._rows[index]
        reference = draw_reference(triplet, self._references[triplet.style], rng)
        varied = self._vary(triplet, rng) if self._vary else triplet
        return replace(varied, reference=reference if rng.random() < self._reference_rate else "")


def encode_triplets(processor: Any, triplets: Sequence[Triplet]) -> dict[str, Any]:
    return StyleD2TCollator(processor)(list(map(vars, triplets)))
