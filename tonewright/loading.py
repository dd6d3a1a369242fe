"""Open a model by a starter's name, a folder or a Hub id, and write full folders."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError
from safetensors import SafetensorError

from modeling_dhst.modeling_dhst import DHSTModel
from modeling_dhst.pipeline_dhst import DHSTPipeline
from modeling_dhst.processing_dhst import DHSTProcessor
from modeling_styled2t.modeling_styled2t import StyleD2TModel
from modeling_styled2t.pipeline_styled2t import StyleD2TPipeline
from modeling_styled2t.processing_styled2t import StyleD2TProcessor
from tonewright_io.errors import InputError

from .hub.cards import Card
from .hub.publishing import WithCard

if TYPE_CHECKING:
    from peft import LoraModel

    from .checkpoints.adapters import Base

_STARTERS = Path(__file__).parent / "starters"
_MODEL_FILES = ("config.json", "tokenizer.json", "logic_graph.json", "base_model.json")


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
        device = f"cuda:{torch.cuda.current_device()}" if torch.cuda.is_available() else "cpu"
        kind = FAMILIES[self.model.config.model_type].pipeline
        pipeline = kind(model=self.model.eval(), processor=self.processor, device=device)
        pipeline.card = self.card
        return pipeline


def find_folder(name: str | Path, patterns: list[str] | None = None) -> Path:
    """A starter's name comes first, so that it means the same in every directory."""
    starters = sorted(path.parent.name for path in _STARTERS.glob("*/config.json"))
    if name in starters:
        return _STARTERS / name
    if Path(name).is_dir():
        return Path(name)
    try:
        wanted = patterns or ["*.json", "*.safetensors", "*.txt", "*.md"]
        return Path(snapshot_download(str(name), allow_patterns=wanted))
    except (OSError, ValueError, HfHubHTTPError) as error:
        raise InputError(
            f"The model {name} is not a folder, a starter ({', '.join(starters)}) or a Hub id "
            "that can be reached. Check the name and the network."
        ) from error


def model_type(name: str | Path) -> str:
    try:
        config = find_folder(name, ["config.json"]) / "config.json"
        return json.loads(config.read_text(encoding="utf-8"))["model_type"]
    except (OSError, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{name} has no readable config.json. Name a model's folder.") from error


def model_digest(name: str | Path) -> str:
    """The same wherever the folder is moved, and different once it is trained again."""
    digest = hashlib.sha256()
    for file in sorted(find_folder(name).iterdir()):
        if file.suffix == ".safetensors" or file.name.endswith(_MODEL_FILES):
            with file.open("rb") as stream:
                digest.update(file.name.encode() + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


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
    from .checkpoints.adapters import BASE_FILE, load_adapter  # PEFT is slow to import

    config, processor = open_processor(name, wanted)
    model_class, folder = FAMILIES[config.model_type].model, find_folder(name)
    with _loading(name):
        if (folder / BASE_FILE).exists():
            lora, base = load_adapter(folder, model_class)
            return Opened(lora.model, processor, lora, base, Card.read(folder))
        model = model_class.from_pretrained(folder, dtype=torch.float32)
        return Opened(model, processor, card=Card.read(folder))


def open_pipeline(name: str | Path, engine: str, wanted: str | None = None) -> Any:
    if engine not in ("fast", "stock"):
        raise InputError(f"engine is 'fast' or 'stock', not {engine!r}.")
    if engine == "stock":
        return open_model(name, wanted).merged()
    from .engine import open_fast

    return open_fast(name, wanted)


def load(model: str | Path = "copy-en", engine: str = "stock") -> Any:
    """The pipeline of a starter, a full or adapter folder, or a Hub id.

    The `fast` engine's is for writing texts only: its `model` cannot be trained or saved.
    """
    return open_pipeline(model, engine)


def require_empty(folder: Path, advice: str = "Choose a new folder.") -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists and is not empty. {advice}")


def export(
    model: str | Path, folder: str | Path, *, repo: str | None = None, license: str | None = None
) -> None:
    """Write a merged, self-contained folder that Transformers loads as remote code.

    Its card loads the model as `repo`, if that is given, and has this `license`.
    """
    require_empty(Path(folder))
    pipeline = load(model)
    pipeline.card = pipeline.card.under(license)
    pipeline.save_pretrained(folder, repo)
