"""Read the texts whose style D-HST learns, with their engagement or their plain forms."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from modeling_dhst.text_clutter import drop_clutter
from tonewright_io.descriptions.blocks import plain_text
from tonewright_io.errors import InputError
from tonewright_io.formats.text import Source, decoded
from tonewright_io.headlines import find_column, headline_column, headline_table
from tonewright_io.tables import Row, is_binary

from ..sources import CORPORA, named_split, row_split

CORPUS = CORPORA / "headlines"
_ENGAGEMENT = ("engagement", "pageviews", "views", "claps", "points", "score", "clicks", "ctr")
_OUTLETS = ("publication", "subreddit", "outlet", "site", "section")
_PLAIN, _REWRITES = ("plain", "source", "content"), ("rewrites", "rewrite", "target")
_RATED = re.compile(r"(?m)^(-?\d(?:\.\d+)?)\t[-\d.,]+\t[^\t\n]*\t([^\n]*)")


@dataclass(frozen=True)
class Example:
    """A text in the style. `plain` is its content input, if the user gave one."""

    id: str
    text: str
    plain: str | None = None
    engagement: float | None = None
    outlet: str = ""  # engagement is compared only within one
    split: str | None = None
    unwanted: str | None = None  # why its own file rules it out
    summary: str = ""  # of the story, from which the text may take a detail
    shortened: bool = False  # the text is `plain` cut down


def _tidy(value: Any) -> str:
    return drop_clutter(plain_text(str(value or "")))


def read_examples(
    path: Path, column: str | None = None, engagement: str | None = None
) -> Iterator[Example]:
    source, name = Source(path), str(path)
    if not is_binary(source) and _RATED.match(source.head.decode("utf-8-sig", "ignore")):
        try:
            text = decoded(source)
        except InputError:  # the set is published in this encoding
            text = decoded(Source(path, "cp1252"))
        yield from _informal_sentences(path, "".join(text.lines()))
        return
    table = headline_table(source, column)
    rewrites = None if column else find_column(table, None, _REWRITES)
    column = rewrites or headline_column(table, column)
    # Without rewrites beside it, a column named source names an outlet.
    plain = find_column(table, None, (*_PLAIN, "headline", "title") if rewrites else _PLAIN[:1])
    counted = find_column(table, engagement, _ENGAGEMENT)
    outlets = _OUTLETS if rewrites else (*_OUTLETS, "source")
    for row in table.rows:
        if row.error:
            raise InputError(row.error)
        try:
            amount, split = _engagement(row, counted), row_split(row) or named_split(path)
        except ValueError as error:
            raise InputError(f"{name}, line {row.line}: {error}. Mend that row.") from error
        given = _tidy(row.get(plain)) if plain and plain != column else ""
        id_, cell = str(row.get("id") or f"{path.stem}-{row.number}"), row.get(column)
        story = Example(id_, "", given or None, amount, f"{name} {row.get(*outlets)}", split)
        yield from _examples(story, _listed(cell), row)


def _listed(cell: Any) -> list[Any]:
    return cell if isinstance(cell, list) else [cell]


def _examples(story: Example, rewrites: list[Any], row: Row) -> Iterator[Example]:
    """A pair's row may also have a `summary`, `detailed` rewrites that draw on it, and `shortened`
    ones. Without `detailed` ones, its other rewrites are learned with the summary."""
    summary, detailed, shortened = (
        (row.get(name) if story.plain else None) or []
        for name in ("summary", "detailed", "shortened")
    )
    if detailed or shortened:
        rewrites = list(filter(None, rewrites))
    told = replace(story, summary=plain_text(str(summary or "")))
    yield from (replace(story if detailed else told, text=_tidy(text)) for text in rewrites)
    yield from (replace(told, text=_tidy(text)) for text in _listed(detailed))
    yield from (replace(story, text=_tidy(text), shortened=True) for text in _listed(shortened))


def _engagement(row: Row, column: str | None) -> float | None:
    """Counts as sites show them: 1,200, 1.2K and 3% are all read."""
    cell = str(row.get(column)).strip() if column else ""
    if cell.lower() in ("", "n/a", "nan", "null", "-"):
        return None
    digits = re.sub(r"[,\s](?=\d{3}(?!\d))", "", cell).replace(",", ".").lower()
    scale = {"k": 1e3, "m": 1e6, "%": 0.01}.get(digits[-1])
    try:
        amount = float(digits[:-1]) * scale if scale else float(digits)
    except ValueError:
        amount = math.nan
    if not math.isfinite(amount):
        raise ValueError(f"{column} is a number, not {cell!r}")
    return max(amount, 0.0)


def _informal_sentences(path: Path, text: str) -> Iterator[Example]:
    """Pavlick and Tetreault's files: formality (-3 to 3), each rating, an id and a sentence."""
    for number, (rating, sentence) in enumerate(_RATED.findall(text), 1):
        joined = re.sub(r" (?=[.,!?;:)%]|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=[($]) ", "", sentence)
        unwanted = "sentences not rated informal" if float(rating) >= 0 else None
        yield Example(f"{path.stem}-{number}", plain_text(joined), unwanted=unwanted)
