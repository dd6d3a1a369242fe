"""The card of a prepared data set."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

_CORPUS = Path(__file__).resolve().parent / "corpus"
_TASKS = {"styled2t": "table-to-text", "dhst": "text-generation"}
_ROWS = {
    "styled2t": "A row is a product's pairs (`data`), a text that states them (`target`) in a "
    "`style`, another product's text in that style (`reference`), and the order in which the "
    "target states the pairs (`plan`). Texts from a shop's export were mended by rule to match "
    "their pairs, so they may differ from the shop's own.",
    "dhst": "A row is a plain headline (`content`), an inviting one (`target`) with its "
    "`structure` and `category`, others of that category (`style_inputs`), and how far readers "
    "engaged with the category (`style_score`). Unless the source had pairs, the plain headline "
    "was made by rule or by a model.",
}


def data_card(
    kind: str,
    files: Sequence[Path],
    sizes: Mapping[str, int],
    dropped: Mapping[str, int],
    licence: str | None,
) -> tuple[dict[str, Any], str]:
    """Its metadata and its text."""
    ours = [file.resolve().is_relative_to(_CORPUS) for file in files]
    metadata = {
        "license": licence or ("apache-2.0" if all(ours) else "unknown"),
        "task_categories": [_TASKS[kind]],
        "tags": ["tonewright", kind, *["synthetic"] * any(ours)],
    }
    origins = {True: ", of Tonewright's corpus, which is model-written", False: ""}
    sources = (f"- `{file.name}`{origins[own]}" for file, own in zip(files, ours, strict=True))
    splits = (f"| {name} | {rows:,} |" for name, rows in sizes.items())
    parts = [
        f"# Training data for {kind}",
        f"For `tonewright train {kind} FOLDER`, or `datasets.load_dataset(FOLDER)`. {_ROWS[kind]}",
        "\n".join(["| Split | Rows |", "| --- | --- |", *splits]),
        "## Sources",
        "\n".join(sources),
    ]
    if dropped:
        parts += ["## Left out", "\n".join(f"- {n:,} {why}" for why, n in dropped.items())]
    return metadata, "\n\n".join(parts) + "\n"
