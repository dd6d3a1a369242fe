"""From a file in any format to rows of cells, each kept as typed."""

import re
from pathlib import Path

from .errors import InputError
from .formats.delimited import Delimited
from .formats.json_records import JsonRecords
from .formats.product_feed import ProductFeed
from .formats.rows import MOST_COLUMNS, Document, Row, Table, first_error
from .formats.text import Source, Text, decoded
from .spool import Spool

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet"})
_XLSX, _PARQUET = b"PK\x03\x04", b"PAR1"
_PICTURE = "a picture. Give the products as a table, such as your shop's CSV export"
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as CSV or xlsx",
    b"\x1f\x8b": "compressed. Unpack it first",
    **dict.fromkeys([b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"], _PICTURE),
    b"%PDF": "a PDF. Give the table as CSV or xlsx",
}
_JSON = re.compile(r'\s*(?:```\w*\s+)?(?:\{\s*["}]|\[\s*[\[{\]])')
_MARKUP = re.compile(rb"(?i)[\s\xef\xbb\xbf\xfe\xff]*<(?:\?xml|!doctype|html|table|rss|feed|rdf)\b")


def is_binary(source: Source) -> bool:
    return source.head.startswith((_XLSX, _PARQUET, *_OTHER_FORMATS))


def is_markup(source: Source) -> bool:
    return bool(_MARKUP.match(source.head.replace(b"\0", b"")))


def is_json(text: Text) -> bool:
    by_name = text.source.suffix in (".json", ".jsonl", ".ndjson")
    return by_name or bool(_JSON.match(text.head()))


def read_table(path: str | Path | Source, sheet: str | None = None) -> Table:
    """Read CSV, TSV, xlsx, JSON, JSON Lines, Parquet or a product feed. `-` is standard input.

    The rows wait in a temporary file, so a table of any length takes little memory.
    """
    source = path if isinstance(path, Source) else Source(path)
    return as_table(_document(source, sheet))


def _document(source: Source, sheet: str | None) -> Document:
    for start, advice in _OTHER_FORMATS.items():
        if source.head.startswith(start):
            raise InputError(f"{source.name} is {advice}.")
    if source.head.startswith(_XLSX):
        from .formats.workbook import Workbook  # these two libraries are slow to import

        return Workbook(source, sheet)
    if sheet is not None:
        raise InputError(f"{source.name} is no workbook, so it has no sheets. Leave out --sheet.")
    if source.head.startswith(_PARQUET):
        from .formats.parquet import Parquet

        return Parquet(source)
    if is_markup(source):
        if b"base.google.com/ns" in source.head.replace(b"\0", b""):
            return ProductFeed(source)
        raise InputError(
            f"{source.name} is HTML, or XML that is no Google product feed. Save it as CSV or xlsx."
        )
    text = decoded(source)
    if not text.head().strip():
        raise InputError(f"{source.name} is empty. Give a file with a header and at least one row.")
    return JsonRecords(text) if is_json(text) else Delimited(text)


def as_table(document: Document) -> Table:
    source = document.source
    spool, columns, filled = Spool[Row](), dict[str, object](), set[str]()
    for row in document.rows():
        spool.extend([row])
        columns.update(row.cells)
        filled.update(column for column, cell in row.cells if cell not in ("", None))
        if len(columns) > MOST_COLUMNS:
            raise InputError(
                f"{source.name}, line {row.line}: more than the limit of {MOST_COLUMNS:,} "
                "columns. Give one product a row."
            )
    if not spool:
        raise InputError(f"{source.name} has no rows of data. Add at least one below the header.")
    if all(row.error for row in spool):
        raise InputError(f"No row could be read. {first_error(spool)}")
    return Table(spool, list(columns), document, source.digest(), frozenset(filled))
