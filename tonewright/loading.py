"""Open a model with the engine that was asked for, and export it as a full folder."""

from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError

from .checkpoints.folders import require_empty


def open_pipeline(name: str | Path, engine: str, wanted: str | None = None) -> Any:
    """`wanted` is the model type that the caller can run."""
    if engine not in ("fast", "stock"):
        raise InputError(f"engine is 'fast' or 'stock', not {engine!r}.")
    # These import torch, which `--help` and `--dry-run` do without.
    from .checkpoints.models import open_model
    from .engine import open_fast

    return open_fast(name, wanted) if engine == "fast" else open_model(name, wanted).merged()


def load(model: str | Path = "copy-en", engine: str = "stock") -> Any:
    """The pipeline of a starter, a full or adapter folder, or a Hub id.

    The `fast` engine's is for writing texts only: its `model` cannot be trained or saved.
    """
    return open_pipeline(model, engine)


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
