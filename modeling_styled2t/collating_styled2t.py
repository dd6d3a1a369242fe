"""Batches for a stock Trainer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .processing_styled2t import StyleD2TProcessor
from .text_mentions import mention_order


@dataclass(frozen=True)
class StyleD2TCollator:
    """Makes a batch of `StyleD2TDataset`'s rows.

    A row needs `data`, and to be learned, `target`. It may have a `style`, a `reference` and a
    `plan`. Without a plan, the order in which the target states the pairs is taken.
    """

    processor: StyleD2TProcessor

    def __call__(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        if "data" not in rows[0]:
            raise ValueError(
                f"A row needs its product under `data`, and this one has {list(rows[0])}. "
                "StyleD2TDataset makes such rows from a catalogue."
            )
        batch = self.processor(
            data=[row["data"] for row in rows],
            reference=[row.get("reference") for row in rows],
            style=[row.get("style") for row in rows],
            plan=list(map(self._plan, rows)),
            target=[row["target"] for row in rows] if "target" in rows[0] else None,
        )
        return dict(batch)

    def _plan(self, row: Mapping[str, Any]) -> Sequence[int] | None:
        if row.get("plan") is None and "target" in row:
            return mention_order(row["target"], self.processor.pairs_of(row["data"]))
        return row.get("plan")
