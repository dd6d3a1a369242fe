"""Which files a user's DATA names, and which split each row belongs to."""

import hashlib
import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError
from tonewright_io.tables import TABLE_SUFFIXES, Row

CORPORA = Path(__file__).parent / "corpus"
SPLITS = ("train", "validation", "test")
FEWEST_TO_SPLIT = 10
_HELD_OUT = 0.05  # for each of validation and test, where the data has none
_SPLIT_NAMES = {name: name for name in SPLITS} | dict.fromkeys(
    ("dev", "val", "valid"), "validation"
)

Sources = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class _SplitFile(type(Path())):  # type: ignore[misc]
    """A file whose split was given, and is not to be read from its name."""

    split: str


def _of_split(path: str | os.PathLike[str], split: str) -> Path:
    if split not in _SPLIT_NAMES or Path(path).is_dir():
        raise InputError(
            f"data_files maps train, validation and test to files, not {split}: {path}."
        )
    file = _SplitFile(path)
    file.split = _SPLIT_NAMES[split]
    return file


def named_sources(sources: Sources, settings: dict[str, Any]) -> Sources:
    """Takes `data_files` and `data_dir`, the names that `datasets` uses, out of the settings."""
    named = settings.pop("data_files", None) or settings.pop("data_dir", None)
    if isinstance(named, Mapping):
        return [
            _of_split(path, str(split))
            for split, given in named.items()
            for path in ([given] if isinstance(given, str | os.PathLike) else given)
        ]
    return named or sources


def data_files(
    sources: Sources, corpus: Path, suffixes: Collection[str] = TABLE_SUFFIXES
) -> list[Path]:
    """Expand sources to files. The name `corpus` means our bundled corpus.

    A folder gives its files that are named after a split, or all its data files if none is.
    """
    files = []
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        path = source if isinstance(source, Path) else Path(source)
        path = corpus if str(source) == "corpus" and not path.exists() else path
        if not path.exists():
            raise InputError(f"{source} does not exist. Give a file, a folder or `corpus`.")
        found = [path]
        if path.is_dir():
            found = sorted(file for file in path.iterdir() if file.suffix.lower() in suffixes)
            found = [file for file in found if named_split(file)] or found
        if not found:
            raise InputError(f"{source} holds no table, such as a CSV file. Name the file itself.")
        files += found
    return files


def named_split(path: Path) -> str | None:
    if isinstance(path, _SplitFile):
        return path.split
    names = (word.removesuffix("set") for word in re.split(r"[^a-z]+", path.stem.lower()))
    return next((_SPLIT_NAMES[name] for name in names if name in _SPLIT_NAMES), None)


def row_split(row: Row) -> str | None:
    named = str(row.get("split")).lower()
    if named and named not in _SPLIT_NAMES:
        raise ValueError(f"split is train, validation or test, not {named!r}")
    return _SPLIT_NAMES.get(named)


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def draw_splits(
    given: Sequence[tuple[str, str | None]], seed: int, for_training: Collection[str] = ()
) -> dict[str, str]:
    """Assign each key a split: the one given, or a seeded random one if none is.

    A key with several takes the last in the order train, validation, test. Keys in `for_training`
    are never drawn for validation or test.
    """
    split_of: dict[str, str] = {}
    for key, split in given:
        if split:
            split_of[key] = max(split, split_of.get(key, "train"), key=SPLITS.index)
    free = sorted({key for key, _ in given} - set(split_of), key=lambda key: digest((seed, key)))
    drawable = [key for key in free if key not in for_training]
    count = max(1, round(_HELD_OUT * len(drawable))) if len(drawable) >= FEWEST_TO_SPLIT else 0
    split_of |= dict.fromkeys(free, "train")
    split_of |= dict.fromkeys(drawable[:count], "validation")
    return split_of | dict.fromkeys(drawable[count : 2 * count], "test")
