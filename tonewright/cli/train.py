"""Train a model on your own texts."""

import argparse
import os
import shlex
import sys
from importlib import import_module
from pathlib import Path

from tonewright_io.errors import InputError

from ..jobs.ranks import is_first
from ..training.recipe import DHSTRecipe, Recipe, StyleD2TRecipe, read_recipe
from .terminal import hide_loading_bars

_KINDS = {"styled2t": (StyleD2TRecipe, "describe"), "dhst": (DHSTRecipe, "headline")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", required=True)
    copy = kinds.add_parser("styled2t", help="a model for product copy", allow_abbrev=False)
    _add_options(copy)
    copy.add_argument(
        "--style",
        metavar="NAME",
        help="the voice's name (default: a style column's, or else DIR's name)",
    )
    _add_options(kinds.add_parser("dhst", help="a model for headlines", allow_abbrev=False))
    clicks = kinds.add_parser("clicks", help="a ranker of headlines", allow_abbrev=False)
    clicks.add_argument("data", nargs="+", metavar="DATA", help="A/B tests, a row a headline")
    clicks.add_argument("-o", "--output", metavar="FILE", required=True, help="the file to write")
    parser.set_defaults(style=None)


def _add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="*", metavar="DATA", help="files, folders, or `corpus` for ours")
    add("-o", "--output", metavar="DIR", help="the model folder to write")
    add("--from", dest="start", metavar="M", help="a model or BART checkpoint (default: a starter)")
    add("--config", metavar="RECIPE.yaml", help="a recipe; the other options override it")
    add("--minutes", type=float, metavar="N", help="the most time to train for")
    add("--resume", action="store_true", help="go on from the last checkpoint")
    add("--save-adapter", action="store_true", default=None, help="write a small adapter folder")


def _train_clicks(files: list[str], output: Path) -> int:
    from datasets_scripts.headlines.ab_tests import by_test, read_arms

    from ..training.clicks import fit_ranker, held_out_accuracy

    if output.exists() or not output.parent.is_dir():
        raise InputError(f"{output} exists, or its folder does not. Choose a new file.")
    tests = [test for file in files for test in by_test(read_arms(file))]
    fit_ranker(tests).save(output)
    if found := held_out_accuracy(tests):
        print(
            f"It picks the winner of {found[0]:.0%} of {found[1]:,} held-out pairs; chance is 50%.",
            file=sys.stderr,
        )
    print(
        f"Saved. Use it with: tonewright headline FILE --clicks {shlex.quote(str(output))}",
        file=sys.stderr,
    )
    return 0


def run(args: argparse.Namespace) -> int:
    if args.kind == "clicks":
        return _train_clicks(args.data, Path(args.output))
    if not args.data and not args.config:
        raise InputError("Name the data to train on, or pass a recipe with --config.")
    kind, command = _KINDS[args.kind]
    recipe: Recipe = read_recipe(
        kind,
        args.config,
        data=args.data or None,
        output_dir=args.output,
        start=args.start,
        style=args.style,
        minutes=args.minutes,
        save_adapter=args.save_adapter,
    )
    hide_loading_bars()
    styles = import_module(f"tonewright.training.{args.kind}").train(recipe, args.resume)
    if is_first():
        folder, style = os.path.normpath(recipe.output_dir), styles and styles[0]
        usage = f"tonewright {command} FILE --model {shlex.quote(folder)}" + (
            f" --style {shlex.quote(style)}" if style else ""
        )
        print(f"Saved. Use it with: {usage}", file=sys.stderr)
        print(f"{folder}.checkpoints is needed only to resume.", file=sys.stderr)
    return 0
