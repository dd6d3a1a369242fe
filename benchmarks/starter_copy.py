"""Measure a StyleD2T model on the corpus and, if given, on real Shopify exports.

    python -m benchmarks.starter_copy --shopify FOLDER -o benchmarks/results/copy-en.json

Every figure is from one pass with no guard.
"""

import argparse
import random
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Any

import tonewright
from benchmarks.reporting import report, write_lines
from datasets_scripts.product_copy.samples import CORPUS
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t.guard_checks import added_numbers
from modeling_styled2t.text_mentions import mention_order
from tonewright.evaluation.trainer_metrics import mean_tau

BATCH = 40


def generate(pipe: Any, rows: list[Triplet], plans: list[Any]) -> tuple[list[str], list[list[int]]]:
    """Texts and plans. The style comes from each row's reference alone."""
    texts, used = [], []
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        inputs = pipe.processor(
            data=[row.data for row in batch],
            reference=[row.reference for row in batch],
            plan=plans[start : start + BATCH],
        ).to(pipe.device)
        output = pipe.model.generate(**inputs, max_length=200, return_dict_in_generate=True)
        texts += pipe.processor.batch_decode(output.sequences, skip_special_tokens=True)
        used += output.plan.tolist()
    return texts, used


def on_corpus(pipe: Any, split: str, texts_file: Path) -> dict[str, Any]:
    splits = load_triplets(["corpus"])
    # A second classifier learns from this one file, so that it is the same for every starter.
    fixed = load_triplets([str(CORPUS / "product_voices.jsonl")])["train"]
    rows = sorted(splits[split], key=lambda row: len(str(row.data)))
    metrics = tonewright.CopyMetrics(
        pipe.processor, map(asdict, rows), map(asdict, splits["train"])
    )
    strict = tonewright.CopyMetrics(pipe.processor, map(asdict, rows), map(asdict, fixed))
    gold = [row.plan for row in rows]

    def obedience(texts: list[str], plans: list[list[int]]) -> float:
        return mean_tau(map(mention_order, texts, [row.data for row in rows]), plans)

    texts, plans = generate(pipe, rows, [None] * len(rows))
    write_lines(({**asdict(r), "text": t} for r, t in zip(rows, texts, strict=True)), texts_file)
    return {
        "texts": len(rows),
        **metrics.of_texts(texts),
        "corpus_own_texts": metrics.of_texts([row.target for row in rows]),
        "by_the_fixed_classifier": {
            "style_accuracy": strict.of_texts(texts)["style_accuracy"],
            "corpus_own_texts": strict.of_texts([row.target for row in rows])["style_accuracy"],
        },
        "plan_tau": mean_tau(plans, gold),
        "input_order_tau": mean_tau((range(len(row.data)) for row in rows), gold),
        "text_against_predicted_plan_tau": obedience(texts, plans),
        "text_against_supplied_gold_plan_tau": obedience(*generate(pipe, rows, gold)),
    }


def on_shopify(pipe: Any, folder: Path, texts_file: Path) -> dict[str, Any]:
    """Each product once, in a voice drawn at random."""
    products = [p for path in sorted(folder.glob("*.csv")) for p in tonewright.read_catalogue(path)]
    random.Random(0).shuffle(products)
    styles, results = pipe.processor.styles, []
    for index, style in enumerate(styles):
        results += pipe([p.pairs for p in products[index :: len(styles)]], style=style, guard=False)
    write_lines(results, texts_file)

    def faithful(rows: list[dict[str, Any]]) -> float:
        return fmean(r["coverage"] == 1 and not added_numbers(r["text"], r["pairs"]) for r in rows)

    return {
        "products": len(results),
        "all_stated_no_number_added": faithful(results),
        "by_style": {s: faithful([r for r in results if r["style"] == s]) for s in styles},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="copy-en")
    parser.add_argument("--split", default="test", choices=["validation", "test"])
    parser.add_argument("--shopify", type=Path, help="a folder of exports")
    parser.add_argument("--texts", type=Path, default=Path("runs"), help="where the texts go")
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    args.texts.mkdir(parents=True, exist_ok=True)
    pipe = tonewright.load(args.model)
    result = {args.split: on_corpus(pipe, args.split, args.texts / f"{args.split}.jsonl")}
    if args.shopify:
        result["shopify"] = on_shopify(pipe, args.shopify, args.texts / "shopify.jsonl")
    report(result, args.output)


if __name__ == "__main__":
    main()
