"""Write a new, small file for a shop's importer: delimited text in UTF-8, a workbook or a feed."""

import csv
import io
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from .product_feed import write_new_feed

_XLSX_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_XLSM_TYPE = b"application/vnd.ms-excel.sheet.macroEnabled.main+xml"


def write_new_table(
    target: Path,
    suffix: str,
    delimiter: str,
    top: Sequence[Sequence[str]],
    rows: Iterable[Sequence[str]],
) -> None:
    """`suffix` picks the format. `top` is the header, with a template's rows around it."""
    if suffix == ".xml":
        write_new_feed(target, (dict(zip(top[0], row, strict=True)) for row in rows))
        return
    lines = chain(top, rows)
    if suffix in (".xlsx", ".xlsm"):
        write_workbook(target, lines, "Template" if len(top) > 1 else None, suffix == ".xlsm")
        return
    with target.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter="\t" if suffix == ".tsv" else delimiter).writerows(lines)


def write_workbook(
    target: Path, lines: Iterable[Sequence[str | float]], title: str | None, is_xlsm: bool = False
) -> None:
    """A text stays text, and is no formula, whatever it begins with."""
    import xlsxwriter  # slow to import

    packed = io.BytesIO()  # so that a full disk leaves no half-closed archive behind
    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet(title)
        for number, line in enumerate(lines):
            for place, cell in enumerate(line):
                if cell != "":
                    write = sheet.write_string if isinstance(cell, str) else sheet.write
                    write(number, place, cell)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
    if not is_xlsm:
        target.write_bytes(packed.getbuffer())
        return
    with ZipFile(packed) as old, ZipFile(target, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():  # Excel refuses a workbook whose type belies its extension
            new.writestr(name, old.read(name).replace(_XLSX_TYPE, _XLSM_TYPE))
