"""Read a full or an adapter folder into a model and its processor."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import SafetensorError

from modeling_dhst.modeling_dhst import DHSTModel
from modeling_dhst.pipeline_dhst import DHSTPipeline
from modeling_dhst.processing_dhst import DHSTProcessor
from modeling_styled2t.modeling_backbone import BASE_FILE
from modeling_styled2t.modeling_styled2t import StyleD2TModel
from modeling_styled2t.pipeline_styled2t import StyleD2TPipeline
from modeling_styled2t.processing_styled2t import StyleD2TProcessor
from tonewright_io.errors import InputError

from ..hub.cards import Card
from ..hub.publishing import WithCard
from .folders import find_folder, model_type

if TYPE_CHECKING:
    from peft import LoraModel

    from .adapters import Base


@dataclass(frozen=True)
class Family:
    command: str
    model: Any
    processor: Any
    pipeline: Any


class StockCopy(WithCard, StyleD2TPipeline):
    __doc__ = StyleD2TPipeline.__doc__


class StockHeadlines(WithCard, DHSTPipeline):
    __doc__ = DHSTPipeline.__doc__


FAMILIES = {
    "styled2t": Family("describe", StyleD2TModel, StyleD2TProcessor, StockCopy),
    "dhst": Family("headline", DHSTModel, DHSTProcessor, StockHeadlines),
}


@dataclass(frozen=True)
class Opened:
    """A model as stored. `lora` and `base` are set while it carries an unmerged adapter."""

    model: Any
    processor: Any
    lora: "LoraModel | None" = None
    base: "Base | None" = None
    card: Card = field(default_factory=Card)

    def merged(self) -> Any:
        if self.lora is not None:
            self.lora.merge_and_unload()
        self.model.requires_grad_(True)  # as `from_pretrained` leaves a model
        device = f"cuda:{torch.cuda.current_device()}" if torch.cuda.is_available() else "cpu"
        kind = FAMILIES[self.model.config.model_type].pipeline
        pipeline = kind(model=self.model.eval(), processor=self.processor, device=device)
        pipeline.card = self.card
        return pipeline


@contextmanager
def _loading(name: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"{name} could not be loaded: {error}") from error


def open_processor(name: str | Path, wanted: str | None = None) -> tuple[Any, Any]:
    """The config and the processor. Our installed classes read them: no code of theirs is run."""
    if (kind := model_type(name)) not in FAMILIES:
        raise InputError(f"{name} is a {kind} model. Name one that Tonewright trained.")
    family, folder = FAMILIES[kind], find_folder(name)
    if wanted not in (None, kind):
        raise InputError(f"{name} is a {kind} model, which `tonewright {family.command}` runs.")
    with _loading(name):
        # Without a config, the tokenizer looks ours up among the stock ones, and warns.
        config = family.model.config_class.from_pretrained(folder)
        options = {"trust_remote_code": False, "config": config}
        return config, family.processor.from_pretrained(folder, **options)


def open_model(name: str | Path, wanted: str | None = None) -> Opened:
    from .adapters import load_adapter  # PEFT is slow to import

    config, processor = open_processor(name, wanted)
    model_class, folder = FAMILIES[config.model_type].model, find_folder(name)
    with _loading(name):
        if (folder / BASE_FILE).exists():
            lora, base = load_adapter(folder, model_class)
            return Opened(lora.model, processor, lora, base, Card.read(folder))
        model = model_class.from_pretrained(folder, dtype=torch.float32, use_kernels=False)
        return Opened(model, processor, card=Card.read(folder))
