"""Find a model's folder by a starter's name, a path or a Hub id. This needs no torch."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from tonewright_io.errors import InputError

_STARTERS = Path(__file__).parents[1] / "starters"
_DOWNLOADED = ["*.json", "*.safetensors", "*.txt", "*.md", "*.csv"]  # never code
# With the weights, the phrasebooks and these files decide what a model writes.
_HASHED = (
    ".safetensors",
    "config.json",
    "tokenizer.json",
    "logic_graph.json",
    "base_model.json",
    "ranker.json",
)


def find_folder(name: str | Path, patterns: list[str] = _DOWNLOADED) -> Path:
    """A starter's name comes first, so that it means the same in every directory."""
    starters = sorted(path.parent.name for path in _STARTERS.glob("*/config.json"))
    if name in starters:
        return _STARTERS / name
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    try:
        return Path(snapshot_download(str(name), allow_patterns=patterns))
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


def by_model_type(names: Sequence[str]) -> dict[str, str]:
    found = {model_type(name): name for name in names}
    if len(found) < len(names):
        raise InputError("Name one model for products and one for headlines, at most.")
    return found


def model_digest(name: str | Path) -> str:
    """The same wherever the folder is moved, and different once it is trained again."""
    digest = hashlib.sha256()
    for file in sorted(find_folder(name).iterdir()):
        if file.name.endswith(_HASHED) or file.match("phrasebook*.csv"):
            with file.open("rb") as stream:
                digest.update(file.name.encode() + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def require_empty(folder: Path, advice: str = "Choose a new folder.") -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists and is not empty. {advice}")
