"""Learn a shop's voice from its Shopify export, and measure it on products that were held out.

    python -m benchmarks.own_voice fashion.csv -o benchmarks/results/own-voice.json

A product's colourways are held out together. Training is the plain
`tonewright train styled2t` command, and is not run again if its folder exists.
"""

import argparse
import csv
import random
import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import tonewright
from benchmarks.reporting import report, write_lines
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t.text_mentions import coverage, occurrences
from tonewright.cli import main as command
from tonewright_io.descriptions.mining import mine_facts
from tonewright_io.descriptions.qualifiers import is_shop_talk
from tonewright_io.descriptions.sentences import sentences

SHOP = "shop"
STOCK_SHARE = 0.05  # of the shop's descriptions, that hold a stock phrase


def held_out(products: list[Any], count: int) -> set[str]:
    """Colourways share a title's first words and most of their text, so they stay together."""
    families: dict[str, list[str]] = {}
    for product in products:
        families.setdefault(product.pairs[0][1].split(" in ")[0].lower(), []).append(product.id)
    chosen: list[str] = []
    for ids in random.Random(0).sample(list(families.values()), len(families)):
        chosen += ids if len(chosen) + len(ids) <= count else []
    return set(chosen)


def write_without(source: Path, ids: set[str], target: Path) -> None:
    with source.open(encoding="utf-8-sig", newline="") as old:
        rows = [row for row in csv.reader(old) if row[0] not in ids]
    with target.open("w", encoding="utf-8", newline="") as new:
        csv.writer(new).writerows(rows)


def without_values(text: str, pairs: Any) -> list[str]:
    for value in sorted((value for _, value in pairs), key=len, reverse=True):
        for start, end in reversed(occurrences(text, value)):
            text = f"{text[:start]}VALUE{text[end:]}"
    return re.findall(r"\w+|[^\w\s]", text)


def masker(shop: list[tuple[str, Any]]) -> Callable[[str, Any], str]:
    """Hides the values, and the shop's stock phrases: its commonest pairs of words."""

    def phrases(tokens: list[str]) -> list[tuple[str, str]]:
        return [(a.lower(), b.lower()) for a, b in pairwise(tokens)]

    uses = Counter(p for text, pairs in shop for p in set(phrases(without_values(text, pairs))))
    stock = {p for p, n in uses.items() if n >= STOCK_SHARE * len(shop) and "".join(p).isalpha()}

    def masked(text: str, pairs: Any) -> str:
        tokens = without_values(text, pairs)
        hidden = {at + n for at, p in enumerate(phrases(tokens)) if p in stock for n in (0, 1)}
        return " ".join(t for at, t in enumerate(tokens) if at not in hidden and t != "VALUE")

    return masked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--held-out", type=int, default=150)
    parser.add_argument("--minutes", default="15")
    parser.add_argument("--folder", type=Path, default=Path("runs/own-voice"))
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    products = tonewright.read_catalogue(args.file)
    ids, data, model = (
        held_out(products, args.held_out),
        args.folder / "export.csv",
        args.folder / SHOP,
    )
    if not model.exists():
        write_without(args.file, ids, data)
        command(["train", "styled2t", str(data), "-o", str(model), "--minutes", args.minutes])
    facts = {p.id: [*p.pairs, *mine_facts(p.description, p.pairs)] for p in products}
    shop = [
        (" ".join(s for s in sentences(p.description) if not is_shop_talk(s)), facts[p.id])
        for p in products
        if p.id not in ids
    ]
    masked, corpus = masker(shop), load_triplets(["corpus"])
    ours = random.Random(0).sample(corpus["train"], 4 * len(shop))
    judge = tonewright.load_metric("style_accuracy").fit(
        [masked(*row) for row in shop] + [masked(row.target, row.data) for row in ours],
        [SHOP] * len(shop) + [row.style for row in ours],
    )
    voices = tonewright.load_metric("style_accuracy").fit(
        [row.target for row in corpus["train"]], [row.style for row in corpus["train"]]
    )

    def in_voice(pipe: Any, style: str, inputs: list[Any], name: str) -> dict[str, Any]:
        rows = pipe(inputs, style=style)
        write_lines(rows, args.folder / f"{name}.jsonl")
        taken = judge.predict([masked(row["text"], row["pairs"]) for row in rows])
        clean = {"products": len(rows), "no_warning": fmean(not row["warnings"] for row in rows)}
        return clean | {"taken_for_the_shop": fmean(style == SHOP for style in taken)}

    def old_voice(pipe: Any, style: str) -> dict[str, float]:
        inputs, golds = zip(
            *((r.data, r.target) for r in corpus["test"] if r.style == style), strict=True
        )
        texts = [row["text"] for row in pipe(inputs, style=style)]
        accuracy = fmean(name == style for name in voices.predict(texts))
        rouge = tonewright.load_metric("rouge_l").compute(predictions=texts, references=golds)
        stated = fmean(map(coverage, texts, inputs))
        return {"style_accuracy": accuracy, "coverage": stated, "rouge_l": rouge["rouge_l"]}

    before, after = tonewright.load("copy-en", "fast"), tonewright.load(model, "fast")
    held = [product for product in products if product.id in ids]
    mined = [facts[product.id] for product in held]
    result = {
        "with_mined_facts": in_voice(after, SHOP, mined, "mined"),
        "from_columns_alone": in_voice(after, SHOP, [product.pairs for product in held], "columns"),
        "control_concise_starter": in_voice(before, "concise", mined, "control"),
        "old_voices": {
            style: {"before": old_voice(before, style), "after": old_voice(after, style)}
            for style in before.processor.styles
        },
    }
    report(result, args.output)


if __name__ == "__main__":
    main()
