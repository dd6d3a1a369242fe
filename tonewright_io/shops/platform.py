"""What a platform's reader gives back: its products, its text columns and its importer's rules."""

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

    advice: str  # how to run the import
    columns: Sequence[str]  # patterns of the columns to copy, such as "Option# Name"
    with_variants: bool = False  # it needs every row of a product
    constants: Mapping[str, str] = field(default_factory=dict)  # columns with one value throughout
    keeps_template: bool = False  # other columns stay, empty, below the file's own top rows
    delimiter: str | None = ","  # None keeps the input's


@dataclass(frozen=True)
class ParsedCatalogue:
    """How one file is read and written."""

    platform: str | None  # None for a plain table
    products: Iterator[RawProduct]
    columns: Mapping[Field, Column]
    importer: Importer | None = None
    set_aside: Sequence[str] = ()  # columns to report; by default, those with a private name
    notices: Sequence[Notice] = ()


@dataclass(frozen=True)
class Platform:
    recognises: Callable[[Table], bool]
    read: Callable[[Table, Selection], ParsedCatalogue]


def text_column(table: Table, *names: str, **properties: Any) -> Column:
    """The first of these columns that the file has. Failing that, the first name is added."""
    return Column(table.column(*names) or names[0], **properties)
