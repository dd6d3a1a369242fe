"""What every format is read into, and the limits that all of them share."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..notices import Notice
from ..spool import Spool
from .text import Source

LONGEST_CELL = 1_000_000  # characters
DEEPEST_NESTING = 32
MOST_COLUMNS = 16_384  # as in Excel
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Edits = Callable[[int], Mapping[str, str]]
"""From a row's number to its new cells, by column name. Other cells are left alone."""


@lru_cache(maxsize=4096)
def column_key(column: str) -> str:
    """`Body (HTML)`, `body_html` and `BodyHTML` are one column: `bodyhtml`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", column).lower())


@dataclass(frozen=True)
class Row:
    """One record. A row that could not be read has an `error`, and whatever cells it gave."""

    number: int  # among the records, from 1
    line: int  # in the file
    cells: list[tuple[str, Any]]
    error: str | None = None
    untrimmed: Mapping[str, str] = field(default_factory=dict)  # cells with spaces at their ends
    is_hidden: bool = False  # in its workbook

    @cached_property
    def _filled(self) -> dict[str, Any]:
        filled = (cell for cell in reversed(self.cells) if cell[1] not in (None, ""))
        return {column_key(column) or column: value for column, value in filled}

    def get(self, *names: str) -> Any:
        """The first filled cell among these columns, in any case or punctuation, else ""."""
        keys = (column_key(name) or name for name in names)
        return next((self._filled[key] for key in keys if key in self._filled), "")

    def text(self, *names: str) -> str:
        return str(self.get(*names))

    def as_typed(self, column: str) -> str:
        """The cell of a column, spelt as in the file, with any spaces at its ends."""
        return self.untrimmed.get(column) or self.text(column)


class Document:
    """A file in one format, which gives its rows and can write itself again."""

    suffixes: tuple[str, ...] = ()  # the extensions of its format; none if it is not written back
    notices: Sequence[Notice] = ()  # complete once its rows have been read

    def __init__(self, source: Source) -> None:
        self.source = source

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def cell(self, text: str, html: bool) -> str:
        """`text` as this file must hold it. A ValueError says why it cannot."""
        return text

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        """Copy the file with some cells of these columns changed. Missing columns are added."""
        raise NotImplementedError


@dataclass(frozen=True)
class Table:
    rows: Spool[Row]
    columns: list[str]
    document: Document
    digest: str  # SHA-256 of the file
    filled_columns: frozenset[str]  # those with a value in some row

    @property
    def name(self) -> str:
        return self.document.source.name

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(self.document.notices)

    def column(self, *names: str) -> str | None:
        """The file's own spelling of the first of these columns that it has."""
        known = {column_key(column): column for column in reversed(self.columns)}
        return next((known[key] for key in map(column_key, names) if key in known), None)


def first_error(rows: Iterable[Row]) -> str | None:
    return next((row.error for row in rows if row.error), None)


def no_such_column(file: str, name: str, columns: Iterable[str]) -> InputError:
    known = {column_key(column): column for column in columns if column}
    close = (repr(known[key]) for key in get_close_matches(column_key(name), known, cutoff=0))
    return InputError(f"{file} has no column {name!r}. Try {', '.join(close)}.")


def too_long(name: str, place: str, otherwise: str = "") -> InputError:
    return InputError(
        f"{name}, {place}: a cell is longer than the limit of {LONGEST_CELL:,} characters. "
        f"Shorten it{otherwise}."
    )


def as_text_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
