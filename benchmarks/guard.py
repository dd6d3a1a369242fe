"""Measure the guard on whole catalogues.

    python -m benchmarks.guard FILE... -o benchmarks/results/guard.json

The voices take turns over each file's products. A sample is also written with no guard, and
GPT-2 reads both versions.
"""

import argparse
import random
import re
import time
from pathlib import Path
from statistics import fmean
from typing import Any

import tonewright
from benchmarks.reporting import report, write_lines

Rows = list[dict[str, Any]]


def describe(pipe: Any, products: list[Any], **options: Any) -> Rows:
    styles, rows = pipe.processor.styles, dict[int, Any]()
    for first, style in enumerate(styles):
        places = range(first, len(products), len(styles))
        rows |= zip(
            places, pipe([products[at] for at in places], style=style, **options), strict=True
        )
    return [rows[at] for at in sorted(rows)]


def is_plainly_faithful(row: dict[str, Any]) -> bool:
    """Each value as spelt, in any case, and no other number. No code is shared with the guard."""
    text, given = row["text"].lower(), " ".join(" ".join(pair) for pair in row["pairs"])
    values = {value.lower() for _, value in row["pairs"]} - {"yes", "no", "true", "false", "none"}
    numbers = set(re.findall(r"\d+", text)) <= set(re.findall(r"\d+", given))
    return numbers and all(value in text for value in values)


def tally(rows: Rows) -> dict[str, Any]:
    return {
        "products": len(rows),
        "no_warning": fmean(not row["warnings"] for row in rows),
        "failed_silently": sum(not (row["warnings"] or is_plainly_faithful(row)) for row in rows),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--model", default="copy-en")
    parser.add_argument("--compared", type=int, default=40, help="products a file, for perplexity")
    parser.add_argument("--texts", type=Path, default=Path("runs/guard"))
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    args.texts.mkdir(parents=True, exist_ok=True)
    pipe, files = tonewright.load(args.model, "fast"), {}
    guarded: Rows = []
    free: Rows = []
    for path in args.files:
        products = [product.pairs for product in tonewright.read_catalogue(path) if product.pairs]
        random.Random(0).shuffle(products)
        name, start = f"{path.parent.name}/{path.name}", time.perf_counter()
        rows = describe(pipe, products)
        files[name] = tally(rows) | {"seconds": round(time.perf_counter() - start)}
        write_lines(rows, args.texts / f"{path.stem}.jsonl")
        unguarded = describe(pipe, products[: args.compared], guard=False)
        files[name]["no_warning_unguarded"] = tally(unguarded)["no_warning"]
        guarded, free = guarded + rows[: args.compared], free + unguarded
        print(name, files[name], flush=True)
    reader = tonewright.load_metric("style_perplexity")
    perplexity = {
        name: reader.compute(predictions=[row["text"] for row in rows])["perplexity"]
        for name, rows in (("guarded", guarded), ("unguarded", free))
    }
    report({"files": files, "perplexity": perplexity}, args.output)


if __name__ == "__main__":
    main()
