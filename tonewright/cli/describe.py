"""Write a description for each product of a catalogue."""

import argparse
from functools import partial
from typing import Any

from modeling_styled2t.text_mentions import mentions
from tonewright_io.catalogue import open_catalogue
from tonewright_io.descriptions.mining import mine_facts
from tonewright_io.errors import InputError
from tonewright_io.products import Product, Selection
from tonewright_io.spool import Spool
from tonewright_io.tables import read_table
from tonewright_io.write_back import Column

from ..jobs.destination import destination
from ..jobs.resume import Outcome, Status
from ..jobs.runner import Job, Tally, dry_run, run_job
from .common import add_shared_arguments, given, source_of

_CHUNK = 128
_OPTIONS = "style reference keep_order candidates alternatives max_chars ban seed".split()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, flag = parser.add_argument, partial(parser.add_argument, action="store_true")
    add("file", metavar="FILE", help="a shop's export, CSV, xlsx, JSON or Parquet; - for stdin")
    voice = parser.add_mutually_exclusive_group().add_argument
    voice("--style", metavar="NAME", help="in copy-en: formal (default), casual, luxury or concise")
    voice("--reference", action="append", metavar="TEXT", help="a text in the wanted voice")
    add("--include", action="append", default=[], metavar="COLUMN", help="state this column too")
    add("--exclude", action="append", default=[], metavar="COLUMN", help="leave this column out")
    flag("--keep-order", help="state the facts in the file's order")
    flag("--only-missing", help="keep the descriptions that exist")
    flag("--facts-from-description", help="also state the facts of the old description")
    add_shared_arguments(parser, "copy-en")


def run(args: argparse.Namespace) -> int:
    tally = described(args)
    return tally.status if args.dry_run else tally.finish(summary(tally))


def summary(tally: Tally) -> str:
    kept = f"; {tally.kept} kept as they were" if tally.kept else ""
    return f"{tally.written} described, {tally.warned} of them with warnings{kept}"


def described(args: argparse.Namespace) -> Tally:
    if args.reference and not all(text.strip() for text in args.reference):
        raise InputError("--reference is empty. Give a sentence or two in the voice that you want.")
    source = source_of(args)
    table = read_table(source, args.sheet)
    to = destination(args, table, tables_go_back=True)
    selection = Selection(args.include, args.exclude)
    catalogue = open_catalogue(table, selection, args.facts_from_description)
    products = catalogue.products
    if not any(product.pairs or _keeps(product, args) for product in products):
        raise InputError(f"No product can be described. {next(iter(products)).error}")
    if args.dry_run:
        wanted = Spool(product for product in products if not _keeps(product, args))
        return dry_run(wanted, lambda product: {"id": product.id, "pairs": product.pairs}, to)
    column = Column(source, table, catalogue.description_column, catalogue.is_html)
    options = given(args, _OPTIONS) | {"guard": not args.no_guard}
    work = partial(_describe, args, to.write_back)
    return run_job(Job("styled2t", options, "product", _CHUNK, products, column, work), args, to)


def _keeps(product: Product, args: argparse.Namespace) -> bool:
    return args.only_missing and bool(product.description)


def _describe(
    args: argparse.Namespace, replacing: bool, model: Any, products: list[Product]
) -> list[Outcome]:
    # For no pairs the pipeline gives an empty result, so that every record has the same fields.
    results = model([[] if _keeps(product, args) else product.pairs for product in products])
    outcomes = []
    for product, result in zip(products, results, strict=True):
        row, status = {"id": product.id, **result}, Status.WRITTEN
        if _keeps(product, args):
            status = Status.KEPT
            row |= {"pairs": product.pairs, "text": product.description, "warnings": []}
            row |= {"style": None, "coverage": None}
        elif product.error or not row["text"]:
            status = Status.FAILED
            row["warnings"] = [product.error] if product.error else row["warnings"] or ["no text"]
        elif replacing:
            row["warnings"] = [*row["warnings"], *_losses(product, row["text"], args)]
        if args.only_missing:
            row["kept"] = status is Status.KEPT
        outcomes.append(Outcome(status, row))
    return outcomes


def _losses(product: Product, text: str, args: argparse.Namespace) -> list[str]:
    """What the old description held and its replacement lacks."""
    warnings = []
    facts = [] if args.facts_from_description else mine_facts(product.description, product.pairs)
    found = zip(facts, mentions(text, facts), strict=True)
    if lost := "; ".join(f"{name}: {value}" for (name, value), span in found if not span):
        advice = "Pass --facts-from-description to keep them."
        warnings.append(f"drops facts of the old description ({lost}). {advice}")
    if product.has_media:
        warnings.append("drops the images, videos, tables or links of the old description")
    return warnings
