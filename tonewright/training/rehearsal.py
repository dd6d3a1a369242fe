"""Rehearsal: mix our corpus into a user's data, so that a starter model does not forget it."""

import random
from collections.abc import Collection
from itertools import islice

from datasets_scripts.dhst_dataset import load_rewrites
from datasets_scripts.headlines import style_corpus
from datasets_scripts.headlines.rewrites import PairSettings, Rewrite
from datasets_scripts.product_copy.samples import CORPUS, EDITED, read_samples
from datasets_scripts.product_copy.templates import PHRASES, kind_of
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t.listing_attributes import NAME
from modeling_styled2t.listing_facts import standard_facts
from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import Pair

from ..loading import load

_HEADLINES = "edited_business.jsonl"
_MOST_TEXTS, _MOST_HEADLINES = 4000, 1500
_REPLAYED = 400  # products


def corpus_triplets(styles: Collection[str], woven: bool) -> list[Triplet]:
    """Training texts in those of these styles that are our corpus's.

    The `woven` texts leave facts out and hold added phrases, so only a model that was trained for
    that can rehearse them.
    """
    if not {"formal", "casual", "luxury", "concise"} & set(styles):
        return []
    rows = load_triplets([str(EDITED if woven else CORPUS)])["train"]
    return [row for row in rows[:_MOST_TEXTS] if row.style in styles]


def corpus_products(count: int) -> list[list[Pair]]:
    """Named products of the training split, as a shop would give them: with no added phrase."""
    samples = read_samples(EDITED / "products.jsonl")
    products = {s.id: s.pairs for s in samples if s.split == "train" and s.pairs[0][0] == NAME}
    return [
        [pair for pair in pairs if kind_of(pair[0]) not in PHRASES]
        for pairs in islice(products.values(), count)
    ]


def replayed(model: str, styles: Collection[str]) -> list[Triplet]:
    """Texts that the model writes in its shops' voices, which stand in for those shops' data."""
    if not styles:
        return []
    products = corpus_products(_REPLAYED)
    pipe, rows = load(model, "fast"), []
    for style in sorted(styles):
        for at, drafts in enumerate(pipe.drafts(products, 1, style=style)):
            for draft in drafts:
                stated = [item.pair for item in draft.planned]
                facts = (fact.pair for fact in standard_facts(products[at]))
                data = stated + [pair for pair in facts if pair[0] not in dict(stated)]
                plan = mention_order(draft.text, stated)
                rows += [Triplet(str(at), data, "", draft.text, style, plan)] * bool(plan)
    return rows


def corpus_rewrites(count: int, categories: Collection[str], seed: int) -> list[Rewrite]:
    """Training pairs in categories that the model has already."""
    settings = PairSettings(back_off=True, max_words=24, seed=seed)
    rows = load_rewrites([str(style_corpus.CORPUS / _HEADLINES)], settings)["train"]
    rows = [row for row in rows if row.category in categories]
    return random.Random(seed).sample(rows, min(count, len(rows), _MOST_HEADLINES))
