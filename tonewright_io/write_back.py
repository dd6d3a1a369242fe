"""Write a table again with the new texts in their cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .atomic import replacing
from .descriptions.markup import as_html
from .errors import InputError
from .formats.text import Source
from .spool import scratch_database
from .tables import Table


@dataclass(frozen=True)
class Column:
    """The column that takes the texts."""

    source: Source
    table: Table
    name: str
    is_html: bool = False

    def cell(self, text: str) -> str:
        """A ValueError says why the file cannot hold this text."""
        return self.table.document.cell(as_html(text) if self.is_html else text, self.is_html)

    def write_back(self, output: Path, texts: Iterable[tuple[Sequence[int], str]]) -> None:
        """`texts` come with the numbers of their rows, in any order."""
        schema = "CREATE TABLE cells (number INTEGER PRIMARY KEY, text TEXT)"
        with scratch_database(schema) as cells, replacing(output) as partial:
            numbered = ((number, self.cell(text)) for numbers, text in texts for number in numbers)
            cells.executemany("INSERT INTO cells VALUES (?, ?)", numbered)

            def edit(number: int) -> str | None:
                found = cells.execute("SELECT text FROM cells WHERE number = ?", (number,))
                return (found.fetchone() or [None])[0]

            self._check_unchanged()
            self.table.document.write_back(partial, self.name, edit)
            self._check_unchanged()

    def _check_unchanged(self) -> None:
        if self.source.digest() != self.table.digest:
            raise InputError(
                f"{self.table.name} changed during the run, so its rows may have moved. "
                "Restore it and pass --resume, or start again."
            )
