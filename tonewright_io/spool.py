"""Temporary storage on disk, so that memory does not grow with a catalogue."""

import os
import pickle
import sqlite3
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")
_IN_MEMORY = 2**18  # bytes


class Spool(Generic[T]):
    """An append-only list in a temporary file, which can be read any number of times."""

    def __init__(self, items: Iterable[T] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._length = 0
        weakref.finalize(self, self._file.close)
        self.extend(items)

    def extend(self, items: Iterable[T]) -> None:
        for item in items:
            self._file.seek(0, os.SEEK_END)
            pickle.dump(item, self._file)
            self._length += 1

    def at(self, place: int) -> T:
        self._file.seek(place)
        return pickle.load(self._file)  # safe: only this object writes the file

    def with_offsets(self) -> Iterator[tuple[int, T]]:
        """Each item with its offset in the file, by which `at` reads it again."""
        place = 0
        for _ in range(self._length):
            item, following = self.at(place), self._file.tell()
            yield place, item
            place = following

    def __iter__(self) -> Iterator[T]:
        return (item for _, item in self.with_offsets())

    def __len__(self) -> int:
        return self._length


@contextmanager
def temporary_database(schema: str) -> Iterator[sqlite3.Connection]:
    """An index in a temporary file, which is deleted when it is closed."""
    try:
        with closing(sqlite3.connect("")) as database:
            database.executescript(f"PRAGMA cache_size = -512; PRAGMA journal_mode = OFF; {schema}")
            yield database
    except sqlite3.OperationalError as error:
        raise OSError(f"{error}, in the temporary folder. Free space, or set TMPDIR.") from error
