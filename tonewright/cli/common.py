"""What `describe` and `headline` share: options and loading."""

import argparse
import codecs
import hashlib
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from datasets_scripts.errors import InputError

_MODEL_FILES = ("config.json", "tokenizer.json", "logic_graph.json", "base_model.json")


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


def open_pipeline(model: str, kind: str, options: Mapping[str, Any]) -> Any:
    """Bad options are refused here, before the output is opened."""
    from .._folders import open_model

    hide_loading_bars()
    pipeline = open_model(model, kind).merged()
    try:
        pipeline([], **options)
    except ValueError as error:
        raise InputError(str(error)) from error
    return pipeline


def model_digest(model: str) -> str:
    """The same wherever the folder is moved, and different once it is trained again."""
    from .._folders import find_folder

    digest = hashlib.sha256()
    for file in sorted(find_folder(model).iterdir()):
        if file.suffix == ".safetensors" or file.name.endswith(_MODEL_FILES):
            with file.open("rb") as stream:
                digest.update(file.name.encode() + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
