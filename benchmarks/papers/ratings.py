"""Blind ratings of the texts that each result keeps (the papers' rated comparisons).

`sheet` writes every system's texts, shuffled and unnamed. The reader adds the marks to each line,
and `collect` gives them back to their systems.
"""

import argparse
import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.reporting import write_lines
from tonewright.evaluation.measures import Measure

from .copy_scores import summary
from .corpus import listed, splits
from .workspace import RESULTS, Result, store

# Each mark's lowest and highest value. A yes or no is reported in percent.
MARKS = {
    "corpus": {"publishable": (0, 1), "style": (1, 5), "content": (1, 5), "fluency": (1, 5)},
    "headlines": {"usable": (0, 1), "interest": (0, 2), "fluency": (0, 2)},
}


def _lines(group: str, results: Path) -> Iterator[tuple[str, Result]]:
    """Each system's texts. The id comes from the words, so it tells nothing of the system."""
    rows = {f"{r.id} {r.style}": r for r in splits()["test"]} if group == "corpus" else {}
    for path in sorted((results / group).glob("*.json")):
        for key, text in json.loads(path.read_text("utf-8")).get("sample", {}).items():
            line = (
                {"input": listed(rows[key]), "voice": rows[key].style} if rows else {"input": key}
            )
            digest = hashlib.sha256(f"{key}\n{text}".encode()).hexdigest()
            yield path.stem, {"id": digest[:8], **line, "text": text}


def sheet(group: str, results: Path = RESULTS) -> list[Result]:
    """A text that two systems wrote is rated once."""
    lines = {line["id"]: line for _, line in _lines(group, results)}
    return [lines[key] for key in sorted(lines)]


def collect(group: str, marked: Mapping[str, Result], results: Path = RESULTS) -> dict[str, Result]:
    systems: dict[str, list[Result]] = {}
    for system, line in _lines(group, results):
        marks = marked.get(line["id"], {})
        for name, (low, high) in MARKS[group].items():
            if marks.get(name) not in range(low, high + 1):
                raise ValueError(f"Text {line['id']}: give {name} a mark from {low} to {high}.")
        systems.setdefault(system, []).append(marks)

    def mean(name: str, rows: list[Result]) -> Measure:
        scale = 1 if MARKS[group][name] == (0, 1) else 0.01  # a Measure is in percent
        return Measure.mean_of([scale * row[name] for row in rows])

    return {
        system: summary({name: mean(name, rows) for name in MARKS[group]})
        for system, rows in systems.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.papers.ratings", description=__doc__
    )
    parser.add_argument("step", choices=("sheet", "collect"))
    parser.add_argument("group", choices=MARKS)
    parser.add_argument("file", type=Path, help="JSON Lines")
    args = parser.parse_args()
    if args.step == "sheet":
        write_lines(sheet(args.group), args.file)
        print(f"Add to each line: {MARKS[args.group]}")
        return
    lines = map(json.loads, args.file.read_text("utf-8").splitlines())
    for system, result in collect(args.group, {line["id"]: line for line in lines}).items():
        store(result, RESULTS / f"{args.group}-rated" / f"{system}.json")


if __name__ == "__main__":
    main()
