"""Rewrite each headline of a file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tonewright_io import headlines
from tonewright_io.headlines import Headline
from tonewright_io.notices import Notice
from tonewright_io.spool import Spool
from tonewright_io.tables import Table
from tonewright_io.write_back import write_table

from ..loading import open_pipeline
from .destination import Destination, choose_destination, records_output
from .options import RewriteOptions
from .outcomes import Listener, Outcome, Record, Status, Summary
from .runner import Job, Model, dry_run, emit_records, open_source, run_job


def rewrite_file(
    path: str | Path,
    output: str | Path | None = None,
    *,
    listener: Listener | None = None,
    **options: Any,
) -> Summary:
    """`tonewright headline`, from Python. `options` are the fields of `RewriteOptions`."""
    chosen, listener = RewriteOptions(**options), listener or Listener()
    table = headlines.headline_table(open_source(path, chosen), chosen.column, chosen.sheet)
    to = choose_destination(path, output, chosen, table)
    job = RewriteJob(table, chosen, to.write_back)
    if chosen.dry_run:
        any_summary = any(headline.summary for headline in job.items)
        records = (
            {"id": h.id, "source": h.text} | ({"summary": h.summary} if any_summary else {})
            for h in job.items
        )
        return dry_run(job, records, chosen, to, listener)
    return run_job(job, chosen, to, listener)


def list_structures(output: str | Path | None, listener: Listener, **options: Any) -> None:
    """Give each structure that the model knows, with its style score."""
    chosen, to = RewriteOptions(**options), Destination(records_output(output))
    with listener.loading():
        structures = open_pipeline(chosen.model, chosen.engine, "dhst").structures()
    emit_records(structures, chosen, to, listener)


class RewriteJob(Job):
    model_type, unit, chunk = "dhst", "headline", 64

    def __init__(self, table: Table, options: RewriteOptions, writes_back: bool) -> None:
        name = headlines.headline_column(table, options.column)
        summaries = None
        if options.summary is not False:
            summaries = headlines.summary_column(table, options.summary, name)
        self.table, self.notices = table, table.notices
        self.items = Spool(headlines.table_headlines(table, name, summaries))
        self._column, self._writes_back = table.column(name) or name, writes_back

    def generate(self, model: Model, items: list[Headline]) -> list[Record]:
        return model([{"headline": "" if h.error else h.text, "summary": h.summary} for h in items])

    def finish(self, item: Headline, generated: Record) -> Outcome:
        row = {"id": item.id, **generated}
        if item.error:
            unread = {"source": item.text, "text": item.text, "warnings": [item.error]}
            return Outcome(Status.FAILED, row | unread)
        try:
            if self._writes_back and row["changed"]:
                self._cell(row["text"])
        except ValueError as error:
            return Outcome(Status.FAILED, row | {"warnings": [f"not written: {error}."]})
        return Outcome(Status.WRITTEN if row["changed"] else Status.KEPT, row)

    def write_back(self, output: Path, done: Iterable[tuple[Headline, Outcome]]) -> list[Notice]:
        changes = (
            (headline.rows, {self._column: self._cell(outcome.result["text"])})
            for headline, outcome in done
            if outcome.status is Status.WRITTEN
        )
        return write_table(self.table, output, changes)

    def _cell(self, text: str) -> str:
        return self.table.document.cell(text, False)
