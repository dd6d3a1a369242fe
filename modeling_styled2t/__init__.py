"""StyleD2T as a Transformers model. These files are copied into every saved model.

Names load on first use, so that `pairs` and `mentions` can be imported without torch.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "StyleD2TCollator": "collating_styled2t",
    "StyleD2TConfig": "configuration_styled2t",
    "StyleD2TModel": "modeling_styled2t",
    "StyleD2TPipeline": "pipeline_styled2t",
    "StyleD2TProcessor": "processing_styled2t",
}
__all__ = [
    "StyleD2TCollator",
    "StyleD2TConfig",
    "StyleD2TModel",
    "StyleD2TPipeline",
    "StyleD2TProcessor",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
