"""Show a run in a terminal: results on standard output, and all else on standard error."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TextIO

from tqdm import tqdm

from tonewright_io.notices import Notice

from ..jobs import ranks
from ..jobs.outcomes import Listener, Record
from ..jobs.outputs import printable, stdout_writer


def hide_loading_bars() -> None:
    """Hide Transformers' bar for reading weights, and keep the Hub's bar for downloads."""
    from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
    from transformers.utils import logging

    if not are_progress_bars_disabled():
        logging.disable_progress_bar()
        enable_progress_bars()


def redirect_to_null(stream: TextIO) -> None:
    """Send what is still written to a closed pipe nowhere, so that Python can flush it and exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_stderr(message: str) -> None:
    """Print to standard error. A run goes on if that is a pipe which nobody reads any more."""
    try:
        print(message, file=sys.stderr, flush=True)
    except BrokenPipeError:
        redirect_to_null(sys.stderr)


class Terminal(Listener):
    def __init__(self, prints_results: bool) -> None:
        self._write = stdout_writer() if prints_results else None
        self._bar: Any = None

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def message(self, text: str) -> None:
        if ranks.is_first():
            if self._bar is not None:
                self._bar.clear()
            print_stderr(printable(text))

    def notices(self, file: str, notices: Sequence[Notice]) -> None:
        for notice in notices:
            self.message(notice.for_command_line(file))

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Importing torch makes a million objects and no garbage: collecting would take seconds."""
        if first_import := "torch" not in sys.modules:
            gc.disable()
        try:
            hide_loading_bars()
            yield
        finally:
            if first_import:
                gc.freeze()
                gc.enable()

    def progress(self, done: int, total: int) -> None:
        if self._bar is None:
            # `disable=None` shows the bar in a terminal only.
            self._bar = tqdm(total=total, initial=done, unit="row", leave=False, disable=None)
        self._bar.update(done - self._bar.n)

    def result(self, record: Record) -> None:
        if self._write:
            self._write(record)
