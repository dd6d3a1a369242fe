"""E2E and PersonageNLG, beside the outputs that their systems' authors published."""

import csv
import math
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from datasets_scripts.product_copy.samples import read_samples
from datasets_scripts.product_copy.triplets import Triplet, by_style, draw_reference
from modeling_styled2t.text_mentions import mentions, occurrences
from modeling_styled2t.text_pairs import Pair, flag_value
from tonewright.cli.score import read_synonyms
from tonewright.evaluation.measures import Measure, measures
from tonewright.evaluation.system_outputs import Item, read_items

from .copy_scores import NO_DROPOUT, copy_measures, spelt, summary, written
from .workspace import SEED, Job, Result, Workspace, together

SYNONYMS = read_synonyms(str(Path(__file__).with_name("restaurant_synonyms.yaml")))
_CLOSED = ("eatType", "food", "area")  # a value of these that the input lacks is a wrong fact
_ORDER = (
    "name",
    "eatType",
    "food",
    "priceRange",
    "customer rating",
    "area",
    "familyFriendly",
    "near",
)
_LITERAL = ("name", "near", *_CLOSED)  # the others have more wordings than any table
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


def _mended(rows: Sequence[Triplet]) -> list[Triplet]:
    """Each input loses the facts that its text leaves out, and gains the closed ones it adds."""
    closed = sorted({pair for row in rows for pair in row.data if pair[0] in _CLOSED})
    alone = [Item(_family(row.target), [pair]) for row in rows for pair in row.data]
    stated = iter(measures(alone, None, SYNONYMS)[0]["coverage"].statistics[:, 0])
    mended = []
    for row in rows:
        pairs = [pair for pair in row.data if next(stated) or pair[0] not in _LITERAL]
        for name, value in closed:
            given = " ".join(value for _, value in pairs)
            unasked = name not in dict(pairs) and not occurrences(given, value)
            if unasked and occurrences(row.target, value):
                pairs.append((name, value))
        mended.append(replace(row, data=sorted(pairs, key=lambda pair: _ORDER.index(pair[0]))))
    return [row for row in mended if row.data]


def _e2e_model(
    space: Workspace, train: list[Triplet], rows: list[Triplet], system: str
) -> tuple[Any, Result]:
    """It learns the texts that match their inputs, perhaps once those have been mended.

    `all` learns every text, twice, with its mended input.
    """
    name, given = ("e2e", train) if system == "ours" else (f"e2e-{system}", _mended(train))
    if system != "all":
        facts = _fact_measures([row.target for row in given], [row.data for row in given], train)
        faults = facts["missed"].statistics[:, 0] + facts["wrong"].statistics[:, 0]
        given = [row for row, count in zip(given, faults, strict=True) if not count]
    size, steps = (32, math.ceil(2 * len(given) / 32)) if system == "all" else (16, 1000)
    return space.train(
        "styled2t",
        name,
        data=[_training_file(space, f"{name}-data", space.few(given, 200))],
        start=space.bart(texts=spelt(train, rows)),
        model=NO_DROPOUT | {"style_source": "learnable"},
        per_style=size,
        swap_rate=0,
        steps=steps,
    )


def _e2e(system: str, space: Workspace) -> Result:
    folder, budget = space.data / "e2e", Result()
    train, ours = _rows(folder / "trainset.csv"), system in ("ours", "mended", "all")
    published = folder / f"outputs_{'tgen' if ours else system}.tsv"
    items = space.few(read_items(published, folder / "testset_w_refs.csv"))
    if ours:
        rows = [Triplet("", list(item.pairs), "", "", train[0].style, []) for item in items]
        pipe, budget = _e2e_model(space, train, rows, system)
        write = partial(written, pipe, rows, num_beams=5, max_length=90)
        texts, _ = space.texts(f"e2e-{system}", write)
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


def _worded(row: Triplet) -> Triplet:
    """With prices as the texts word them. A gold plan has no place for a paraphrased fact."""
    words = {("priceRange", "high"): "expensive", ("priceRange", "moderate"): "moderately priced"}
    return replace(row, data=[(pair[0], words.get(pair, pair[1])) for pair in row.data])


def _personage_model(
    space: Workspace, train: list[Triplet], test: list[Triplet], longer: bool
) -> tuple[Any, Result]:
    """It learns a sample of the texts, and then perhaps those with the most facts, reworded."""
    train_on = partial(space.train, "styled2t", per_style=2, swap_rate=0, pseudo_every=200)
    pipe, budget = train_on(
        "personage",
        data=[_training_file(space, "personage-data", space.few(train, 200))],
        start=space.bart(shallow=True, texts=spelt(train, test)),
        model=NO_DROPOUT | {"style_layers": 1},
        steps=1500,
    )
    if not longer:
        return pipe, budget
    long = [row for row in _rows(space.data / "personage" / "train.csv") if len(row.data) >= 7]
    long = [replace(_worded(row), target=_family(row.target)) for row in long]
    pipe, more = train_on(
        "personage-longer",
        data=[_training_file(space, "personage-longer-data", space.few(long, 200))],
        start=str(space.work / "personage"),
        steps=400,
    )
    pipe.model.config.style_strength = 1.25
    return pipe, together(budget, more)


def _personage(system: str, space: Workspace) -> Result:
    folder, budget = space.data / "personage", Result()
    train = random.Random(SEED).sample(_rows(folder / "train.csv"), 20_000)
    test = _rows(folder / "test.csv")
    if system != "fvn":
        pipe, budget = _personage_model(space, train, test, longer=system == "long-inputs")
        test = space.few(test)
        asked = list(map(_worded, test)) if system == "long-inputs" else _referenced(test, train)
        texts, _ = space.texts(f"personage-{system}", partial(written, pipe, asked, max_length=120))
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


JOBS: dict[str, Job] = {
    f"e2e/{name}": partial(_e2e, name) for name in ("ours", "mended", "all", "tgen", "slug")
}
JOBS |= {f"personage/{name}": partial(_personage, name) for name in ("ours", "long-inputs", "fvn")}
