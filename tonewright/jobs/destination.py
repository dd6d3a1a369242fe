"""Where a run's texts go. What cannot be written is refused before any work is done."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from tonewright_io.catalogue import Catalogue
from tonewright_io.errors import InputError
from tonewright_io.tables import Table

from . import ranks
from .options import Options
from .outputs import SUFFIXES
from .resume import resume_path

_FOR_RECORDS = ("", ".json", ".jsonl", ".ndjson")  # even where the input has the same extension


@dataclass(frozen=True)
class Destination:
    output: Path | None  # without one, the results only reach the listener
    report: Path | None = None
    write_back: bool = False  # new texts in the input's own format, and not result records
    import_file: bool = False  # and of those, only the changed products and the needed columns


def _same(one: Path, other: Path) -> bool:
    both = one.exists() and other.exists()
    return one.samefile(other) if both else one.resolve() == other.resolve()


def _writable(path: Path) -> Path:
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist. Create it first.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"{path} may not be written. Choose another place.")
    return path


def records_output(name: str | Path | None) -> Path | None:
    if name is None:
        return None
    if Path(name).suffix.lower() not in SUFFIXES:
        raise InputError(f"{name}: the extension picks the format. Use {', '.join(SUFFIXES)}.")
    return _writable(Path(name))


def _replaces_input(source: Path, output: str | Path | None, options: Options) -> bool:
    if not (_same(Path(output), source) if output else options.overwrite):
        return False
    if not options.overwrite:
        raise InputError(f"{output} is the input file. Choose another name, or pass --overwrite.")
    if options.results or str(source) == "-" or not source.is_file():
        raise InputError(
            "Without -o, --overwrite writes the texts back into the input file, which it cannot "
            "do for a pipe or with --results. Name another file with -o."
        )
    return True


def choose_destination(
    path: str | Path,
    name: str | Path | None,
    options: Options,
    table: Table,
    catalogue: Catalogue | None = None,
) -> Destination:
    """A `catalogue` is written back when the output has the extension of its own table."""
    source = Path(path)
    in_place = _replaces_input(source, name, options)
    if (in_place or options.write_back) and not table.document.suffixes:
        raise InputError(f"{table.name} is a feed, which is not written back. Use -o OUT.csv.")
    if options.dry_run:
        if options.report or options.resume:
            raise InputError("--dry-run writes no texts. Leave out --report and --resume.")
        return Destination(None if in_place else records_output(name))
    report = _report(options.report, source, name)
    if in_place:
        return Destination(_writable(source), report, write_back=True)
    if name is None:
        if options.resume or options.write_back:
            flag = "--resume" if options.resume else "--write-back"
            raise InputError(f"{flag} needs a file. Pass -o OUT.")
        return Destination(None, report)
    suffix, own = Path(name).suffix.lower(), table.document.suffixes
    by_default = catalogue is not None and suffix == source.suffix.lower()
    by_default &= suffix not in _FOR_RECORDS and (
        suffix != ".txt" or bool(catalogue and catalogue.platform)
    )
    if not options.write_back and (options.results or not by_default):
        return Destination(records_output(name), report)
    if suffix not in (*own, source.suffix.lower() or None):
        raise InputError(f"{name}: --write-back keeps the input's format. End it in {own[0]}.")
    can_import = bool(catalogue and catalogue.has_import_file) and suffix != ".parquet"
    return Destination(_writable(Path(name)), report, True, can_import and not options.write_back)


def _report(name: str | Path | None, source: Path, output: str | Path | None) -> Path | None:
    if name is None:
        return None
    path = Path(name)
    if _same(path, source) or (output and _same(path, Path(output))):
        raise InputError(f"{name} is the input or the output. Give the report its own name.")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{name}: the report is a web page. End its name in .html.")
    return _writable(path)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The system releases the lock of a run that was killed, so a leftover file does no harm."""
    real = path.resolve()
    lock = FileLock(real.with_name(f".{real.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another run is writing {path}. Wait for it to end, or choose another name."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, releasing removes it
            os.unlink(lock.lock_file)
        lock.release()


@contextmanager
def lock_outputs(to: Destination, options: Options) -> Iterator[None]:
    """Keep other runs away from this run's files, and refuse to replace one unasked."""
    with ExitStack() as locks:
        for path in filter(None, (to.output, to.report) if ranks.is_first() else ()):
            if path.is_file() or not path.exists():  # and not a device or a pipe
                locks.enter_context(_locked(path))
            if path.is_file():
                _check_replaceable(path, to, options)
        yield


def _check_replaceable(path: Path, to: Destination, options: Options) -> None:
    stopped = to.output is not None and resume_path(to.output).exists()
    if options.overwrite or (options.resume and stopped):
        return
    if to.output is None:  # here --overwrite would replace the input
        advice = "Delete it, or choose another name."
    elif stopped and not options.dry_run:
        advice = "Pass --resume to finish its run, or --overwrite to start again."
    elif options.resume and path == to.output:
        advice = "With no resume file, its run has finished. To replace it, pass --overwrite alone."
    else:
        advice = "Choose another name, or pass --overwrite to replace it."
    raise InputError(f"{path} already exists. {advice}")
