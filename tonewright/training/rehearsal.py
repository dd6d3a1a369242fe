"""Rehearsal: mix our corpus into a user's data, so that a starter model does not forget it."""

import random
from collections.abc import Collection

from datasets_scripts.dhst_dataset import load_rewrites
from datasets_scripts.headlines import style_corpus
from datasets_scripts.headlines.rewrites import PairSettings, Rewrite
from datasets_scripts.product_copy import samples
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.styled2t_dataset import load_triplets

_HEADLINES = "edited_business.jsonl"
_MOST_HEADLINES = 1500


def corpus_triplets(styles: Collection[str], woven: bool) -> list[Triplet]:
    """Training texts in those of these styles that are our corpus's.

    The `woven` texts leave facts out and hold added phrases, so only a model that was trained for
    that can rehearse them.
    """
    if not {"formal", "casual", "luxury", "concise"} & set(styles):
        return []
    rows = load_triplets([str(samples.WOVEN / "rows.jsonl" if woven else samples.CORPUS)])["train"]
    return [row for row in rows if row.style in styles]


def corpus_rewrites(count: int, categories: Collection[str], seed: int) -> list[Rewrite]:
    """Training pairs in categories that the model has already."""
    settings = PairSettings(back_off=True, max_words=24, seed=seed)
    rows = load_rewrites([str(style_corpus.CORPUS / _HEADLINES)], settings)["train"]
    rows = [row for row in rows if row.category in categories]
    return random.Random(seed).sample(rows, min(count, len(rows), _MOST_HEADLINES))
