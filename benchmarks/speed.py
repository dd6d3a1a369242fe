"""The fast engine beside the stock one and CTranslate2, on a mixed catalogue and real headlines.

    python -m benchmarks.speed products.jsonl headlines.txt -o benchmarks/results/speed.json

The products are those that `benchmarks.copy_reading` drew. It runs on one thread and counts CPU
seconds. Every timing starts with no memory of earlier texts. Needs `pip install ".[bench]"`.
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
from statistics import fmean, median
from typing import Any
from uuid import uuid4

import ctranslate2
import torch

import tonewright
from benchmarks.copy_reading import read_lines
from benchmarks.papers.workspace import BART, hardware

Figures = dict[str, Any]
_RUNS, _STOCK_ROWS, _BATCHED_ROWS, _SINGLE_ROWS, _HEADLINES = 5, 24, 96, 16, 48


def timed(work: Callable[[], Any], count: int, runs: int = _RUNS) -> tuple[Any, float]:
    """The result, and the median of the items a second."""
    rates = []
    for _ in range(runs):
        start, result = time.process_time(), work()
        rates.append(count / (time.process_time() - start))
    return result, round(median(rates), 2)


def from_cold(pipe: Any, rows: Sequence[Any], **options: Any) -> list[Any]:
    getattr(pipe, "guess_counts", {}).clear()
    return pipe(rows, **options)


def against_stock(name: str, rows: Sequence[Any], stock_rows: int) -> Figures:
    """With the default settings. The stock engine is timed once, on the first rows."""
    fast, stock = (tonewright.load(name, engine) for engine in ("fast", "stock"))
    fast(rows[-1:])
    quick, rate = timed(partial(from_cold, fast, rows), len(rows))
    slow, stock_rate = timed(partial(stock, rows[:stock_rows]), stock_rows, runs=1)
    same = fmean(a["text"] == b["text"] for a, b in zip(slow, quick, strict=False))
    return {"rows": len(rows), "fast": rate, "stock": stock_rate, "same_text": round(same, 2)}


def _translate(translator: Any, rows: list[tuple[list[str], int]], size: int) -> None:
    """A batch is decoded to its texts' mean length, so the tokens come to the same."""
    for batch in (rows[at : at + size] for at in range(0, len(rows), size)):
        length = round(fmean(length for _, length in batch))
        translator.translate_batch(
            [tokens for tokens, _ in batch],
            beam_size=1,
            min_decoding_length=length,
            max_decoding_length=length,
            use_vmap=True,
        )


def _translator(folder: Path, processor: Any, sources: Sequence[Sequence[str]]) -> Any:
    """A plain BART-base in int8. Its vocabulary map is our shortlist and each input's tokens."""
    ctranslate2.converters.TransformersConverter(BART).convert(str(folder), quantization="int8")
    free = processor.constraints.free.nonzero().squeeze(1).tolist()
    lines = ["\t" + " ".join(processor.tokenizer.convert_ids_to_tokens(free))]
    lines += [f"{token}\t{token}" for token in {token for row in sources for token in row}]
    (folder / "vmap.txt").write_text("\n".join(lines) + "\n", "utf-8")
    return ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=1)


def against_ctranslate2(products: Sequence[Any], folder: Path) -> Figures:
    """One candidate each. It gets the planned pairs' tokens, sorted by length, and has no checks.
    Our time includes the phrasebook, the planner and the checks."""
    pipe = tonewright.load("copy-en", "fast")
    processor, rows, kept = pipe.processor, [], []
    for product, drafts in zip(products, pipe.drafts(products, 1), strict=True):
        for draft in drafts:
            ids = processor(data=[[item.pair for item in draft.planned]])["input_ids"][0]
            tokens = processor.tokenizer.convert_ids_to_tokens(ids)
            rows.append((tokens, len(processor.text_ids(draft.text))))
            kept.append(product)
    translator = _translator(folder, processor, [tokens for tokens, _ in rows])
    _translate(translator, rows[:1], 1)
    by_length, few = sorted(rows, key=lambda row: len(row[0])), _SINGLE_ROWS
    figures: Figures = {
        "rows": len(rows),
        "tokens_a_text": round(fmean(length for _, length in rows), 1),
        "ctranslate2": {
            "batched": timed(partial(_translate, translator, by_length, 32), len(rows))[1],
            "single": timed(partial(_translate, translator, rows[:few], 1), few)[1],
        },
    }
    for pipe.guessing in (True, False):
        write = partial(from_cold, pipe, candidates=1)
        figures["guessing" if pipe.guessing else "no guessing"] = {
            "batched": timed(partial(write, kept), len(kept))[1],
            "single": timed(lambda write=write: [write([p]) for p in kept[:few]], few)[1],  # type: ignore[misc]
        }
    return figures


def command(products: Sequence[Any], count: int, folder: Path) -> Figures:
    """`tonewright describe` from start to end. Past the catalogue's end, its products repeat."""
    path = folder / "rows.jsonl"
    with path.open("w", encoding="utf-8") as stream:
        for pairs in islice(cycle(products), count):
            row = {name: [value for n, value in pairs if n == name] for name, _ in pairs}
            stream.write(json.dumps(row) + "\n")
    line = [sys.executable, "-m", "tonewright", "describe", path, "-o", folder / f"{uuid4()}.jsonl"]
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
    products = [row["pairs"] for row in read_lines(args.catalogue)]
    batched = products[:_BATCHED_ROWS]
    headlines = random.Random(0).sample(args.headlines.read_text("utf-8").splitlines(), _HEADLINES)
    figures = (
        json.loads(args.output.read_text("utf-8")) if args.only and args.output.exists() else {}
    )
    with tempfile.TemporaryDirectory() as scratch:
        run = partial(command, products, folder=Path(scratch))
        parts: dict[str, Callable[[], Figures]] = {
            # First, as a child's peak memory counts its parent's. The first run fills the cache.
            "command": lambda: {str(count): run(count) for count in (1, 1, 400)},
            "products": partial(against_stock, "copy-en", batched, _STOCK_ROWS),
            "headlines": partial(against_stock, "headline-en", headlines, _STOCK_ROWS),
            "ctranslate2": partial(against_ctranslate2, batched, Path(scratch, "ct2")),
        }
        for name in args.only or parts:
            figures |= {name: parts[name](), "hardware": hardware()}
            print(name, figures[name], flush=True)
            args.output.write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
