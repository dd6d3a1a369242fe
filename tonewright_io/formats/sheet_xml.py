"""Change cells of one sheet inside an xlsx archive, and copy all else as it is.

A workbook that openpyxl loads and saves is held in memory whole, and loses its charts, its
shapes and the results of its formulas.
"""

import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from xml.sax.saxutils import escape
from zipfile import ZipFile

from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from .rows import MOST_COLUMNS

_ELEMENT = (
    rb"<(?P<prefix>(?:\w+:)?)%b(?P<attributes>\s[^>]*?)?(?:/>|>(?P<inside>.*?)</(?P=prefix)%b>)"
)
_ROW = re.compile(_ELEMENT % (b"row", b"row"), re.DOTALL)
_CELL = re.compile(_ELEMENT % (b"c", b"c"), re.DOTALL)
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_DIMENSION = re.compile(rb'(dimension ref="[A-Z]+\d+:)([A-Z]+)')
_COLUMN = re.compile(rb"<(?:\w+:)?col(?P<attributes>\s[^>]*)>")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NOT_CALCULATED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[ >][^<]*</f>(?!<v>[^<])')
_BLOCK = 2**16


def sheet_pieces(stream: IO[bytes]) -> Iterator[tuple[bytes, re.Match[bytes] | None]]:
    """Split a sheet's XML into rows, each with its regex match, and the XML between rows."""
    buffer = b""
    while block := stream.read(max(_BLOCK, len(buffer))):
        buffer, end = buffer + block, 0
        for row in _ROW.finditer(buffer):
            yield buffer[end : row.start()], None
            yield row[0], row
            end = row.end()
        buffer = buffer[end:]
    yield buffer, None


def attribute(element: re.Match[bytes], name: bytes) -> str:
    found = re.search(rb"\s%b=[\"']([^\"']*)" % name, element["attributes"] or b"")
    return found[1].decode() if found else ""


def _with_cell(row: re.Match[bytes], line: int, column: int, text: str) -> bytes | None:
    """The row with this text in one cell, in that cell's style. None if it holds a formula."""
    inside, at, style = row["inside"] or b"", 0, ""
    start = end = 0
    for cell in _CELL.finditer(inside):
        letters = attribute(cell, b"r").rstrip("0123456789")
        at = column_index_from_string(letters) if letters else at + 1
        if at > column:
            break
        start, end = cell.span() if at == column else (cell.end(), cell.end())
        if at == column:
            if _FORMULA.search(cell[0]):
                return None
            style = attribute(cell, b"s")
    p, styled = row["prefix"].decode(), f' s="{style}"' if style else ""
    # An inline string is text whatever it begins with, and never a formula.
    new = (
        f'<{p}c r="{get_column_letter(column)}{line}"{styled} t="inlineStr">'
        f'<{p}is><{p}t xml:space="preserve">{escape(text)}</{p}t></{p}is></{p}c>'
    ).encode("ascii", "xmlcharrefreplace")
    attributes = re.sub(rb'\sspans="[^"]*"', b"", row["attributes"] or b"")
    inside = inside[:start] + new + inside[end:]
    return b"<%brow%b>%b</%brow>" % (row["prefix"], attributes, inside, row["prefix"])


def copy_with_cells(
    source: Path,
    target: Path,
    part: str,
    widest: int,
    cells_for: Callable[[int], Mapping[int, str]],
) -> list[str]:
    """Set cells, whose columns count from 1. Returns the cells left alone because of a formula."""
    formulas: list[str] = []

    def widened(size: re.Match[bytes]) -> bytes:
        last = max(widest, column_index_from_string(size[2].decode()))
        return size[1] + get_column_letter(last).encode()

    def changed(stream: IO[bytes]) -> Iterator[bytes]:
        line = 0
        for piece, row in sheet_pieces(stream):
            if row is None:
                yield _DIMENSION.sub(widened, piece)
                continue
            line = int(attribute(row, b"r") or line + 1)
            for column, text in cells_for(line).items():
                assert row is not None
                if new := _with_cell(row, line, column, text):
                    piece, row = new, _ROW.match(new)
                else:
                    formulas.append(f"{get_column_letter(column)}{line}")
            yield piece

    with ZipFile(source) as old, ZipFile(target, "w") as archive:
        for entry in old.infolist():
            with old.open(entry) as stream, archive.open(copy(entry), "w") as written:
                if entry.filename == part:
                    written.writelines(changed(stream))
                else:
                    shutil.copyfileobj(stream, written)
    return formulas


@dataclass
class SheetSurvey:
    """What openpyxl does not report in its read-only mode. Columns count from 0."""

    merged: dict[int, list[tuple[int, int]]] = field(default_factory=dict)  # top: column, bottom
    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    uncalculated: str = ""  # the first cell whose formula has no saved result


def _is_hidden(element: re.Match[bytes], size: bytes) -> bool:
    return attribute(element, b"hidden") in ("1", "true") or attribute(element, size) == "0"


def survey_sheet(path: Path, part: str) -> SheetSurvey:
    survey, line = SheetSurvey(), 0
    with ZipFile(path) as archive, archive.open(part) as stream:
        for piece, row in sheet_pieces(stream):
            if row:
                line = int(attribute(row, b"r") or line + 1)
                if _is_hidden(row, b"ht"):
                    survey.hidden_rows.add(line)
                if not survey.uncalculated and (found := _NOT_CALCULATED.search(piece)):
                    survey.uncalculated = found[1].decode()
                continue
            for column in _COLUMN.finditer(piece):
                if _is_hidden(column, b"width"):
                    first, last = (int(attribute(column, end)) for end in (b"min", b"max"))
                    survey.hidden_columns.update(range(first - 1, min(last, MOST_COLUMNS)))
            for reference in _MERGED.findall(piece):
                left, top, _, bottom = range_boundaries(reference.decode())
                if left and top and bottom and bottom > top:
                    survey.merged.setdefault(top, []).append((left - 1, bottom))
    return survey
