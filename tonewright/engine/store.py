"""The on-disk cache of models converted to int8. It is always safe to delete."""

import hashlib
import json
import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from .graphs import decoder_graph, encoder_graph, memory_graph
from .layers import Decoder, Encoder, Head
from .runtime import weight_levels

_LAYOUT = 1  # raise it when the graphs or the files change
_REPLACED = ("model.encoder.", "model.decoder.", "lm_head.")
_OWN, _HASHES = "modules.safetensors", "hashes.json"
_MOST_MODELS = 6
_logger = logging.getLogger("tonewright")


def cache_folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tonewright"
    return Path(os.environ.get("TONEWRIGHT_CACHE") or usual) / "engine"


def _hashes(folder: Path) -> dict[str, str]:
    hashes = {}
    for path in folder.iterdir():
        if path.name != _HASHES:
            with path.open("rb") as stream:
                hashes[path.name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return hashes


def _is_whole(folder: Path) -> bool:
    try:
        return json.loads((folder / _HASHES).read_text("utf-8")) == _hashes(folder)
    except (OSError, ValueError):
        return False


def _write(model: Any, folder: Path) -> None:
    bart, levels = model.model, weight_levels()
    (folder / "encoder.onnx").write_bytes(encoder_graph(bart.encoder, levels))
    (folder / "decoder.onnx").write_bytes(decoder_graph(bart.decoder, levels))
    (folder / "memory.onnx").write_bytes(memory_graph(bart.decoder, levels))
    own = {name: t for name, t in model.state_dict().items() if not name.startswith(_REPLACED)}
    save_file(own, folder / _OWN)
    (folder / _HASHES).write_text(json.dumps(_hashes(folder)), "utf-8")


def _read(folder: Path, model_class: Any, config: Any) -> Any:
    with torch.device("meta"):
        model = model_class(config)
    bart = model.model
    del bart.encoder, bart.decoder, model.lm_head
    model.load_state_dict(load_file(folder / _OWN), assign=True)
    bart.encoder = Encoder(folder / "encoder.onnx", bart.shared)
    bart.decoder = Decoder(folder / "decoder.onnx", folder / "memory.onnx", config.backbone)
    model.lm_head = Head(bart.shared.weight)
    return model.requires_grad_(False).eval()


def _add(model: Any, folder: Path) -> None:
    """Add a model to the cache atomically, even if several processes add it at once."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="partial-") as scratch:
        (made := Path(scratch, "made")).mkdir(mode=0o700)
        _write(model, made)
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):  # another process was first
                made.rename(folder)
    with suppress(OSError):
        by_age = sorted(folder.parent.iterdir(), key=lambda path: -path.stat().st_mtime)
        for old in by_age[_MOST_MODELS:]:
            shutil.rmtree(old)


def int8_model(digest: str, model_class: Any, config: Any, merged: Callable[[], Any]) -> Any:
    """Load the int8 model from the cache. On a miss, convert the model that `merged` loads."""
    folder = cache_folder() / f"{digest[:32]}-{_LAYOUT}-{weight_levels()}"
    if not _is_whole(folder):
        model = merged()
        try:
            _add(model, folder)
        except OSError as error:
            _logger.warning(
                "The fast engine's cache cannot be written (%s), so every start is slow. "
                "Set TONEWRIGHT_CACHE to a folder with room.",
                error,
            )
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                _write(model, Path(scratch))
                return _read(Path(scratch), model_class, config)
    with suppress(OSError):
        os.utime(folder)  # the least recently used go first
    return _read(folder, model_class, config)
