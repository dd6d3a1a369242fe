"""The studio or a metric as a Space: a folder that runs without Tonewright installed."""

import base64
import json
import re
import shutil
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

import yaml

from tonewright_io.errors import InputError

from ..checkpoints.folders import by_model_type, require_empty
from ..evaluation.metric_modules import metric_folders
from ..loading import export

_ROOT = Path(__file__).parents[2]
_PACKAGES = (
    "tonewright",
    "tonewright_io",
    "datasets_scripts",
    "modeling_styled2t",
    "modeling_dhst",
)
_LEFT_OUT = shutil.ignore_patterns("__pycache__", "*.jsonl")  # the corpus is for training only
_OURS = re.compile(r"(?m)^from (modeling_\w+)\.")
_SIBLING = re.compile(r"(?m)^from \.(\w+) import")
_METRICS_NEED = (
    "evaluate datasets torch transformers safetensors scikit-learn sacrebleu rouge-score"
)
_HEADLINES = {"predictions": ["Why Rates Are Rising"], "references": ["Rates rise"]}
_COPY = {"predictions": ["The mug is blue."], "references": ["The mug comes in blue."]}
_EXAMPLES = {
    "bleu4": _COPY,
    "rouge_l": _COPY,
    "coverage": _COPY | {"references": [[["title", "mug"], ["color", "blue"]]]},
    "style_accuracy": {
        "predictions": ["Wow, a lamp!"],
        "references": ["loud"],
        "train_texts": ["Wow, a mug!", "The mug is blue."],
        "train_styles": ["loud", "plain"],
    },
    "style_perplexity": {"predictions": _HEADLINES["predictions"]},
    "style_transfer_rate": _HEADLINES,
    "content_preservation": _HEADLINES,
    "style_content_tradeoff": _HEADLINES,
}
_STUDIO_APP = """from pathlib import Path

from tonewright.studio import build, page_settings

demo = build([str(Path(__file__).parent / name) for name in {models!r}])

if __name__ == "__main__":
    demo.launch(**page_settings())
"""
_CHUNKER = '''"""The chunker's weights, as `evaluate.load` fetches only Python files."""

import base64
from pathlib import Path

_PATH = Path(__file__).with_name("chunker.safetensors")
_WEIGHTS = base64.b64decode("{weights}")
if not _PATH.exists() or _PATH.read_bytes() != _WEIGHTS:
    _PATH.write_bytes(_WEIGHTS)
'''


def _requirements(folder: Path, only: Sequence[str] = ()) -> None:
    """Ours, with their bounds. A Space installs Gradio itself."""
    lines = [line for line in metadata.requires("tonewright") or () if ";" not in line]
    kept = [line for line in lines if not only or re.split("[<>=]", line)[0] in only]
    (folder / "requirements.txt").write_text("\n".join(kept) + "\n", "utf-8")


def _card(folder: Path, own: dict[str, object], body: str) -> None:
    try:
        version = {"sdk_version": metadata.version("gradio")}
    except metadata.PackageNotFoundError:
        version = {}
    usual = {"sdk": "gradio", **version, "python_version": "3.11", "app_file": "app.py"}
    front = yaml.safe_dump(own | usual | {"license": "apache-2.0"}, sort_keys=False)
    (folder / "README.md").write_text(f"---\n{front}---\n{body}", "utf-8")


def _studio(folder: Path, models: Sequence[str]) -> None:
    kinds = by_model_type(models)
    for kind, model in kinds.items():
        export(model, folder / kind)
    for package in _PACKAGES:
        shutil.copytree(_ROOT / package, folder / package, ignore=_LEFT_OUT)
    (folder / "app.py").write_text(_STUDIO_APP.format(models=list(kinds)), "utf-8")
    _requirements(folder)
    body = "\n# Tonewright studio\n\nProduct copy in a chosen voice, and inviting headlines.\n"
    _card(folder, {"title": "Tonewright studio"}, body)


def _flattened(script: str, folder: Path) -> str:
    """Copy the modules that a metric imports beside it. `evaluate.load` fetches only those that
    the script itself names, so it is made to name them all."""
    packages, script = set(_OURS.findall(script)), _OURS.sub("from .", script)
    names = list(dict.fromkeys(_SIBLING.findall(script)))
    for name in names:  # it grows
        (source,) = (_ROOT / package / f"{name}.py" for package in packages)
        code = Path(shutil.copy(source, folder)).read_text("utf-8")
        names += [found for found in dict.fromkeys(_SIBLING.findall(code)) if found not in names]
    if "chunker" in names:
        weights = base64.b64encode((_ROOT / "modeling_dhst" / "chunker.safetensors").read_bytes())
        (folder / "chunker_weights.py").write_text(_CHUNKER.format(weights=weights.decode()))
        names.append("chunker_weights")
    return script + "\n" + "".join(f"from .{name} import __doc__ as _\n" for name in names)


def _metric(folder: Path, source: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    script = _flattened((source / f"{source.name}.py").read_text("utf-8"), folder)
    for name in {source.name, folder.resolve().name} - {"app"}:  # it is found by the folder's name
        (folder / f"{name}.py").write_text(script, "utf-8")
    shutil.copy(Path(__file__).with_name("metric_app.py"), folder / "app.py")
    example = {"metric": source.name, "arguments": _EXAMPLES[source.name]}
    (folder / "example.json").write_text(json.dumps(example, indent=2) + "\n", "utf-8")
    _requirements(folder, _METRICS_NEED.split())
    _, front, body = (source / "README.md").read_text("utf-8").split("---\n", 2)
    body = re.sub(r"\[([^]]+)\]\(\.\.[^)]*\)", r"\1", body)  # links within our repository
    _card(folder, yaml.safe_load(front), body)


def export_space(name: str, folder: Path, models: Sequence[str] = ()) -> None:
    metrics = metric_folders()
    if name != "studio" and name not in metrics:
        raise InputError(f"A Space is `studio` or a metric ({', '.join(metrics)}), not {name!r}.")
    require_empty(folder)
    if name == "studio":
        _studio(folder, models)
    else:
        _metric(folder, metrics[name])
