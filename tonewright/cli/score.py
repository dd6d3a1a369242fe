"""Score a system's texts, or compare two systems."""

import argparse
import json

from tonewright_io.errors import InputError
from tonewright_io.shops.mapping import read_yaml


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("outputs", metavar="OUTPUTS", help="a run's results, a table, or a text a line")
    add("--gold", metavar="FILE", help="the references, a row each")
    add("--protocol", choices=["e2e"], help="score as the E2E challenge did")
    add("--against", metavar="OUTPUTS", help="a second system, to compare by paired bootstrap")
    add("--synonyms", metavar="FILE", help="YAML or JSON: other wordings that state a value")
    add("--seed", type=int, default=0, metavar="S", help="for the bootstrap")


def read_synonyms(path: str) -> dict[str, list[str]]:
    table = read_yaml(path)
    rows = table.values() if isinstance(table, dict) else [None]
    if not all(isinstance(row, list) and all(isinstance(s, str) for s in row) for row in rows):
        raise InputError(f"{path} must map each value to a list, as in `cheap: [low price]`.")
    return dict(table)


def run(args: argparse.Namespace) -> int:
    from ..evaluation.system_outputs import read_items
    from ..evaluation.system_scores import report

    synonyms = read_synonyms(args.synonyms) if args.synonyms else None
    items = read_items(args.outputs, args.gold)
    against = read_items(args.against, args.gold) if args.against else None
    print(json.dumps(report(items, against, args.protocol, synonyms, abs(args.seed)), indent=2))
    return 0
