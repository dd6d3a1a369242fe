"""How the page's controls call the models."""

from collections.abc import Callable, Sequence
from functools import wraps
from html import escape
from typing import Any

import gradio as gr

from tonewright_io.errors import InputError


def on(
    triggers: Sequence[Any], work: Callable[..., Any], inputs: Sequence[Any], outputs: Sequence[Any]
) -> list[Any]:
    """One call runs at a time, as a pipeline is not for several threads. Bad input is shown."""

    @wraps(work)
    def guarded(*values: Any) -> Any:
        try:
            return work(*values)
        except (InputError, ValueError) as error:
            message = escape(str(error))  # Gradio reads it as HTML
            raise gr.Error(message, duration=None, print_exception=False) from error

    how = {"concurrency_id": "models", "api_visibility": "private", "trigger_mode": "always_last"}
    return [trigger(guarded, inputs, outputs, **how) for trigger in triggers]
