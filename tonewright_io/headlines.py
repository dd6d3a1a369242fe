"""Read headlines from a text file, one a line, from a column of a table, or from a news feed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .descriptions.blocks import plain_text
from .errors import InputError
from .formats.lines import Lines
from .formats.rows import no_such_column
from .formats.text import Source, decoded
from .tables import TABLE_SUFFIXES, Table, as_table, is_binary, is_json, is_markup, read_table

_COLUMNS = ("headline", "title", "plain", "text", "source", "headlines", "post_title", "subject")
_SUMMARIES = ("summary", "description", "lede", "standfirst", "excerpt", "post_excerpt")


@dataclass(frozen=True)
class Headline:
    id: str
    text: str
    error: str | None = None
    rows: tuple[int, ...] = field(default=(), compare=False)
    summary: str = ""  # the story's lede, as plain text


def headline_table(
    path: str | Path | Source, column: str | None = None, sheet: str | None = None
) -> Table:
    """A text file becomes a table of one column, with a row for every line, empty ones too."""
    source = path if isinstance(path, Source) else Source(path)
    if is_markup(source):
        from .formats.news_feed import NewsFeed  # feedparser is slow to import

        return as_table(NewsFeed(source))
    if column or sheet or is_binary(source) or source.suffix in TABLE_SUFFIXES:
        return read_table(source, sheet)
    text = decoded(source)
    if not text.head().strip():
        raise InputError(f"{source.name} is empty. Give a file with one headline a line.")
    header = re.split(r"[,;\t|]", text.head().splitlines()[0].lower())
    is_table = is_json(text) or any(cell.strip(' "') in ("headline", "title") for cell in header)
    return read_table(source) if is_table else as_table(Lines(text))


def find_column(table: Table, asked: str | None, usual: Sequence[str]) -> str | None:
    """The column that the user named, or else the first of the usual names; in lower case."""
    known = {name.lower(): name for name in table.columns}
    if asked is None:
        return next((name for name in usual if name in known), None)
    if asked.strip().lower() not in known:
        raise no_such_column(table.name, asked, table.columns)
    return asked.strip().lower()


def headline_column(table: Table, asked: str | None) -> str:
    if found := find_column(table, asked, _COLUMNS):
        return found
    raise InputError(
        f"{table.name} has no column named headline or title. Choose one of "
        f"{', '.join(map(repr, table.columns[:10]))} with --column. If the first row is itself a "
        "headline, add a header or save the file as .txt."
    )


def summary_column(table: Table, asked: str | None = None, headlines: str = "") -> str | None:
    """The column that the user named, or else one such as `summary`, if the table has one."""
    return find_column(table, asked, [name for name in _SUMMARIES if name != headlines])


def read_headlines(
    path: str | Path, column: str | None = None, summary: str | None = None
) -> list[Headline]:
    """Every row in order, less HTML tags. The id is the column `id`, else the row's number."""
    table = headline_table(path, column)
    name = headline_column(table, column)
    return list(table_headlines(table, name, summary_column(table, summary, name)))


def table_headlines(table: Table, column: str, summary: str | None = None) -> Iterator[Headline]:
    """`summary` is the column from `summary_column`. A workbook's hidden rows are left out."""
    for row in (row for row in table.rows if not row.is_hidden):
        cell, error = row.get(column), row.error
        if not isinstance(cell, str):
            cell, error = "", f"{table.name}, line {row.line}: {column} is not text. Mend that row."
        lede = plain_text(row.text(summary)) if summary else ""
        yield Headline(
            row.text("id") or str(row.number), plain_text(cell), error, (row.number,), lede
        )
