"""What `describe` and `headline` share: options and loading."""

import argparse
import codecs
import gc
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tonewright_io.errors import InputError
from tonewright_io.formats.text import Source

from ..jobs.ranks import rank_count


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise argparse.ArgumentTypeError(f"{name!r} is no encoding. Try cp1250.") from error
    return codecs.lookup(name).name.removesuffix("-sig")  # a BOM is always recognised


def add_shared_arguments(parser: argparse.ArgumentParser, starter: str) -> None:
    add = parser.add_argument
    add("--model", default=starter, metavar="M", help="a starter's name, a folder or a Hub id")
    add("--candidates", type=positive, metavar="N", help="the most tries for one row")
    add("--alternatives", type=positive, metavar="N", help="give up to N further texts")
    add("--max-chars", type=positive, metavar="N", help="the longest that a text may be")
    add("--ban", action="append", metavar="PHRASE", help="never write this")
    add("--no-guard", action="store_true", help="warn of a text's faults, but keep it")
    add("--seed", type=int, default=0, metavar="S", help="another seed varies the texts")
    engines = ["fast", "stock"]
    add("--engine", choices=engines, default="fast", help="stock is float32, by generate()")
    files = parser.add_argument_group("files")
    add = files.add_argument
    add("--dry-run", action="store_true", help="print what was read, and load no model")
    add("--sheet", metavar="NAME", help="the workbook's sheet to read")
    add("--encoding", type=_encoding, metavar="NAME", help="the input's, if it is guessed wrongly")
    add("-o", "--output", metavar="OUT", help=".csv, .tsv, .xlsx, .parquet, .json, .jsonl or .txt")
    one = partial(files.add_mutually_exclusive_group().add_argument, action="store_true")
    one("--write-back", help="make OUT a copy of the input, with the new texts in their cells")
    one("--results", help="make OUT a list of results, even in the input's own format")
    one("--overwrite", help="write back to the input file itself")
    add("--resume", action="store_true", help="finish a run that was stopped")
    add("--report", metavar="PAGE.html", help="also write a page for reviewing the texts")


def source_of(args: argparse.Namespace) -> Source:
    if rank_count() > 1 and (args.file == "-" or Path(args.file).is_fifo()):
        raise InputError("Every rank reads the input, so it cannot be a pipe. Name a file.")
    return Source(args.file, args.encoding)


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """The options that were given, so that the model's own defaults hold for the rest."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def hide_loading_bars() -> None:
    """Transformers' bar for reading weights goes. The Hub's, for a download, stays."""
    from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
    from transformers.utils import logging

    if not are_progress_bars_disabled():
        logging.disable_progress_bar()
        enable_progress_bars()


@contextmanager
def starting() -> Iterator[None]:
    """Imports make a million objects and no garbage. Looking for some takes seconds."""
    if "torch" in sys.modules:
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def open_pipeline(model: str, kind: str, engine: str, options: Mapping[str, Any]) -> Any:
    """Bad options are refused here, before the output is opened."""
    from .. import loading

    hide_loading_bars()
    pipeline = loading.open_pipeline(model, engine, kind)
    try:
        pipeline([], **options)
    except ValueError as error:
        raise InputError(str(error)) from error
    return pipeline


def model_digest(model: str) -> str:
    from ..checkpoints import folders

    return folders.model_digest(model)
