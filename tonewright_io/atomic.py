"""Write a file atomically: it ends up complete, or unchanged."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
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
