"""A product as the desk lists it: its task, its draft and the state that they make."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from modeling_styled2t.text_mentions import occurrences
from tonewright_io.descriptions.blocks import plain_lines
from tonewright_io.fields import Field

from ..outcomes import Record, Status
from ..tasks import Task
from .storage import Draft


class State(StrEnum):
    ATTENTION = "attention"  # it failed or has warnings, or its facts changed after a hand edit
    READY = "ready"
    WAITING = "waiting"  # not written yet
    UNCHANGED = "unchanged"  # its old text lacks nothing
    APPROVED = "approved"
    EDITED = "edited"
    KEPT = "kept"


@dataclass(frozen=True)
class Entry:
    task: Task
    draft: Draft | None

    @property
    def cells(self) -> Mapping[Field, str]:
        """The new texts that the editor sees."""
        if decision := self.task.decision:
            return decision.texts if self.task.changed_facts else self.task.decided_cells
        return self.draft.outcome.cells if self.draft else {}

    @property
    def has_text(self) -> bool:
        return self.draft is not None and self.draft.outcome.status is not Status.FAILED

    @property
    def result(self) -> Record:
        return self.draft.outcome.result if self.draft else {}

    @property
    def phrases(self) -> list[dict[str, str]]:
        """The phrasebook's phrases that the decision or the draft was written with."""
        return self.task.decision.added if self.task.decision else self.result.get("added", [])

    @property
    def added(self) -> list[dict[str, str]]:
        """Those that are still in the texts."""
        texts = [plain_lines(cell) for cell in self.cells.values()]
        return [one for one in self.phrases if any(occurrences(t, one["phrase"]) for t in texts)]

    @cached_property
    def state(self) -> State:
        if decision := self.task.decision:
            return State.ATTENTION if self.task.changed_facts else State(decision.verdict.value)
        if self.task.error or self.result.get("warnings"):
            return State.ATTENTION
        return State.WAITING if not self.draft else State.READY if self.cells else State.UNCHANGED

    @cached_property
    def search_text(self) -> str:
        values = (value for _, value in self.task.product.pairs)
        return "\n".join([self.task.id, *values, *self.cells.values()]).casefold()
