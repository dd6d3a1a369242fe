"""Plain text, with one headline a line."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from ..notices import Notice
from .delimited import CODE_FENCE
from .rows import LONGEST_CELL, Document, Edits, Row, too_long
from .text import Text


class Lines(Document):
    suffixes = (".txt",)

    def __init__(self, text: Text) -> None:
        self.source, self.text, self.notices = text.source, text, text.notices

    def rows(self) -> Iterator[Row]:
        lines = (p for p in enumerate(self.text.lines(), 1) if not CODE_FENCE.fullmatch(p[1]))
        for number, (line, raw) in enumerate(lines, 1):
            if len(raw.strip()) > LONGEST_CELL:
                raise too_long(self.text.name, f"line {line}")
            yield Row(number, line, [("headline", raw.strip())])

    def cell(self, text: str, html: bool) -> str:
        return self.text.encodable(text, html)

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        numbers = count(1)
        with self.text.create(target) as stream:
            for raw in self.text.lines():
                new = None if CODE_FENCE.fullmatch(raw) else edits(next(numbers)).get("headline")
                stream.write(raw if new is None else new + raw[len(raw.rstrip("\r\n")) :])
        return []
