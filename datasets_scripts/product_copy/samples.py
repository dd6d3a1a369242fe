"""Read texts with their pairs from our corpus, a user's table or a public set."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from modeling_styled2t.text_pairs import Pair, as_pairs
from tonewright_io.catalogue import is_shop_export, open_catalogue
from tonewright_io.descriptions.blocks import plain_lines, plain_text
from tonewright_io.errors import InputError
from tonewright_io.notations import parse_advertisegen, parse_slots
from tonewright_io.products import Selection
from tonewright_io.shops.plain import row_pairs
from tonewright_io.tables import Row, Table, read_table

from ..sources import CORPORA, named_split, row_split

CORPUS = CORPORA / "products"
WOVEN, EDITED = CORPORA / "woven", CORPORA / "edited"  # what `copy-en` learns first, and last
UNNAMED = "default"  # the style of texts that name none
_logger = logging.getLogger("tonewright")
_TEXT_COLUMNS = ("target", "text", "ref", "summary", "description")
_DATA_SET_COLUMNS = ("texts", "pairs", "data", "mr", "split")
_STYLE_COLUMNS = ("voice", "style", "personality")


@dataclass(frozen=True)
class Sample:
    """One text about one product."""

    id: str | None
    pairs: list[Pair]
    text: str
    style: str
    split: str | None
    from_catalogue: bool = False  # its pairs are a table's columns, not chosen for this text


def read_samples(path: Path, style: str | None = None) -> Iterator[Sample]:
    """`style` names the voice of the whole file; a column named style is then an attribute."""
    table, split = read_table(path), named_split(path)
    columns = {column.lower() for column in table.columns}
    own = {*_TEXT_COLUMNS, *_DATA_SET_COLUMNS, *(() if style else _STYLE_COLUMNS)} - {"description"}
    if is_shop_export(table) or not columns & own:
        yield from _catalogue_samples(table, style or UNNAMED, split)
        return
    if not columns & {"texts", *_TEXT_COLUMNS}:
        raise InputError(f"{table.name} has no texts to learn. Name their column description.")
    for row in table.rows:
        if row.error:
            raise InputError(row.error)
        try:
            yield from _row_samples(row, columns, style, split)
        except (TypeError, ValueError) as error:
            raise InputError(f"{table.name}, line {row.line}: {error}. Mend that row.") from error


def _catalogue_samples(table: Table, style: str, split: str | None) -> Iterator[Sample]:
    """A file as `describe` reads it. Its descriptions are the texts."""
    products = list(open_catalogue(table, Selection()).products)
    if not any(product.description for product in products):
        raise InputError(f"{table.name} has no texts to learn. Name their column description.")
    has_ids = is_shop_export(table) or table.column("id") or table.column("sku")
    for product in products:
        if product.error:
            _logger.warning("Left out: %s", product.error)
        else:
            id_ = product.id if has_ids else None  # two files have the same row numbers
            yield Sample(id_, product.pairs, product.description, style, split, True)


def _row_samples(
    row: Row, columns: set[str], style: str | None, split: str | None
) -> Iterator[Sample]:
    split = row_split(row) or split
    style_column = "" if style else next((name for name in _STYLE_COLUMNS if name in columns), "")
    texts = row.get("texts")
    if not texts:
        voice = str(row.get(style_column)).strip() if style_column else style or UNNAMED
        if not voice:
            raise ValueError(f"the {style_column} cell is empty")
        texts = {voice: row.get(*_TEXT_COLUMNS)}
    if not isinstance(texts, dict):
        raise ValueError("texts must map each style to its text")
    pairs = listed_pairs(row)
    from_catalogue = pairs is None
    if pairs is None:
        others = Selection(exclude=[*_TEXT_COLUMNS, style_column, "texts", "split"])
        pairs = row_pairs(row, others)
    id_ = str(row.get("id", "sku")) or None
    tidy = plain_lines if from_catalogue else plain_text  # a list's lines are mined one by one
    for voice, written in texts.items():
        for text in written if isinstance(written, list) else [written]:
            yield Sample(id_, pairs, tidy(str(text or "")), voice, split, from_catalogue)


def listed_pairs(row: Row) -> list[Pair] | None:
    """The pairs of a row that holds them all in one cell."""
    if isinstance(listed := row.get("pairs", "data"), list | dict):
        return as_pairs(listed)
    if slots := row.get("mr"):
        return parse_slots(str(slots))
    if row.get("content") and row.get("summary"):
        return parse_advertisegen(str(row.get("content")))
    return None
