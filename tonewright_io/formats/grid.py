"""Find the table in a grid of cells: its header, its rows, and rows of units or totals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from ..notices import Notice, NoticeKind
from .rows import Row, column_key

SAMPLE_ROWS = 50
_USUAL_COLUMNS = frozenset("title name productname handle sku headline description".split())
_TEMPLATE_COLUMN = re.compile(r"(?:item_sku|item_name|feed_product_type|contribution_sku)\b")
_TOTAL = re.compile(r"(?i)(?:grand |sub)?totals?:?|sum")
_UNIT = re.compile(r"[(\[]?(?:[-$€£¥%]|[mck]?[mg]|m?[lL]|in|lbs?|oz|pcs|USD|EUR|GBP)[)\]]?")


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]
    raw: str = ""
    untrimmed: Sequence[str] = ()  # the cells, with any spaces at their ends
    has_backslash_quotes: bool = False
    has_open_quote: bool = False  # and so no cells

    @property
    def is_empty(self) -> bool:
        return not self.has_open_quote and not any(self.cells)


@dataclass(frozen=True)
class Header(Record):
    """A template, such as Amazon's, has rows of settings above its header and examples below it."""

    above: Sequence[Sequence[str]] = ()
    below: Sequence[Sequence[str]] = ()


def usual_width(sample: Iterable[Record]) -> tuple[int, int]:
    """How many records have the commonest number of cells, and that number."""
    widths = Counter(len(record.cells) for record in sample if record.cells)
    if max(widths, default=1) > 1 and widths[1] * 2 <= widths.total():
        del widths[1]  # title lines
    return next(((count, width) for width, count in widths.most_common(1)), (0, 0))


def has_usual_name(record: Record) -> bool:
    """Whether a cell is a common column name, such as "title" or "sku"."""
    return any(column_key(cell) in _USUAL_COLUMNS for cell in record.cells if len(cell) < 30)


def _template_header(sample: Sequence[Record]) -> Header | None:
    """Amazon's attribute names stand below rows of labels. The first row says where data starts."""
    for record in sample[1:6]:
        if sum(bool(_TEMPLATE_COLUMN.match(cell)) for cell in record.cells) > 1:
            top = " ".join(sample[0].cells)
            starts = {k: int(n) for k, n in re.findall(r"(attributeRow|dataRow)=(\d\d?)", top)}
            examples = starts.get("dataRow", 0) - starts.get("attributeRow", record.line) - 1
            by_line = {other.line: other.cells for other in sample}
            above = [by_line.get(line, []) for line in range(1, record.line)]
            below = [by_line.get(record.line + 1 + at, []) for at in range(examples)]
            return Header(record.line, record.cells, above=above, below=below)
    return None


def find_header(sample: Sequence[Record]) -> Header | None:
    """The first record that fills more than half as many cells as the fullest one does.

    If that holds only group labels, a fuller record just below it with a usual name is taken.
    """
    if template := _template_header(sample):
        return template
    _, width = usual_width(sample)
    filled = [sum(map(bool, record.cells[:width])) for record in sample]
    full = [(r, n) for r, n in zip(sample, filled, strict=True) if n * 2 > max(filled)]
    if not full:
        return None
    first, count = full[0]
    fuller = (record for record, n in full[1:4] if n > count or width == 1)
    header = next(filter(has_usual_name, (first, *fuller)), first)
    return Header(header.line, header.cells)


def column_names(header: Record) -> list[str]:
    return [" ".join(cell.replace("\ufeff", "").split()) for cell in header.cells]


def is_repeated_header(record: Record, header: Header) -> bool:
    """Files that were joined end to end repeat their header."""
    cells = record.cells
    return len(cells) > 1 and [cells[0].lstrip('\ufeff"').rstrip('"'), *cells[1:]] == header.cells


def is_row(record: Record, header: Header) -> bool:
    is_below = record.line > header.line + len(header.below)
    return is_below and not record.is_empty and not is_repeated_header(record, header)


def read_rows(
    name: str, header: Header, records: Iterable[Record], unit: str, notices: list[Notice]
) -> Iterator[Row]:
    """`unit` is what the file's user calls a record's place: a line or a row. Adds to `notices`."""
    columns = column_names(header)
    unnamed = {place for place, column in enumerate(columns) if place and not column}
    body = (record for record in records if is_row(record, header))
    for number, (record, following) in enumerate(pairwise(chain(body, [None])), 1):
        assert record is not None
        cells = record.cells
        # An unnamed first column numbers the rows.
        for place in sorted(place for place in unnamed if any(cells[place : place + 1])):
            unnamed.remove(place)
            message = f"Column {place + 1} has no name, so it is not read."
            notices.append(Notice(NoticeKind.UNNAMED_COLUMNS, message, (str(place + 1),)))
        named = [pair for pair in zip(columns, cells, strict=False) if pair[0]]
        fault = _fault(record, len(columns), number == 1, following is None)
        typed = zip(columns, record.untrimmed, strict=False)
        untrimmed = {column: cell for column, cell in typed if cell != cell.strip() != ""}
        error = fault and f"{name}, {unit} {record.line}: {fault}"
        yield Row(number, record.line, named, error, untrimmed)


def _fault(record: Record, width: int, first: bool, last: bool) -> str | None:
    if record.has_open_quote:
        return 'a quotation mark is never closed. Close it, or write it as "".'
    if any((cells := record.cells)[width:]):
        return (
            f"{len(cells)} cells under {width} column names. Name every column, and put "
            "quotation marks around a value that holds the separator."
        )
    filled = [cell for cell in cells if cell]
    if first and not cells[0] and all(map(_UNIT.fullmatch, filled)):
        return "this is a row of units. Remove it, and write each unit beside its number."
    if last and _TOTAL.fullmatch(filled[0]):
        return "this is a row of totals. Remove it."
    return None
