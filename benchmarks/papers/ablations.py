"""Table 6, in the paper's biased setting: each department has one voice only."""

import json
from functools import partial
from pathlib import Path

from modeling_styled2t.configuration_styled2t import ABLATIONS

from .copy_scores import NO_DROPOUT, copy_measures, spelt, summary, written
from .corpus import FILE, PAIRED, splits
from .workspace import Job, Result, Workspace

_STEPS = 600


def _run(ablation: str | None, name: str, space: Workspace) -> Result:
    """Only the voices that a test product's department was never trained in are scored."""
    products = [json.loads(line) for line in Path(FILE).read_text("utf-8").splitlines()]
    voices, departments = list(products[0]["texts"]), sorted({p["department"] for p in products})
    seen = {p["id"]: voices[departments.index(p["department"]) % len(voices)] for p in products}
    biased = (
        p | {"texts": {seen[p["id"]]: p["texts"][seen[p["id"]]]}}
        for p in products
        if p["split"] == "train"
    )
    pipe, budget = space.train(
        "styled2t",
        name,
        data=[space.write_rows(f"{name}-data", biased)],
        start=space.bart(shallow=True, texts=spelt(splits()["train"], splits()["test"])),
        ablation=ablation,
        model=NO_DROPOUT | {"style_layers": 1},
        steps=_STEPS,
        pseudo_start=0.4,
        pseudo_every=5,
    )
    rows = space.few([row for row in splits()["test"] if row.style != seen[row.id]])
    texts, _ = space.texts(name, partial(written, pipe, rows))
    log = json.loads((space.work / name / "training_log.json").read_text("utf-8"))["log"]
    pseudo = {
        key: sum(line.get(f"pseudo_{key}", 0) for line in log) for key in ("made", "accepted")
    }
    return summary(copy_measures(texts, rows, splits()["train"]), PAIRED) | {
        "budget": budget,
        "pseudo": pseudo,
    }


_VARIANTS = {(ablation or "full").replace("/", ""): ablation for ablation in (None, *ABLATIONS)}
JOBS: dict[str, Job] = {
    f"by-department/{name}": partial(_run, ablation, f"by-department-{name}")
    for name, ablation in _VARIANTS.items()
}
