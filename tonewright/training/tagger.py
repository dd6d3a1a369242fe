"""Trains the tagger that finds a product's kind and name, from labelled rows.

    python -m tonewright.training.tagger datasets_scripts/corpus/tagged phrasebook.csv -o FILE

One shop in twelve is held out, and the command prints how the tagger does on those.
"""

import argparse
import copy
import csv
import random
import zlib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling_styled2t.phrasebook import EVERY_TYPE, Entry, Phrasebook, key_of, read_rows
from modeling_styled2t.tagging_inputs import Field, compared, words_of
from modeling_styled2t.tagging_model import Tagger, WordEncoder
from modeling_styled2t.tagging_network import AisleLayer, Reading, gist
from modeling_styled2t.text_pairs import Pair

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_EPOCHS, _BATCH_SIZE, _AISLE_BATCH_SIZE = 5, 48, 256
_HELD_OUT, _FOLDS = 12, 5
# Shops sell more kinds than any phrasebook has. So a kind that only one row has is often hidden,
# which teaches the tagger when a broader kind will not do.
_HIDDEN = 0.4
_UNKNOWN = "?"


@dataclass(frozen=True)
class Example:
    shop: str
    title: str
    reading: Reading
    aisle: int
    kind: Entry | None
    has_kind: bool  # False if the row names a kind that the phrasebook lacks
    name: str
    plural: bool


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def _pairs(row: Mapping[str, str]) -> list[Pair]:
    others = (column.partition(": ")[::2] for column in row["other"].split("; "))
    pairs = [(name, row[name]) for name in ("title", "vendor", "type")]
    return [pair for pair in [*pairs, *others] if pair[1]]


def _without_its_kind(example: Example) -> Example:
    others = [c for c in example.reading.candidates if not _is_kind(c.entry, example.kind)]
    return replace(example, reading=replace(example.reading, candidates=compared(others)))


def labelled(rows: Sequence[Mapping[str, str]], book: Phrasebook, tagger: Tagger) -> list[Example]:
    products, examples = [words_of(_pairs(row)) for row in rows], []
    rng, uses = random.Random(0), Counter(key_of(row["kind"]) for row in rows)
    for row, words, vectors in zip(rows, products, tagger.encoder(products), strict=True):
        senses = book.uses.get(key := key_of(row["kind"]), ())
        kind = next((entry for entry in senses if entry.holds_in({row["family"]})), None)
        example = Example(
            row["shop"],
            row["title"],
            tagger.reading(words, vectors, book),
            [*tagger.aisles.names, _UNKNOWN].index(row["aisle"]),
            kind,
            bool(kind or not key),
            row["name"],
            row["plural"] == "1",
        )
        is_hidden = uses[key] == 1 and rng.random() < _HIDDEN
        examples.append(_without_its_kind(example) if is_hidden else example)
    return examples


def _is_kind(entry: Entry, kind: Entry | None) -> bool:
    return kind is not None and entry.is_row_of(kind)


def _is_broader(entry: Entry, kind: Entry | None) -> bool:
    key = key_of(entry.wording)
    return bool(kind and entry.holds_in(kind.families) and key_of(kind.wording)[-len(key) :] == key)


def _right_kinds(example: Example) -> list[int]:
    """Its own kind; else a broader one of the same family; else none, which is the last."""
    entries = list(enumerate(candidate.entry for candidate in example.reading.candidates))
    own = [at for at, entry in entries if _is_kind(entry, example.kind)]
    return own or [at for at, entry in entries if _is_broader(entry, example.kind)] or [-1]


def _right_span(example: Example, width: int) -> list[int]:
    if not example.name:
        return [-1]
    start = example.title.find(example.name)
    end = start + len(example.name)
    words = (w for w in example.reading.words if w.field == Field.TITLE)
    inside = [at for at, word in enumerate(words) if start <= word.start < end]
    return [inside[0] * width + inside[-1]] if inside else [-1]


def _surprise(log_chances: Tensor, right: Sequence[Sequence[int]]) -> Tensor:
    """[B]: minus the log of the chance of any right answer."""
    allowed = torch.zeros_like(log_chances, dtype=torch.bool)
    rows = [row for row, own in enumerate(right) for _ in own]
    allowed[rows, [at for own in right for at in own]] = True
    return -log_chances.masked_fill(~allowed, -1e5).logsumexp(1)


def _descend(
    module: nn.Module, loss: Callable[[Any], Tensor], batches: Sequence[Any], rate: float
) -> None:
    optimizer = torch.optim.AdamW(module.train().parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, len(batches), pct_start=0.1)
    for batch in batches:
        loss(batch).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    module.eval()


def _fit_aisles(layer: AisleLayer, gists: Tensor, right: Tensor) -> AisleLayer:
    """`right` [N, A + 1] marks the aisles that each row may be in."""

    def loss(rows: Tensor) -> Tensor:
        chances = layer(F.dropout(gists[rows], 0.2))
        return -chances.masked_fill(~right[rows], -1e5).logsumexp(1).mean()

    passes = (torch.randperm(len(gists)).split(_AISLE_BATCH_SIZE) for _ in range(_EPOCHS))
    _descend(layer, loss, [batch for batches in passes for batch in batches], 6e-3)
    return layer


def _names_as_titles(book: Phrasebook, tagger: Tagger) -> tuple[Tensor, Tensor]:
    """Gists and right aisles of the names that the phrasebook has in one sense only."""
    entries = [own[0] for key, own in book.uses.items() if len(own) == 1 and key[0] != EVERY_TYPE]
    entries = [entry for entry in entries if tagger.aisles.saying(set(), entry.families)]
    products = [words_of([("title", entry.wording.title())]) for entry in entries]
    vectors = tagger.encoder(products)
    right = torch.zeros(len(entries), len(tagger.aisles.names) + 1, dtype=torch.bool)
    for row, entry in enumerate(entries):
        right[row, tagger.aisles.saying(set(), entry.families)] = True
    readings = map(Reading, products, vectors, repeat(()))
    return torch.stack([gist(reading, tagger.aisles) for reading in readings]), right


def _fit_aisles_in_folds(tagger: Tagger, rows: Sequence[Example], book: Phrasebook) -> Tensor:
    """Fits the tagger's aisles. Returns each row's chances by a layer that has not seen its shop,
    from which the other layers learn how far to trust them."""
    final, names = tagger.network.aisles, _names_as_titles(book, tagger)
    gists = torch.stack([gist(row.reading, tagger.aisles) for row in rows])
    right = F.one_hot(
        torch.tensor([row.aisle for row in rows]), len(tagger.aisles.names) + 1
    ).bool()
    folds, chances = torch.tensor([_number(row) % _FOLDS for row in rows]), right.float()
    for fold in range(_FOLDS):
        seen = (
            torch.cat([a[folds != fold], b]) for a, b in zip((gists, right), names, strict=True)
        )
        layer = _fit_aisles(copy.deepcopy(final), *seen)
        chances[folds == fold] = layer(gists[folds == fold]).detach().exp()
    _fit_aisles(final, torch.cat([gists, names[0]]), torch.cat([right, names[1]]))
    return chances


def fit(tagger: Tagger, rows: Sequence[Example], book: Phrasebook, epochs: int) -> None:
    rng, chances = random.Random(0), _fit_aisles_in_folds(tagger, rows, book)
    kinds = list(map(_right_kinds, rows))

    def loss(places: list[int]) -> Tensor:
        examples = [rows[at] for at in places]
        scores = tagger.network([example.reading for example in examples], chances[places])
        width = max(len(example.reading.words) for example in examples)
        has_kind = torch.tensor([example.has_kind for example in examples])
        return (
            _surprise(scores.kinds, [kinds[at] for at in places]) * has_kind
            + _surprise(scores.spans, [_right_span(example, width) for example in examples])
            + _surprise(scores.plural, [[int(example.plural)] for example in examples])
        ).mean()

    batches: list[list[int]] = []
    for _ in range(epochs):
        order = sorted(
            range(len(rows)), key=lambda n: len(rows[n].reading.words) + 4 * rng.random()
        )
        starts = range(0, len(rows), _BATCH_SIZE)
        batches += [order[at : at + _BATCH_SIZE] for at in rng.sample(starts, len(starts))]
    _descend(tagger.network, loss, batches, 4e-3)


def measured(tagger: Tagger, rows: Sequence[Example]) -> dict[str, float]:
    """How often each tag is given, and how often it is then the label's."""
    found: dict[str, list[bool]] = {}
    for row in rows:
        tags = tagger.tags(row.title, row.reading)
        aisle = [*tagger.aisles.names, _UNKNOWN][row.aisle]
        is_kind = tags.kind and (_is_kind(tags.kind, row.kind) or _is_broader(tags.kind, row.kind))
        answers = {
            "kind": (tags.kind, is_kind),
            "aisle": (tags.aisle, tags.aisle == aisle),
            "family": (tags.family, tags.family == tagger.aisles.families.get(aisle)),
            "number": (tags.plural is not None, tags.plural == row.plural),
            "name": (True, (tags.name or "") == row.name),
        }
        for name, (given, is_right) in answers.items():
            found.setdefault(f"{name} given", []).append(bool(given))
            found.setdefault(f"{name} right", []).extend([bool(is_right)] * bool(given))
    return {name: round(fmean(values), 3) for name, values in found.items() if values}


def _number(example: Example) -> int:
    return zlib.crc32((example.shop or example.title).encode())


def is_held_out(example: Example) -> bool:
    return bool(example.shop) and _number(example) % _HELD_OUT == 0


def train(folder: Path, book: Phrasebook, encoder: str, epochs: int) -> tuple[Tagger, dict]:
    """`folder` holds `aisles.csv` and `products.csv`."""
    torch.manual_seed(0)
    aisles = {row["aisle"]: row["family"] for row in _table(folder / "aisles.csv")}
    reader = WordEncoder(encoder)
    tagger = Tagger(reader, reader([words_of([("title", "a")])])[0].shape[1], aisles)
    rows = labelled(_table(folder / "products.csv"), book, tagger)
    fit(tagger, [r for r in rows if not is_held_out(r)], book, epochs)
    return tagger, measured(tagger, [row for row in rows if is_held_out(row) and row.has_kind])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("phrasebook", type=Path)
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--epochs", type=int, default=_EPOCHS)
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    book = Phrasebook(read_rows(args.phrasebook))
    tagger, figures = train(args.folder, book, args.encoder, args.epochs)
    tagger.save(args.output, with_encoder=False)
    print(figures)


if __name__ == "__main__":
    main()
