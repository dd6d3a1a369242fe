"""A desk's drafts: written for one product on request, or for all of them in the background."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tonewright_io.catalogue import Catalogue
from tonewright_io.descriptions.blocks import plain_lines
from tonewright_io.errors import InputError

from ..options import DescribeOptions
from ..outcomes import Record
from ..product_texts import TextWriter
from ..search_fields import LONGEST, SearchFields
from ..tasks import Task
from .storage import Draft

_CHUNK = 16  # products. An editor's own request waits for one chunk at most.


class Drafter:
    """`generate` takes long and needs no lock. The other methods need the desk's."""

    def __init__(self, catalogue: Catalogue, options: DescribeOptions, pipeline: Any) -> None:
        self._catalogue, self._options, self._pipeline = catalogue, options, pipeline
        self._search_fields = SearchFields()
        self.writer = self._writer(options)
        pipeline([], **options.for_pipeline())  # refuses a bad option

    def _writer(self, options: DescribeOptions) -> TextWriter:
        return TextWriter(self._catalogue, options, True, self._search_fields)

    def generate(
        self, tasks: Sequence[Task], take: int, changes: Mapping[str, Any]
    ) -> list[tuple[Task, Record]]:
        options = replace(self._options, seed=take, **changes)
        writer = self._writer(options)
        tasks = [replace(task, decision=None).with_mined_facts(options) for task in tasks]
        inputs = [task.pairs if writer.needs_model(task) else [] for task in tasks]
        return list(zip(tasks, self._pipeline(inputs, **options.for_pipeline()), strict=True))

    def finish(self, task: Task, listing: Record, take: int, changes: Mapping[str, Any]) -> Draft:
        outcome = self._writer(replace(self._options, **changes)).finish(task, listing)
        return Draft(outcome, take, changes)

    def release(self, draft: Draft) -> None:
        """Its search fields may be used again."""
        for field in LONGEST:
            self._search_fields.release(field, plain_lines(draft.outcome.cells.get(field, "")))


@dataclass
class Progress:
    done: int = 0
    total: int = 0
    is_running: bool = False
    is_cancelled: bool = False  # it still ends the chunk that it has begun
    error: str = ""


class BackgroundQueue:
    """One thread that works through a queue of products, and can be cancelled between chunks."""

    def __init__(self, write: Callable[[list[str]], None]) -> None:
        self.progress = Progress()
        self._write, self._waiting = write, list[str]()
        self._lock, self._thread = threading.Lock(), threading.Thread()

    def add(self, keys: Sequence[str]) -> None:
        """A product that is already waiting is not added again, so a double click does no harm."""
        with self._lock:
            known = set(self._waiting)
            self._waiting += (new := [key for key in keys if key not in known])
            if self.progress.is_running:
                self.progress.total += len(new)
                self.progress.is_cancelled &= not new
            elif new:
                self.progress = Progress(0, len(new), is_running=True)
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        with self._lock:
            self._waiting.clear()
            self.progress.is_cancelled = True

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _work(self) -> None:
        chunk: list[str] = []
        while True:
            with self._lock:
                self._waiting = [key for key in self._waiting if key not in chunk]
                self.progress.done += len(chunk)
                if not (chunk := self._waiting[:_CHUNK]):
                    self.progress.is_running = False
                    return
            try:
                self._write(chunk)
            except Exception as error:  # whatever it is, the page must stop waiting and say so
                self.progress.error = str(error) if isinstance(error, InputError) else repr(error)
                self.cancel()
