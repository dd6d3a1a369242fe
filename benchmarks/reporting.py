"""How a benchmark keeps its figures and its texts."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any


def report(figures: Mapping[str, Any], path: Path | None) -> None:
    text = json.dumps(figures, indent=2)
    print(text)
    if path:
        path.write_text(text + "\n", encoding="utf-8")


def write_lines(rows: Iterable[Mapping[str, Any]], path: Path) -> None:
    path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in rows), "utf-8")
