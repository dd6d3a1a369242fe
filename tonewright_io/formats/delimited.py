"""CSV and TSV. Each record keeps its own characters, so that writing back changes one cell."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from ..errors import InputError
from ..notices import Notice
from . import grid
from .grid import Record
from .rows import LONGEST_CELL, Document, Edits, Row, as_text_cell, too_long
from .text import Text

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\0"  # the separator of a single column, which is never split
_SEP_LINE = re.compile(r"(?i)sep=([^\s\"]|\t)[\r\n]")  # Excel reads this line
CODE_FENCE = re.compile(r"```\w*\s*")  # as pasted from a chat


def _records(text: Text, delimiter: str) -> Iterator[Record]:
    """Every record, empty ones too: together they are the whole file."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL + 1))
    lines, line = text.lines(), 1
    returned: deque[str] = deque()

    def feed(taken: list[str]) -> Iterator[str]:
        while following := returned.popleft() if returned else next(lines, ""):
            taken.append(following)
            yield following

    def parse(source: Iterable[str], strict: bool) -> list[str] | None:
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            cells = next(reader, [])
        except csv.Error as error:
            if "field limit" not in str(error):
                return None
        else:
            if max(map(len, cells), default=0) <= LONGEST_CELL:
                return cells
        raise too_long(text.name, f"line {line}", ", or close its quotation mark")

    while True:
        taken: list[str] = []
        cells = parse(feed(taken), strict=True)
        if not taken:
            return
        # PHP does not double a quotation mark that follows a backslash.
        if backslashes := cells is None and '\\"' in "".join(taken):
            returned.extendleft(reversed(taken))
            taken.clear()
            cells = parse((raw.replace('\\"', '\\""') for raw in feed(taken)), strict=True)
        if cells is None:  # read the line alone, so that a stray quote swallows no other row
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = None if taken[0].count('"') % 2 else parse(taken, strict=False)
        raw = "".join(taken)
        skipped = CODE_FENCE.fullmatch(raw) or (line == 1 and _SEP_LINE.match(raw))
        trimmed = [] if skipped else [cell.strip() for cell in cells or ()]
        yield Record(line, trimmed, raw, cells or (), backslashes, cells is None)
        line += len(taken)


def _sample(text: Text, delimiter: str) -> list[Record]:
    return list(islice((r for r in _records(text, delimiter) if not r.is_empty), grid.SAMPLE_ROWS))


def _delimiter(text: Text) -> str:
    """The separator under which most rows agree on a width above one.

    `csv.Sniffer` is misled by title lines and by HTML in quoted cells.
    """
    if hint := _SEP_LINE.match(text.head()):
        return hint[1]
    widths, refusals = {}, []
    for delimiter in (mark for mark in _DELIMITERS if mark in text.head()):
        try:
            sample = _sample(text, delimiter)
        except InputError as error:  # under a wrong separator, a whole row is one cell
            refusals.append(error)
            continue
        if sample and len(sample[0].cells) > 1 and grid.has_usual_name(sample[0]):
            return delimiter  # a clear header decides, even if the rows below are shorter
        widths[delimiter] = grid.usual_width(sample)
    usable = [delimiter for delimiter, (_, width) in widths.items() if width > 1]
    if refusals and not usable:
        raise refusals[0]
    return max(usable, key=widths.__getitem__, default=_NO_DELIMITER)


class Delimited(Document):
    def __init__(self, text: Text) -> None:
        self.source, self.text, self.delimiter = text.source, text, _delimiter(text)
        self.header = grid.find_header(_sample(text, self.delimiter))
        self.notices: list[Notice] = list(text.notices)
        own = text.source.suffix
        usual = ".tsv" if self.delimiter == "\t" else ".csv"
        self.suffixes = (own if own in (".csv", ".tsv") else usual,)

    def rows(self) -> Iterator[Row]:
        if self.header:
            records = _records(self.text, self.delimiter)
            yield from grid.read_rows(self.text.name, self.header, records, "line", self.notices)

    def cell(self, text: str, html: bool) -> str:
        return as_text_cell(self.text.encodable(text, html))

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        header = self.header
        assert header is not None
        names, number = grid.column_names(header), 0
        added = [column for column in columns if column not in names]
        with self.text.create(target) as stream:
            for record in _records(self.text, self.delimiter):
                new: Mapping[str, str] = {}
                if grid.is_row(record, header):
                    number += 1
                    new = dict.fromkeys(added if record.cells else (), "") | dict(edits(number))
                elif record.line == header.line or grid.is_repeated_header(record, header):
                    new = {column: column for column in added}
                stream.write(self._changed(record, names, added, new) if new else record.raw)
        return []

    def _changed(
        self, record: Record, names: list[str], added: list[str], new: Mapping[str, str]
    ) -> str:
        """The record with some cells replaced or added. The others keep their own quoting."""
        body, delimiter = record.raw.rstrip("\r\n"), self.delimiter
        fields = _fields(body, delimiter, record.has_backslash_quotes)
        if delimiter == _NO_DELIMITER:
            delimiter = "\t" if self.suffixes == (".tsv",) else ","
            if delimiter in body and not body.lstrip().startswith('"'):
                fields = [_quoted(body)]
        places = {[*names, *added].index(column): cell for column, cell in new.items()}
        if added:
            blank = '""' if all(field.startswith('"') for field in fields) else ""
            fields += [""] * (len(names) - len(fields))
            fields[len(names) : len(names)] = [blank] * len(added)
        fields += [""] * (max(places) + 1 - len(fields))
        for place, cell in places.items():
            needs_quotes = re.search(r'[,;\t|"\r\n]', cell) or fields[place].startswith('"')
            fields[place] = _quoted(cell) if needs_quotes else cell
        return delimiter.join(fields) + record.raw[len(body) :]


def _fields(body: str, delimiter: str, backslashes: bool) -> list[str]:
    """The cells of a record as written, split where `csv.reader` splits them."""
    inside = r'[^"\\]++|\\"?|""' if backslashes else '[^"]++|""'
    field = re.compile(rf'(?: *+"(?:{inside})*+(?:"|\Z))?[^{re.escape(delimiter)}]*')
    fields, start = [], 0
    while start <= len(body) and (match := field.match(body, start)):
        fields.append(match[0])
        start = match.end() + 1
    return fields


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
