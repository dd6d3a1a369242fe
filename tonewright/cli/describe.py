"""Write a description for each product of a catalogue."""

import argparse
from functools import partial
from typing import Any

from ..jobs.describe import describe_file
from ..jobs.options import WRITTEN_FIELDS
from ..jobs.outcomes import Summary
from .common import add_shared_arguments, run_in_terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, flag = parser.add_argument, partial(parser.add_argument, action="store_true")
    add("file", metavar="FILE", help="a shop's export, CSV, xlsx, JSON or Parquet; - for stdin")
    voice = parser.add_mutually_exclusive_group().add_argument
    voice("--style", metavar="NAME", help="in copy-en: formal (default), casual, luxury or concise")
    voice("--reference", action="append", metavar="TEXT", help="a text in the wanted voice")
    add("--include", action="append", default=[], metavar="COLUMN", help="state this column too")
    add("--exclude", action="append", default=[], metavar="COLUMN", help="leave this column out")
    add("--mapping", metavar="FILE", help="a YAML file that says how to read an unknown layout")
    flag("--keep-order", help="state the facts in the file's order")
    flag("--only-missing", help="keep the descriptions that exist")
    flag("--facts-from-description", help="rewrite the old description, and keep what is left")
    flag("--replace", help="throw the old texts away; by default nothing of them is lost")
    add("--layout", choices=["listing", "paragraph"], help="with a details list, or running text")
    book = parser.add_mutually_exclusive_group().add_argument
    book("--phrasebook", metavar="FILE", help="a CSV of your own phrases, which outrank ours")
    off: dict[str, Any] = {"action": "store_false", "default": None}
    book("--no-phrasebook", dest="phrasebook", **off, help="write from the facts alone")
    fields = f"what to write, with commas: {', '.join(WRITTEN_FIELDS)}"
    add("--fields", default="description", metavar="NAMES", help=fields)
    add("--decisions", metavar="FILE", help="honour what an editor decided in the studio")
    add_shared_arguments(parser, "copy-en")


def _last_line(summary: Summary) -> str:
    kept = f"; {summary.kept} kept as they were" if summary.kept else ""
    return f"{summary.written} described, {summary.warned} of them with warnings{kept}"


def run(args: argparse.Namespace) -> int:
    return run_in_terminal(describe_file, args, _last_line)
