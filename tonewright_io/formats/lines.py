"""Plain text, with one headline a line."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..notices import Notice
from .delimited import CODE_FENCE
from .rows import LONGEST_CELL, Edits, Row, too_long
from .text import Text


class Lines:
    suffixes = (".txt",)

    def __init__(self, text: Text) -> None:
        self.text, self.notices = text, text.notices

    def _numbered(self) -> Iterator[tuple[int | None, int, str]]:
        """Each line with its row number (None for a code fence) and its line number."""
        number = 0
        for line, raw in enumerate(self.text.lines(), 1):
            if len(raw.strip()) > LONGEST_CELL:
                raise too_long(self.text.name, f"line {line}")
            is_row = not CODE_FENCE.fullmatch(raw)
            number += is_row
            yield number if is_row else None, line, raw

    def rows(self) -> Iterator[Row]:
        for number, line, raw in self._numbered():
            if number:
                yield Row(number, line, [("headline", raw.strip())])

    def cell(self, text: str, html: bool) -> str:
        return self.text.encodable(text, html)

    def write_back(self, target: Path, columns: Sequence[str], edits: Edits) -> list[Notice]:
        with self.text.create(target) as stream:
            for number, _, raw in self._numbered():
                new = edits(number).get("headline") if number else None
                stream.write(raw if new is None else new + raw[len(raw.rstrip("\r\n")) :])
        return []
