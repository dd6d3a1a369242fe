"""An xlsx workbook, of which one sheet is read."""

import warnings
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook

from ..errors import InputError
from ..notices import Notice, NoticeKind, join_names, notice_of
from . import grid
from .cell_formats import displayed_text
from .grid import Header, Record
from .rows import LONGEST_CELL, NOT_IN_XML, Document, Edits, Row, too_long
from .sheet_xml import SheetSurvey, copy_with_cells, survey_sheet
from .text import Source

LONGEST_XLSX_CELL = 32_767  # Excel's own limit
_LARGEST_UNPACKED = 2 * 2**30
_DAMAGE = (BadZipFile, LookupError, SyntaxError, ValueError, TypeError, OSError, zlib.error)


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs state a wrong size
    for line, cells in enumerate(sheet.iter_rows(), 1):
        texts = [displayed_text(cell.value, cell.number_format) for cell in cells]
        if any(texts):
            yield Record(line, texts)


def _header(sheet: Any) -> Header | None:
    """None for a sheet with nothing below its header."""
    sample = list(islice(_records(sheet), grid.SAMPLE_ROWS))
    width = max((len(record.cells) for record in sample), default=0)
    header = grid.find_header([_padded(record, width) for record in sample])
    return header if header and header.line < sample[-1].line else None


def _padded(record: Record, width: int) -> Record:
    return replace(record, cells=record.cells + [""] * (width - len(record.cells)))


class Workbook(Document):
    def __init__(self, source: Source, sheet: str | None = None) -> None:
        self.source, self._wanted = source, sheet
        self.suffixes = (".xlsm" if source.suffix == ".xlsm" else ".xlsx",)
        self._part, self.header, self._width = "", Header(0, []), 0
        self._lines = array("L")  # of its rows
        self.notices: list[Notice] = []

    @contextmanager
    def _open(self) -> Iterator[Any]:
        name = self.source.name
        try:
            with ZipFile(self.source.path) as archive:
                if sum(part.file_size for part in archive.infolist()) > _LARGEST_UNPACKED:
                    raise InputError(f"{name} unpacks to more than the limit of 2 GB. Split it.")
            with self.source.open() as stream, warnings.catch_warnings():
                warnings.filterwarnings("ignore", module="openpyxl")  # of features that we keep
                with closing(load_workbook(stream, read_only=True, data_only=True)) as book:
                    yield book
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{name} is a damaged workbook, or another kind of archive. "
                "Save it as CSV or xlsx, or unpack it."
            ) from error

    def _choose(self, book: Any) -> tuple[Any, Header] | None:
        """The sheet that was asked for, else the first that looks like a list of products."""
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if self._wanted is not None:
            sheets = [s for s in book.worksheets if s.title.lower() == self._wanted.lower()]
            if not sheets:
                names = ", ".join(map(repr, book.sheetnames))
                raise InputError(f"{self.source.name} has no sheet {self._wanted!r}. Try {names}.")
        tables = [(sheet, header) for sheet in sheets if (header := _header(sheet))]

        def preference(table: tuple[Any, Header]) -> tuple[bool, bool, bool]:
            header = table[1]
            named = sum(map(bool, grid.column_names(header)))
            return bool(header.above), grid.has_usual_name(header), named > 1

        best = max(tables, key=preference, default=None)
        if best and len(tables) > 1:
            others = tuple(sheet.title for sheet, _ in tables if sheet is not best[0])
            message = (
                f"Reading the sheet {best[0].title!r}, and not {', '.join(map(repr, others))}."
            )
            self.notices.append(Notice(NoticeKind.SKIPPED_SHEETS, message, others))
        return best

    def rows(self) -> Iterator[Row]:
        with self._open() as book:
            if chosen := self._choose(book):
                sheet, self.header = chosen
                self._part, self._width = sheet._worksheet_path, len(self.header.cells)
                survey = survey_sheet(self.source.path, self._part)
                body, hidden = self._body(sheet, survey), []
                for row in grid.read_rows(self.source.name, self.header, body, "row", self.notices):
                    self._lines.append(row.line)
                    is_hidden = row.line in survey.hidden_rows
                    hidden += [str(row.line)] * is_hidden
                    yield replace(row, is_hidden=True) if is_hidden else row
                self._report(survey, hidden)

    def _body(self, sheet: Any, survey: SheetSurvey) -> Iterator[Record]:
        """A cell that is merged down its column holds for each of its rows."""
        above = {}
        for record in _records(sheet):
            if record.line <= self.header.line:
                continue
            record = _padded(record, len(self.header.cells))
            cells = record.cells
            if max(map(len, cells)) > LONGEST_CELL:
                raise too_long(self.source.name, f"row {record.line}")
            for place, bottom in survey.merged.get(record.line, []):
                above[place] = (bottom, "".join(cells[place : place + 1]))
            for place, (bottom, value) in above.items():
                if record.line <= bottom and place < len(cells):
                    cells[place] = value
            self._width = max(self._width, len(cells))
            yield record

    def _report(self, survey: SheetSurvey, hidden_rows: list[str]) -> None:
        names = enumerate(grid.column_names(self.header))
        hidden = [name for place, name in names if name and place in survey.hidden_columns]
        self.notices += notice_of(NoticeKind.HIDDEN_COLUMNS, "Hidden columns are set aside", hidden)
        self.notices += notice_of(NoticeKind.HIDDEN_ROWS, "Hidden rows are set aside", hidden_rows)
        if cell := survey.uncalculated:
            message = (
                f"Formulas such as that in {cell} were never calculated, and are read as empty. "
                "Open the workbook in a spreadsheet program and save it."
            )
            self.notices.append(Notice(NoticeKind.UNCALCULATED_FORMULAS, message, (cell,)))

    def cell(self, text: str, html: bool) -> str:
        if len(text) > LONGEST_XLSX_CELL:
            raise ValueError(f"a cell holds {LONGEST_XLSX_CELL:,} characters. Pass --max-chars")
        return NOT_IN_XML.sub("", text)

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        names = grid.column_names(self.header)
        added = [column for column in columns if column not in names]
        names += [""] * (self._width - len(names)) + added

        def cells_for(line: int) -> dict[int, str]:
            if line == self.header.line:
                return {names.index(column) + 1: column for column in added}
            place = bisect_left(self._lines, line)
            new = edits(place + 1) if line in self._lines[place : place + 1] else {}
            return {names.index(column) + 1: cell for column, cell in new.items()}

        kept = tuple(copy_with_cells(self.source.path, target, self._part, len(names), cells_for))
        message = f"Cells that hold formulas were left as they are: {join_names(kept, 5)}."
        return [Notice(NoticeKind.FORMULAS_KEPT, message, kept)] if kept else []
