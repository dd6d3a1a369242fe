"""What a job gives back: an outcome for each row, a summary, and events on the way."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

Record = dict[str, Any]


class Status(StrEnum):
    WRITTEN = "written"
    KEPT = "kept"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    status: Status
    result: Record  # as the user gets it


@dataclass(frozen=True)
class Summary:
    """A finished run. `results` has a record for each row, and is kept in a temporary file."""

    written: int = 0
    kept: int = 0
    failed: int = 0
    warned: int = 0  # of those written
    results: Iterable[Record] = ()


class Listener:
    """Follows a run. Override what you need; an exception raised here stops the run."""

    def loading(self) -> AbstractContextManager[object]:
        """Is entered while the model loads."""
        return nullcontext()

    def notice(self, notice: str) -> None:
        """Something about the whole file that the user should know."""

    def progress(self, done: int, total: int) -> None:
        """Is called before the first row, and after each chunk."""

    def result(self, record: Record) -> None:
        """A row's result, in input order."""

    def warning(self, message: str) -> None:
        """Why a row failed, or a warning for which the output has no place."""
