"""The `datasets` builder of D-HST's pseudo-parallel pairs.

As a script it writes a folder that plain `load_dataset` opens:

    python -m datasets_scripts.dhst_dataset headlines.csv -o prepared
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

import datasets

from datasets_scripts.headlines.engagement import style_bias
from datasets_scripts.headlines.rewrites import PairSettings, Rewrite, make_rewrites
from datasets_scripts.headlines.style_corpus import CORPUS, read_examples
from datasets_scripts.prepared import PreparedBuilder, load_rows, run_script
from datasets_scripts.sources import TABLE_SUFFIXES, Sources, data_files, named_sources
from modeling_dhst.categories import is_open
from modeling_dhst.structures import Tagger

_TEXT = datasets.Value("string")


class DHSTDataset(PreparedBuilder):
    """(content, style inputs, target) rows, with no headline in two splits.

    Args:
        sources: Files, folders, or `corpus` for ours.
        chunker: A function from words to BIO tags, in place of our chunker.
        Any field of `PairSettings`.
    """

    KIND = "dhst"
    FEATURES = datasets.Features(
        id=_TEXT,
        content=_TEXT,
        target=_TEXT,
        structure=_TEXT,
        category=_TEXT,
        style_inputs=datasets.List(_TEXT),
        style_score=datasets.Value("float64"),
        summary=_TEXT,
        cut=datasets.Value("int32"),
    )

    def __init__(
        self, sources: Sources = "corpus", chunker: Tagger | None = None, **kwargs: Any
    ) -> None:
        own = {f.name: kwargs.pop(f.name) for f in fields(PairSettings) if f.name in kwargs}
        self._settings, self._chunker = PairSettings(**own), chunker
        files = data_files(named_sources(sources, kwargs), CORPUS, TABLE_SUFFIXES | {".txt"})
        tagger = chunker and datasets.fingerprint.Hasher.hash(chunker)
        super().__init__(files, (self._settings, tagger), **kwargs)

    def _make(self) -> tuple[dict[str, list[Rewrite]], Counter[str]]:
        columns = (self._settings.column, self._settings.engagement)
        examples = [example for file in self.files for example in read_examples(file, *columns)]
        return make_rewrites(examples, self._settings, self._chunker)


def load_rewrites(sources: Sequence[str], settings: PairSettings) -> dict[str, list[Rewrite]]:
    splits = load_rows(DHSTDataset, sources, **asdict(settings))
    return {name: [Rewrite(**row) for row in rows] for name, rows in splits.items()}


def structure_scores(rows: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    """The rows' categories with their style bias: a model's `structures` and `style_scores`."""
    scores, uses = {}, Counter[str]()
    for row in rows:
        uses[row["category"]] += 1
        if row["style_score"] is not None:
            scores[row["category"]] = row["style_score"]
    commonest = sorted(uses, key=lambda name: (is_open(name), -uses[name]))
    return style_bias({name: scores.get(name) for name in commonest})


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description="Write D-HST's training pairs as a dataset folder.",
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    add("--column", help="the column of headlines")
    add("--engagement", metavar="COLUMN", help="the column of views, claps or clicks")
    add("--paraphraser", metavar="M", help="a seq2seq model, in place of the destyler")
    add("--prompt", help="what the paraphraser reads, with {} for the headline")
    add("--scorer", metavar="M", help="the encoder of the BERTScore filter")
    add("--min-percentile", type=float, help="leave out headlines of lower engagement")
    add("--max-words", type=int, help="leave out longer headlines")
    add("--min-count", type=int, help="leave out structures of fewer headlines")
    add("--max-headlines", type=int, help="the most unpaired headlines to make pairs of")
    add("--back-off", action="store_true", help="group rare structures by how they begin")
    add("--checked", action="store_true", help="keep only the pairs that the guard passes")
    return run_script(parser, argv, DHSTDataset)


if __name__ == "__main__":
    sys.exit(main())
