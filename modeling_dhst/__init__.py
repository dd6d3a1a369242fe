"""D-HST as a Transformers model. These files are copied into every saved model.

Names load on first use, so that the text rules can be imported without torch.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "DHSTCollator": "collating_dhst",
    "DHSTConfig": "configuration_dhst",
    "DHSTModel": "modeling_dhst",
    "DHSTPipeline": "pipeline_dhst",
    "DHSTProcessor": "processing_dhst",
    "structure": "structures",
}
__all__ = ["DHSTCollator", "DHSTConfig", "DHSTModel", "DHSTPipeline", "DHSTProcessor", "structure"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
