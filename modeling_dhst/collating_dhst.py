"""Batches for a stock Trainer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .processing_dhst import DHSTProcessor


@dataclass(frozen=True)
class DHSTCollator:
    """Makes a batch of `DHSTDataset`'s rows.

    A row needs `content`, and to be learned, `target`, `category` and `style_inputs`. It may have
    a `summary` and a `cut`.

    Args:
        processor: The model's processor.
        style_inputs: The most style inputs to read for a row, as in the model's config.
        with_targets: Without the targets, the model trains only its style predictor.
    """

    processor: DHSTProcessor
    style_inputs: int = 2
    with_targets: bool = True

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        taught = "target" in rows[0]
        needed = ("content", "category", "style_inputs") if taught else ("content",)
        if missing := [name for name in needed if name not in rows[0]]:
            raise ValueError(
                f"A row needs {missing}, and this one has {list(rows[0])}. DHSTDataset makes such "
                "rows from headlines."
            )
        batch = self.processor(
            text=[row["content"] for row in rows],
            structure=[row.get("category") for row in rows],
            style_inputs=[r["style_inputs"][: self.style_inputs] for r in rows] if taught else None,
            target=[row["target"] for row in rows] if taught and self.with_targets else None,
            summary=[row.get("summary") or "" for row in rows],
            cut=[row.get("cut") or 0 for row in rows],
        )
        return dict(batch)
