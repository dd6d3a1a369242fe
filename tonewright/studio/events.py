"""How the page's controls call the models."""

import threading
from collections.abc import Callable, Sequence
from functools import wraps
from html import escape
from typing import Any

import gradio as gr

from .wording import with_control_names


class LockedPipeline:
    """A pipeline is not for several threads, and the desk writes in one of its own."""

    def __init__(self, pipeline: Any) -> None:
        self._pipeline, self._lock = pipeline, threading.Lock()
        self.processor = pipeline.processor

    def __call__(self, inputs: Any, **options: Any) -> Any:
        with self._lock:
            return self._pipeline(inputs, **options)


def on(
    triggers: Sequence[Any], work: Callable[..., Any], inputs: Sequence[Any], outputs: Sequence[Any]
) -> None:
    """One call runs at a time, and bad input is shown."""

    @wraps(work)
    def guarded(*values: Any) -> Any:
        try:
            return work(*values)
        except ValueError as error:
            message = escape(with_control_names(error))  # Gradio reads it as HTML
            raise gr.Error(message, duration=None, print_exception=False) from error

    how = {"concurrency_id": "models", "api_visibility": "private", "trigger_mode": "always_last"}
    for trigger in triggers:
        trigger(guarded, inputs, outputs, **how)
