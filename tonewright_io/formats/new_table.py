"""Write a new, small table: an import file, as delimited text in UTF-8 or as a workbook."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from .delimited import Delimited
from .rows import Table


def write_new_table(
    table: Table,
    target: Path,
    suffix: str,
    columns: Sequence[str],
    rows: Iterable[Mapping[str, str]],
    delimiter: str | None,
) -> None:
    """`suffix` picks the format. Without a `delimiter`, that of `table` is kept."""
    lines = chain([list(columns)], ([row[name] for name in columns] for row in rows))
    if suffix in (".xlsx", ".xlsm"):
        import xlsxwriter  # slow to import

        with xlsxwriter.Workbook(target, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            for number, line in enumerate(lines):
                for place, cell in enumerate(line):
                    sheet.write_string(number, place, cell)
        return
    own = table.document.delimiter if isinstance(table.document, Delimited) else ","
    delimiter = "\t" if suffix == ".tsv" else delimiter or own
    with target.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(lines)
