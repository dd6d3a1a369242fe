"""From samples to the paper's triplets: splits by product, gold plans and style references."""

import random
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from networkx.utils import UnionFind

from modeling_styled2t.text_mentions import mention_order, mentions
from modeling_styled2t.text_pairs import Pair, attribute_name, flag_value

from ..sources import FEWEST_TO_SPLIT, SPLITS, digest, draw_splits
from .samples import Sample


@dataclass(frozen=True)
class Triplet:
    id: str
    data: list[Pair]
    reference: str  # another text of the style and split; empty if there is none
    target: str
    style: str
    plan: list[int]  # the stated pairs, in the order of the target


def make_triplets(
    samples: Sequence[Sample], seed: int = 0
) -> tuple[dict[str, list[Triplet]], Counter[str]]:
    """Triplets by split, and a count of everything left out, by reason."""
    dropped: Counter[str] = Counter()
    usable = [sample for sample in samples if sample.text]
    dropped["rows with no text"] = len(samples) - len(usable)
    products = _product_ids(usable)
    split_of = _splits(usable, products, seed)
    result: dict[str, list[Triplet]] = {split: [] for split in SPLITS}
    for sample, product in zip(usable, products, strict=True):
        pairs = _stated_pairs(sample) if sample.from_catalogue else sample.pairs
        if sample.split not in (None, split_of[product]):
            dropped[f"{sample.split} texts of a product that a later split also has"] += 1
        elif not pairs:
            dropped["texts that state none of their pairs"] += 1
        else:
            dropped["pairs that their text does not state"] += len(sample.pairs) - len(pairs)
            plan = mention_order(sample.text, pairs)
            triplet = Triplet(product, pairs, "", sample.text, sample.style, plan)
            result[split_of[product]].append(triplet)
    rng = random.Random(seed)
    return {split: _with_references(rows, rng) for split, rows in result.items() if rows}, +dropped


def _stated_pairs(sample: Sample) -> list[Pair]:
    """As in the paper: a pair that its text ignores would teach the model to skip facts.

    Yes/no pairs stay, since a text may state them in words that `mentions` does not know.
    """
    spans = mentions(sample.text, sample.pairs)
    both = zip(sample.pairs, spans, strict=True)
    return [pair for pair, span in both if span or flag_value(pair[1]) is not None]


def _product_ids(samples: Sequence[Sample]) -> list[str]:
    """Samples with the same id, or with the same pairs in any order, are one product."""
    keys = [
        tuple(sorted((attribute_name(name), value.lower()) for name, value in sample.pairs))
        for sample in samples
    ]
    same = UnionFind()
    for sample, key in zip(samples, keys, strict=True):
        same.union(key, sample.id or key)
    names: dict[Hashable, str] = {}
    return [
        names.setdefault(same[key], sample.id or digest(key))
        for sample, key in zip(samples, keys, strict=True)
    ]


def _splits(samples: Sequence[Sample], products: Sequence[str], seed: int) -> dict[str, str]:
    """Each product's split. A rare style's texts are not drawn for holding out: it has too few."""
    texts, both = Counter(s.style for s in samples), list(zip(products, samples, strict=True))
    rare = {product for product, sample in both if texts[sample.style] < FEWEST_TO_SPLIT}
    return draw_splits([(product, sample.split) for product, sample in both], seed, rare)


def draw_reference(triplet: Triplet, same_style: Sequence[Triplet], rng: random.Random) -> str:
    """The text of another product in the same style, or "" when there is none."""
    start = rng.randrange(len(same_style))
    for offset in range(len(same_style)):
        other = same_style[(start + offset) % len(same_style)]
        if other.id != triplet.id and other.target != triplet.target:
            return other.target
    return ""


def by_style(triplets: Sequence[Triplet]) -> dict[str, list[Triplet]]:
    groups: dict[str, list[Triplet]] = {}
    for triplet in triplets:
        groups.setdefault(triplet.style, []).append(triplet)
    return groups


def _with_references(triplets: Sequence[Triplet], rng: random.Random) -> list[Triplet]:
    groups = by_style(triplets)
    return [replace(t, reference=draw_reference(t, groups[t.style], rng)) for t in triplets]
