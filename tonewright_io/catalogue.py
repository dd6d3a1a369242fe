"""Read a catalogue file into products, whatever shop it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from .descriptions.blocks import plain_lines
from .descriptions.mining import mine_facts
from .errors import InputError
from .fields import Column, Field
from .formats.rows import column_key
from .notices import Notice, NoticeKind, notice_of
from .products import Product, Selection, is_placeholder, tidy_pairs
from .shops import PLATFORMS, plain
from .shops.bookkeeping import is_private
from .shops.layout_reader import LayoutReader
from .shops.mapping import read_mapping
from .shops.platform import RawProduct, Reading
from .spool import Spool
from .tables import Table, read_table

MOST_PAIRS = 1000


@dataclass(frozen=True)
class Catalogue:
    """The products of a file, kept on disk, and where their texts belong in it."""

    table: Table
    products: Spool[Product]
    reading: Reading
    notices: tuple[Notice, ...]  # the table's too

    @property
    def platform(self) -> str | None:
        """The name of the shop platform that wrote the file, or None for a plain table."""
        return self.reading.platform

    @property
    def columns(self) -> Mapping[Field, Column]:
        """The description's column, and one for each other field that the platform has."""
        return self.reading.columns

    @property
    def has_import_file(self) -> bool:
        """Whether `write_back.write_import_file` can be used."""
        return self.reading.importer is not None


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
    selection = replace(selection, hidden=table.hidden_columns)
    if mapping:
        reading = LayoutReader(read_mapping(mapping, table), table, selection).read()
    else:
        read = next((each.read for each in PLATFORMS if each.recognises(table)), plain.read)
        reading = read(table, selection)
    shown = (raw for raw in reading.products if not all(row.is_hidden for row in raw.rows))
    products = Spool(_product(raw, reading, table.name, mine) for raw in shown)
    _check_columns(table, selection)
    if not products:
        raise InputError(
            f"{table.name} has only hidden rows, or only variants. Show or add their products."
        )
    private = [c for c in table.columns if c in table.filled_columns and is_private(c)]
    names = [c for c in reading.set_aside or private if not selection.wants(c, usually=False)]
    set_aside = notice_of(NoticeKind.COLUMNS_SET_ASIDE, "Set aside, and not published", names)
    return Catalogue(table, products, reading, (*table.notices, *reading.notices, *set_aside))


def _stored(raw: RawProduct, column: Column) -> str:
    names = column.sources
    return next((row.as_typed(name) for name in names for row in raw.rows if row.get(name)), "")


def _product(raw: RawProduct, reading: Reading, file: str, mine: bool) -> Product:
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


def _check_columns(table: Table, selection: Selection) -> None:
    """Options and attributes can be named too, though they are not columns."""
    known = {column_key(name): name for name in [*sorted(selection.seen), *table.columns] if name}
    for name in [*selection.include, *selection.exclude]:
        if column_key(name) not in known:
            close = get_close_matches(column_key(name), known, n=3, cutoff=0.4) or list(known)[:10]
            choices = ", ".join(repr(known[key]) for key in close)
            raise InputError(f"{table.name} has no column {name!r}. Try {choices}.")
