"""What we know of a shop platform: how to recognise, read and update its product file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..fields import Column, Field
from ..formats.rows import Row, Table
from ..notices import Notice
from ..products import Selection


@dataclass(frozen=True)
class RawProduct:
    """A product as a platform's reader finds it, before its facts are tidied."""

    id: str
    facts: Iterable[tuple[str, Any]]
    rows: Sequence[Row]  # those that hold its texts
    error: str | None = None
    import_rows: Sequence[Row] = ()  # those that its importer needs, if more than `rows`
    notices: Sequence[Notice] = ()


@dataclass(frozen=True)
class Importer:
    """What an import file must hold for the platform to update a product and harm nothing."""

    columns: Sequence[str]  # the file's columns to copy, as they are
    advice: str  # how to run the import
    constants: Mapping[str, str] = field(default_factory=dict)  # columns with one value throughout
    delimiter: str | None = ","  # None keeps the input's


def _unchanged(text: str) -> str:
    return text


@dataclass(frozen=True)
class Reading:
    """How one file is read and written."""

    platform: str | None  # None for a plain table
    products: Iterator[RawProduct]
    columns: Mapping[Field, Column]
    importer: Importer | None = None
    notices: Sequence[Notice] = ()
    decode: Callable[[str], str] = _unchanged  # undoes the exporter's escapes in a text cell
    encode: Callable[[str], str] = _unchanged


@dataclass(frozen=True)
class Platform:
    name: str
    recognises: Callable[[Table], bool]
    read: Callable[[Table, Selection], Reading]


def text_column(
    table: Table, *names: str, is_html: bool = False, longest: int | None = None
) -> Column:
    """The first of these columns that the file has. Failing that, the first name is added."""
    return Column(table.column(*names) or names[0], is_html, longest)
