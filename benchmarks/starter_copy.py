"""Measure a starter for product copy by the figures that need no reader.

    python -m benchmarks.starter_copy --catalogue shop.csv -o benchmarks/results/copy-en.json

Style, selection and order are measured on the edited corpus's test split, with one greedy pass and
no guard. Variety is measured through the pipeline, on the categories of a real catalogue.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import asdict
from difflib import SequenceMatcher
from pathlib import Path
from statistics import fmean
from typing import Any

import tonewright
from benchmarks.reporting import report
from datasets_scripts.product_copy.samples import EDITED
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t.ranking_model import frame
from modeling_styled2t.text_pairs import BENEFIT, is_kind, is_title, title_of
from tonewright.evaluation.trainer_metrics import mean_tau

_BATCH, _CATEGORY, _CATEGORIES = 40, 20, 5


def generate(pipe: Any, rows: list[Triplet]) -> tuple[list[str], list[list[int]]]:
    """Texts and plans. The style comes from each row's reference alone."""
    texts, plans = [], []
    for batch in (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)):
        inputs = pipe.processor([r.data for r in batch], [r.reference for r in batch])
        output = pipe.model.generate(
            **inputs.to(pipe.device), max_length=120, return_dict_in_generate=True
        )
        texts += pipe.processor.batch_decode(output.sequences, skip_special_tokens=True)
        plans += [[at for at in plan if at >= 0] for plan in output.plan.tolist()]
    return texts, plans


def on_corpus(pipe: Any, split: str) -> dict[str, Any]:
    splits = load_triplets([str(EDITED)])
    rows = sorted(splits[split], key=lambda row: len(str(row.data)))
    metrics = tonewright.CopyMetrics(
        pipe.processor, map(asdict, rows), map(asdict, splits["train"])
    )
    texts, plans = generate(pipe, rows)
    gold = [row.plan for row in rows]
    choices = [
        (at in plan, at in row.plan)
        for row, plan in zip(rows, plans, strict=True)
        for at in range(len(row.data))
    ]
    left_out = [not (ours or theirs) for ours, theirs in choices if not (ours and theirs)]
    return {
        "texts": len(rows),
        **metrics.of_texts(texts),
        "corpus_own_texts": metrics.of_texts([row.target for row in rows]),
        "selection_agreement": fmean(ours == theirs for ours, theirs in choices),
        "agreement_of_selecting_all": fmean(theirs for _, theirs in choices),
        "left_out_f1": 2 * sum(left_out) / (sum(left_out) + len(left_out)),
        "plan_tau": mean_tau(plans, gold),
        "input_order_tau": mean_tau((range(len(row.data)) for row in rows), gold),
    }


def frame_of(result: dict[str, Any]) -> str:
    """The paragraph with its facts and added phrases replaced by slots."""
    added = [(BENEFIT + phrase["for"], phrase["phrase"]) for phrase in result["added"]]
    title, text = title_of(result["pairs"]).lower(), result["paragraph"].lower()
    start, _, length = SequenceMatcher(None, title, text, False).find_longest_match()
    name = [("title", title[start : start + length].strip(" ,.-"))]  # it may be a part of the title
    pairs = [*name, *(tuple(pair) for pair in result["pairs"] if not is_title(pair[0])), *added]
    return " ".join(frame(result["paragraph"], pairs))


def shared_frames(pipe: Any, catalogue: Path) -> dict[str, list[int]]:
    """By voice and large category: how many of 20 paragraphs have the commonest frame."""
    categories = defaultdict(list)
    for product in tonewright.read_catalogue(catalogue):
        categories[tuple(v for name, v in product.pairs if is_kind(name))].append(product.pairs)
    largest = sorted(categories.values(), key=len, reverse=True)[:_CATEGORIES]
    return {
        style: [
            max(Counter(map(frame_of, pipe(products[:_CATEGORY], style=style))).values())
            for products in largest
        ]
        for style in pipe.processor.styles
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="copy-en")
    parser.add_argument("--split", default="test", choices=["validation", "test"])
    parser.add_argument("--catalogue", type=Path)
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    result: dict[str, Any] = {args.split: on_corpus(tonewright.load(args.model), args.split)}
    if args.catalogue:
        result["shared_frames"] = shared_frames(tonewright.load(args.model, "fast"), args.catalogue)
    report(result, args.output)


if __name__ == "__main__":
    main()
