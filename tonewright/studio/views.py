"""Results as HTML and SVG. Every piece of text is escaped here."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import Pair

from ..jobs.highlighting import LEGEND, marked_headline, marked_listing
from ..jobs.outcomes import by_rule

Result = Mapping[str, Any]
_ROW, _ARCS, _LABELS = 30, 150, 300  # pixels
_LONGEST_LABEL = 40


def _card(title: str, marked: str, warnings: Sequence[str]) -> str:
    listed = "".join(f"<li>{escape(warning)}</li>" for warning in warnings)
    text = marked + (f'<ul class="warnings">{listed}</ul>' if listed else "")
    return f'<div class="text-card"><h3>{escape(title)}</h3>{text}</div>'


def departures(result: Result, plan: Sequence[int]) -> list[str]:
    """How a paragraph differs from the plan that it was to follow."""
    pairs = [(name, value) for name, value in result["pairs"]]
    stated = [at for at in mention_order(result["paragraph"], pairs) if at in plan]
    notes = []
    if absent := [": ".join(pairs[at]) for at in plan if at not in {*stated, *result["plan"]}]:
        notes.append(f"not in the paragraph, though the plan has it: {'; '.join(absent)}")
    if stated != [at for at in plan if at in stated]:
        order = ", ".join(dict.fromkeys(pairs[at][0] for at in stated))
        notes.append(f"departs from the plan, with the order: {order}")
    return notes


def voices(results: Mapping[str, Result], plan: Sequence[int] | None = None) -> str:
    """Without an editor's `plan`, the page shows that of the first text."""
    cards: list[str] = []
    for title, row in results.items():
        notes = departures(row, plan or row["plan"]) if plan or not cards else []
        cards.append(_card(title, marked_listing(row), [*row["warnings"], *notes]))
    return f'<div class="voices">{"".join(cards)}</div>{LEGEND}'


def logic_graph(
    pairs: Sequence[Pair], plan: Sequence[int], edges: Sequence[Sequence[float]]
) -> str:
    """The pairs in the plan's order, with an arc for each of Eq. 3's edges, as Eq. 4 weighs it."""
    shapes = []
    for place, at in enumerate(plan):
        y, whole = _ROW * place + _ROW // 2, ": ".join(pairs[at])
        label = whole if len(whole) <= _LONGEST_LABEL else f"{whole[: _LONGEST_LABEL - 1]}…"
        for other, to in enumerate(plan):
            if share := edges[at][to] and edges[at][to] / sum(edges[at]):
                reach = _ARCS * (abs(other - place) + (other < place) / 3) / len(plan)
                path = f"M{_ARCS} {y}a{reach:.0f} {_ROW * abs(other - place) / 2} 0 0 "
                path += f"{int(other < place)} 0 {_ROW * (other - place)}"
                told = escape(f"{pairs[at][0]}, then {pairs[to][0]}: {share:.0%}")
                shapes.append(
                    f'<path class="{"back" * (other < place)}" d="{path}" '
                    f'stroke-width="{0.3 + 4 * share:.1f}" opacity="{0.25 + 0.6 * share:.2f}">'
                    f"<title>{told}</title></path>"
                )
        shapes.append(
            f'<circle cx="{_ARCS}" cy="{y}" r="4"/><text x="{_ARCS + 12}" y="{y + 4}">'
            f"{escape(label)}<title>{escape(whole)}</title></text>"
        )
    width, height = _ARCS + _LABELS, _ROW * len(plan)
    return (
        f'<svg class="logic" role="img" aria-label="Logic graph" width="{width}" '
        f'viewBox="0 0 {width} {height}">{"".join(shapes)}</svg>'
        "<small>The logic graph: what followed what in the training texts. Solid arcs run with "
        "this plan, and dashed ones against it.</small>"
    )


def headline(result: Result, style_scores: Mapping[str, float]) -> str:
    title = f"Best rewrite{by_rule(result)}" if result["changed"] else "Left as it was"
    marked = marked_headline(result["text"], result["source"])
    best = _card(title, f'<p dir="auto">{marked}</p>', result["warnings"])
    names = ("Candidate", "Structure", "Style score", "Ranking score", "Rejected because it")
    rows = []
    for one in result["candidates"]:
        style = style_scores.get(one["structure"], style_scores[one["asked"]])
        rank = "" if one["score"] is None else f"{one['score']:.2f}"
        text, faults = one["text"] + by_rule(one), "; ".join(one["rejected"])
        cells = [text, one["structure"], f"{style:.2%}", rank, faults]
        both = zip(names, map(escape, cells), strict=True)
        rows.append("".join(f'<td data-label="{name}">{cell}</td>' for name, cell in both))
    head = "".join(f"<th>{name}</th>" for name in names)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return best + (f'<table class="candidates"><tr>{head}</tr>{body}</table>' if rows else "")
