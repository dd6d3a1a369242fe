"""Table 6, in the paper's biased setting: each department, or each product, has one voice only."""

import json
import random
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import tonewright
from modeling_styled2t.configuration_styled2t import ABLATIONS
from tonewright.evaluation.measures import Measure

from .copy_scores import NO_DROPOUT, copy_measures, spelt, summary, written
from .corpus import FILE, PAIRED, splits
from .workspace import Job, Result, Workspace

_STEPS = 600
_SEEDS = (0, 1, 2)
_EVERY = 15  # of the training products, one in so many is asked for again


def _products() -> list[dict[str, Any]]:
    return [json.loads(line) for line in Path(FILE).read_text("utf-8").splitlines()]


def _train(
    space: Workspace, name: str, seen: dict[str, str], **settings: Any
) -> tuple[Any, Result, Counter[str]]:
    """A model that has `seen` each product in one voice, its budget, and its pseudo triplets."""
    biased = (
        p | {"texts": {seen[p["id"]]: p["texts"][seen[p["id"]]]}}
        for p in _products()
        if p["split"] == "train"
    )
    pipe, budget = space.train(
        "styled2t",
        name,
        data=[space.write_rows(f"{name}-data", biased)],
        start=space.bart(shallow=True, texts=spelt(splits()["train"], splits()["test"])),
        model=NO_DROPOUT | {"style_layers": 1},
        steps=_STEPS,
        **settings,
    )
    pseudo = Counter[str](made=0, accepted=0)
    for line in json.loads((space.work / name / "training_log.json").read_text("utf-8"))["log"]:
        pseudo.update({k.removeprefix("pseudo_"): n for k, n in line.items() if k[:6] == "pseudo"})
    return pipe, budget, pseudo


def _by_department(ablation: str | None, name: str, space: Workspace, **pace: Any) -> Result:
    """Only the voices that a test product's department was never trained in are scored."""
    products = _products()
    voices, departments = list(products[0]["texts"]), sorted({p["department"] for p in products})
    seen = {p["id"]: voices[departments.index(p["department"]) % len(voices)] for p in products}
    pace = {"pseudo_start": 0.4, "pseudo_every": 5} | pace
    pipe, budget, pseudo = _train(space, name, seen, ablation=ablation, **pace)
    rows = space.few([row for row in splits()["test"] if row.style != seen[row.id]])
    texts, _ = space.texts(name, partial(written, pipe, rows))
    found = copy_measures(texts, rows, splits()["train"])
    return summary(found, PAIRED) | {"budget": budget, "pseudo": dict(pseudo)}


def _one_voice_each(
    ablation: str | None, name: str, seed: int, space: Workspace
) -> tuple[dict[str, str], Any, Result, Counter[str]]:
    """The voice that each product is seen in, drawn at random, and `_train`'s result."""
    rng = random.Random(seed)
    seen = {p["id"]: rng.choice(list(p["texts"])) for p in _products()}
    settings = {"ablation": ablation, "seed": seed, "pseudo_start": 0, "pseudo_every": 1}
    return seen, *_train(space, f"{name}-{seed}", seen, **settings)


def _by_product(ablation: str | None, name: str, space: Workspace) -> Result:
    """Pseudo triplets at every step, as in the paper. A text's score is its mean over the seeds.

    `pseudo` counts those that passed each condition of Eq. 17, which shows what holds them back.
    """
    rows, runs, minutes, pseudo = space.few(splits()["test"]), [], 0.0, Counter[str]()
    for seed in _SEEDS:
        _, pipe, budget, counts = _one_voice_each(ablation, name, seed, space)
        texts, _ = space.texts(f"{name}-{seed}", partial(written, pipe, rows))
        runs.append(copy_measures(texts, rows, splits()["train"]))
        minutes += budget["minutes"]
        pseudo.update(counts)
    means = {
        key: Measure.mean_of(list(np.mean([run[key].statistics[:, 0] for run in runs], axis=0)))
        for key in PAIRED
    }
    return summary(means, PAIRED) | {
        "budget": {"steps": budget["steps"], "minutes": round(minutes, 1)},
        "both_by_seed": " / ".join(f"{run['both'].score:.1f}" for run in runs),
        "by_seed": [{key: round(run[key].score, 2) for key in PAIRED} for run in runs],
        "pseudo": dict(pseudo),
    }


def _bias(space: Workspace) -> Result:
    """Whether there is a bias to remove: with no pseudo triplets, a training product is asked for
    in the voices that it was not seen in."""
    train = splits()["train"]
    judge = tonewright.load_metric("style_accuracy")
    judge.fit([row.target for row in train], [row.style for row in train])
    ids, name = set(list(dict.fromkeys(row.id for row in train))[::_EVERY]), "by-product-wo-Pseudo"
    right, as_seen = list[bool](), list[bool]()
    for seed in _SEEDS:
        seen, pipe, *_ = _one_voice_each("w/o-Pseudo", name, seed, space)
        rows = space.few([row for row in train if row.id in ids and row.style != seen[row.id]])
        texts, _ = space.texts(f"{name}-{seed}-bias", partial(written, pipe, rows))
        for row, taken in zip(rows, judge.predict(texts), strict=True):
            right.append(taken == row.style)
            as_seen += [taken == seen[row.id]] * (taken != row.style)
    found = summary({"style_accuracy": Measure.mean_of(right)})
    return found | {"misses": len(as_seen), "in_the_seen_voice": sum(as_seen)}


_VARIANTS = {(ablation or "full").replace("/", ""): ablation for ablation in (None, *ABLATIONS)}
JOBS: dict[str, Job] = {
    f"by-department/{name}": partial(_by_department, ablation, f"by-department-{name}")
    for name, ablation in _VARIANTS.items()
}
JOBS |= {
    f"by-product/{name}": partial(_by_product, _VARIANTS[name], f"by-product-{name}")
    for name in ("full", "wo-Pseudo")
}
JOBS["pseudo-bias/wo-Pseudo"] = _bias
JOBS |= {
    f"pseudo-department/{name}": partial(
        _by_department, _VARIANTS[name], f"pseudo-department-{name}", pseudo_start=0, pseudo_every=1
    )
    for name in ("full", "wo-Pseudo")
}
