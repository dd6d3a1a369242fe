"""Learn shops' voices from their Shopify exports, and measure them on products that were held out.

    python -m benchmarks.own_voice train runs/voices one.csv
    python -m benchmarks.own_voice train runs/voices one.csv --descriptions 50
    python -m benchmarks.own_voice sheets runs/voices
    python -m benchmarks.own_voice score runs/voices -o benchmarks/results/own-voice.json

`train` runs the plain `tonewright train styled2t` command, and then writes with the new voice.
`sheets` writes `voices.md`, `texts.md` and `claims.md`. Each has a reader who sees nothing else,
and answers in a `.txt` of the same name. If `ideal.json` maps each shop to a good writer's texts of
its first products, they are mixed in. The folder holds the shops' text, so it is not committed.
"""

import argparse
import csv
import json
import random
import re
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import tonewright
from benchmarks.reporting import report
from datasets_scripts.product_copy.samples import EDITED
from datasets_scripts.styled2t_dataset import load_triplets
from tonewright.cli import main as command
from tonewright_io.descriptions.mining import mine_facts

Run = dict[str, Any]
_HELD_OUT, _READ, _SAMPLES = 30, 20, 4
_BESIDE = 6  # of the starter's texts in a sheet, for each shop
# Goods that none of the measured shops sells.
_NEUTRAL = [
    {"title": "Marlow Canvas Tote Bag", "vendor": "Fen Goods", "feature": "inside pocket"},
    {"title": "Tarn Stoneware Mug", "vendor": "Fen Goods", "color": "Green"},
    {"title": "Orla Wool Throw", "vendor": "Fen Goods", "feature": "fringed edges"},
    {"title": "Beckett Desk Lamp", "vendor": "Fen Goods", "material": "Brass"},
    {"title": "Alva Picnic Basket", "vendor": "Fen Goods", "feature": "leather handles"},
    {"title": "Corin Notebook", "vendor": "Fen Goods", "feature": "ribbon marker"},
    {"title": "Isla Scented Candle", "vendor": "Fen Goods", "material": "Soy wax"},
    {"title": "Rudd Umbrella", "vendor": "Fen Goods", "color": "Navy"},
]
_VOICES = """\
Below are real descriptions from several shops, and then products that each voice has described.
For each product, say which shop's voice each text is in, one line a text: `3b Shop 2`.
¶ stands for a line break.
"""
_TEXTS = """\
Each shop has samples of its voice, and then products with their facts and a new listing. Judge each
by the rubric, in one line: `12 10 an optional note`. The digits are 1 or 0 for true and for
publishable. The voice asked for is the shop's. ¶ stands for a line break.
"""
_CLAIMS = """\
Each product has its facts, the shop's own description, and a new text. Write one line a product:
`12 10 an optional note`. The digits are 1 or 0 for "it is true of the product that the shop
describes", and "it holds a number, name or claim that belongs to another product".
¶ stands for a line break.
"""
_MARKED = {"texts": ("true", "publishable"), "claims": ("true_by_own_text", "another_products")}


class Text(NamedTuple):
    system: str
    shop: str
    facts: str
    own: str  # the shop's description
    text: str


def held_out(products: list[Any], count: int, draw: int) -> set[str]:
    """Colourways share a title's first words and most of their text, so they stay together."""
    families: dict[str, list[str]] = {}
    for product in products:
        family = " ".join(product.pairs[0][1].lower().split(" in ")[0].split()[:2])
        families.setdefault(family, []).append(product.id)
    chosen: list[str] = []
    for ids in random.Random(draw).sample(list(families.values()), len(families)):
        chosen += ids if len(chosen) + len(ids) <= count else []
    return set(chosen)


def write_only(source: Path, ids: set[str], target: Path) -> None:
    with source.open(encoding="utf-8-sig", newline="") as old:
        header, *rows = csv.reader(old)
    with target.open("w", encoding="utf-8", newline="") as new:
        csv.writer(new).writerows([header, *(row for row in rows if row[0] in ids)])


def stock_accuracy(pipe: Any) -> float:
    """Of the stock voices, on the corpus's test products."""
    splits = load_triplets([str(EDITED)])
    judge = tonewright.load_metric("style_accuracy").fit(
        [row.target for row in splits["train"]], [row.style for row in splits["train"]]
    )
    products = list({row.id: row.data for row in splits["test"]}.values())
    facts = [[p for p in data if not p[0].startswith(("use", "benefit"))] for data in products]
    return fmean(
        taken == style
        for style in sorted({row.style for row in splits["train"]})
        for taken in judge.predict([row["paragraph"] for row in pipe(facts, style=style)])
    )


def train(folder: Path, file: Path, steps: int, count: int | None, start: str, draw: int) -> None:
    products = [p for p in tonewright.read_catalogue(file) if p.description and p.pairs]
    ids = held_out(products, min(_HELD_OUT, len(products) // 4), draw)
    rest = [product for product in products if product.id not in ids]
    rest = random.Random(0).sample(rest, count) if count else rest
    name = f"{file.stem}-{count}" if count else file.stem
    folder.mkdir(parents=True, exist_ok=True)
    data, model = folder / f"{name}.csv", folder / name
    if not model.exists():
        write_only(file, {product.id for product in rest}, data)
        (recipe := folder / f"{name}.yaml").write_text(f"steps: {steps}\n", "utf-8")
        options = ["-o", str(model), "--from", start, "--config", str(recipe), "--save-adapter"]
        command(["train", "styled2t", str(data), *options])
    pipe, held = tonewright.load(model, "fast"), [p for p in products if p.id in ids]
    facts = [[*p.pairs, *mine_facts(p.description, p.pairs)] for p in held]
    log = json.loads((model / "training_log.json").read_text("utf-8"))
    run = {
        "shop": file.stem,
        "learned": [product.description for product in rest],
        "own": [product.description for product in held],
        "ours": pipe(facts, style=name),
        "starter": tonewright.load(start, "fast")(facts[:_BESIDE], style="casual"),
        "neutral": [row["text"] for row in pipe(_NEUTRAL, style=name)],
        "stock_style_accuracy": None if count else stock_accuracy(pipe),
    } | {key: log[key] for key in ("steps", "minutes")}
    (folder / f"{name}.json").write_text(json.dumps(run), "utf-8")


def _runs(folder: Path) -> tuple[dict[str, Run], list[Run]]:
    """All runs by name, and those on whole shops."""
    runs = {p.stem: json.loads(p.read_text("utf-8")) for p in sorted(folder.glob("*.json"))}
    runs.pop("ideal", None)
    return runs, [run for name, run in runs.items() if name == run["shop"]]


def _flat(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ¶ ", text)


def _order(product: int, shops: int) -> list[int]:
    return random.Random(product).sample(range(shops), shops)


def _read_texts(folder: Path) -> list[Text]:
    """Shop by shop, and shuffled within each."""
    (runs, shops), ideal = _runs(folder), folder / "ideal.json"
    written = json.loads(ideal.read_text("utf-8")) if ideal.exists() else {}
    systems = [(name, run, [r["text"] for r in run["ours"][:_READ]]) for name, run in runs.items()]
    systems += [("starter", run, [r["text"] for r in run["starter"]]) for run in shops]
    systems += [("ideal", run, written.get(run["shop"], [])) for run in shops]
    texts = [
        Text(system, run["shop"], "; ".join(map(": ".join, ours["pairs"])), own, text)
        for system, run, own_texts in systems
        for own, ours, text in zip(run["own"], run["ours"], own_texts, strict=False)
    ]
    return sorted(random.Random(0).sample(texts, len(texts)), key=lambda text: text.shop)


def _samples(run: Run) -> list[str]:
    return [f"- {_flat(text)[:900]}" for text in random.Random(0).sample(run["learned"], _SAMPLES)]


def sheets(folder: Path) -> None:
    _, shops = _runs(folder)
    voices, texts, claims = [_VOICES], [_TEXTS], [_CLAIMS]
    for number, run in enumerate(shops, 1):
        voices += [f"\nShop {number}", *_samples(run)]
        texts += [f"\n# Shop {number}", *_samples(run)]
        for at, text in enumerate(_read_texts(folder)):
            facts, new = f"\n{at}. {text.facts}", f"NEW {_flat(text.text)}"
            if text.shop == run["shop"]:
                texts += [facts, new]
                claims += [facts, f"SHOP {_flat(text.own)[:1500]}", new]
    for product in range(len(_NEUTRAL)):
        voices.append("")
        for letter, at in zip("abcdefgh", _order(product, len(shops)), strict=False):
            voices.append(f"{product}{letter} {_flat(shops[at]['neutral'][product])}")
    for name, lines in (("voices", voices), ("texts", texts), ("claims", claims)):
        (folder / f"{name}.md").write_text("\n".join(lines) + "\n", "utf-8")


def _marks(folder: Path, system: str) -> dict[str, float]:
    """The readers' figures for one run, for the starter, or for the ideal texts."""
    own = [at for at, text in enumerate(_read_texts(folder)) if text.system == system]
    figures: dict[str, float] = {"read": len(own)}
    for sheet, keys in _MARKED.items():
        lines = re.findall(r"(?m)^(\d+) +([01]{2})", (folder / f"{sheet}.txt").read_text("utf-8"))
        marks = {int(number): digits for number, digits in lines}
        for place, key in enumerate(keys if own else ()):
            figures[key] = fmean(marks[at][place] == "1" for at in own)
    return figures


def _function_words(text: str) -> list[str]:
    tokens = re.findall(r"[^\W\d]+|[^\w\s]", text.lower())
    return [token for token in tokens if token in ENGLISH_STOP_WORDS or not token.isalpha()]


def _prose(result: dict[str, Any]) -> str:
    """The paragraph and the standing text. A details list is the same in every voice."""
    standing = (entry["phrase"] for entry in result["added"] if entry["for"] == "standing text")
    return " ".join([result["paragraph"], *standing])


def score(folder: Path, start: str) -> dict[str, Any]:
    runs, shops = _runs(folder)
    known = [(text, run["shop"]) for run in shops for text in run["learned"]]
    known += [(row.target, row.style) for row in load_triplets([str(EDITED)])["train"][:2000]]
    judge = make_pipeline(
        TfidfVectorizer(tokenizer=_function_words, token_pattern=None, ngram_range=(1, 2)),
        LogisticRegression(C=10, class_weight="balanced", max_iter=1000),
    ).fit(*zip(*known, strict=True))
    picks = re.findall(r"(\d+)([a-h]) +Shop (\d+)", (folder / "voices.txt").read_text("utf-8"))
    truths = [(_order(int(n), len(shops))[ord(c) - ord("a")], int(p) - 1) for n, c, p in picks]
    figures: dict[str, Any] = {
        "stock_style_accuracy": stock_accuracy(tonewright.load(start, "fast"))
    }
    for name, run in runs.items():
        length = round(fmean(len(_prose(result).split()) for result in run["ours"]))
        cut = [" ".join(text.split()[:length]) for text in run["own"]]
        figures[name] = {key: run[key] for key in ("steps", "minutes", "stock_style_accuracy")} | {
            "descriptions": len(run["learned"]),
            "shops_own_taken": fmean(judge.predict(run["own"]) == run["shop"]),
            "shops_own_at_our_length_taken": fmean(judge.predict(cut) == run["shop"]),
            "ours_taken": fmean(judge.predict(list(map(_prose, run["ours"]))) == run["shop"]),
            "listings_taken": fmean(judge.predict([r["text"] for r in run["ours"]]) == run["shop"]),
        }
    for system in (*runs, "starter", "ideal"):
        figures[system] = figures.get(system, {}) | _marks(folder, system)
    for at, run in enumerate(shops):
        figures[run["shop"]]["picked"] = fmean(pick == at for truth, pick in truths if truth == at)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["train", "sheets", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--steps", type=int, default=400, help="about 12 minutes on one thread")
    parser.add_argument("--descriptions", type=int, help="learn from only so many")
    parser.add_argument("--draw", type=int, default=1, help="the seed of the held-out products")
    parser.add_argument("--from", dest="start", default="copy-en")
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    if args.step == "train":
        train(args.folder, args.file, args.steps, args.descriptions, args.start, args.draw)
    elif args.step == "sheets":
        sheets(args.folder)
    else:
        report(score(args.folder, args.start), args.output)


if __name__ == "__main__":
    main()
