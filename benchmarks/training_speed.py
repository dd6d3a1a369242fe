"""Rows a minute of StyleD2T's training step on one thread, with and without each saving.

    python -m benchmarks.training_speed -o benchmarks/results/training-speed.json

It counts CPU seconds, so other work on the machine matters little.
"""

import argparse
import time
from pathlib import Path

import torch
from transformers import AutoTokenizer

from benchmarks.papers.workspace import BART, hardware
from benchmarks.reporting import report
from datasets_scripts.product_copy.samples import WOVEN
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t import StyleD2TModel, StyleD2TProcessor
from tonewright.checkpoints.adapters import add_lora, lora_settings
from tonewright.training.batches import BalancedBatches, encode_triplets
from tonewright.training.precision import fast_frozen_layers, has_bfloat16

_STEPS = 8
# Sampled vocabulary, share of rows with a reference, int8.
_SETTINGS = {
    "none": (None, 1.0, False),
    "sampled output layer": (8000, 1.0, False),
    "and a reference for one row in four": (8000, 0.25, False),
    "and frozen layers in int8": (8000, 0.25, True),
}
_PER_STYLE = 2


def rows_a_minute(rows: list[Triplet], sampled: int | None, rate: float, int8: bool) -> int:
    styles = sorted({row.style for row in rows})
    model = StyleD2TModel.from_backbone(
        BART, styles=styles, planner="selecting", sampled_vocabulary=sampled, dropout=0.0
    ).train()
    add_lora(model, lora_settings(model, 32))
    processor = StyleD2TProcessor(AutoTokenizer.from_pretrained(BART), styles)
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], fused=True)
    batches = BalancedBatches(rows, rows, _PER_STYLE, 32, seed=0, reference_rate=rate)
    size, seconds = _PER_STYLE * len(styles), 0.0
    with fast_frozen_layers(model, has_bfloat16(), int8):
        for step in range(_STEPS + 1):
            start = time.process_time()
            batch = encode_triplets(processor, [batches[step * size + at] for at in range(size)])
            with torch.autocast("cpu", enabled=has_bfloat16()):
                loss = model(**batch).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            seconds += (time.process_time() - start) * (step > 0)  # the first warms up
    return round(60 * _STEPS * size / seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path)
    output = parser.parse_args().output
    torch.set_num_threads(1)
    rows = load_triplets([str(WOVEN)])["train"]
    rates = {name: rows_a_minute(rows, *settings) for name, settings in _SETTINGS.items()}
    report({"rows_a_minute": rates, "hardware": hardware()}, output)


if __name__ == "__main__":
    main()
