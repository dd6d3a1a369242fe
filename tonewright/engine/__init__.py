"""The fast engine: int8 on a CPU, and bfloat16 on a GPU. docs/speed.md describes it."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from transformers import GenerationConfig

from ..checkpoints.folders import find_folder, model_digest
from ..checkpoints.models import FAMILIES, open_model, open_processor

# Any other setting of a model's generation config would change what `generate()` does.
_PLAIN = ("_token_id", "max_length", "transformers_version", "_from_model_config", "use_cache")
_logger = logging.getLogger("tonewright")


def _obstacle(config: Any, folder: Path) -> str | None:
    if config.backbone.model_type != "bart":
        return f"runs only BART, and this backbone is {config.backbone.model_type}"
    if config.backbone.activation_function != "gelu":
        return f"has no {config.backbone.activation_function} activation"
    if not config.tie_word_embeddings:
        return "needs an output layer that is tied to the embeddings"
    if not (folder / "generation_config.json").exists():
        return "needs a generation_config.json"
    settings = GenerationConfig.from_pretrained(folder).to_diff_dict()
    usual = GenerationConfig._get_default_generation_params()  # Seq2SeqTrainer writes these in
    changed = [name for name, value in settings.items() if value and value != usual.get(name)]
    others = [n for n in changed if (not n.endswith(_PLAIN) or "forced" in n)]
    return f"has no {', '.join(others)}, which the generation config sets" if others else None


def _in_bfloat16(pipeline: Any) -> Any:
    if torch.cuda.is_bf16_supported(including_emulation=False):
        pipeline.model.to(torch.bfloat16)
    else:
        _logger.warning("Using the stock engine, as this GPU has no bfloat16.")
    return pipeline


def _in_int8(name: str | Path, config: Any, processor: Any, stock: Callable[[], Any]) -> Any:
    from .pipelines import FastCopy, FastHeadlines
    from .store import int8_model

    family = FAMILIES[config.model_type]
    model = int8_model(model_digest(name), family.model, config, lambda: stock().model)
    kind = FastCopy if config.model_type == "styled2t" else FastHeadlines
    return kind(stock=stock, model=model, processor=processor, device="cpu")


def open_fast(name: str | Path, wanted: str | None = None) -> Any:
    """Load the model's fast pipeline, or warn and fall back to the stock one if unsupported."""

    def stock() -> Any:
        return open_model(name, wanted).merged()

    if torch.cuda.is_available():
        return _in_bfloat16(stock())
    config, processor = open_processor(name, wanted)
    obstacle = _obstacle(config, find_folder(name))
    if obstacle is None:
        try:
            return _in_int8(name, config, processor, stock)
        except (ImportError, OSError) as error:
            obstacle = f"could not start: {error}"
    _logger.warning("Using the stock engine, as the fast one %s.", obstacle)
    return stock()
