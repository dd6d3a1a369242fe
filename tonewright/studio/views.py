"""Results as HTML and SVG. Every piece of text is escaped here."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from modeling_styled2t.text_pairs import Pair

from ..jobs.highlighting import marked_headline, marked_listing

Result = Mapping[str, Any]
_ROW, _ARCS, _LABELS = 30, 150, 300  # pixels
_LONGEST_LABEL = 40


def _card(title: str, marked: str, warnings: Sequence[str]) -> str:
    listed = "".join(f"<li>{escape(warning)}</li>" for warning in warnings)
    text = marked + (f'<ul class="warnings">{listed}</ul>' if listed else "")
    return f'<div class="text-card"><h3>{escape(title)}</h3>{text}</div>'


def voices(results: Mapping[str, Result]) -> str:
    cards = (_card(title, marked_listing(row), row["warnings"]) for title, row in results.items())
    return f'<div class="voices">{"".join(cards)}</div>'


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
    title = "Best rewrite" if result["changed"] else "Left as it was"
    marked = marked_headline(result["text"], result["source"])
    best = _card(title, f'<p dir="auto">{marked}</p>', result["warnings"])
    rows = []
    for one in result["candidates"]:
        style = style_scores.get(one["structure"], style_scores[one["asked"]])
        rank = "" if one["score"] is None else f"{one['score']:.2f}"
        cells = [escape(one["text"]), escape(one["structure"]), f"{style:.2%}", rank]
        reasons = f'<td class="reasons">{escape("; ".join(one["rejected"]))}</td>'
        rows.append(f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}{reasons}</tr>")
    names = ("Candidate", "Structure", "Style score", "Ranking score", "Rejected because it")
    head = "".join(f"<th>{name}</th>" for name in names)
    return best + (
        f'<table class="candidates"><tr>{head}</tr>{"".join(rows)}</table>' if rows else ""
    )
