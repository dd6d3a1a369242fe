"""E2E and PersonageNLG, beside the outputs that their systems' authors published."""

import csv
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from datasets_scripts.samples import read_samples
from datasets_scripts.triplets import Triplet, by_style, draw_reference
from modeling_styled2t.mentions import mentions, occurrences
from modeling_styled2t.pairs import Pair, flag_value
from tonewright.cli.score import read_synonyms
from tonewright.scorer.items import Item, read_items
from tonewright.scorer.measures import Measure, measures

from .copy_scores import NO_DROPOUT, copy_measures, spelt, summary, written
from .workspace import SEED, Job, Result, Workspace

SYNONYMS = read_synonyms(str(Path(__file__).with_name("restaurant_synonyms.yaml")))
_CLOSED = ("eatType", "food", "area")  # a value of these that the input lacks is a wrong fact
_KIDS = re.compile(r"(?i)\b(?:kids?|child|children)([ -]friendly)")


@cache
def _rows(path: Path) -> list[Triplet]:
    return [
        Triplet(str(n), s.pairs, "", s.text, s.style, []) for n, s in enumerate(read_samples(path))
    ]


def _family(text: str) -> str:
    """So that the rules for yes/no facts read "isn't very kid friendly" too."""
    return _KIDS.sub(r"family\1", text)


def _fact_measures(
    texts: Sequence[str], inputs: Sequence[Sequence[Pair]], train: list[Triplet]
) -> dict[str, Measure]:
    """Coverage, and the shares of texts with a fact missed and with a wrong one."""
    items = [Item(_family(text), pairs) for text, pairs in zip(texts, inputs, strict=True)]
    coverage = measures(items, None, SYNONYMS)[0]["coverage"]
    known = {
        pair for row in train for pair in row.data if pair[0] in _CLOSED and pair[1] != "restaurant"
    }

    def is_wrong(item: Item) -> bool:
        given = " ".join(value for _, value in item.pairs)
        others = [v for _, v in known if occurrences(item.text, v) and not occurrences(given, v)]
        flags = [
            (n, "no" if flag_value(v) else "yes")
            for n, v in item.pairs
            if flag_value(v) is not None
        ]
        return bool(others) or any(mentions(item.text, flags))

    missed = Measure.mean_of(list(coverage.statistics[:, 0] < 1))
    return {
        "coverage": coverage,
        "missed": missed,
        "wrong": Measure.mean_of(list(map(is_wrong, items))),
    }


def _training_file(space: Workspace, name: str, rows: Sequence[Triplet]) -> str:
    lines = ({"pairs": r.data, "text": r.target, "style": r.style, "split": "train"} for r in rows)
    return space.write_rows(name, lines)


def _referenced(rows: Sequence[Triplet], train: list[Triplet]) -> list[Triplet]:
    rng, styles = random.Random(SEED), by_style(train)
    return [replace(row, reference=draw_reference(row, styles[row.style], rng)) for row in rows]


def _e2e(system: str, space: Workspace) -> Result:
    folder, budget = space.data / "e2e", Result()
    train = _rows(folder / "trainset.csv")
    published = folder / f"outputs_{'tgen' if system == 'ours' else system}.tsv"
    items = space.few(read_items(published, folder / "testset_w_refs.csv"))
    if system == "ours":
        facts = _fact_measures([row.target for row in train], [row.data for row in train], train)
        faults = facts["missed"].statistics[:, 0] + facts["wrong"].statistics[:, 0]
        clean = [row for row, count in zip(train, faults, strict=True) if not count]
        data = _training_file(space, "e2e-data", space.few(clean, 200))
        settings: Result = {
            "model": NO_DROPOUT | {"style_source": "learnable"},
            "per_style": 16,
            "swap_rate": 0,
        }
        rows = [Triplet("", list(item.pairs), "", "", train[0].style, []) for item in items]
        start = space.bart(texts=spelt(train, rows))
        pipe, budget = space.train(
            "styled2t", "e2e", data=[data], start=start, steps=1000, **settings
        )
        texts, _ = space.texts("e2e", partial(written, pipe, rows, num_beams=5, max_length=90))
        items = [replace(item, text=text) for item, text in zip(items, texts, strict=True)]
    found = {
        name: measure
        for name, measure in measures(items, "e2e")[0].items()
        if name in ("bleu", "rouge_l")
    }
    found |= _fact_measures([item.text for item in items], [item.pairs for item in items], train)
    return summary(found) | {"budget": budget}


def _alike(text: str) -> str:
    """As FVN's outputs are: in lower case, with clitics and punctuation set apart."""
    spaced = re.sub(r"(n't|'(?:s|m|re|ve|ll|d)\b|\.+|[,!?])", r" \1 ", text.lower())
    return " ".join(spaced.split())


def _personage(system: str, space: Workspace) -> Result:
    folder, budget = space.data / "personage", Result()
    train = random.Random(SEED).sample(_rows(folder / "train.csv"), 20_000)
    test = _rows(folder / "test.csv")
    if system == "ours":
        data = _training_file(space, "personage-data", space.few(train, 200))
        settings: Result = {
            "model": NO_DROPOUT,
            "per_style": 2,
            "swap_rate": 0,
            "pseudo_every": 200,
        }
        start = space.bart(texts=spelt(train, test))
        pipe, budget = space.train(
            "styled2t", "personage", data=[data], start=start, steps=1500, **settings
        )
        test = space.few(test)
        texts, _ = space.texts(
            "personage", partial(written, pipe, _referenced(test, train), max_length=120)
        )
    else:
        outputs = defaultdict(list)
        with (folder / "fvn_outputs.csv").open(encoding="utf-8", newline="") as stream:
            for line in csv.DictReader(stream):
                outputs[re.sub(r"\W", "", line["ground_truth"].lower())].append(line["FVN"])
        texts = [outputs[re.sub(r"\W", "", row.target.lower())].pop(0) for row in test]
    gold, known = (
        [replace(row, target=_alike(row.target)) for row in part] for part in (test, train)
    )
    found = copy_measures(list(map(_alike, texts)), gold, known)
    found = {name: found[name] for name in ("bleu", "rouge_l", "style_accuracy")}
    joined = [re.sub(r" (n't|'s)", r"\1", text) for text in texts]
    return summary(found | _fact_measures(joined, [row.data for row in test], train)) | {
        "budget": budget
    }


JOBS: dict[str, Job] = {f"e2e/{name}": partial(_e2e, name) for name in ("ours", "tgen", "slug")}
JOBS |= {f"personage/{name}": partial(_personage, name) for name in ("ours", "fvn")}
