"""Run a model over a file a chunk at a time, so that a run can be stopped and resumed."""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError
from tonewright_io.formats.text import Source
from tonewright_io.notices import Notice
from tonewright_io.spool import Spool
from tonewright_io.tables import Table

from ..checkpoints.folders import model_digest
from ..loading import open_pipeline
from . import ranks
from .destination import Destination, lock_outputs
from .options import Options
from .outcomes import Listener, Outcome, Record, Status, Summary
from .outputs import is_streamed, row_writer, write_records
from .report import write_report
from .resume import ResumeFile

Model = Callable[[list[Any]], list[Record]]
"""A pipeline, with the run's options filled in."""
Done = ResumeFile | Spool[Outcome]


class Job(ABC):
    """What `describe` and `headline` do differently."""

    model_type: str
    unit: str  # what an item is called in messages
    chunk: int  # items between two writes to disk. Within one, batches are sorted by length.
    table: Table
    items: Spool[Any]  # each has an `id`, and an `error` if it could not be read
    notices: Sequence[Notice]

    @abstractmethod
    def generate(self, model: Model, items: list[Any]) -> list[Record]:
        """The model's part. Each rank does it for a share of the items."""

    @abstractmethod
    def finish(self, item: Any, generated: Record) -> Outcome:
        """The rest. The first rank does it for every item, in order."""

    def restore(self, item: Any, saved: Outcome) -> Outcome:
        """In place of `finish`, for an item that a stopped run had done."""
        return saved

    @abstractmethod
    def write_back(self, output: Path, done: Iterable[tuple[Any, Outcome]]) -> list[Notice]:
        """Write the outcomes' cells in the input's own format."""


def open_source(path: str | Path, options: Options) -> Source:
    if ranks.rank_count() > 1 and (str(path) == "-" or Path(path).is_fifo()):
        raise InputError("Every rank reads the input, so it cannot be a pipe. Name a file.")
    return Source(path, options.encoding)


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


def dry_run(
    job: Job, records: Iterable[Record], options: Options, to: Destination, listener: Listener
) -> Summary:
    """Give what was read, and load no model."""
    if not ranks.is_first():
        return Summary()
    results, errors = Spool(records), [item.error for item in job.items if item.error]
    listener.notices(job.table.name, job.notices)
    emit_records(results, options, to, listener)
    for error in errors:
        listener.message(error)
    return Summary(results, tuple(job.notices), failed=len(errors))


def emit_records(
    records: Iterable[Record], options: Options, to: Destination, listener: Listener
) -> None:
    if to.output:
        with lock_outputs(to, options):
            write_records(to.output, records)
    for record in records:
        listener.result(record)


def run_job(job: Job, options: Options, to: Destination, listener: Listener) -> Summary:
    listener.notices(job.table.name, job.notices)
    with lock_outputs(to, options):
        saved = _resume_file(job, options, to, listener) if ranks.is_first() else None
        model = open_model(job.model_type, options, listener)
        done: Done = Spool() if saved is None else saved
        waiting = islice(job.items, ranks.from_first(len(done)), None)
        chunks = ranks.in_chunks(partial(job.generate, model), waiting, job.chunk)
        if not ranks.is_first():
            deque(chunks, maxlen=0)
            return Summary()
        try:
            if saved is not None:
                saved.open()
            outcomes, counts = _collect(job, _outcomes(job, chunks, done, listener), to, listener)
            results = Spool(outcome.result for outcome in outcomes)
            notices = _deliver(job, outcomes, results, to)
        except (OSError, KeyboardInterrupt) as error:
            if saved is not None:
                kept = f"{len(saved)} of {len(job.items)} rows are kept in {saved.path}."
                error.add_note(f"{kept} To go on, run the same command with --resume.")
            raise
        if saved is not None:
            saved.path.unlink()
    listener.notices(str(to.output), notices)
    return Summary(results, (*job.notices, *notices), **counts)


def _resume_file(
    job: Job, options: Options, to: Destination, listener: Listener
) -> ResumeFile | None:
    if to.output is None:
        return None
    settings = options.for_resume_file() | {"write_back": to.write_back}
    digests = {"input_sha256": job.table.digest, "model_sha256": model_digest(options.model)}
    saved = ResumeFile(to.output, {**digests, "settings": settings})
    if options.resume:
        saved.resume()
        listener.message(f"resuming after {len(saved)} of {len(job.items)} rows")
    elif saved.path.exists():
        listener.message(
            f"starting again. To finish the run in {saved.path}, stop now and pass --resume."
        )
    return saved


def _outcomes(
    job: Job, chunks: Iterator[list[Record]], done: Done, listener: Listener
) -> Iterator[Outcome]:
    """An output is rebuilt from the resume file, so a half-written one is harmless."""
    items = iter(job.items)
    listener.progress(len(done), len(job.items))
    for saved in done:
        yield job.restore(next(items), saved)
    for chunk in chunks:
        fresh = [job.finish(next(items), generated) for generated in chunk]
        done.extend(fresh)
        listener.progress(len(done), len(job.items))
        yield from fresh


def _collect(
    job: Job, outcomes: Iterable[Outcome], to: Destination, listener: Listener
) -> tuple[Spool[Outcome], Counter[str]]:
    collected, counts = Spool[Outcome](), Counter[str]()
    with ExitStack() as stack:
        write = None
        if to.output and is_streamed(to.output) and not to.write_back:
            write = stack.enter_context(row_writer(to.output))
        for item, outcome in zip(job.items, outcomes, strict=True):
            row = outcome.result
            if write:
                write(row)
            listener.result(row)
            collected.extend([outcome])
            counts[outcome.status] += 1
            counts["warned"] += outcome.status is Status.WRITTEN and bool(row["warnings"])
            if outcome.status is Status.FAILED or to.write_back:
                place = "" if item.error else f"{job.unit} {item.id}: "  # an error names its row
                for warning in row["warnings"]:
                    listener.message(place + warning)
    return collected, counts


def _deliver(job: Job, done: Spool[Outcome], rows: Spool[Record], to: Destination) -> list[Notice]:
    """The output comes last: once it has replaced the input, the run cannot be resumed."""
    entries = partial(zip, job.items, done, strict=True)
    if to.report:
        write_report(to.report, job.table.name, job.notices, entries)
    if to.output and to.write_back:
        return job.write_back(to.output, entries())
    if to.output and not is_streamed(to.output):
        write_records(to.output, rows)
    return []
