"""LoRA on a model, and the adapter folder that stores it with our own modules."""

import copy
import hashlib
import json
import shutil
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, LoraModel, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file
from transformers import GenerationConfig

from modeling_styled2t.modeling_backbone import BASE_FILE
from modeling_styled2t.processing_styled2t import TAGGER_FILE
from tonewright_io.errors import InputError

_LORA_FILE = "adapter_model.safetensors"
_MODULES_FILE = "modules.safetensors"
_FROM_BACKBONE = ("model.", "lm_head.", "final_logits_bias", "style.encoder.", "style_encoder.")
_PEFT_PREFIX = "base_model.model."
# An adapter holds no code. The Auto classes look for a module of this name, and print the name.
_NO_CODE = "(this is an adapter: for Transformers, run `tonewright export MODEL FOLDER`).Adapter"


@dataclass(frozen=True)
class Base:
    """The backbone's checkpoint under an adapter."""

    name: str
    sha256: str


def base_of(name: str, model: Any) -> Base:
    """Hash the weights themselves, so that the file format they came in does not matter."""
    digest = hashlib.sha256()
    for _, weight in sorted(model.model.named_parameters()):
        digest.update(weight.detach().contiguous().numpy().data)
    return Base(str(Path(name).resolve()) if Path(name).exists() else name, digest.hexdigest())


def lora_settings(model: Any, rank: int) -> LoraConfig:
    """LoRA on every linear layer of the backbone, and of the style encoder that copies it."""
    layers = model.model.named_modules()
    names = {name.rpartition(".")[2] for name, m in layers if isinstance(m, torch.nn.Linear)}
    return LoraConfig(r=rank, lora_alpha=rank, target_modules=sorted(names))


def add_lora(model: Any, settings: LoraConfig) -> LoraModel:
    """Change the model in place: the backbone's weights freeze, LoRA and our own modules train."""
    lora = LoraModel(model, settings, "default")
    for name, parameter in model.named_parameters():
        parameter.requires_grad = "lora_" in name or not name.startswith(_FROM_BACKBONE)
    return lora


def save_adapter(lora: LoraModel, base: Base, processor: Any, folder: Path) -> None:
    """Weights are stored in half precision, which halves a starter's size."""
    model = lora.model
    adapter = get_peft_model_state_dict(model, save_embedding_layers=False)
    own = {name: t for name, t in model.state_dict().items() if not name.startswith(_FROM_BACKBONE)}
    folder.mkdir(parents=True, exist_ok=True)
    _save_half({_PEFT_PREFIX + name: t for name, t in adapter.items()}, folder / _LORA_FILE)
    _save_half(own, folder / _MODULES_FILE)
    lora.peft_config["default"].base_model_name_or_path = base.name
    lora.peft_config["default"].save_pretrained(str(folder))
    config = copy.deepcopy(model.config)
    config.auto_map = dict.fromkeys(config.auto_map, _NO_CODE)
    config.to_json_file(folder / "config.json")
    model.generation_config.save_pretrained(folder)
    with tempfile.TemporaryDirectory() as scratch:  # only Tonewright reads an adapter: no code
        processor.save_pretrained(scratch)
        for file in Path(scratch).iterdir():
            if file.suffix != ".py":
                shutil.copyfile(file, folder / file.name)
    if tagger := getattr(processor, "tagger", None):
        tagger.save(folder / TAGGER_FILE, with_encoder=False)
    (folder / BASE_FILE).write_text(json.dumps(asdict(base), indent=2) + "\n", encoding="utf-8")


def _save_half(tensors: dict[str, torch.Tensor], path: Path) -> None:
    save_file({n: t.half() if t.is_floating_point() else t for n, t in tensors.items()}, path)


def load_adapter(folder: Path, model_class: Any) -> tuple[LoraModel, Base]:
    """The base model with the adapter on it, not yet merged."""
    recorded = Base(**json.loads((folder / BASE_FILE).read_text(encoding="utf-8")))
    config = model_class.config_class.from_pretrained(folder).to_dict()
    known = model_class.config_class.__dataclass_fields__.keys() - {"model_type"}
    settings = {name: config[name] for name in known & config.keys()}
    try:
        model = model_class.from_backbone(recorded.name, **settings)
    except OSError as error:
        raise InputError(
            f"This model is an adapter over {recorded.name}, which could not be loaded. Connect "
            f"to the network once, or run `hf download {recorded.name}` and copy the cache here."
        ) from error
    if base_of(recorded.name, model).sha256 != recorded.sha256:
        raise InputError(
            f"{folder} was trained over other weights than {recorded.name} now has. "
            "Restore that base model, or train the adapter again."
        )
    model.generation_config = GenerationConfig.from_pretrained(folder)
    lora = add_lora(model, LoraConfig.from_pretrained(str(folder)))
    adapter = {n.removeprefix(_PEFT_PREFIX): t for n, t in load_file(folder / _LORA_FILE).items()}
    own = load_file(folder / _MODULES_FILE)
    expected = {name for name in model.state_dict() if not name.startswith(_FROM_BACKBONE)}
    expected |= set(get_peft_model_state_dict(model, save_embedding_layers=False))
    if differing := sorted(expected ^ {*adapter, *own}):
        raise InputError(f"{folder} does not match its config at {differing[0]}. Copy it again.")
    set_peft_model_state_dict(model, adapter)
    model.load_state_dict(own, strict=False)
    return lora, recorded
