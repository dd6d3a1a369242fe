"""Where a job reads and writes, and the steps that every job shares."""

import json
import platform
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from transformers import AutoTokenizer, BartForConditionalGeneration

import tonewright
from benchmarks.reporting import write_lines
from tonewright.training import dhst, styled2t
from tonewright.training.recipe import DHSTRecipe, StyleD2TRecipe, read_recipe

BART = "facebook/bart-base"
RECIPES = Path(__file__).parents[2] / "examples" / "recipes"
SEED = 0
_KEPT_LAYERS = (0, 2, 5)
_KINDS: dict[str, Any] = {"styled2t": (StyleD2TRecipe, styled2t), "dhst": (DHSTRecipe, dhst)}
Result = dict[str, Any]
Row = TypeVar("Row")


@dataclass(frozen=True)
class Workspace:
    """`data` holds the public sets. With `quick`, a job only shows that it runs."""

    data: Path
    work: Path
    quick: bool = False

    def steps(self, count: int) -> int:
        return 3 if self.quick else count

    def few(self, rows: Sequence[Row], count: int = 8) -> list[Row]:
        return list(rows[:: max(1, len(rows) // count)] if self.quick else rows)

    def bart(self, small: bool = False) -> str:
        """BART-base, or a folder with three of its six layers on each side."""
        folder = self.work / "bart-small"
        if not (small or self.quick):
            return BART
        if not (folder / "tokenizer.json").exists():
            model = BartForConditionalGeneration.from_pretrained(BART)
            for side in (model.model.encoder, model.model.decoder):
                side.layers = torch.nn.ModuleList(side.layers[at] for at in _KEPT_LAYERS)
            model.config.encoder_layers = model.config.decoder_layers = len(_KEPT_LAYERS)
            model.save_pretrained(folder)
            AutoTokenizer.from_pretrained(BART).save_pretrained(folder)
        return str(folder)

    def write_rows(self, name: str, rows: Iterable[Mapping[str, Any]]) -> str:
        path = self.work / f"{name}.jsonl"
        write_lines(rows, path)
        return str(path)

    def train(
        self, kind: str, name: str, recipe: str | None = None, **settings: Any
    ) -> tuple[Any, Result]:
        """A pipeline and its budget. Training resumes, and is skipped once it has finished.

        A StyleD2T model opens on the stock engine, for its `generate()`.
        """
        folder, (recipe_class, module) = self.work / name, _KINDS[kind]
        settings |= {
            "output_dir": str(folder),
            "steps": self.steps(settings["steps"]),
            "seed": SEED,
        }
        settings = {"save_adapter": True, "evaluations": 1, "max_validation": 8, **settings}
        if not (folder / "training_log.json").exists():
            module.train(
                read_recipe(recipe_class, recipe and RECIPES / recipe, **settings), resume=True
            )
        log = json.loads((folder / "training_log.json").read_text("utf-8"))
        pipe = tonewright.load(folder, "fast" if kind == "dhst" else "stock")
        return pipe, {"steps": log["steps"], "minutes": log["minutes"]}

    def texts(self, name: str, write: Callable[[], list[str]]) -> tuple[list[str], float]:
        """A system's texts, which are kept, and the CPU seconds that each took."""
        path = self.work / f"{name}.texts.json"
        if not path.exists():
            start, texts = time.process_time(), write()
            seconds = round((time.process_time() - start) / len(texts), 3)
            path.write_text(json.dumps([texts, seconds], ensure_ascii=False, indent=0), "utf-8")
        texts, seconds = json.loads(path.read_text("utf-8"))
        return texts, seconds


Job = Callable[[Workspace], Result]


def hardware() -> str:
    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{found[1] if found else platform.machine()}, {torch.get_num_threads()} thread(s)"
