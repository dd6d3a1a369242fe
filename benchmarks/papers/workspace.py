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
from datasets.fingerprint import Hasher
from filelock import FileLock

import tonewright
from benchmarks.reporting import write_lines
from tonewright.training import dhst, styled2t
from tonewright.training.precision import has_accelerator, has_bfloat16
from tonewright.training.recipe import DHSTRecipe, StyleD2TRecipe, read_recipe

from .smaller import save_smaller

BART, MULTILINGUAL = "facebook/bart-base", "google/mt5-small"
RECIPES = Path(__file__).parents[2] / "examples" / "recipes"
RESULTS = Path(__file__).parents[1] / "results" / "papers"
SEED = 0
_KINDS: dict[str, Any] = {"styled2t": (StyleD2TRecipe, styled2t), "dhst": (DHSTRecipe, dhst)}
Result = dict[str, Any]
Row = TypeVar("Row")


@dataclass(frozen=True)
class Workspace:
    """`data` holds the public sets. With `quick`, a job only shows that it runs.

    `chinese` is the pretrained encoder-decoder of the `chinese/pretrained` jobs.
    """

    data: Path
    work: Path
    quick: bool = False
    chinese: str = MULTILINGUAL

    def steps(self, count: int) -> int:
        return 3 if self.quick else count

    def few(self, rows: Sequence[Row], count: int = 8) -> list[Row]:
        return list(rows[:: max(1, len(rows) // count)] if self.quick else rows)

    def bart(self, shallow: bool = False, texts: Iterable[str] | None = None) -> str:
        """BART-base, perhaps with half of its layers, or with only the tokens of `texts`."""
        shallow, known = shallow or self.quick, None if texts is None else sorted(set(texts))
        if not shallow and known is None:
            return BART
        folder = self.work / f"bart-{Hasher.hash((shallow, known))}"
        with FileLock(f"{folder}.lock"):
            if not (folder / "tokenizer.json").exists():
                save_smaller(BART, folder, shallow, known)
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
        settings |= {"output_dir": str(folder), "steps": self.steps(settings["steps"])}
        usual = {"seed": SEED, "save_adapter": True, "evaluations": 1, "max_validation": 8}
        settings = usual | settings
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


def together(first: Result, second: Result) -> Result:
    """The budget of two runs."""
    return {name: round(first[name] + second[name], 1) for name in first}


def store(result: Result, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(result, indent=1, ensure_ascii=False) + "\n", "utf-8")


def hardware() -> str:
    precision = "bfloat16" if has_bfloat16() else "float32"
    if torch.cuda.is_available():
        return f"{torch.cuda.get_device_name()}, {precision}"
    if has_accelerator():
        return f"Apple MPS, {precision}"
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    name = found[1] if found else platform.machine()
    return f"{name}, {torch.get_num_threads()} thread(s), {precision}"
