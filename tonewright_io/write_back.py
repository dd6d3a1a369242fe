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
from pathlib import Path

from .atomic import atomic_write
from .catalogue import Catalogue
from .errors import InputError
from .fields import Field
from .formats.grid import column_names
from .formats.new_table import write_new_table
from .formats.rows import Table
from .notices import Notice, NoticeKind
from .products import Product
from .shops.columns import matching
from .spool import temporary_database

Change = tuple[Product, Mapping[Field, str]]
RowChange = tuple[Sequence[int], Mapping[str, str]]  # row numbers, and new cells by column name
Lookup = Callable[[int], Mapping[str, str] | None]


def stored_cell(catalogue: Catalogue, product: Product, field: Field, text: str) -> str:
    """The text as the file must hold it. A ValueError says why it cannot; check before writing."""
    column = catalogue.columns[field]
    if column.longest and len(text) > column.longest:
        raise ValueError(
            f"{catalogue.platform} takes {column.longest:,} characters in {column.name}, "
            f"and this text has {len(text):,}"
        )
    old = product.old[field] if field is Field.DESCRIPTION else ""
    starts_as_before = bool(old) and text.startswith(old)
    if column.encode:
        text = column.encode(text)
    elif old:  # the shop's own text goes back exactly as it was stored, with its escapes and spaces
        text = text.replace(old, product.stored_description, 1)
    cell = catalogue.table.document.cell(text, column.is_html)
    # A description that began with a dash is not made safer by an apostrophe, only changed.
    return cell.removeprefix("'") if starts_as_before and text[0] != "'" else cell


def write_catalogue(catalogue: Catalogue, output: Path, changes: Iterable[Change]) -> list[Notice]:
    """The whole input again, with only these cells changed."""
    changed = ((product.rows, _cells(catalogue, product, texts)) for product, texts in changes)
    return write_table(catalogue.table, output, changed)


def write_table(table: Table, output: Path, changes: Iterable[RowChange]) -> list[Notice]:
    """The whole table again. Each new cell must have been through `table.document.cell`."""
    with _indexed(changes) as (columns, find), atomic_write(output) as partial:
        _check_unchanged(table)
        notices = table.document.write_back(partial, columns, lambda number: find(number) or {})
        _check_unchanged(table)
    return notices


def write_import_file(
    catalogue: Catalogue, output: Path, changes: Iterable[Change]
) -> list[Notice]:
    """Only the changed products, and only the columns that the platform's importer needs.

    Stock and prices are left out wherever the importer allows it, so that they cannot roll back.
    """
    table, importer = catalogue.table, catalogue.importer
    if importer is None:
        raise InputError(f"{table.name} is no shop's export, so it has no import file.")

    def by_row() -> Iterator[RowChange]:
        for product, texts in changes:
            if cells := _cells(catalogue, product, texts):
                yield [number for number in product.import_rows if number not in product.rows], {}
                yield product.rows, cells

    with _indexed(by_row()) as (changed, find), atomic_write(output) as partial:
        own = catalogue.columns[Field.DESCRIPTION]
        written = [name for name in changed if name != own.replaces] or [own.name]
        copied = {*matching(importer.columns, table.columns), *written}
        template = getattr(table.document, "header", None) if importer.keeps_template else None
        columns = column_names(template) if template else [c for c in table.columns if c in copied]
        columns += [name for name in [*written, *importer.constants] if name not in columns]

        def rows() -> Iterator[list[str]]:
            # An importer may take an empty cell as an order to erase, so cells keep their values.
            for row in table.rows:
                if (cells := find(row.number)) is not None:
                    kept = {name: row.as_typed(name) for name in copied}
                    cells = {**kept, **importer.constants, **cells}
                    yield [cells.get(name, "") for name in columns]

        top = [*template.above, columns, *template.below] if template else [columns]
        delimiter = importer.delimiter or getattr(table.document, "delimiter", ",")
        write_new_table(partial, output.suffix.lower(), delimiter, top, rows())
    return [Notice(NoticeKind.HOW_TO_IMPORT, importer.advice)]


def _cells(catalogue: Catalogue, product: Product, texts: Mapping[Field, str]) -> dict[str, str]:
    cells = {}
    for field, text in texts.items():
        if text and text != product.old[field]:
            column = catalogue.columns[field]
            cells[column.name] = stored_cell(catalogue, product, field, text)
            cells |= {column.replaces: ""} if column.replaces else {}
    return cells


@contextmanager
def _indexed(changes: Iterable[RowChange]) -> Iterator[tuple[list[str], Lookup]]:
    """The changed columns, and each row's change. Changes come in any order, and wait on disk."""
    columns: dict[str, str] = {}
    with temporary_database("CREATE TABLE rows (id INTEGER PRIMARY KEY, cells TEXT)") as database:
        for numbers, cells in changes:
            columns.update(cells)
            rows = ((number, json.dumps(cells)) for number in numbers)
            database.executemany("INSERT OR REPLACE INTO rows VALUES (?, ?)", rows)

        def find(number: int) -> Mapping[str, str] | None:
            found = database.execute("SELECT cells FROM rows WHERE id = ?", (number,)).fetchone()
            return json.loads(found[0]) if found else None

        yield list(columns), find


def _check_unchanged(table: Table) -> None:
    if table.document.source.digest() != table.digest:
        raise InputError(
            f"{table.name} changed during the run, so its rows may have moved. "
            "Restore it and pass --resume, or start again."
        )
