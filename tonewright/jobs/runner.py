"""Run a model over a file a chunk at a time, so that a run can be stopped and resumed."""

import argparse
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from tqdm import tqdm

from tonewright_io.spool import Spool
from tonewright_io.write_back import Column

from .. import __version__
from ..cli import common
from . import ranks
from .destination import Destination
from .outputs import Record, grows, printable, row_writer, write_records
from .report import write_report
from .resume import Identity, Journal, Outcome, Status

# Every other argument may change a text, and must be the same for --resume.
_NO_SETTINGS = frozenset("run file output report resume model overwrite results dry_run".split())


@dataclass(frozen=True)
class Job:
    family: str
    options: Mapping[str, Any]  # for the pipeline
    unit: str
    chunk: int  # rows between two writes to disk. Within one, batches are sorted by length.
    items: Spool[Any]  # products or headlines
    column: Column
    work: Callable[[Callable[[list[Any]], list[Record]], list[Any]], list[Outcome]]


@dataclass(frozen=True)
class Tally:
    written: int
    kept: int
    failed: int
    warned: int  # of those written

    @property
    def status(self) -> int:
        return 1 if self.failed else 0

    def told(self, summary: str) -> str:
        return summary + (f"; {self.failed} failed" if self.failed else "")

    def finish(self, summary: str) -> int:
        """Print the last line, and give the exit status."""
        _say(self.told(summary))
        return self.status


def _say(message: str) -> None:
    if ranks.is_first():
        tqdm.write(printable(message), sys.stderr)


def dry_run(items: Spool[Any], shown: Callable[[Any], Record], to: Destination) -> Tally:
    if not ranks.is_first():
        return Tally(0, 0, 0, 0)
    write_records(to.output, map(shown, items))
    failed = 0
    for error in filter(None, (item.error for item in items)):
        failed += 1
        _say(error)
    return Tally(0, 0, failed, 0)


def run_job(job: Job, args: argparse.Namespace, to: Destination) -> Tally:
    with common.starting():
        ranks.join()
        journal = _journal(job, args, to) if ranks.is_first() else None
        pipeline = common.open_pipeline(args.model, job.family, args.engine, job.options)
    done: Journal | Spool[Outcome] = Spool() if journal is None else journal
    waiting = islice(job.items, ranks.from_first(len(done)), None)
    work = partial(job.work, lambda inputs: pipeline(inputs, **job.options))
    chunks = ranks.in_chunks(work, waiting, job.chunk)
    if not ranks.is_first():
        deque(chunks, maxlen=0)
        return Tally(0, 0, 0, 0)
    try:
        if journal is not None:
            journal.open()
        tally = _work(job, chunks, done, to)
        _deliver(job, done, to)
    except (OSError, KeyboardInterrupt) as error:
        if journal is not None:
            kept = f"{len(journal)} of {len(job.items)} rows are kept in {journal.path}."
            error.add_note(f"{kept} To go on, run the same command with --resume.")
        raise
    if journal is not None:
        journal.path.unlink()
    return tally


def _journal(job: Job, args: argparse.Namespace, to: Destination) -> Journal | None:
    if to.output is None:
        return None
    settings = {name: value for name, value in vars(args).items() if name not in _NO_SETTINGS}
    settings["write_back"] = to.write_back
    model = common.model_digest(args.model)
    journal = Journal(to.output, Identity(__version__, job.column.table.digest, model, settings))
    if args.resume:
        journal.resume()
        _say(f"resuming after {len(journal)} of {len(job.items)} rows")
    elif journal.path.exists():
        _say(f"starting again. To finish the run in {journal.path}, stop now and pass --resume.")
    return journal


def _work(
    job: Job, chunks: Iterator[list[Outcome]], done: Journal | Spool[Outcome], to: Destination
) -> Tally:
    def outcomes() -> Iterator[Outcome]:
        yield from done  # an output is rebuilt from its journal, so a torn one does not matter
        for fresh in chunks:
            if to.write_back:
                fresh = [_fitted(outcome, job.column) for outcome in fresh]
            done.extend(fresh)
            bar.update(len(fresh))
            yield from fresh

    counts: Counter[str] = Counter()
    bar = tqdm(total=len(job.items), initial=len(done), unit=job.unit, file=sys.stderr, leave=False)
    with bar, ExitStack() as stack:
        live = grows(to.output) and not to.write_back
        write = stack.enter_context(row_writer(to.output)) if live else lambda _: None
        for outcome in outcomes():
            row = outcome.result
            write(row)
            counts[outcome.status] += 1
            counts["warned"] += outcome.status is Status.WRITTEN and bool(row["warnings"])
            if outcome.status is Status.FAILED or to.write_back:  # which has no place for them
                for warning in row["warnings"]:
                    named = warning.startswith(job.column.table.name)
                    _say(warning if named else f"{job.unit} {row['id']}: {warning}")
    return Tally(*(counts[key] for key in (*Status, "warned")))


def _fitted(outcome: Outcome, column: Column) -> Outcome:
    """A row fails if its file cannot hold its text."""
    try:
        if outcome.status is Status.WRITTEN:
            column.cell(outcome.result["text"])
    except ValueError as error:
        return Outcome(Status.FAILED, outcome.result | {"warnings": [f"not written: {error}."]})
    return outcome


def _deliver(job: Job, done: Journal | Spool[Outcome], to: Destination) -> None:
    """The output comes last: once it has replaced the input, the run cannot be resumed."""

    def entries() -> Iterator[tuple[Outcome, str]]:
        return zip(done, (getattr(item, "description", "") for item in job.items), strict=True)

    if to.report:
        write_report(to.report, job.column.table.name, entries)
    if to.output and to.write_back:
        both = zip(job.items, done, strict=True)
        texts = ((item.rows, o.result["text"]) for item, o in both if o.status is Status.WRITTEN)
        job.column.write_back(to.output, texts)
    elif not grows(to.output):
        write_records(to.output, (outcome.result for outcome in done))
