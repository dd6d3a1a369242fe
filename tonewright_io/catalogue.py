"""Read a catalogue file into products, whatever shop it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from .descriptions.mining import mine_facts
from .errors import InputError
from .formats.rows import column_key
from .products import Product, Selection
from .shops import magento, shopify, woocommerce
from .shops.plain import row_product, survey
from .spool import Spool
from .tables import Table, read_table

__all__ = ["Catalogue", "is_shop_export", "open_catalogue", "read_catalogue", "row_product"]

MOST_PAIRS = 1000


@dataclass(frozen=True)
class _Shop:
    recognises: Callable[[Table], bool]
    products: Callable[[Table, Selection], Iterator[Product]]
    description_column: Callable[[Table], str]


_SHOPS = (
    _Shop(shopify.is_shopify, shopify.shopify_products, shopify.description_column),
    _Shop(magento.is_magento, magento.magento_products, magento.description_column),
    _Shop(
        woocommerce.is_woocommerce, woocommerce.woocommerce_products, woocommerce.description_column
    ),
)


@dataclass(frozen=True)
class Catalogue:
    """The products of a file, kept on disk, and where their descriptions belong in it."""

    table: Table
    products: Spool[Product]
    description_column: str
    is_html: bool


def is_shop_export(table: Table) -> bool:
    """Whether Shopify, WooCommerce or Magento wrote the table."""
    return any(shop.recognises(table) for shop in _SHOPS)


def read_catalogue(
    path: str | Path,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    *,
    facts_from_description: bool = False,
    sheet: str | None = None,
) -> list[Product]:
    """Every product in the file, in order. One that cannot be used carries its `error`."""
    table = read_table(path, sheet)
    return list(open_catalogue(table, Selection(include, exclude), facts_from_description).products)


def open_catalogue(table: Table, selection: Selection, mine: bool = False) -> Catalogue:
    """As `read_catalogue`, in memory that does not grow with the file."""
    if shop := next((shop for shop in _SHOPS if shop.recognises(table)), None):
        products = shop.products(table, selection)
        column, is_html = shop.description_column(table), True
    else:
        layout = survey(table, selection)
        products = (row_product(row, selection, layout) for row in table.rows)
        column, is_html = layout.description, layout.is_html
    spool = Spool(_completed(product, table.name, mine) for product in products)
    _check_columns(table, selection)
    if not spool:
        raise InputError(f"{table.name} has only variations of one another. Add their parents.")
    return Catalogue(table, spool, column, is_html)


def _completed(product: Product, name: str, mine: bool) -> Product:
    if product.error:
        return product
    pairs = product.pairs
    if mine and len(pairs) <= MOST_PAIRS:
        pairs = [*pairs, *mine_facts(product.description, pairs)]
    if 0 < len(pairs) <= MOST_PAIRS:
        return replace(product, pairs=pairs)
    fault = "no attribute has a value. Fill one in, or remove the product."
    if pairs:
        fault = (
            f"{len(pairs):,} pairs, and the limit is {MOST_PAIRS:,}. Leave some out with --exclude."
        )
    return replace(product, pairs=[], error=f"{name}, product {product.id}: {fault}")


def _check_columns(table: Table, selection: Selection) -> None:
    """Options and attributes can be named too, though they are not columns."""
    known = {column_key(name): name for name in [*sorted(selection.seen), *table.columns] if name}
    for name in [*selection.include, *selection.exclude]:
        if column_key(name) not in known:
            close = get_close_matches(column_key(name), known, n=3, cutoff=0.4) or list(known)[:10]
            choices = ", ".join(repr(known[key]) for key in close)
            raise InputError(f"{table.name} has no column {name!r}. Try {choices}.")
