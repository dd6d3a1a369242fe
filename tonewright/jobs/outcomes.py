"""What a job gives back: an outcome for each row, a summary, and events on the way."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from tonewright_io.fields import Field
from tonewright_io.notices import Notice

Record = dict[str, Any]


def by_rule(result: Mapping[str, Any]) -> str:
    """A note for a headline that a rule wrote, which must not pass for the model's."""
    return " (written by a rule)" if result.get("written_by") == "rules" else ""


class Status(StrEnum):
    WRITTEN = "written"
    KEPT = "kept"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    status: Status
    result: Record  # as the user gets it
    cells: Mapping[Field, str] = field(default_factory=dict)  # a product's new ones, for its file

    @classmethod
    def from_json(cls, entry: Record) -> "Outcome":
        cells = {Field(name): text for name, text in entry.get("cells", {}).items()}
        return cls(Status(entry["status"]), dict(entry["result"]), cells)


@dataclass(frozen=True)
class Summary:
    """A finished run. `results` has a record for each row, and is kept in a temporary file."""

    results: Iterable[Record] = ()
    notices: tuple[Notice, ...] = ()
    written: int = 0
    kept: int = 0
    failed: int = 0
    warned: int = 0  # of those written


class Listener:
    """Follows a run. Override what you need; an exception raised here stops the run."""

    def loading(self) -> AbstractContextManager[object]:
        """Is entered while the model loads."""
        return nullcontext()

    def notices(self, file: str, notices: Sequence[Notice]) -> None:
        """What the user should know about the input or the output as a whole."""

    def progress(self, done: int, total: int) -> None:
        """Is called before the first row, and after each chunk."""

    def result(self, record: Record) -> None:
        """A row's result, in input order."""

    def message(self, text: str) -> None:
        """Why a row failed, a warning for which the output has no place, or word of resuming."""
