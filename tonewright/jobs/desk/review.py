"""One catalogue under review. Every change is on the disk before its method returns."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from modeling_styled2t.phrasebook import Row
from modeling_styled2t.text_mentions import occurrences
from tonewright_io.errors import InputError
from tonewright_io.fields import Field
from tonewright_io.notices import Notice
from tonewright_io.write_back import stored_cell, write_catalogue, write_import_file

from ..decisions import Decision, Verdict, append_decisions
from ..options import DescribeOptions
from ..tasks import Task, tasks_of, title_of
from .drafting import BackgroundQueue, Drafter
from .editing import edit_warnings
from .entries import Entry, State
from .storage import DeskFolder, Draft, Settings


class Desk:
    def __init__(
        self, folder: DeskFolder, settings: Settings, pipeline: Any, keep_drafts: bool = True
    ) -> None:
        """Raises an InputError if the export cannot be read with these settings."""
        self.folder, self.settings = folder, settings
        self.options = DescribeOptions(**settings.options)
        self.catalogue = folder.open_export(settings)
        self._decisions, self._book = folder.read_decisions(), folder.read_phrasebook()
        tasks = list(tasks_of(self.catalogue, self._decisions))
        tasks.sort(key=lambda task: title_of(task.product).casefold())
        self._drafter = Drafter(self.catalogue, self.options, pipeline)
        self.notices = self._drafter.writer.notices
        if not keep_drafts:
            folder.discard_drafts()
        drafts = folder.read_drafts({task.key: task.product for task in tasks})
        self.entries = {task.key: Entry(task, drafts.get(task.key)) for task in tasks}
        for entry in self.entries.values():
            for texts in (entry.task.product.old, entry.cells):
                self._drafter.writer.reserve(texts, entry.task.pairs)
        self._lock, self._history = threading.RLock(), list[list[Decision]]()
        self.background = BackgroundQueue(self._write_waiting)

    def listed(self, query: str = "", states: Sequence[State] = tuple(State)) -> list[str]:
        """Keys by title, with those that need attention first."""
        words = query.casefold().split()
        found = [
            key
            for key, entry in self.entries.items()
            if entry.state in states and all(word in entry.search_text for word in words)
        ]
        return sorted(found, key=lambda key: self.entries[key].state is not State.ATTENTION)

    def write_all(self) -> None:
        self.background.add(self.listed(states=[State.WAITING]))

    def _write_waiting(self, keys: Iterable[str]) -> None:
        with self._lock:
            waiting = [key for key in keys if self.entries[key].state is State.WAITING]
        self._write(waiting, 0, {})

    def preview(self, key: str) -> None:
        """Write this product now, if it is still waiting."""
        self._write_waiting([key])

    def write_again(self, keys: Sequence[str], changes: Mapping[str, Any]) -> None:
        """Another take, or with `changes` to the options, one in another voice or mode."""
        keys = [key for key in self._without_edits(keys) if not self.entries[key].task.error]
        self.decide(keys, Verdict.UNDECIDED)
        for key in keys:
            draft = self.entries[key].draft
            take, earlier = (draft.take, draft.changes) if draft else (0, {})
            self._write([key], take + (not changes), {**earlier, **changes})

    def _write(self, keys: Sequence[str], take: int, changes: Mapping[str, Any]) -> None:
        if not keys:
            return None
        book, before = self._book, {key: self.entries[key] for key in keys}
        uses_book = book and self.options.phrasebook is not False
        own = {"phrasebook": self.folder.phrasebook} if uses_book else {}
        tasks = [entry.task for entry in before.values()]
        generated = self._drafter.generate(tasks, take, {**changes, **own})
        with self._lock:
            if book is not self._book:  # a phrase was rejected meanwhile
                return self._write(keys, take, changes)
            drafts = {}
            for task, listing in generated:
                if (entry := self.entries[task.key]) is before[task.key]:
                    if entry.draft:
                        self._drafter.release(entry.draft)
                    drafts[task.key] = self._drafter.finish(task, listing, take, changes)
            return self._set_drafts(drafts)

    def _set_drafts(self, drafts: Mapping[str, Draft | None]) -> None:
        self.folder.add_drafts((k, self.entries[k].task.product, d) for k, d in drafts.items())
        for key, draft in drafts.items():
            self.entries[key] = Entry(self.entries[key].task, draft)

    def _without_edits(self, keys: Sequence[str]) -> list[str]:
        """A hand edit is never changed in bulk."""

        def is_edited(key: str) -> bool:
            decision = self.entries[key].task.decision
            return decision is not None and decision.verdict is Verdict.EDITED

        return [key for key in keys if len(keys) == 1 or not is_edited(key)]

    def decide(self, keys: Sequence[str], verdict: Verdict) -> int:
        """Approve, keep the old text, or reopen. Returns how many products that applied to."""
        with self._lock:
            decisions = []
            for key in self._without_edits(keys):
                entry = self.entries[key]
                earlier = entry.task.decision
                if verdict is Verdict.UNDECIDED:
                    decisions += [replace(earlier, verdict=verdict)] if earlier else []
                elif verdict is Verdict.KEPT:
                    decisions.append(self._decision(entry, verdict, {}))
                elif earlier and entry.task.changed_facts:  # the hand edit is still right
                    decisions.append(replace(earlier, facts=entry.task.product.pairs))
                elif entry.has_text and (not earlier or earlier.verdict is Verdict.KEPT):
                    drafted = Entry(replace(entry.task, decision=None), entry.draft)
                    decisions.append(self._decision(drafted, verdict, drafted.cells))
            self.record(decisions)
            return len(decisions)

    def edit(self, key: str, cells: Mapping[Field, str]) -> None:
        """The edit is saved whatever it says. `warnings` then tells what looks wrong."""
        with self._lock:
            entry = self.entries[key]
            texts = {field: text for field, text in {**entry.cells, **cells}.items() if text}
            self._drafter.writer.reserve(texts, entry.task.pairs)
            self.record([self._decision(entry, Verdict.EDITED, texts)])

    @staticmethod
    def _decision(entry: Entry, verdict: Verdict, texts: Mapping[Field, str]) -> Decision:
        task, now = entry.task, entry.task.product.old
        old = {f: cell for f, cell in task.old.items() if f in texts or cell != now[f]}
        replaces = {field: now[field] for field in old if now[field] != old[field]}
        added = entry.added if texts else []
        return Decision(task.key, verdict, task.product.pairs, texts, old, replaces, added)

    def record(self, decisions: Sequence[Decision], can_undo: bool = True) -> None:
        with self._lock:
            append_decisions(self.folder.decisions, decisions)
            if decisions and can_undo:
                blank = (Decision(one.product, Verdict.UNDECIDED) for one in decisions)
                self._history.append([self._decisions.get(one.product, one) for one in blank])
            for decision in decisions:
                self._decisions[decision.product] = decision
                if entry := self.entries.get(decision.product):
                    task = Task.of(entry.task.product, decision.product, decision)
                    self.entries[task.key] = Entry(task, entry.draft)

    def undo(self) -> list[str]:
        """Take back the last decision, or the last bulk of them. Returns their products."""
        with self._lock:
            earlier = self._history.pop() if self._history else []
            self.record(earlier, can_undo=False)
            return [decision.product for decision in earlier]

    def reject_phrase(self, phrase: str) -> tuple[int, list[str]]:
        """Ban it in the shop's phrasebook, and write the texts that hold it again.

        Returns their number, and the titles of the hand edits that hold it, which are left alone.
        """
        ban = Row("ban", "", "", "", phrase)
        with self._lock:
            self.extend_phrasebook([ban])

            def holds_it(added: Iterable[Mapping[str, str]]) -> bool:
                return any(occurrences(one["phrase"], phrase) for one in added)

            entries = self.entries.items()
            drafted = [k for k, e in entries if holds_it(e.result.get("added", []))]
            approved = [k for k, e in entries if e.state is State.APPROVED and holds_it(e.phrases)]
            self.decide(approved, Verdict.UNDECIDED)
            self._history.clear()  # an undo would bring the phrase back
            again = list(dict.fromkeys([*drafted, *approved]))
            self._discard_drafts(again)
            again = [key for key in again if self.entries[key].state is State.WAITING]
            self.background.add(again)
            edited = [e for _, e in entries if e.task.decision and holds_it(e.added)]
            return len(again), [title_of(entry.task.product) for entry in edited]

    def extend_phrasebook(self, rows: Sequence[Row]) -> None:
        with self._lock:
            self.folder.write_phrasebook([*self._book, *rows])
            self._book = self.folder.read_phrasebook()

    def use_phrasebook(self, rows: Sequence[Row]) -> None:
        """Add a shop's own rows. Every draft is then out of date."""
        with self._lock:
            self.extend_phrasebook(rows)
            self._discard_drafts(list(self.entries))

    def _discard_drafts(self, keys: Sequence[str]) -> None:
        for entry in (self.entries[key] for key in keys):
            if entry.draft and not entry.task.decision:
                self._drafter.release(entry.draft)
        self._set_drafts(dict.fromkeys(keys))

    def warnings(self, key: str) -> list[str]:
        entry = self.entries[key]
        task, decision = entry.task, entry.task.decision
        if task.error:
            return [task.error]
        if decision is None or decision.verdict is Verdict.APPROVED:
            return entry.result.get("warnings", [])
        found = [f"its facts have changed since the edit: {task.changed_facts}"]
        found = found if task.changed_facts else []
        banned = [row.phrase for row in self._book if row.entry == "ban" and row.phrase]
        for field, cell in entry.cells.items():
            found += edit_warnings(field, cell, task.pairs, task.old.get(field, ""), banned)
            try:
                stored_cell(self.catalogue, task.product, field, cell)
            except ValueError as error:
                found.append(f"cannot be written to the file: {error}")
        return list(dict.fromkeys(found))

    def write_approved(self, output: Path, whole: bool) -> tuple[int, list[Notice]]:
        """The import file, or the whole export, with the approved and edited texts only."""
        with self._lock:
            tasks = [entry.task for entry in self.entries.values() if entry.task.decided_cells]
        if not tasks:
            raise InputError("Nothing new has been approved yet.")
        for task in tasks:
            try:
                for field, cell in task.decided_cells.items():
                    stored_cell(self.catalogue, task.product, field, cell)
            except ValueError as error:
                raise InputError(f"{title_of(task.product)}: {error}. Edit it.") from error
        write = write_catalogue if whole else write_import_file
        changes = ((task.product, task.decided_cells) for task in tasks)
        return len(tasks), write(self.catalogue, output, changes)
