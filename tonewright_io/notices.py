"""Things that a user should know about a file, though they stop nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class NoticeKind(StrEnum):
    GUESSED_ENCODING = "guessed encoding"
    SKIPPED_SHEETS = "skipped sheets"
    UNNAMED_COLUMNS = "unnamed columns"
    HIDDEN_COLUMNS = "hidden columns"
    HIDDEN_ROWS = "hidden rows"
    UNCALCULATED_FORMULAS = "uncalculated formulas"
    COLUMNS_SET_ASIDE = "columns set aside"
    HIDDEN_BY_STORE_VIEW = "hidden by a store view"
    HELPER_PRODUCTS = "helper products"
    FORMULAS_KEPT = "formulas kept"
    NO_COLUMN_FOR_FIELD = "no column for a field"
    HOW_TO_IMPORT = "how to import"


@dataclass(frozen=True)
class Notice:
    """`message` says what happened. It names neither the file nor a command-line option."""

    kind: NoticeKind
    message: str
    names: tuple[str, ...] = ()  # the columns, sheets, rows or encoding that it is about

    def for_command_line(self, file: str) -> str:
        """With the file's name, and the option that changes what was done."""
        return f"{file}: {self.message} {_OPTIONS.get(self.kind, '')}".strip()


_OPTIONS = {
    NoticeKind.GUESSED_ENCODING: "If letters come out wrong, pass --encoding.",
    NoticeKind.SKIPPED_SHEETS: "Choose another with --sheet.",
    NoticeKind.HIDDEN_COLUMNS: "To state one, pass --include COLUMN.",
    NoticeKind.COLUMNS_SET_ASIDE: "To state one, pass --include COLUMN.",
}


def join_names(names: Sequence[str], most: int = 30) -> str:
    """Names for a message, with a count in place of those past the limit."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" * (len(names) > most))


def notice_of(kind: NoticeKind, lead: str, names: Sequence[str]) -> list[Notice]:
    """A notice that lists the names, if there are any."""
    return [Notice(kind, f"{lead}: {join_names(names)}.", tuple(names))] if names else []
