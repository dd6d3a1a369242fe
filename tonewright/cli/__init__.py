"""The `tonewright` command. Exit status: 0 done, 1 some rows failed, 2 bad usage or input."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from tonewright_io.errors import InputError

from .. import __version__
from ..jobs import ranks
from . import describe, export, headline, score, studio, train
from .terminal import print_stderr, redirect_to_null


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tonewright", description="Product copy and headlines in style, with the facts kept."
    )
    parser.add_argument("--version", action="version", version=f"tonewright {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (describe, headline, train, score, export, studio):
        name = command.__name__.rpartition(".")[2]
        own = commands.add_parser(
            name, help=command.__doc__, description=command.__doc__, allow_abbrev=False
        )
        command.add_arguments(own)
        own.set_defaults(run=command.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    if not ranks.is_first():  # every rank would say the same
        logging.getLogger("tonewright").setLevel(logging.ERROR)
    # Our own progress bars are the only ones, unless the user set these.
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    try:
        return args.run(args)
    except BrokenPipeError:  # as in `tonewright describe … | head`
        redirect_to_null(sys.stdout)
        return 141  # as the shell reports for any program whose reader has gone
    except (InputError, OSError) as error:
        _report(f"error: {error}", error)
        return 2
    except KeyboardInterrupt as error:
        _report("stopped", error)
        return 130


def _report(message: str, error: BaseException) -> None:
    notes = getattr(error, "__notes__", [])
    whole = " ".join([f"{message.rstrip('.')}.", *notes]) if notes else message
    print_stderr(f"tonewright: {whole}")
