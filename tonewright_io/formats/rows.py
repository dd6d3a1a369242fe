"""What every format is read into, and the limits that all of them share."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Protocol

from ..errors import InputError
from ..notices import Notice, NoticeKind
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


class Document(Protocol):
    """A file that was read, and that can write itself again."""

    @property
    def notices(self) -> Sequence[Notice]:
        """What the user should know of how it was read. Complete once its rows have been read."""

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The extensions of its format."""

    def cell(self, text: str, html: bool) -> str:
        """`text` as this file must hold it. A ValueError says why it cannot."""

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        """Copy the file with some cells of these columns changed. Missing columns are added."""


@dataclass(frozen=True)
class Table:
    source: Source
    rows: Spool[Row]
    columns: list[str]
    document: Document
    digest: str  # SHA-256 of the file
    filled_columns: frozenset[str]  # those with a value in some row

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(self.document.notices)

    @property
    def hidden_columns(self) -> tuple[str, ...]:
        hidden = (n.names for n in self.notices if n.kind is NoticeKind.HIDDEN_COLUMNS)
        return next(hidden, ())

    def column(self, *names: str) -> str | None:
        """The file's own spelling of the first of these columns that it has."""
        known = {column_key(column): column for column in reversed(self.columns)}
        return next((known[key] for key in map(column_key, names) if key in known), None)


def too_long(name: str, place: str, otherwise: str = "") -> InputError:
    return InputError(
        f"{name}, {place}: a cell is longer than the limit of {LONGEST_CELL:,} characters. "
        f"Shorten it{otherwise}."
    )


def as_text_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text
