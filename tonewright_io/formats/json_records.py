"""JSON and JSON Lines, read one record at a time. Numbers stay as typed: 1.10 is not 1.1."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from ..errors import InputError
from ..notices import Notice
from .delimited import CODE_FENCE
from .rows import DEEPEST_NESTING, LONGEST_CELL, Document, Edits, Row, column_key, too_long
from .text import LONGEST_RECORD, Text

_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_BLOCK = 2**16
_START = re.compile(r"\s*(?:```\w*\s+)?")
_GAP = re.compile(r"[\s,:]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LISTS = frozenset("products items data rows records results entries headlines articles".split())
_TOO_DEEP = f"nested deeper than the limit of {DEEPEST_NESTING} levels. Flatten it."


@dataclass(frozen=True)
class _Segment:
    """A record, or (when `line` is 0) the characters between two records."""

    raw: str
    line: int = 0
    value: Any = None
    fault: str | None = None


def _members(raw: str, start: int) -> Iterator[tuple[str, int]]:
    """The keys of the object that opens at `start`, each with the place of its value."""

    def skip(place: int) -> int:
        return _GAP.match(raw, place).end()  # type: ignore[union-attr]

    place = skip(start + 1)
    while raw[place : place + 1] == '"':
        key, place = _DECODER.raw_decode(raw, place)
        yield key, skip(place)
        place = skip(_DECODER.raw_decode(raw, skip(place))[1])


def _wrapped_list(head: str, start: int) -> int | None:
    """Where the records begin in `{"count": 2, "products": [{…}, {…}]}`."""
    is_product = False
    try:
        for key, place in _members(head, start):
            name = column_key(key)
            is_product |= name in ("id", "sku", "title", "name")
            named = name == "products" or (name in _LISTS and not is_product)
            if named and re.match(r"\[\s*\{", head[place:]):
                return place + 1
            if named and head[place] == "{" and (inner := _wrapped_list(head, place)):
                return inner
    except (ValueError, RecursionError, IndexError):
        pass  # the head ends inside this object
    return None


class JsonRecords(Document):
    def __init__(self, text: Text) -> None:
        self.source, self.text, self.notices = text.source, text, text.notices
        start = _START.match(head := text.head()).end()  # type: ignore[union-attr]
        first = re.split(r"[\r\n]", head[start:], maxsplit=1)[0].strip()
        by_line = text.source.suffix in (".jsonl", ".ndjson") and first != "{"
        opens_list = first.startswith("[")
        inside = start + 1 if opens_list else None if by_line else _wrapped_list(head, start)
        self._in_list = inside is not None
        # Where the first record starts; None for one record a line.
        self._start = inside or (None if by_line or first.endswith("}") else start)
        self.suffixes = (".json",) if self._in_list else (".jsonl", ".ndjson")

    def _segments(self) -> Iterator[_Segment]:
        if self._start is None:
            yield from self._lines()
        else:
            with self.text.open() as stream:
                yield from self._values(stream, stream.read(self._start))

    def _lines(self) -> Iterator[_Segment]:
        for line, raw in enumerate(self.text.lines(), 1):
            if not raw.strip() or CODE_FENCE.fullmatch(raw):
                yield _Segment(raw)
                continue
            try:
                yield _Segment(raw, line, _DECODER.decode(raw.strip().lstrip("\ufeff").rstrip(",")))
            except json.JSONDecodeError as error:
                fault = f"not valid JSON ({error.msg}). Write one whole object a line."
                yield _Segment(raw, line, fault=fault)
            except RecursionError:
                yield _Segment(raw, line, fault=_TOO_DEEP)

    def _values(self, stream: TextIO, opening: str) -> Iterator[_Segment]:
        yield _Segment(opening)
        buffer, line = "", 1 + opening.count("\n")
        while True:
            if len(buffer) < _BLOCK:
                buffer += stream.read(_BLOCK)
            if not buffer or buffer[0] in "]`":
                break
            if gap := _GAP.match(buffer)[0]:  # type: ignore[index]
                segment = _Segment(gap)
            else:
                segment, buffer = self._value(stream, buffer, line)
            yield segment
            buffer, line = buffer[len(segment.raw) :], line + segment.raw.count("\n")
        closing = buffer + stream.read(LONGEST_RECORD)
        try:  # what surrounds the records must be whole, too
            _DECODER.decode(CODE_FENCE.sub("", opening + ("" if self._in_list else "0") + closing))
        except (ValueError, RecursionError) as error:
            raise self._invalid(line, "it is cut short, or goes on after its end") from error
        yield _Segment(closing)

    def _value(self, stream: TextIO, buffer: str, line: int) -> tuple[_Segment, str]:
        while True:
            try:
                value, end = _DECODER.raw_decode(buffer)
                return _Segment(buffer[:end], line, value), buffer
            except RecursionError as error:
                raise InputError(f"{self.text.name}, line {line}: {_TOO_DEEP}") from error
            except json.JSONDecodeError as error:
                cut = "Unterminated" in error.msg or error.pos > len(buffer) - 16
                if cut and len(buffer) > LONGEST_RECORD:
                    raise too_long(self.text.name, f"line {line}") from error
                if not (cut and (more := stream.read(len(buffer) + _BLOCK))):
                    raise self._invalid(line + error.lineno - 1, error.msg) from error
                buffer += more

    def _invalid(self, line: int, reason: str) -> InputError:
        return InputError(
            f"{self.text.name}, line {line}: not valid JSON ({reason}). Mend it there."
        )

    def rows(self) -> Iterator[Row]:
        for number, segment in enumerate((s for s in self._segments() if s.line), 1):
            place = f"line {segment.line}" + (f", item {number}" if self._in_list else "")
            if fault := segment.fault or self._fault(segment.value, place):
                yield Row(number, segment.line, [], f"{self.text.name}, {place}: {fault}")
            else:
                yield Row(number, segment.line, [(k.strip(), v) for k, v in segment.value.items()])

    def _fault(self, record: Any, place: str) -> str | None:
        if not isinstance(record, dict):
            return 'write an object, as in {"title": "Mug"}.'
        shapes = [set(value) if isinstance(value, dict) else set() for value in record.values()]
        # pandas writes a table as an object of columns, or as its names and its rows.
        if (len(shapes) > 1 and set.intersection(*shapes)) or {"columns", "data"} <= record.keys():
            return 'this object holds a whole table. Write a list: [{"title": "Mug"}, …].'
        level: list[Any] = [record]
        for _ in range(DEEPEST_NESTING + 1):
            texts = [value for value in level if isinstance(value, str)]
            if any(len(text) > LONGEST_CELL for text in texts):
                raise too_long(self.text.name, place)
            if any(map(_SURROGATE.search, texts)):
                return "a \\u escape gives half of a character. Remove it."
            level = [inner for value in level for inner in _children(value)]
            if not level:
                return None
        return _TOO_DEEP

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        number, ascii_only = 0, not self.text.encoding.startswith("utf")
        with self.text.create(target) as stream:
            for segment in self._segments():
                number += bool(segment.line)
                raw = segment.raw
                for column, new in edits(number).items() if segment.line else ():
                    raw = _with_member(raw, column, json.dumps(new, ensure_ascii=ascii_only))
                stream.write(raw)
        return []


def _children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    return value if isinstance(value, list) else []


def _with_member(raw: str, column: str, value: str) -> str:
    """The object with one member replaced or added, and every other character kept."""
    start = raw.index("{")
    own = [place for key, place in _members(raw, start) if column_key(key) == column_key(column)]
    if own:
        return raw[: own[-1]] + value + raw[_DECODER.raw_decode(raw, own[-1])[1] :]
    end = len(raw[: raw.rindex("}")].rstrip())
    indent = raw[start + 1 : raw.index('"')] or " "
    return f"{raw[:end]},{indent}{json.dumps(column)}: {value}{raw[end:]}"
