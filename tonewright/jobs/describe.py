"""Write a description, and on request the search fields, for each product of a catalogue."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tonewright_io.catalogue import Catalogue, open_catalogue
from tonewright_io.errors import InputError
from tonewright_io.notices import Notice
from tonewright_io.products import Selection
from tonewright_io.spool import Spool
from tonewright_io.tables import Table, read_table
from tonewright_io.write_back import write_catalogue, write_import_file

from .decisions import read_decisions
from .destination import Destination, choose_destination
from .options import DescribeOptions
from .outcomes import Listener, Outcome, Record, Summary
from .product_texts import TextWriter
from .runner import Job, Model, dry_run, open_source, run_job
from .tasks import Task, tasks_of


def describe_file(
    path: str | Path,
    output: str | Path | None = None,
    *,
    listener: Listener | None = None,
    **options: Any,
) -> Summary:
    """`tonewright describe`, from Python. `options` are the fields of `DescribeOptions`."""
    chosen, listener = DescribeOptions(**options), listener or Listener()
    table = read_table(open_source(path, chosen), chosen.sheet)
    catalogue = read_products(table, chosen, mine=chosen.decisions is None)
    to = choose_destination(path, output, chosen, table, catalogue)
    job = DescribeJob(catalogue, chosen, to)
    if all(task.error and not job.writer.skips(task) for task in job.items):
        raise InputError(f"No product can be described. {next(iter(job.items)).error}")
    if chosen.dry_run:
        wanted = (task for task in job.items if not job.writer.skips(task))
        return dry_run(job, ({"id": t.id, "pairs": t.pairs} for t in wanted), chosen, to, listener)
    return run_job(job, chosen, to, listener)


def read_products(table: Table, options: DescribeOptions, mine: bool) -> Catalogue:
    """Decisions are about a product's own facts, so with them, `tasks_of` does the mining."""
    selection = Selection(options.include, options.exclude)
    mine &= options.facts_from_description
    return open_catalogue(table, selection, mine, options.mapping)


class DescribeJob(Job):
    model_type, unit, chunk = "styled2t", "product", 128

    def __init__(self, catalogue: Catalogue, options: DescribeOptions, to: Destination) -> None:
        if options.decisions is None:
            self.items = Spool(Task.of(product) for product in catalogue.products)
        else:
            tasks = tasks_of(catalogue, read_decisions(Path(options.decisions)))
            self.items = Spool(task.with_mined_facts(options) for task in tasks)
        self.writer = TextWriter(catalogue, options, to.write_back)
        self.table, self.notices = catalogue.table, self.writer.notices
        self._catalogue, self._import_file = catalogue, to.import_file

    def generate(self, model: Model, items: list[Task]) -> list[Record]:
        # For no pairs the pipeline gives an empty result, so every record has the same keys.
        return model([task.pairs if self.writer.needs_model(task) else [] for task in items])

    def finish(self, item: Task, generated: Record) -> Outcome:
        return self.writer.finish(item, generated)

    def restore(self, item: Task, saved: Outcome) -> Outcome:
        if "paragraph" in saved.result:
            texts = saved.cells if self.writer.writes_back else saved.result
            self.writer.reserve(texts, item.pairs)
            return saved
        # Release 0.1 saved running text only, and had not yet joined it to the old description.
        own = {name: value for name, value in saved.result.items() if name not in ("id", "kept")}
        return self.finish(item, own | {"paragraph": own["text"], "details": [], "added": []})

    def write_back(self, output: Path, done: Iterable[tuple[Task, Outcome]]) -> list[Notice]:
        write = write_import_file if self._import_file else write_catalogue
        return write(self._catalogue, output, ((t.product, o.cells) for t, o in done if o.cells))
