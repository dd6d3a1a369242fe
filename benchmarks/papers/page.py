"""Render docs/benchmarks.md and its plots from the results. The prose is in page.md."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from tonewright.evaluation.bootstrap import compare
from tonewright.evaluation.measures import Measure

from .workspace import RESULTS, Result

DOCS = Path(__file__).parents[2] / "docs"
_SLOT = re.compile(r"(?m)^\{(\w+) ([\w-]+)(?:: (.*))?\}$")
_NAMES = json.loads(Path(__file__).with_name("names.json").read_text("utf-8"))
_NOT_RUN = "*Not run yet.*"


def _results(group: str) -> dict[str, Result]:
    """In the order of names.json, and then by name."""
    order = list(_NAMES)
    paths = sorted((RESULTS / group).glob("*.json"))
    paths.sort(key=lambda path: order.index(path.stem) if path.stem in order else len(order))
    return {path.stem: json.loads(path.read_text("utf-8")) for path in paths}


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [[_NAMES.get(cell, cell) for cell in header], ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _cell(result: Result, column: str) -> str:
    if column in result["scores"]:
        low, high = result["intervals"][column]
        return f"{result['scores'][column]:.1f} <sub>{low:.1f}–{high:.1f}</sub>"
    return str(result.get(column, result.get("budget", {}).get(column, "")))


def scores(group: str, columns: list[str]) -> str:
    rows = [
        [_NAMES.get(name, name), *(_cell(r, c) for c in columns)]
        for name, r in _results(group).items()
    ]
    return _table(["", *columns], rows)


def differences(group: str, columns: list[str]) -> str:
    """Each system less the first, by paired bootstrap. Bold has p below 0.05."""

    def cell(result: Result, column: str) -> str:
        one, other = (
            [int(n) / 100 for n in r["per_item"][column].split()] for r in (result, first)
        )
        found: Result = compare(Measure.mean_of(one), Measure.mean_of(other))
        text = f"{found['difference']:+.1f}"
        low, high = found["interval"]
        return (
            f"{f'**{text}**' if found['p'] < 0.05 else text} <sub>{low:+.1f} to {high:+.1f}</sub>"
        )

    (name, first), *others = _results(group).items()
    rows = [[_NAMES.get(other, other), *(cell(r, c) for c in columns)] for other, r in others]
    return _table([f"Against {_NAMES.get(name, name)}", *columns], rows) if rows else ""


def examples(group: str, columns: list[str]) -> str:
    (result,) = _results(group).values()
    rows = [[f"`{name}`", text or "*no answer*"] for name, text in result["examples"].items()]
    return _table(["Asked for", result["source"]], rows)


def plot(group: str, columns: list[str]) -> str:
    results = _results(group)
    figure = Figure(
        figsize=(2.5 + 2.6 * len(columns), 0.9 + 0.3 * len(results)), layout="constrained"
    )
    for axes, column in zip(figure.subplots(1, len(columns), sharey=True), columns, strict=True):
        for row, result in enumerate(results.values()):
            axes.plot(result["intervals"][column], [-row, -row], color="#4477aa")
            axes.plot(result["scores"][column], -row, "o", color="#4477aa")
        axes.set_yticks(
            range(0, -len(results), -1),
            [_NAMES.get(name, name).replace("`", "") for name in results],
        )
        axes.set_title(_NAMES.get(column, column), fontsize=10)
        axes.grid(axis="x", color="#dddddd")
    (DOCS / "plots").mkdir(exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": group}):
        figure.savefig(DOCS / "plots" / f"{group}.svg", metadata={"Date": None, "Creator": None})
    return (
        f"![{', '.join(_NAMES.get(c, c) for c in columns)}, with 95% intervals](plots/{group}.svg)"
    )


def render() -> str:
    kinds = {kind.__name__: kind for kind in (scores, differences, examples, plot)}

    def filled(slot: re.Match[str]) -> str:
        if not _results(slot[2]):
            return _NOT_RUN if slot[1] in ("scores", "examples") else ""
        return kinds[slot[1]](slot[2], (slot[3] or "").split())

    text = _SLOT.sub(filled, Path(__file__).with_name("page.md").read_text("utf-8"))
    return re.sub(r"\n{3,}", "\n\n", text)


if __name__ == "__main__":
    (DOCS / "benchmarks.md").write_text(render(), "utf-8")
