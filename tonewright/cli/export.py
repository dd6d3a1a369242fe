"""Write a model, the studio or a metric as a self-contained folder for the Hub."""

import argparse
import sys
from pathlib import Path

from tonewright_io.errors import InputError

from .terminal import hide_loading_bars


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="M", help="a starter's name, a folder or a Hub id")
    add("folder", metavar="DIR", help="a new or empty folder")
    add("--license", metavar="ID", help="the model's licence for its card, such as apache-2.0")
    add("--push", metavar="REPO", help="also upload the folder, as in my-team/my-voice")
    one = parser.add_mutually_exclusive_group().add_argument
    one("--private", action="store_true", help="upload only to a private REPO (the default)")
    one("--public", action="store_true", help="make a new REPO public, or upload to a public one")
    add("--space", action="store_true", help="write a Space: M is `studio` or a metric's name")
    add("--with-model", action="append", metavar="M", help="for the studio, in a starter's place")


def _check(args: argparse.Namespace) -> None:
    from huggingface_hub.utils import validate_repo_id

    if args.with_model and not (args.space and args.model == "studio"):
        raise InputError("--with-model is for `tonewright export studio DIR --space`.")
    if (args.private or args.public) and not args.push:
        raise InputError("--private and --public are for an upload. Pass --push REPO too.")
    if args.license and args.space:
        raise InputError("--license is for a model. Leave it out with --space.")
    try:
        validate_repo_id(args.push)
    except ValueError as error:
        raise InputError(f"--push {args.push}: {error}") from error
    if args.push and args.space and args.model not in ("studio", args.push.split("/")[-1]):
        raise InputError(
            f"evaluate finds a metric by its Space's name. Push to OWNER/{args.model}."
        )


def run(args: argparse.Namespace) -> int:
    _check(args)
    from ..hub.publishing import upload
    from ..loading import export
    from ..spaces.building import export_space

    hide_loading_bars()
    if args.space:
        export_space(args.model, Path(args.folder), args.with_model or ())
    else:
        export(args.model, args.folder, repo=args.push, license=args.license)
    if args.push:
        try:
            commit = upload(Path(args.folder), args.push, args.public, space=args.space)
        except InputError as error:
            error.add_note(f"{args.folder} was written all the same.")
            raise
        print(f"Uploaded: {commit.commit_url}", file=sys.stderr)
    return 0
