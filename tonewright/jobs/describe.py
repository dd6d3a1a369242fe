"""Write a description for each product of a catalogue."""

from functools import partial
from pathlib import Path
from typing import Any

from modeling_styled2t.text_mentions import mentions
from tonewright_io.catalogue import open_catalogue
from tonewright_io.descriptions.mining import mine_facts
from tonewright_io.errors import InputError
from tonewright_io.fields import Field
from tonewright_io.products import Product, Selection
from tonewright_io.tables import read_table
from tonewright_io.write_back import Column

from .destination import choose_destination
from .options import DescribeOptions
from .outcomes import Listener, Outcome, Status, Summary
from .runner import Job, Model, dry_run, open_source, run_job

_CHUNK = 128


def describe_file(
    path: str | Path,
    output: str | Path | None = None,
    *,
    listener: Listener | None = None,
    **options: Any,
) -> Summary:
    """`tonewright describe`, from Python. `options` are the fields of `DescribeOptions`."""
    chosen, listener = DescribeOptions(**options), listener or Listener()
    source = open_source(path, chosen)
    table = read_table(source, chosen.sheet)
    to = choose_destination(path, output, chosen, table, tables_go_back=True)
    selection = Selection(chosen.include, chosen.exclude)
    catalogue = open_catalogue(table, selection, chosen.facts_from_description)
    products = catalogue.products
    if not any(product.pairs or _keeps(product, chosen) for product in products):
        raise InputError(f"No product can be described. {next(iter(products)).error}")
    if chosen.dry_run:
        wanted = (product for product in products if not _keeps(product, chosen))
        rows = (({"id": p.id, "pairs": p.pairs}, p.error) for p in wanted)
        return dry_run(rows, chosen, to, listener)
    own = catalogue.columns[Field.DESCRIPTION]
    column = Column(source, table, own.name, own.is_html)
    work = partial(_describe, chosen, to.write_back)
    return run_job(Job("styled2t", "product", _CHUNK, products, column, work), chosen, to, listener)


def _keeps(product: Product, options: DescribeOptions) -> bool:
    return options.only_missing and bool(product.description)


def _describe(
    options: DescribeOptions, replacing: bool, model: Model, products: list[Product]
) -> list[Outcome]:
    # For no pairs the pipeline gives an empty result, so that every record has the same fields.
    results = model([[] if _keeps(product, options) else product.pairs for product in products])
    outcomes = []
    for product, result in zip(products, results, strict=True):
        row, status = {"id": product.id, **result}, Status.WRITTEN
        if _keeps(product, options):
            status = Status.KEPT
            row |= {"pairs": product.pairs, "text": product.description, "warnings": []}
            row |= {"style": None, "coverage": None}
        elif product.error or not row["text"]:
            status = Status.FAILED
            row["warnings"] = [product.error] if product.error else row["warnings"] or ["no text"]
        elif replacing:
            row["warnings"] = [*row["warnings"], *_losses(product, row["text"], options)]
        if options.only_missing:
            row["kept"] = status is Status.KEPT
        outcomes.append(Outcome(status, row))
    return outcomes


def _losses(product: Product, text: str, options: DescribeOptions) -> list[str]:
    """What the old description held and its replacement lacks."""
    warnings = []
    facts = [] if options.facts_from_description else mine_facts(product.description, product.pairs)
    found = zip(facts, mentions(text, facts), strict=True)
    if lost := "; ".join(f"{name}: {value}" for (name, value), span in found if not span):
        advice = "Pass --facts-from-description to keep them."
        warnings.append(f"drops facts of the old description ({lost}). {advice}")
    return warnings
