"""One self-contained page for reviewing a run. It is written a row at a time, and has no script."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from pathlib import Path

from modeling_styled2t.text_mentions import mentions
from tonewright_io.atomic import replacing

from .highlighting import marked_copy, marked_headline
from .outcomes import Outcome, Status

Entries = Callable[[], Iterable[tuple[Outcome, str]]]
"""Gives each outcome with the row's old description, as often as it is called."""

_SECTIONS = {"failed": "Failed", "warned": "With warnings", "clean": "No warnings", "kept": "Kept"}
_STYLE = """
:root { color-scheme: light dark; --page: #f6f5f2; --card: #fff; --ink: #22211e; --soft: #67645c;
  --line: #dedbd3; --mark: #d5ecd4; --warn: #8a5300; --bad: #b3261e; --good: #2f7a3d }
@media (prefers-color-scheme: dark) { :root { --page: #191917; --card: #242421; --ink: #ecebe6;
  --soft: #a8a59b; --line: #3c3b36; --mark: #2d4f33; --warn: #f0b95c; --bad: #ff8a80;
  --good: #7fcb8c } }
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
ul { margin: .35rem 0; padding-left: 1.1rem; color: var(--edge); font-size: .9rem }
dl { display: grid; grid-template-columns: fit-content(45%) 1fr; gap: 0 .75rem; margin: 0;
  align-content: start; font-size: .85rem } dd { margin: 0 }
dt, details, .other { color: var(--soft) } details { font-size: .9rem } summary { cursor: pointer }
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


def write_report(path: Path, name: str, entries: Entries) -> None:
    counts = Counter(_section(outcome) for outcome, _ in entries())
    sections = {
        key: f"{title} ({counts[key]:,})" for key, title in _SECTIONS.items() if counts[key]
    }
    with replacing(path) as partial, partial.open("w", encoding="utf-8", errors="replace") as page:
        page.write(_HEAD.format(title=escape(f"Review of {Path(name).name}"), style=_STYLE))
        links = (f'<a class="{key}" href="#{key}">{title}</a>' for key, title in sections.items())
        page.write(f"<nav>{''.join(links)}</nav>\n")
        for key, title in sections.items():
            page.write(f'<section class="{key}" id="{key}"><h2>{title}</h2>\n')
            page.writelines(_card(done, old) for done, old in entries() if _section(done) == key)
            page.write("</section>\n")
        page.write("</html>\n")


def _card(outcome: Outcome, old: str) -> str:
    row = outcome.result
    texts, pairs = [row["text"], *row.get("alternatives", [])], row.get("pairs", [])
    if "source" in row:
        shown = [marked_headline(text, row["source"]) for text in texts]
        facts = f"<dt>source</dt><dd>{escape(row['source'])}</dd>"
    else:
        shown, checked = (
            [marked_copy(text, pairs) for text in texts],
            outcome.status is Status.WRITTEN,
        )
        found = mentions(texts[0], list(map(tuple, pairs)))
        facts = _facts(pairs, [checked and span is None for span in found])
    parts = [f"<h3>{escape(row['id'])}</h3>", f'<p dir="auto">{shown[0]}</p>']
    parts += [f'<p class="other" dir="auto">or: {text}</p>' for text in shown[1:]]
    if row["warnings"]:
        parts += ["<ul>", *(f"<li>{escape(warning)}</li>" for warning in row["warnings"]), "</ul>"]
    if old and old != row["text"]:
        parts.append(f"<details><summary>Old description</summary><p>{escape(old)}</p></details>")
    return f"<article><div>{''.join(parts)}</div><dl>{facts}</dl></article>\n"


def _facts(pairs: Sequence[Sequence[str]], missing: Sequence[bool]) -> str:
    values: dict[str, list[str]] = {}
    for (name, value), lacks in zip(pairs, missing, strict=True):
        form = '<span class="missing">{} (not stated)</span>' if lacks else "{}"
        values.setdefault(name, []).append(form.format(escape(value)))
    return "".join(f"<dt>{escape(n)}</dt><dd>{' · '.join(v)}</dd>" for n, v in values.items())
