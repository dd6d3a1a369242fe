"""Run a model over a file a chunk at a time, so that a run can be stopped and resumed."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError
from tonewright_io.formats.text import Source
from tonewright_io.spool import Spool
from tonewright_io.write_back import Column

from .. import __version__
from ..checkpoints.folders import model_digest
from ..loading import open_pipeline
from . import ranks
from .destination import Destination, reserved
from .options import Options
from .outcomes import Listener, Outcome, Record, Status, Summary
from .outputs import is_streamed, row_writer, write_records
from .report import write_report
from .resume import Identity, ResumeFile

Model = Callable[[list[Any]], list[Record]]
"""A pipeline, with the run's options filled in."""
Done = ResumeFile | Spool[Outcome]


@dataclass(frozen=True)
class Job:
    model_type: str
    unit: str  # what a row is called in messages
    chunk: int  # rows between two writes to disk. Within one, batches are sorted by length.
    items: Spool[Any]  # products or headlines
    column: Column
    work: Callable[[Model, list[Any]], list[Outcome]]


def open_source(path: str | Path, options: Options) -> Source:
    if ranks.rank_count() > 1 and (str(path) == "-" or Path(path).is_fifo()):
        raise InputError("Every rank reads the input, so it cannot be a pipe. Name a file.")
    return Source(path, options.encoding)


def dry_run(
    rows: Iterable[tuple[Record, str | None]], options: Options, to: Destination, listener: Listener
) -> Summary:
    """Give what was read of each row, which comes with its error if it has one."""
    results, failed = Spool[Record](), 0
    for record, error in rows if ranks.is_first() else ():
        results.extend([record])
        listener.result(record)
        if error:
            failed += 1
            listener.warning(error)
    if to.output and ranks.is_first():
        with reserved(to, options):
            write_records(to.output, results)
    return Summary(failed=failed, results=results)


def open_model(model_type: str, options: Options, listener: Listener) -> Model:
    with listener.loading():
        ranks.join()
        pipeline = open_pipeline(options.model, options.engine, model_type)
    model = partial(pipeline, **options.for_pipeline())
    try:
        model([])  # so that a bad option is refused before the output is opened
    except ValueError as error:
        raise InputError(str(error)) from error
    return model


def run_job(job: Job, options: Options, to: Destination, listener: Listener) -> Summary:
    with reserved(to, options):
        return _run(job, options, to, listener)


def _run(job: Job, options: Options, to: Destination, listener: Listener) -> Summary:
    saved = _resume_file(job, options, to, listener) if ranks.is_first() else None
    model = open_model(job.model_type, options, listener)
    done: Done = Spool() if saved is None else saved
    waiting = islice(job.items, ranks.from_first(len(done)), None)
    chunks = ranks.in_chunks(partial(job.work, model), waiting, job.chunk)
    if not ranks.is_first():
        deque(chunks, maxlen=0)
        return Summary()
    try:
        if saved is not None:
            saved.open()
        summary = _collect(job, _outcomes(job, chunks, done, to, listener), to, listener)
        _deliver(job, done, to)
    except (OSError, KeyboardInterrupt) as error:
        if saved is not None:
            kept = f"{len(saved)} of {len(job.items)} rows are kept in {saved.path}."
            error.add_note(f"{kept} To go on, run the same command with --resume.")
        raise
    if saved is not None:
        saved.path.unlink()
    return summary


def _resume_file(
    job: Job, options: Options, to: Destination, listener: Listener
) -> ResumeFile | None:
    if to.output is None:
        return None
    settings = options.for_resume_file() | {"write_back": to.write_back}
    identity = Identity(__version__, job.column.table.digest, model_digest(options.model), settings)
    saved = ResumeFile(to.output, identity)
    if options.resume:
        saved.resume()
        listener.notice(f"resuming after {len(saved)} of {len(job.items)} rows")
    elif saved.path.exists():
        listener.notice(
            f"starting again. To finish the run in {saved.path}, stop now and pass --resume."
        )
    return saved


def _outcomes(
    job: Job, chunks: Iterator[list[Outcome]], done: Done, to: Destination, listener: Listener
) -> Iterator[Outcome]:
    listener.progress(len(done), len(job.items))
    yield from done  # an output is rebuilt from the resume file, so a half-written one is harmless
    for fresh in chunks:
        if to.write_back:
            fresh = [_fitted(outcome, job.column) for outcome in fresh]
        done.extend(fresh)
        listener.progress(len(done), len(job.items))
        yield from fresh


def _collect(job: Job, outcomes: Iterable[Outcome], to: Destination, listener: Listener) -> Summary:
    counts, results = Counter[str](), Spool[Record]()
    with ExitStack() as stack:
        streamed = to.output and is_streamed(to.output) and not to.write_back
        write = stack.enter_context(row_writer(to.output)) if to.output and streamed else None
        for item, outcome in zip(job.items, outcomes, strict=True):
            row = outcome.result
            if write:
                write(row)
            listener.result(row)
            results.extend([row])
            counts[outcome.status] += 1
            counts["warned"] += outcome.status is Status.WRITTEN and bool(row["warnings"])
            if outcome.status is Status.FAILED or to.write_back:
                for warning in row["warnings"]:
                    place = "" if item.error else f"{job.unit} {item.id}: "  # an error names it
                    listener.warning(place + warning)
    return Summary(**counts, results=results)


def _fitted(outcome: Outcome, column: Column) -> Outcome:
    """A row fails if its file cannot hold its text."""
    try:
        if outcome.status is Status.WRITTEN:
            column.cell(outcome.result["text"])
    except ValueError as error:
        return Outcome(Status.FAILED, outcome.result | {"warnings": [f"not written: {error}."]})
    return outcome


def _deliver(job: Job, done: Done, to: Destination) -> None:
    """The output comes last: once it has replaced the input, the run cannot be resumed."""

    def entries() -> Iterator[tuple[Outcome, str]]:
        return zip(done, (getattr(item, "description", "") for item in job.items), strict=True)

    if to.report:
        write_report(to.report, job.column.table.name, entries)
    if to.output and to.write_back:
        both = zip(job.items, done, strict=True)
        texts = ((item.rows, o.result["text"]) for item, o in both if o.status is Status.WRITTEN)
        job.column.write_back(to.output, texts)
    elif to.output and not is_streamed(to.output):
        write_records(to.output, (outcome.result for outcome in done))
