"""The `datasets` builder of StyleD2T triplets.

As a script it writes a folder that plain `load_dataset` opens:

    python -m datasets_scripts.styled2t_dataset corpus -o prepared
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

import datasets

from datasets_scripts.prepared import PreparedBuilder, load_rows, run_script
from datasets_scripts.product_copy.samples import CORPUS, read_samples
from datasets_scripts.product_copy.shop_copy import ground
from datasets_scripts.product_copy.triplets import Triplet, make_triplets
from datasets_scripts.sources import Sources, data_files, named_sources
from modeling_styled2t.text_pairs import as_pairs

_TEXT = datasets.Value("string")


class StyleD2TDataset(PreparedBuilder):
    """(data, reference, target, style, plan) triplets, with no product in two splits.

    Args:
        sources: Files, folders, or `corpus` for ours.
        style: The voice of files that do not name one for each text.
        seed: For the drawn splits and references.
    """

    KIND = "styled2t"
    FEATURES = datasets.Features(
        id=_TEXT,
        data=datasets.List(datasets.List(_TEXT)),
        reference=_TEXT,
        target=_TEXT,
        style=_TEXT,
        plan=datasets.List(datasets.Value("int32")),
    )

    def __init__(
        self, sources: Sources = "corpus", style: str | None = None, seed: int = 0, **kwargs: Any
    ) -> None:
        self._style, self._seed = style, seed
        files = data_files(named_sources(sources, kwargs), CORPUS)
        super().__init__(files, (style, seed), **kwargs)

    def _make(self) -> tuple[dict[str, list[Triplet]], Counter[str]]:
        samples = [sample for file in self.files for sample in read_samples(file, self._style)]
        samples, mended = ground(samples)
        splits, dropped = make_triplets(samples, self._seed)
        return splits, mended + dropped


def load_triplets(
    sources: Sequence[str], style: str | None = None, seed: int = 0
) -> dict[str, list[Triplet]]:
    return {
        name: [Triplet(**{**row, "data": as_pairs(row["data"])}) for row in rows]
        for name, rows in load_rows(StyleD2TDataset, sources, style=style, seed=seed).items()
    }


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Write StyleD2T triplets as a dataset folder.")
    parser.add_argument("--style", help="the voice of files that do not name one for each text")
    return run_script(parser, argv, StyleD2TDataset)


if __name__ == "__main__":
    sys.exit(main())
