"""Rewrite each headline of a file."""

from pathlib import Path
from typing import Any

from tonewright_io.headlines import Headline, headline_column, headline_table, table_headlines
from tonewright_io.spool import Spool
from tonewright_io.write_back import Column

from ..loading import open_pipeline
from .destination import Destination, choose_destination, records_output
from .options import RewriteOptions
from .outcomes import Listener, Outcome, Status, Summary
from .runner import Job, Model, dry_run, open_source, run_job

_CHUNK = 64


def rewrite_file(
    path: str | Path,
    output: str | Path | None = None,
    *,
    listener: Listener | None = None,
    **options: Any,
) -> Summary:
    """`tonewright headline`, from Python. `options` are the fields of `RewriteOptions`."""
    chosen, listener = RewriteOptions(**options), listener or Listener()
    source = open_source(path, chosen)
    table = headline_table(source, chosen.column, chosen.sheet)
    to = choose_destination(path, output, chosen, table, tables_go_back=False)
    name = headline_column(table, chosen.column)
    headlines = Spool(table_headlines(table, name))
    if chosen.dry_run:
        return dry_run(
            (({"id": h.id, "source": h.text}, h.error) for h in headlines), chosen, to, listener
        )
    column = Column(source, table, table.column(name) or name)
    job = Job("dhst", "headline", _CHUNK, headlines, column, _rewrite)
    return run_job(job, chosen, to, listener)


def list_structures(output: str | Path | None, listener: Listener, **options: Any) -> None:
    """Give each structure that the model knows, with its style score."""
    chosen, to = RewriteOptions(**options), Destination(records_output(output))
    with listener.loading():
        structures = open_pipeline(chosen.model, chosen.engine, "dhst").structures()
    dry_run(((structure, None) for structure in structures), chosen, to, listener)


def _rewrite(model: Model, headlines: list[Headline]) -> list[Outcome]:
    results = model(["" if headline.error else headline.text for headline in headlines])
    outcomes = []
    for headline, result in zip(headlines, results, strict=True):
        status = Status.WRITTEN if result["changed"] else Status.KEPT
        if headline.error:
            status = Status.FAILED
            result |= {"source": headline.text, "text": headline.text, "warnings": [headline.error]}
        outcomes.append(Outcome(status, {"id": headline.id, **result}))
    return outcomes
