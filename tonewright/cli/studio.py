"""Open a local web page for writing copy and headlines."""

import argparse
import os
from pathlib import Path

from tonewright_io.errors import InputError

from .common import positive
from .terminal import hide_loading_bars


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", action="append", default=[], metavar="M", help="in its kind's starter's place")
    data = Path(os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share"))
    desks = data / "tonewright" / "desks"
    add("--folder", type=Path, default=desks, metavar="DIR", help="where reviews are kept")
    add("--port", type=positive, metavar="N", help="default: the first free one from 7860")
    add("--no-browser", action="store_true", help="only print the page's address")


def run(args: argparse.Namespace) -> int:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"  # parts of Gradio read only this
    try:
        import gradio  # noqa: F401
    except ImportError as error:
        raise InputError(
            'The studio needs Gradio. In Tonewright\'s folder, run: pip install ".[studio]"'
        ) from error
    from ..studio import serve

    hide_loading_bars()
    serve(args.model, args.folder, args.port, not args.no_browser)
    return 0
