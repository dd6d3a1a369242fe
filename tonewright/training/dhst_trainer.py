"""D-HST's batches, and validation by generating."""

import random
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import torch
from torch.utils.data import Dataset

from datasets_scripts.headlines.rewrites import Rewrite, draw_style_inputs, targets_by_category
from modeling_dhst.categories import ANY, fits, open_category

from .order import lay_out
from .trainer import BudgetedTrainer


def loosened(row: Rewrite) -> list[Rewrite]:
    """Two copies of the row with broader categories: its open category, and `ANY` structure."""
    return [replace(row, category=name) for name in (open_category(row.structure), ANY)]


class StyledBatches(Dataset[dict[str, Any]]):
    """`size` rows a step, each with `style_inputs` newly sampled headlines of its category.

    With probability `loosen`, a row is relabelled with a broader category (see `loosened`).
    """

    def __init__(
        self,
        rows: Sequence[Rewrite],
        size: int,
        steps: int,
        style_inputs: int,
        seed: int,
        loosen: float = 0.0,
    ) -> None:
        looser = [other for row in rows for other in loosened(row)] if loosen else []
        self._targets = targets_by_category([*rows, *looser])
        self._count, self._seed, self._loosen = style_inputs, seed, loosen
        self._rows = lay_out(
            [rows], size, steps, seed, lambda r: len(r.content + r.summary + r.target)
        )

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        row, rng = self._rows[index], random.Random(f"{self._seed} {index}")
        if rng.random() < self._loosen:
            row = rng.choice(loosened(row))
        drawn = draw_style_inputs(row, self._targets[row.category], self._count, rng)
        return vars(row) | {"style_inputs": drawn}


class DHSTTrainer(BudgetedTrainer):
    def prediction_step(
        self, model: Any, inputs: Any, prediction_loss_only: bool, ignore_keys: Any = None
    ) -> tuple[Any, Any, Any]:
        batch = self._prepare_inputs(inputs)
        with torch.no_grad():
            loss = self.model(**batch).loss_terms["generation"]
        longest = min(batch["labels"].shape[1] + 8, self.model.config.max_position_embeddings)
        asked = batch | {"labels": None}  # so that `generate()` keeps the rows' categories
        return loss, self.generated(asked, longest), batch["labels"]


class RewriteMetrics:
    """`compute_metrics` for rewrites that were asked for in their targets' categories."""

    def __init__(self, processor: Any, rows: Sequence[Rewrite]) -> None:
        self._processor, self._rows = processor, rows

    def __call__(self, prediction: Any) -> dict[str, float]:
        processor = self._processor
        texts = processor.batch_decode(prediction.predictions, skip_special_tokens=True)
        both = list(zip(texts, self._rows, strict=True))
        obeyed = fmean(fits(processor.structure_of(text), row.category) for text, row in both)
        reviews = (processor.review(r.content, text, r.summary, r.cut > 0) for text, r in both)
        passed = fmean(not review.faults for review in reviews)
        return {"structure_obeyed": obeyed, "guard_passed": passed, "score": (obeyed + passed) / 2}
