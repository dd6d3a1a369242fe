"""Fits the ranker of product copy to labels of a model's own candidates.

    python -m tonewright.training.copy_ranker sample products.jsonl --model M -o candidates.jsonl
    python -m tonewright.training.copy_ranker fit labels.jsonl -o ranker.json

`sample` writes a line for each product, with its distinct candidates that passed the checks. Give
each candidate a `rating`: 0 false, 1 clumsy, 2 publishable, 3 good. Then `fit` reads that file.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge

from modeling_styled2t.ranking_model import Ranker, features
from modeling_styled2t.text_pairs import as_pairs
from tonewright_io.catalogue import read_catalogue

from ..loading import load

Product = dict[str, Any]  # `style` and `candidates`
PUBLISHABLE = 2
# The regression target for each rating. The largest step is from unpublishable to publishable.
_WORTH = {0: -0.5, 1: 0.0, 2: 0.85, 3: 1.0}
_FEWEST_USES, _PENALTY, _FOLDS = 4, 1.0, 5
# The share of candidates that score well enough for no more to be sampled.
_GOOD_SHARE = 0.5


def sample(path: Path, model: str, count: int) -> list[Product]:
    pipe, products = load(model, "fast"), [p.pairs for p in read_catalogue(path) if p.pairs]
    styles, rows = pipe.processor.styles, []
    for first, style in enumerate(styles):
        for drafts in pipe.drafts(products[first :: len(styles)], count, style=style):
            candidates = [
                {
                    "pairs": [item.pair for item in draft.planned],
                    "text": draft.text,
                    "log_probs": [round(value, 2) for value in draft.log_probs if value < -0.005],
                    "tokens": len(draft.log_probs),
                }
                for draft in drafts
            ]
            rows += [{"style": style, "candidates": candidates}] if candidates else []
    return rows


def _features(candidate: dict[str, Any], style: str) -> dict[str, float]:
    certain = [0.0] * (candidate["tokens"] - len(candidate["log_probs"]))
    pairs = as_pairs(candidate["pairs"])
    return features(candidate["text"], pairs, [*candidate["log_probs"], *certain], style)


def fit(products: Sequence[Product]) -> Ranker:
    """Ridge regression on the ratings."""
    groups = [[_features(c, p["style"]) for c in p["candidates"]] for p in products]
    uses = Counter(name for group in groups for name in {n for found in group for n in found})
    rows = [{n: v for n, v in f.items() if uses[n] >= _FEWEST_USES} for g in groups for f in g]
    vectorizer = DictVectorizer(sparse=False)
    inputs = vectorizer.fit_transform(rows)
    worth = np.array([_WORTH[c["rating"]] for p in products for c in p["candidates"]])
    weights = Ridge(_PENALTY).fit(inputs, worth).coef_.round(3)
    weights_by_name = dict(zip(vectorizer.feature_names_, weights.tolist(), strict=True))
    good = round(float(np.quantile(inputs @ weights, 1 - _GOOD_SHARE)), 3)
    return Ranker({name: weight for name, weight in weights_by_name.items() if weight}, good)


def cross_validated(products: Sequence[Product]) -> dict[str, float]:
    """The share of products whose chosen candidate is publishable, by each way of choosing."""
    found: dict[str, list[float]] = {"at random": [], "likeliest": [], "ranker": [], "ideal": []}
    for fold in range(_FOLDS):
        rankers = {"ranker": fit([p for n, p in enumerate(products) if n % _FOLDS != fold])}
        for product in products[fold::_FOLDS]:
            passes = [c["rating"] >= PUBLISHABLE for c in product["candidates"]]
            described = [_features(c, product["style"]) for c in product["candidates"]]
            found["at random"].append(fmean(passes))
            found["ideal"].append(any(passes))
            for name, ranker in (rankers | {"likeliest": Ranker()}).items():
                found[name].append(passes[int(np.argmax(list(map(ranker, described))))])
    return {name: round(fmean(values), 3) for name, values in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sample", "fit"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="copy-en")
    parser.add_argument("--candidates", type=int, default=4)
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    if args.step == "sample":
        rows = sample(args.file, args.model, args.candidates)
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        args.output.write_text("".join(lines), "utf-8")
    else:
        products = [json.loads(line) for line in args.file.read_text("utf-8").splitlines()]
        fit(products).save(args.output)
        print(cross_validated(products))


if __name__ == "__main__":
    main()
