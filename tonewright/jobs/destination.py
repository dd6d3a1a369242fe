"""Where a run's texts go. What cannot be written is refused before any work is done."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError
from tonewright_io.tables import Table

from .options import Options
from .outputs import SUFFIXES

_TABULAR = (".csv", ".tsv", ".xlsx", ".xlsm", ".parquet")


@dataclass(frozen=True)
class Destination:
    output: Path | None  # without one, the results only reach the listener
    report: Path | None = None
    write_back: bool = False  # the input again with new texts, and not result records


def _same(one: Path, other: Path) -> bool:
    both = one.exists() and other.exists()
    return one.samefile(other) if both else one.resolve() == other.resolve()


def _check_writable(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist. Create it first.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"{path} may not be written. Choose another place.")


def records_output(name: str | Path | None) -> Path | None:
    if name is None:
        return None
    if Path(name).suffix.lower() not in SUFFIXES:
        raise InputError(f"{name}: the extension picks the format. Use {', '.join(SUFFIXES)}.")
    _check_writable(Path(name))
    return Path(name)


def choose_destination(
    path: str | Path, name: Any, options: Options, table: Table, tables_go_back: bool
) -> Destination:
    """With `tables_go_back`, an output in the input's own tabular format is a write-back."""
    source = Path(path)
    if options.overwrite:
        if str(path) == "-" or not source.is_file() or (name and not _same(Path(name), source)):
            raise InputError("--overwrite writes to the input file. Name one, and leave out -o.")
        name = None if options.dry_run else path
    elif name and _same(Path(name), source):
        raise InputError(f"{name} is the input file. Choose another name, or pass --overwrite.")
    if options.dry_run:
        if options.report or options.resume:
            raise InputError("--dry-run writes no texts. Leave out --report and --resume.")
        return Destination(records_output(name))
    if name is None and (options.resume or options.write_back):
        raise InputError(
            f"--{'resume' if options.resume else 'write-back'} needs a file. Pass -o OUT."
        )
    suffix, own = Path(name or "").suffix.lower(), table.document.suffixes
    usually = tables_go_back and suffix == source.suffix.lower() and suffix in _TABULAR
    write_back = options.write_back or options.overwrite or (usually and not options.results)
    report = _report(options.report, source, name)
    if not write_back:
        return Destination(records_output(name), report)
    if suffix not in (*own, source.suffix.lower() or None) and not options.overwrite:
        raise InputError(f"{name}: --write-back keeps the input's format. End it in {own[0]}.")
    _check_writable(Path(name))
    return Destination(Path(name), report, write_back=True)


def _report(name: str | Path | None, source: Path, output: str | None) -> Path | None:
    if name is None:
        return None
    path = Path(name)
    if _same(path, source) or (output and _same(path, Path(output))):
        raise InputError(f"{name} is the input or the output. Give the report its own name.")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{name}: the report is a web page. End its name in .html.")
    _check_writable(path)
    return path
