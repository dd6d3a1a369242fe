"""Read a catalogue file into products, whatever shop it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .descriptions.blocks import plain_lines
from .descriptions.mining import mine_facts
from .errors import InputError
from .fields import Column, Field
from .formats.rows import column_key, no_such_column
from .notices import Notice, NoticeKind, notice_of
from .products import Product, Selection, is_placeholder, tidy_pairs
from .shops import PLATFORMS, plain
from .shops.bookkeeping import is_private
from .shops.layout_reader import LayoutReader
from .shops.mapping import read_mapping
from .shops.platform import Importer, ParsedCatalogue, RawProduct
from .spool import Spool
from .tables import Table, read_table

MOST_PAIRS = 1000


@dataclass(frozen=True)
class Catalogue:
    """The products of a file, kept on disk, and where their texts belong in it."""

    table: Table
    products: Spool[Product]
    platform: str | None  # the shop platform that wrote the file, or None for a plain table
    columns: Mapping[Field, Column]  # the description's, and one for each field of the platform
    importer: Importer | None
    notices: tuple[Notice, ...]  # the table's too

    @property
    def has_import_file(self) -> bool:
        """Whether `write_back.write_import_file` can be used."""
        return self.importer is not None


def is_shop_export(table: Table) -> bool:
    """Whether a shop platform that we know wrote the table."""
    return any(platform.recognises(table) for platform in PLATFORMS)


def read_catalogue(
    path: str | Path,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    *,
    facts_from_description: bool = False,
    sheet: str | None = None,
    mapping: str | Path | None = None,
) -> list[Product]:
    """Every product in the file, in order. One that cannot be used carries its `error`."""
    table, selection = read_table(path, sheet), Selection(include, exclude)
    return list(open_catalogue(table, selection, facts_from_description, mapping).products)


def open_catalogue(
    table: Table, selection: Selection, mine: bool = False, mapping: str | Path | None = None
) -> Catalogue:
    """As `read_catalogue`, with notices, and in memory that does not grow with the file.

    With `mine`, the facts of each old description join the product's pairs. `mapping` names a
    file that describes the table's layout.
    """
    hidden = (n.names for n in table.notices if n.kind is NoticeKind.HIDDEN_COLUMNS)
    selection = replace(selection, hidden=next(hidden, ()))
    if mapping:
        reading = LayoutReader(read_mapping(mapping, table), table, selection).read()
    else:
        read = next((each.read for each in PLATFORMS if each.recognises(table)), plain.read)
        reading = read(table, selection)
    shown = (raw for raw in reading.products if not all(row.is_hidden for row in raw.rows))
    products = Spool(_product(raw, reading, table.name, mine) for raw in shown)
    known = [*sorted(selection.seen), *table.columns]  # options and attributes can be named too
    for name in [*selection.include, *selection.exclude]:
        if column_key(name) not in map(column_key, filter(None, known)):
            raise no_such_column(table.name, name, known)
    if not products:
        raise InputError(
            f"{table.name} has only hidden rows, or only variants. Show or add their products."
        )
    private = [c for c in table.columns if c in table.filled_columns and is_private(c)]
    names = [c for c in reading.set_aside or private if not selection.wants(c, default=False)]
    set_aside = notice_of(NoticeKind.COLUMNS_SET_ASIDE, "Set aside, and not published", names)
    notices = (*table.notices, *reading.notices, *set_aside)
    return Catalogue(table, products, reading.platform, reading.columns, reading.importer, notices)


def _stored(raw: RawProduct, column: Column) -> str:
    names = column.sources
    return next((row.as_typed(name) for name in names for row in raw.rows if row.get(name)), "")


def _product(raw: RawProduct, reading: ParsedCatalogue, file: str, mine: bool) -> Product:
    stored = {field: _stored(raw, column) for field, column in reading.columns.items()}
    old = {field: reading.columns[field].decode(cell.strip()) for field, cell in stored.items()}
    old = {field: "" if is_placeholder(cell) else cell for field, cell in old.items()}
    pairs, error = [] if raw.error else tidy_pairs(raw.facts), raw.error
    if mine and not error and len(pairs) <= MOST_PAIRS:
        pairs += mine_facts(old[Field.DESCRIPTION], pairs)
    if len(pairs) > MOST_PAIRS:
        fault = f"{len(pairs):,} pairs, and the limit is {MOST_PAIRS:,}"
        pairs, error = [], f"{file}, product {raw.id}: {fault}. Leave some out with --exclude."
    elif not pairs and not error:
        error = f"{file}, product {raw.id}: no attribute has a value. Fill one in, or remove it."
    return Product(
        raw.id,
        pairs,
        plain_lines(old[Field.DESCRIPTION]),
        error,
        rows=tuple(row.number for row in raw.rows),
        import_rows=tuple(row.number for row in raw.import_rows or raw.rows),
        old=old,
        stored_description=stored[Field.DESCRIPTION],
        notices=tuple(raw.notices),
    )
