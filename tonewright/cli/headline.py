"""Rewrite plain headlines into inviting ones that keep their facts."""

import argparse
from typing import Any

from tonewright_io.errors import InputError
from tonewright_io.headlines import Headline, headline_column, headline_table, table_headlines
from tonewright_io.spool import Spool
from tonewright_io.write_back import Column

from ..jobs.destination import destination, records_output
from ..jobs.outputs import write_records
from ..jobs.resume import Outcome, Status
from ..jobs.runner import Job, dry_run, run_job
from .common import add_shared_arguments, given, open_pipeline, source_of

_CHUNK = 64
_OPTIONS = (
    "structure gamma case skip max_chars alternatives candidates ban min_score ranker clicks "
    "explain seed"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="a headline a line, or a table; - for stdin")
    add("--column", metavar="NAME", help="the column of headlines (default: headline or title)")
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
    if (args.file is None) != args.list_structures:
        raise InputError("Name a file of headlines, or pass --list-structures alone.")
    if args.list_structures:
        output = records_output(args.output)
        write_records(output, open_pipeline(args.model, "dhst", args.engine, {}).structures())
        return 0
    source = source_of(args)
    table = headline_table(source, args.column, args.sheet)
    to = destination(args, table, tables_go_back=False)
    name = headline_column(table, args.column)
    headlines = Spool(table_headlines(table, name))
    if args.dry_run:
        return dry_run(headlines, lambda line: {"id": line.id, "source": line.text}, to).status
    options = given(args, _OPTIONS.split()) | ({"guard": False} if args.no_guard else {})
    column = Column(source, table, table.column(name) or name)
    tally = run_job(Job("dhst", options, "headline", _CHUNK, headlines, column, _rewrite), args, to)
    return tally.finish(f"{tally.written} rewritten, {tally.kept} left as they were")


def _rewrite(model: Any, headlines: list[Headline]) -> list[Outcome]:
    results = model(["" if headline.error else headline.text for headline in headlines])
    outcomes = []
    for headline, result in zip(headlines, results, strict=True):
        status = Status.WRITTEN if result["changed"] else Status.KEPT
        if headline.error:
            status = Status.FAILED
            result |= {"source": headline.text, "text": headline.text, "warnings": [headline.error]}
        outcomes.append(Outcome(status, {"id": headline.id, **result}))
    return outcomes
