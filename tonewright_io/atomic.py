"""Writes that survive a crash."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """A path to write to, which replaces `path` if the block raises no error."""
    path = path.resolve()
    if path.exists() and not path.is_file():  # a device or a pipe
        yield path
        return
    partial = path.with_name(f".{path.name}.part")
    try:
        yield partial
        with partial.open("rb+") as stream:
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def append_json_lines(path: Path, entries: Iterable[object]) -> None:
    """They are on the disk when this returns."""
    with path.open("ab") as stream:
        stream.writelines(json.dumps(entry).encode() + b"\n" for entry in entries)
        stream.flush()
        os.fsync(stream.fileno())
