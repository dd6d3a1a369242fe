"""The command line with a stand-in for the model, which lists each product's values.

It leaves only reading, resuming and writing to be measured or tested:

    python -m benchmarks.stand_in describe shop.csv -o out.csv
"""

import sys
from collections.abc import Sequence
from typing import Any
from unittest.mock import patch

from tonewright import cli


def result(item: Any) -> dict[str, Any]:
    item = item["headline"] if isinstance(item, dict) else item
    if isinstance(item, str):
        changed = " " in item
        text = f"Why {item}" if changed else item
        return {"source": item, "text": text, "structure": "NP", "changed": changed, "warnings": []}
    text = ", ".join(value for _, value in item) + "." * bool(item)
    row: dict[str, Any] = {
        "pairs": list(map(list, item)),
        "plan": list(range(len(item))),
        "style": "list",
    }
    row |= {"text": text, "paragraph": text, "details": [], "added": []}
    return row | {"coverage": float(bool(item)), "warnings": []}


def pipeline(items: Sequence[Any], **options: Any) -> list[dict[str, Any]]:
    return list(map(result, items))


def main(argv: Sequence[str] | None = None) -> int:
    def open_model(_: str, options: Any, __: Any) -> Any:
        return lambda items: pipeline(items, **options.for_pipeline())

    stand_ins = {"open_model": open_model, "model_digest": lambda name: name}
    with patch.multiple("tonewright.jobs.runner", **stand_ins):  # type: ignore[call-overload]
        return cli.main(argv)


if __name__ == "__main__":
    sys.exit(main())
