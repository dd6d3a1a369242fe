"""A metric's page in a Space. It is copied there as app.py, beside the metric and an example."""

import html
import json
from pathlib import Path
from typing import Any

import evaluate
import gradio as gr

_HERE = Path(__file__).resolve().parent
_EXAMPLE = json.loads((_HERE / "example.json").read_text("utf-8"))
_METRIC = evaluate.load(str(_HERE / f"{_EXAMPLE['metric']}.py"), keep_in_memory=True)


def compute(*texts: str) -> Any:
    """Only the example's arguments are offered, so a visitor cannot name a model to load."""
    try:
        arguments = dict(zip(_EXAMPLE["arguments"], map(json.loads, texts), strict=True))
        return _METRIC.compute(**arguments)
    except (TypeError, ValueError) as error:
        raise gr.Error(
            html.escape(f"Give each field a JSON list like the example's. {error}")
        ) from error


demo = gr.Interface(
    compute,
    [gr.Textbox(json.dumps(value), label=name) for name, value in _EXAMPLE["arguments"].items()],
    gr.JSON(label="Result"),
    title=_EXAMPLE["metric"],
    description=_METRIC.description,
    flagging_mode="never",
    analytics_enabled=False,
)

if __name__ == "__main__":
    demo.launch()
