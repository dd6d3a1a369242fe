"""Rewrite plain headlines into inviting ones that keep their facts."""

import argparse

from tonewright_io.errors import InputError

from ..jobs.rewrite import list_structures, rewrite_file
from .common import add_shared_arguments, run_in_terminal
from .terminal import Terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a headline a line, or a table; - for stdin")
    add("--column", metavar="NAME", help="the column of headlines (default: headline or title)")
    add("--summary", metavar="NAME", help="the column of summaries, a source of detail")
    add("--no-summary", dest="summary", action="store_const", const=False, help="use none")
    add("--structure", metavar='"QP VP NP"', help="write in this structure")
    add("--list-structures", action="store_true", help="print the structures and their scores")
    add("--gamma", type=float, metavar="G", help="0 to 1: how far to favour engaging structures")
    add("--case", choices=["title", "sentence"], help="the house casing (default: title)")
    add("--skip", action="append", metavar="REGEX", help="leave matching stories alone")
    add("--min-score", type=float, metavar="S", help="reject rewrites that score lower")
    add("--ranker", metavar="M", help="an encoder whose BERTScore alone picks the best")
    add("--clicks", metavar="FILE", help="order the rewrites that passed by this click ranker")
    add("--explain", action="store_true", help="list every candidate with its score or faults")
    add_shared_arguments(parser, "headline-en")


def run(args: argparse.Namespace) -> int:
    listing = vars(args).pop("list_structures")
    if (args.file is None) != listing:
        raise InputError("Name a file of headlines, or pass --list-structures alone.")
    if listing:
        options = {name: getattr(args, name) for name in ("model", "engine", "overwrite")}
        list_structures(args.output, Terminal(prints_results=not args.output), **options)
        return 0
    return run_in_terminal(
        rewrite_file, args, lambda run: f"{run.written} rewritten, {run.kept} left as they were"
    )
