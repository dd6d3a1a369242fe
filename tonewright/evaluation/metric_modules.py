"""Find our `evaluate` modules, in a wheel or in a checkout."""

from pathlib import Path
from typing import Any


def metric_folders() -> dict[str, Path]:
    here = Path(__file__).parents[1]
    root = here / "metrics" if (here / "metrics").is_dir() else here.parent / "metrics"
    return {p.stem: p.parent for p in sorted(root.glob("*/*.py")) if p.stem == p.parent.name}


def load_metric(name: str) -> Any:
    """The `evaluate` module of this name, such as "coverage"."""
    import evaluate

    if name not in (folders := metric_folders()):
        raise ValueError(f"There is no metric {name!r}. Choose from: {', '.join(folders)}.")
    return evaluate.load(str(folders[name]), keep_in_memory=True)
