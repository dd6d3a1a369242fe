"""Write result records to a terminal, a pipe or a file, in the format that its extension names."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from tonewright_io.atomic import atomic_write
from tonewright_io.formats.new_table import write_workbook
from tonewright_io.formats.rows import as_text_cell

from .outcomes import Record, by_rule

Write = Callable[[Record], object]
_ROW_GROUP = 1024
_FIELDS = ("seo_title", "seo_description", "short_description")


def printable(text: str) -> str:
    """Control characters in a user's values must not drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _json_lines(stream: TextIO) -> Write:
    return lambda row: print(json.dumps(row, ensure_ascii=False), file=stream)


def _lines(row: Record) -> list[str]:
    if "id" not in row:
        return [f"{row['score']:.4f}  {row['structure']}"]
    lines = [f"[{row['id']}] {row.get('source', '')}".rstrip()]
    if "text" in row:
        lines += (row["text"] + by_rule(row)).split("\n")
        lines += [f"or: {text}" for text in row.get("alternatives", [])]
    else:
        lines += [f"{attribute}: {value}" for attribute, value in row.get("pairs", [])]
    lines += [f"{name.replace('_', '-')}: {row[name]}" for name in _FIELDS if row.get(name)]
    for tried in row.get("candidates", []):
        verdict = "; ".join(tried["rejected"]) or tried["score"]
        lines.append(f"tried: {tried['text']}{by_rule(tried)} ({verdict})")
    return [*lines, *(f"warning: {warning}" for warning in row.get("warnings", [])), ""]


def _readable(stream: TextIO) -> Write:
    return lambda row: tqdm.write("\n".join(map(printable, _lines(row))), stream)


def _cell(name: str, value: Any) -> str:
    if name == "warnings":
        value = "; ".join(value)
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _delimited(stream: TextIO, delimiter: str) -> Write:
    writer = csv.writer(stream, delimiter=delimiter)
    header: list[str] = []

    def write(row: Record) -> None:
        if not header:
            header.extend(row)
            writer.writerow(header)
        writer.writerow(as_text_cell(_cell(name, row.get(name))) for name in header)

    return write


def _json(path: Path, rows: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8") as stream:
        stream.write("[")
        for number, row in enumerate(rows):
            stream.write(("," if number else "") + "\n " + json.dumps(row, ensure_ascii=False))
        stream.write("\n]\n")


def _xlsx(path: Path, rows: Iterable[Record]) -> None:
    header = list(next(iter(rows), ()))
    lines = (
        [v if isinstance(v := row.get(name), int | float) else _cell(name, v) for name in header]
        for row in rows
    )
    write_workbook(path, chain([header], lines), "results")


def _parquet(path: Path, rows: Iterable[Record]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    texts = pa.list_(pa.string())
    types = {"pairs": pa.list_(texts), "plan": pa.list_(pa.int32()), "changed": pa.bool_()}
    types |= {"warnings": texts, "alternatives": texts, "kept": pa.bool_()}
    phrase = pa.struct(dict.fromkeys(("for", "phrase", "source"), pa.string()))
    types |= {"details": pa.list_(texts), "added": pa.list_(phrase)}
    types |= {"coverage": pa.float64(), "score": pa.float64()}
    schema = pa.schema({name: types.get(name, pa.string()) for name in next(iter(rows), ())})
    typed = (
        {name: v if name in types or v is None else _cell(name, v) for name, v in row.items()}
        for row in rows
    )
    with pq.ParquetWriter(path, schema) as writer:
        while group := list(islice(typed, _ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))


# These are written row by row. The others are valid only when complete, and are written at the end.
_STREAMED: dict[str, Callable[[TextIO], Write]] = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".csv": partial(_delimited, delimiter=","),
    ".tsv": partial(_delimited, delimiter="\t"),
    ".txt": _readable,
}
_WHOLE = {".json": _json, ".xlsx": _xlsx, ".parquet": _parquet}
SUFFIXES = (*_STREAMED, *_WHOLE)


def is_streamed(output: Path) -> bool:
    return output.suffix.lower() in _STREAMED


def stdout_writer() -> Write:
    """Readable text for a terminal, and JSON Lines for a pipe."""
    if sys.stdout.isatty():
        return _readable(sys.stdout)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    return _json_lines(sys.stdout)


@contextmanager
def row_writer(output: Path) -> Iterator[Write]:
    """For an output that `is_streamed`. Each row is written as soon as it is given."""
    with output.open("w", buffering=1, encoding="utf-8", newline="") as stream:
        yield _STREAMED[output.suffix.lower()](stream)


def write_records(output: Path, rows: Iterable[Record]) -> None:
    """`rows` is read more than once, so it must not be an iterator."""
    if is_streamed(output):
        with row_writer(output) as write:
            for row in rows:
                write(row)
    else:
        with atomic_write(output) as partial_file:
            _WHOLE[output.suffix.lower()](partial_file, rows)
