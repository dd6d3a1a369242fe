"""Blind reading of headline rewrites: write the texts, make the sheet and score it.

    python -m benchmarks.headline_reading write runs/headlines news.csv --long more.csv
    python -m benchmarks.headline_reading sheet runs/headlines
    python -m benchmarks.headline_reading score runs/headlines -o results.json

Any other `NAME.texts.jsonl` in the folder, with `source`, `text` and `changed`, is one more system.
A reader who sees only `sheet.md` writes `labels.txt`. The folder holds other people's headlines,
so it is not committed.
"""

import argparse
import json
import random
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import tonewright
from benchmarks.reporting import report, write_lines
from modeling_dhst.text_clutter import drop_clutter
from tonewright_io.headlines import read_headlines

Row = dict[str, Any]
LIMIT, LONGEST, SHORTENED = 60, 80, "shortened"
_OPEN_STRUCTURES, _REQUESTS = 5, 30
_LABEL = re.compile(r"(?m)^(\d+[a-z]) +([01]) *([01]) *([01])")
_INSTRUCTIONS = f"""\
# Reading headlines

Read as a demanding editor. Each story has its source headline, its summary, and some texts in
random order. Judge each text by itself against the source, and ignore letter case.

- **True.** A reader comes away with the same facts: who, what, how much, how certain, and who says
  so. A detail from the summary is fine.
- **Usable.** True, natural, a real rewrite and fitting in tone. It promises no explanation that the
  input does not hold.
- **Preferred.** Usable, and you would rather run it than the source.

A story marked CUT had to be brought to {LIMIT} characters, so its text may say less. There, true
means that it says nothing false, surer or wider than the source and keeps who says so; usable means
true, natural and still telling the news; and preferred means that you would run it unedited.

Write one line for every text: its id, then 1 or 0 for true, usable and preferred. For example:

    12b 110 an optional note
"""


def read_lines(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _stories(path: str) -> list[Row]:
    return [{"headline": row.text, "summary": row.summary} for row in read_headlines(path)]


def write(folder: Path, path: str, long_path: str | None, model: str) -> None:
    """The model's texts, and the figures that need no reader. Speed is by processor time."""
    pipe, stories = tonewright.load(model, "fast"), _stories(path)
    more = _stories(long_path) if long_path else []
    long = [s for s in stories + more if LIMIT < len(drop_clutter(s["headline"])) <= LONGEST]
    write_lines(stories + long, folder / "stories.jsonl")
    pipe(stories[:4])  # the first call prepares the engine
    figures: dict[str, Any] = {"headlines_a_second": {}}
    for name, inputs, options in (
        ("with_summary", stories, {}),
        ("without_summary", [story["headline"] for story in stories], {}),
        (SHORTENED, long, {"max_chars": LIMIT}),
    ):
        start = time.process_time()
        write_lines(pipe(inputs, **options), folder / f"{name}.texts.jsonl")
        figures["headlines_a_second"][name] = round(len(inputs) / (time.process_time() - start), 1)
    names = [row["structure"] for row in pipe.structures() if row["structure"].endswith(" ...")]
    rng, count = random.Random(0), min(_REQUESTS, len(stories))
    figures["open_structures_answered"] = {
        name: fmean(row["changed"] for row in pipe(rng.sample(stories, count), structure=name))
        for name in names[:_OPEN_STRUCTURES]
    }
    report(figures, folder / "figures.json")


def _systems(folder: Path) -> dict[str, list[Row]]:
    paths = sorted(folder.glob("*.texts.jsonl"))
    return {path.name.removesuffix(".texts.jsonl"): read_lines(path) for path in paths}


def _answered(system: str, row: Row) -> bool:
    return row["changed"] and (system != SHORTENED or len(row["text"]) <= LIMIT)


def sheet(folder: Path) -> None:
    """Systems that wrote the same text share one line."""
    summaries = {s["headline"]: s["summary"] for s in read_lines(folder / "stories.jsonl")}
    texts: dict[tuple[bool, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for system, rows in _systems(folder).items():
        for row in (row for row in rows if _answered(system, row)):
            texts[system == SHORTENED, row["source"]][row["text"]].append(system)
    rng, lines, key = random.Random(0), [_INSTRUCTIONS], {}
    for number, (cut, source) in enumerate(sorted(texts, key=lambda k: (k[0], rng.random())), 1):
        lines += [f"{number}. {'CUT ' * cut}Source: {drop_clutter(source)}"]
        lines += [f"Summary: {summaries[source]}"]
        written = list(texts[cut, source].items())
        for at, (text, systems) in enumerate(rng.sample(written, len(written))):
            key[id_ := f"{number}{chr(ord('a') + at)}"] = systems
            lines.append(f"{id_} {text}")
        lines.append("")
    (folder / "sheet.md").write_text("\n".join(lines), "utf-8")
    (folder / "key.json").write_text(json.dumps(key), "utf-8")


def score(folder: Path) -> dict[str, Any]:
    """Counts of headlines. STR, CP and SCT are over all headlines."""
    found = _LABEL.findall((folder / "labels.txt").read_text("utf-8"))
    labels = {id_: list(map(int, marks)) for id_, *marks in found}
    key = json.loads((folder / "key.json").read_text("utf-8"))
    metric, figures = tonewright.load_metric("style_content_tradeoff"), {}
    for system, rows in _systems(folder).items():
        marks = zip(
            *(labels[id_] for id_, systems in key.items() if system in systems), strict=True
        )
        texts, sources = ([drop_clutter(row[name]) for row in rows] for name in ("text", "source"))
        figures[system] = {
            "headlines": len(rows),
            "rewritten": sum(_answered(system, row) for row in rows),
            "written_by": Counter(
                row.get("written_by", "not said") for row in rows if _answered(system, row)
            ),
            **dict(zip(("true", "usable", "preferred"), map(sum, marks), strict=True)),
            **metric.compute(predictions=texts, references=sources),
        }
    card = {name: figures["with_summary"][name] for name in ("str", "cp", "sct")}
    return card | figures | json.loads((folder / "figures.json").read_text("utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["write", "sheet", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("file", nargs="?", help="headlines with their summaries")
    parser.add_argument("--long", metavar="FILE", help="further headlines, only to be shortened")
    parser.add_argument("--model", default="headline-en")
    parser.add_argument("-o", "--output", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    if args.step == "write":
        write(args.folder, args.file, args.long, args.model)
    elif args.step == "sheet":
        sheet(args.folder)
    else:
        report(score(args.folder), args.output)


if __name__ == "__main__":
    main()
