"""Write new texts into a copy of the whole input, or into a small file for the shop's importer.

    changes = [(product, {Field.DESCRIPTION: new.cell, Field.SEO_TITLE: title}), ...]
    if catalogue.has_import_file:
        notices = write_import_file(catalogue, output, changes)
    else:
        notices = write_catalogue(catalogue, output, changes)

A text is HTML where `catalogue.columns[field].is_html`, and plain text elsewhere. A text equal to
`product.old[field]` is no change. Every output appears whole or not at all.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .atomic import replacing
from .catalogue import Catalogue
from .errors import InputError
from .fields import Field
from .formats.new_table import write_new_table
from .formats.rows import Table
from .notices import Notice, NoticeKind
from .products import Product
from .spool import scratch_database

Change = tuple[Product, Mapping[Field, str]]
RowChange = tuple[Sequence[int], Mapping[str, str]]  # row numbers, and new cells by column name


def stored_cell(catalogue: Catalogue, product: Product, field: Field, text: str) -> str:
    """The text as the file must hold it. A ValueError says why it cannot; check before writing."""
    column, encode = catalogue.columns[field], catalogue.reading.encode
    if column.longest and len(text) > column.longest:
        raise ValueError(
            f"{catalogue.platform} takes {column.longest:,} characters in {column.name}, "
            f"and this text has {len(text):,}"
        )
    old = product.old[field] if field is Field.DESCRIPTION else ""
    before, found, after = text.partition(old) if old else (text, "", "")
    # The shop's own text goes back exactly as it was stored, with its escapes and spaces.
    cell = encode(before) + (product.stored_description if found else "") + encode(after)
    stored = catalogue.table.document.cell(cell, column.is_html)
    return stored.removeprefix("'") if found and not before and cell[0] != "'" else stored


def write_catalogue(catalogue: Catalogue, output: Path, changes: Iterable[Change]) -> list[Notice]:
    """The whole input again, with only these cells changed."""
    changed = ((product.rows, _cells(catalogue, product, texts)) for product, texts in changes)
    return write_table(catalogue.table, output, changed)


def write_table(table: Table, output: Path, changes: Iterable[RowChange]) -> list[Notice]:
    """The whole table again. Each new cell must have been through `table.document.cell`."""
    with _indexed(changes) as index, replacing(output) as partial:
        _check_unchanged(table)
        notices = table.document.write_back(partial, index.columns, index.cells)
        _check_unchanged(table)
    return notices


def write_import_file(
    catalogue: Catalogue, output: Path, changes: Iterable[Change]
) -> list[Notice]:
    """Only the changed products, and only the columns that the platform's importer needs.

    Stock and prices are left out, so importing it cannot roll them back.
    """
    table, importer = catalogue.table, catalogue.reading.importer
    if importer is None:
        raise InputError(f"{table.name} is no shop's export, so it has no import file.")

    def by_row() -> Iterator[RowChange]:
        for product, texts in changes:
            if cells := _cells(catalogue, product, texts):
                yield [number for number in product.import_rows if number not in product.rows], {}
                yield product.rows, cells

    with _indexed(by_row(), keep_empty=True) as index, replacing(output) as partial:
        written = index.columns or [catalogue.columns[Field.DESCRIPTION].name]
        wanted = dict.fromkeys([*importer.columns, *importer.constants, *written])
        columns = [
            *(c for c in table.columns if c in wanted),
            *(c for c in wanted if c not in table.columns),
        ]
        # An importer takes an empty cell as an order to erase, so other cells keep their values.
        rows = (
            {name: row.as_typed(name) for name in columns} | {**importer.constants, **cells}
            for row in table.rows
            if (cells := index.find(row.number)) is not None
        )
        write_new_table(table, partial, output.suffix.lower(), columns, rows, importer.delimiter)
    return [Notice(NoticeKind.HOW_TO_IMPORT, importer.advice)]


def _cells(catalogue: Catalogue, product: Product, texts: Mapping[Field, str]) -> dict[str, str]:
    return {
        catalogue.columns[field].name: stored_cell(catalogue, product, field, text)
        for field, text in texts.items()
        if text and text != product.old[field]
    }


@dataclass(frozen=True)
class _Index:
    columns: list[str]
    find: Callable[[int], Mapping[str, str] | None]

    def cells(self, number: int) -> Mapping[str, str]:
        return self.find(number) or {}


@contextmanager
def _indexed(changes: Iterable[RowChange], keep_empty: bool = False) -> Iterator[_Index]:
    """Changes come in any order, and wait on disk."""
    columns: dict[str, str] = {}
    with scratch_database("CREATE TABLE rows (number INTEGER PRIMARY KEY, cells TEXT)") as database:
        for numbers, cells in changes:
            columns.update(dict.fromkeys(cells, ""))
            if cells or keep_empty:
                rows = ((number, json.dumps(cells)) for number in numbers)
                database.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", rows)

        def find(number: int) -> Mapping[str, str] | None:
            found = database.execute(
                "SELECT cells FROM rows WHERE number = ?", (number,)
            ).fetchone()
            return json.loads(found[0]) if found else None

        yield _Index(list(columns), find)


def _check_unchanged(table: Table) -> None:
    if table.source.digest() != table.digest:
        raise InputError(
            f"{table.name} changed during the run, so its rows may have moved. "
            "Restore it and pass --resume, or start again."
        )
