"""The fast engine beside the stock one and CTranslate2, on a real catalogue and real headlines.

    python -m benchmarks.speed fashion.csv headlines.txt -o benchmarks/results/speed.json

It runs on one thread and counts CPU seconds, so other work on the machine matters little. Every
timing starts with no memory of earlier texts. Needs `pip install ".[bench]"`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from typing import Any

import ctranslate2
import torch

import tonewright
from benchmarks.guard import describe
from benchmarks.papers.workspace import BART, hardware
from datasets_scripts.styled2t_dataset import load_triplets

Figures = dict[str, Any]
_STOCK_ROWS, _ROWS, _HEADLINES = 64, 256, 48


def timed(work: Callable[[], Any], count: int) -> tuple[Any, float]:
    """The result, and the items a second."""
    start, result = time.process_time(), work()
    return result, round(count / (time.process_time() - start), 2)


def rates(name: str, engine: str, rows: Sequence[Any], sizes: Sequence[int], **options: Any) -> Any:
    """The last run's results, and the rate at each batch size."""
    found, pipe = {}, tonewright.load(name, engine)
    for size in sizes:
        pipe = tonewright.load(name, engine) if engine == "fast" else pipe
        pipe(rows[-1:], **options)
        results, found[size] = timed(partial(pipe, rows, batch_size=size, **options), len(rows))
    return results, found


def against_stock(name: str, rows: Sequence[Any], sizes: Sequence[int]) -> Figures:
    (slow, stock), (quick, fast) = (rates(name, e, rows, sizes) for e in ("stock", "fast"))
    return {
        "rows": len(rows),
        "stock": stock,
        "fast": fast,
        "ratio": round(max(fast.values()) / max(stock.values()), 2),
        "same_text": fmean(a["text"] == b["text"] for a, b in zip(slow, quick, strict=True)),
    }


def _translate(translator: Any, rows: list[tuple[list[str], int]], size: int) -> None:
    """A batch is decoded to its texts' mean length, so the tokens come to the same."""
    for batch in (rows[at : at + size] for at in range(0, len(rows), size)):
        length = round(fmean(length for _, length in batch))
        translator.translate_batch(
            [tokens for tokens, _ in batch],
            beam_size=1,
            min_decoding_length=length,
            max_decoding_length=length,
        )


def against_ctranslate2(products: Sequence[Any], folder: Path) -> Figures:
    """It gets tokens, sorted by length, and no guard. Our time has all the pipeline's work."""
    sizes = (1, 16, 32, 64)
    results, ours = rates("copy-en", "fast", products, sizes, candidates=1)
    ctranslate2.converters.TransformersConverter(BART).convert(str(folder), quantization="int8")
    translator = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=1)
    processor, rows = tonewright.load("copy-en", "fast").processor, []
    for product, result in zip(products, results, strict=True):
        ids = processor(data=[product])["input_ids"][0]
        length = len(processor.text_ids(result["text"]))
        rows.append((processor.tokenizer.convert_ids_to_tokens(ids), length))
    rows.sort(key=lambda row: len(row[0]))
    _translate(translator, rows[:1], 1)
    theirs = {n: timed(partial(_translate, translator, rows, n), len(rows))[1] for n in sizes}
    return {
        "rows": len(rows),
        "tokens_a_text": round(fmean(length for _, length in rows), 1),
        "ctranslate2": theirs,
        "fast": ours,
        "ratio_at_batch_1": round(ours[1] / theirs[1], 2),
        "ratio_at_best": round(max(ours.values()) / max(theirs.values()), 2),
    }


def quality() -> Figures:
    """On the corpus's test split, with the guard."""
    corpus, figures = load_triplets(["corpus"]), {}
    judge = tonewright.load_metric("style_accuracy")
    judge.fit([row.target for row in corpus["train"]], [row.style for row in corpus["train"]])
    for engine in ("stock", "fast"):
        rows = describe(tonewright.load("copy-en", engine), [row.data for row in corpus["test"]])
        named = zip(judge.predict([row["text"] for row in rows]), rows, strict=True)
        figures[engine] = {
            "coverage": round(100 * fmean(row["coverage"] for row in rows), 2),
            "style_accuracy": round(100 * fmean(name == row["style"] for name, row in named), 2),
        }
    return figures


def command(products: Sequence[Any], count: int, folder: Path) -> Figures:
    """`tonewright describe` from start to end. Past the catalogue's end, its products repeat."""
    path = folder / "rows.jsonl"
    with path.open("w", encoding="utf-8") as stream:
        for pairs in islice(cycle(products), count):
            row = {name: [value for n, value in pairs if n == name] for name, _ in pairs}
            stream.write(json.dumps(row) + "\n")
    line = [sys.executable, "-m", "tonewright", "describe", path, "-o", folder / "out.jsonl"]
    line.append("--overwrite")
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, line)), env=os.environ | {"OMP_NUM_THREADS": "1"})
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit("The command failed.")
    return {
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": usage.ru_maxrss // 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("headlines", type=Path)
    parser.add_argument("--only", nargs="+", help="measure these parts again, and keep the others")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    torch.set_num_threads(1)
    products = [product.pairs for product in tonewright.read_catalogue(args.catalogue)]
    random.Random(0).shuffle(products)
    headlines = random.Random(0).sample(args.headlines.read_text("utf-8").splitlines(), _HEADLINES)
    figures = (
        json.loads(args.output.read_text("utf-8")) if args.only and args.output.exists() else {}
    )
    with tempfile.TemporaryDirectory() as scratch:
        run = partial(command, products, folder=Path(scratch))
        parts: dict[str, Callable[[], Figures]] = {
            # First, as a child's peak memory counts its parent's. The first run fills the cache.
            "command": lambda: {str(count): run(count) for count in (1, 1, 1000, 10_000)},
            "products": partial(against_stock, "copy-en", products[:_STOCK_ROWS], (16, 32, 64)),
            "headlines": partial(against_stock, "headline-en", headlines, (8, 16)),
            "ctranslate2": partial(against_ctranslate2, products[:_ROWS], Path(scratch, "ct2")),
            "quality": quality,
        }
        for name in args.only or parts:
            figures |= {name: parts[name](), "hardware": hardware()}
            print(name, figures[name], flush=True)
            args.output.write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
