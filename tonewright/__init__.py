"""Stylized text generation that keeps the facts. Heavy imports wait until a name is used."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"
__all__ = [
    "CopyMetrics",
    "HeadlineMetrics",
    "describe_file",
    "export",
    "load",
    "load_metric",
    "read_catalogue",
    "rewrite_file",
]

_HOMES = {
    "CopyMetrics": "tonewright.evaluation.trainer_metrics",
    "HeadlineMetrics": "tonewright.evaluation.trainer_metrics",
    "describe_file": "tonewright.jobs.describe",
    "export": "tonewright.loading",
    "load": "tonewright.loading",
    "load_metric": "tonewright.evaluation.metric_modules",
    "read_catalogue": "tonewright_io.catalogue",
    "rewrite_file": "tonewright.jobs.rewrite",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
