"""One self-contained page for reviewing a run. It is written a row at a time, and has no script."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

from modeling_styled2t.text_mentions import mentions
from tonewright_io.atomic import atomic_write
from tonewright_io.fields import Field
from tonewright_io.notices import Notice

from .highlighting import LEGEND, marked_description, marked_headline, marked_listing
from .outcomes import Outcome, Status, by_rule
from .product_texts import flag_name
from .search_fields import LONGEST
from .tasks import Task

Entries = Callable[[], Iterable[tuple[Any, Outcome]]]
"""Gives each product's task, or each headline, with its outcome, as often as it is called."""

_SECTIONS = {"failed": "Failed", "warned": "With warnings", "clean": "No warnings", "kept": "Kept"}
_STYLE = """
:root { color-scheme: light dark; --page: #f6f5f2; --card: #fff; --ink: #22211e; --soft: #67645c;
  --line: #dedbd3; --mark: #d5ecd4; --warn: #8a5300; --bad: #b3261e; --good: #2f7a3d;
  --added: #e6dcfa }
@media (prefers-color-scheme: dark) { :root { --page: #191917; --card: #242421; --ink: #ecebe6;
  --soft: #a8a59b; --line: #3c3b36; --mark: #2d4f33; --warn: #f0b95c; --bad: #ff8a80;
  --good: #7fcb8c; --added: #46386b } }
body { margin: 0 auto; max-width: 68rem; padding: 1.5rem 1rem; background: var(--page);
  color: var(--ink); font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin: 0 } h2 { font-size: 1.1rem; margin: 1.75rem 0 .5rem }
h3 { font-size: .85rem; margin: 0; color: var(--soft) }
p { margin: .35rem 0; white-space: pre-line }
nav a { display: inline-block; margin: .5rem .5rem 0 0; padding: .2rem .8rem; color: var(--edge);
  background: var(--card); border: 1px solid var(--line); border-radius: 1rem;
  text-decoration: none }
.failed { --edge: var(--bad) } .warned { --edge: var(--warn) } .clean { --edge: var(--good) }
.kept { --edge: var(--soft) }
article { display: grid; grid-template-columns: 2fr 1fr; gap: .5rem 1.5rem; margin: .6rem 0;
  padding: .8rem 1rem; background: var(--card); border: 1px solid var(--line);
  border-left: 4px solid var(--edge); border-radius: 6px; break-inside: avoid;
  content-visibility: auto; contain-intrinsic-size: auto 9rem }
@media (max-width: 44rem) { article { grid-template-columns: 1fr } }
mark { background: var(--mark); color: inherit; border-radius: 3px }
mark.added { background: var(--added); text-decoration: underline dotted }
ul { margin: .35rem 0; padding-left: 1.1rem } .warnings { color: var(--edge); font-size: .9rem }
.legend, .notice { font-size: .85rem; margin-top: .75rem }
dl { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: 0 .75rem; margin: 0;
  align-content: start; font-size: .85rem } dd { margin: 0 }
dt, details, .other, .old, .notice { color: var(--soft) }
details { font-size: .9rem } summary { cursor: pointer }
.missing { color: var(--bad); font-weight: 600 }
"""
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
"""


def _section(outcome: Outcome) -> str:
    if outcome.status is Status.FAILED:
        return "failed"
    if outcome.result["warnings"]:
        return "warned"
    return "kept" if outcome.status is Status.KEPT else "clean"


def write_report(path: Path, name: str, notices: Sequence[Notice], entries: Entries) -> None:
    counts = Counter(_section(outcome) for _, outcome in entries())
    sections = {
        key: f"{title} ({counts[key]:,})" for key, title in _SECTIONS.items() if counts[key]
    }
    with atomic_write(path) as part, part.open("w", encoding="utf-8", errors="replace") as page:
        page.write(_HEAD.format(title=escape(f"Review of {Path(name).name}"), style=_STYLE))
        links = (f'<a class="{key}" href="#{key}">{title}</a>' for key, title in sections.items())
        page.write(f"<nav>{''.join(links)}</nav>\n")
        page.writelines(f'<p class="notice">{escape(notice.message)}</p>' for notice in notices)
        page.write(LEGEND * isinstance(next(iter(entries()))[0], Task))
        for key, title in sections.items():
            page.write(f'<section class="{key}" id="{key}"><h2>{title}</h2>\n')
            page.writelines(_card(item, done) for item, done in entries() if _section(done) == key)
            page.write("</section>\n")
        page.write("</html>\n")


def _card(item: Any, outcome: Outcome) -> str:
    row, others = outcome.result, outcome.result.get("alternatives", [])
    if isinstance(item, Task):
        text, old = _new_texts(item, outcome), item.product.old[Field.DESCRIPTION]
        others = [marked_listing(row, other) for other in others]
        found = mentions(row["text"], item.pairs)
        is_checked = outcome.status is Status.WRITTEN and row["coverage"] is not None
        facts = _facts(item.pairs, [is_checked and span is None for span in found])
    else:
        text, *others = (
            f'<p dir="auto">{marked_headline(one, row["source"])}</p>'
            for one in (row["text"], *others)
        )
        old, facts = "", f"<dt>source</dt><dd>{escape(row['source'])}</dd>"
    parts = [f"<h3>{escape(row['id'])}{by_rule(row)}</h3>", text]
    parts += [f'<div class="other">or: {other}</div>' for other in others]
    if warnings := "".join(f"<li>{escape(warning)}</li>" for warning in row["warnings"]):
        parts.append(f'<ul class="warnings">{warnings}</ul>')
    if old and Field.DESCRIPTION in outcome.cells:
        parts.append(
            f"<details><summary>Old description</summary>{marked_description(old)}</details>"
        )
    return f"<article><div>{''.join(parts)}</div><dl>{facts}</dl></article>\n"


def _new_texts(task: Task, outcome: Outcome) -> str:
    """The description as the shop would get it, and the search fields."""
    row, old = outcome.result, task.product.old[Field.DESCRIPTION]
    if old or task.decision:
        cell = outcome.cells.get(Field.DESCRIPTION, old)
        text = marked_description(cell, task.pairs, row["added"], old)
    else:
        text = marked_listing(row)
    fields = (field for field in LONGEST if row.get(field))
    return text + "".join(f"<p><b>{flag_name(f)}:</b> {escape(row[f])}</p>" for f in fields)


def _facts(pairs: Sequence[Sequence[str]], missing: Sequence[bool]) -> str:
    values: dict[str, list[str]] = {}
    for (name, value), lacks in zip(pairs, missing, strict=True):
        form = '<span class="missing">{} (not stated)</span>' if lacks else "{}"
        values.setdefault(name, []).append(form.format(escape(value)))
    return "".join(f"<dt>{escape(n)}</dt><dd>{' · '.join(v)}</dd>" for n, v in values.items())
