"""What `describe` and `headline` share: their options, and the call of their job."""

import argparse
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

from ..jobs.outcomes import Summary
from .terminal import Terminal


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_shared_arguments(parser: argparse.ArgumentParser, starter: str) -> None:
    add = parser.add_argument
    add("--model", default=starter, metavar="M", help="a starter's name, a folder or a Hub id")
    add("--candidates", type=positive, metavar="N", help="the most tries for one row")
    add("--alternatives", type=positive, metavar="N", help="give up to N further texts")
    add("--max-chars", type=positive, metavar="N", help="the longest that a text may be")
    add("--ban", action="append", metavar="PHRASE", help="never write this")
    off: dict[str, Any] = {"action": "store_false", "default": None}
    add("--no-guard", dest="guard", **off, help="warn of a text's faults, but keep it")
    add("--seed", type=int, default=0, metavar="S", help="another seed varies the texts")
    engines = ["fast", "stock"]
    add("--engine", choices=engines, default="fast", help="stock is float32, by generate()")
    files = parser.add_argument_group("files")
    add = files.add_argument
    add("--dry-run", action="store_true", help="print what was read, and load no model")
    add("--sheet", metavar="NAME", help="the workbook's sheet to read")
    add("--encoding", metavar="NAME", help="the input's, if it is guessed wrongly")
    add("-o", "--output", metavar="OUT", help=".csv, .tsv, .xlsx, .parquet, .json, .jsonl or .txt")
    one = partial(files.add_mutually_exclusive_group().add_argument, action="store_true")
    one("--write-back", help="make OUT the whole input, with the new texts in their cells")
    one("--results", help="make OUT a list of results, even in the input's own format")
    add("--overwrite", action="store_true", help="replace OUT if it exists; without -o, the input")
    add("--resume", action="store_true", help="finish a run that was stopped")
    add("--report", metavar="PAGE.html", help="also write a page for reviewing the texts")


def run_in_terminal(
    job: Callable[..., Summary], args: argparse.Namespace, last_line: Callable[[Summary], str]
) -> int:
    """Every argument is passed on as the option of its name. Returns the exit status."""
    options = {name: value for name, value in vars(args).items() if name not in ("run", "file")}
    in_place = args.overwrite and not args.dry_run
    with closing(Terminal(prints_results=not args.output and not in_place)) as terminal:
        summary = job(args.file, listener=terminal, **options)
    if not args.dry_run:
        terminal.message(
            last_line(summary) + (f"; {summary.failed} failed" if summary.failed else "")
        )
    return 1 if summary.failed else 0
