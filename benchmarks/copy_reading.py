"""Blind reading of product copy: draw products, write their texts, make the sheet and score it.

    python -m benchmarks.copy_reading draw runs/reading shop.csv:30 other.csv:20 --seed 1
    python -m benchmarks.copy_reading write runs/reading ours --model copy-en
    python -m benchmarks.copy_reading write runs/reading prompted --count 60
    python -m benchmarks.copy_reading sheet runs/reading
    python -m benchmarks.copy_reading score runs/reading -o benchmarks/results/copy-reading.json

Any other `NAME.texts.jsonl` in the folder, with `id` and `text`, is one more system. A reader who
sees only `sheet.md` writes `labels*.txt`. The folder holds the shops' text, so it is not committed.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import tonewright
from benchmarks.papers import prompted
from benchmarks.reporting import report, write_lines

Row = dict[str, Any]
VOICES = {
    "formal": "full, measured sentences in the third person",
    "casual": "warm and direct, speaking to the reader",
    "luxury": "spare and unhurried",
    "concise": "short fragments",
}
_PROMPTED = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_EXAMPLE = "title: Tarn Mug; brand: Hollin & Vane; material: stoneware; dishwasher safe: yes"
_EXAMPLE_TEXTS = {
    "formal": "Made for slow breakfasts, the Tarn Mug from Hollin & Vane is stoneware, which holds "
    "the heat of a drink. It is dishwasher safe.",
    "casual": "Take your time over breakfast with Hollin & Vane's Tarn Mug. The stoneware holds "
    "the heat of a drink, and it's dishwasher safe.",
    "luxury": "For slow breakfasts: the Tarn Mug by Hollin & Vane, in dishwasher safe stoneware "
    "that holds the heat of a drink.",
    "concise": "Hollin & Vane Tarn Mug. Stoneware holds the heat. Dishwasher safe.",
}
_LABEL = re.compile(r"(\d+)([a-z]) +([01]) *([01]) *([01]) *([01]) +(\d)")
_INSTRUCTIONS = """\
Each product has its facts, the voice that was asked for, and several texts. Write one line a text:

    12b 1111 2 an optional note

The four digits are 1 or 0 for true, complete, publishable, and "every occasion or benefit that it
names suits this product". Then comes the text's rank within its product, 1 for the one that you
would rather publish. ¶ stands for a line break.
"""


def read_lines(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _facts(row: Row) -> str:
    return "; ".join(f"{name}: {value}" for name, value in row["pairs"])


def draw(folder: Path, sources: list[str], seed: int) -> None:
    rows, rng = list[Row](), random.Random(seed)
    for path, count in (source.rsplit(":", 1) for source in sources):
        products = [product for product in tonewright.read_catalogue(path) if product.pairs]
        name = "/".join(Path(path).parts[-2:])
        rows += [{"source": name, "pairs": p.pairs} for p in rng.sample(products, int(count))]
    rng.shuffle(rows)
    folder.mkdir(parents=True)
    numbered = (r | {"id": n, "style": list(VOICES)[n % 4]} for n, r in enumerate(rows))
    write_lines(numbered, folder / "products.jsonl")


def write(folder: Path, system: str, model: str, count: int | None) -> None:
    products, texts = read_lines(folder / "products.jsonl")[:count], list[Row]()
    pipe, start = (
        None if system == "prompted" else tonewright.load(model, "fast"),
        time.process_time(),
    )
    for style, manner in VOICES.items():
        rows = [row for row in products if row["style"] == style]
        if pipe:
            results = pipe([row["pairs"] for row in rows], style=style)
        else:
            task = f"Write a short product description: {manner}. State every fact and invent none."
            examples, inputs = [(_EXAMPLE, _EXAMPLE_TEXTS[style])], list(map(_facts, rows))
            results = [
                {"text": t} for t in prompted.answers(task, examples, inputs, 140, _PROMPTED)
            ]
        texts += [result | {"id": row["id"]} for row, result in zip(rows, results, strict=True)]
    print(f"{(time.process_time() - start) / len(texts):.2f} CPU seconds a product")
    write_lines(texts, folder / f"{system}.texts.jsonl")


def _shuffled(folder: Path) -> dict[int, list[tuple[str, Row]]]:
    """Each product's texts with their systems' names, in the order of the sheet."""
    texts = defaultdict(list)
    for path in sorted(folder.glob("*.texts.jsonl")):
        for row in read_lines(path):
            texts[row["id"]].append((path.name.partition(".")[0], row))
    return {id_: random.Random(id_).sample(rows, len(rows)) for id_, rows in texts.items()}


def sheet(folder: Path) -> None:
    lines, texts = [_INSTRUCTIONS], _shuffled(folder)
    for row in read_lines(folder / "products.jsonl"):
        lines.append(f"\n{row['id']}. [{row['style']}] {_facts(row)}")
        for letter, (_, text) in zip("abcdefg", texts[row["id"]], strict=False):
            lines.append(f"{row['id']}{letter} " + re.sub("\n+", " ¶ ", text["text"]))
    (folder / "sheet.md").write_text("\n".join(lines) + "\n", "utf-8")


def _percent(values: Iterable[float]) -> float | None:
    listed = list(values)
    return round(100 * fmean(listed), 1) if listed else None


def _tally(rows: list[Row]) -> Row:
    return {"texts": len(rows)} | {
        name: _percent(row[name] for row in rows) for name in ("true", "complete", "publishable")
    }


def score(folder: Path) -> Row:
    products, texts = read_lines(folder / "products.jsonl"), _shuffled(folder)
    systems: dict[str, dict[int, Row]] = defaultdict(dict)
    for path in sorted(folder.glob("labels*.txt")):
        for id_, letter, *marks in _LABEL.findall(path.read_text("utf-8")):
            system, text = texts[int(id_)][ord(letter) - ord("a")]
            names = ("true", "complete", "publishable", "suits", "rank")
            labels = dict(zip(names, map(int, marks), strict=True))
            systems[system][int(id_)] = products[int(id_)] | text | labels
    figures = {name: _tally(list(rows.values())) for name, rows in systems.items()}
    ours = list(systems["ours"].values())
    for name in systems.keys() - {"ours"}:
        both = ((row, systems[name][row["id"]]) for row in ours if row["id"] in systems[name])
        figures[name]["ours_preferred"] = _percent(a["rank"] < b["rank"] for a, b in both)
    figures["ours"]["with_a_phrase"] = _percent(bool(row["added"]) for row in ours)
    figures["ours"]["of_those_unsuitable"] = _percent(not r["suits"] for r in ours if r["added"])
    for key in ("style", "source"):
        groups = sorted({row[key] for row in ours})
        figures["ours"][key] = {g: _tally([r for r in ours if r[key] == g]) for g in groups}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["draw", "write", "sheet", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="FILE:COUNT for draw; the system's name for write")
    parser.add_argument("--model", default="copy-en")
    parser.add_argument("--count", type=int, help="write only the first so many")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    if args.step == "draw":
        draw(args.folder, args.names, args.seed)
    elif args.step == "write":
        write(args.folder, args.names[0], args.model, args.count)
    elif args.step == "sheet":
        sheet(args.folder)
    else:
        report(score(args.folder), args.output)


if __name__ == "__main__":
    main()
