"""D-HST beside its alternatives, with no supplied pairs (the paper's Tables 2, 5 and 6)."""

import random
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

import tonewright
from datasets_scripts.dhst_dataset import load_rewrites
from datasets_scripts.headlines.rewrites import PairSettings, Rewrite
from datasets_scripts.headlines.style_corpus import CORPUS, read_examples
from modeling_dhst.text_clutter import drop_clutter
from tonewright.evaluation.measures import Measure, measures
from tonewright.evaluation.system_outputs import Item
from tonewright_io.headlines import read_headlines

from . import prompted
from .copy_scores import NO_DROPOUT, summary
from .plain_bart import PlainBart
from .rewards import Rewards
from .workspace import SEED, Job, Result, Workspace

_STEPS, _BATCH_SIZE = 400, 16
_READ = 3000  # texts of the style that GPT-2 is fitted on
_SWEPT = 200  # headlines for each γ
_RATED = 40  # texts that are kept with the result, for blind reading
Rewriter = Callable[[Sequence[str]], list[str]]
System = Callable[[Workspace], tuple[Rewriter, Result]]


def facts_kept(source: str, text: str) -> bool:
    """A plain check that shares no code with the guard.

    Names are the capitalised words of a sentence-case source, and words with inner capitals.
    """
    numbers, negation = r"\d+(?:[.,]\d+)*", r"(?i)\b(?:not|no|never|without|cannot)\b|n['’]t\b"
    spelt = re.findall(r"\w+", source)
    sentence_case = sum(word.islower() and len(word) > 3 for word in spelt) >= 2
    names = [word for word in spelt[1:] if word[0].isupper() and sentence_case and len(word) > 3]
    names += [word for word in spelt if word[1:] != word[1:].lower()]
    return (
        sorted(re.findall(numbers, source)) == sorted(re.findall(numbers, text))
        and len(re.findall(negation, source)) == len(re.findall(negation, text))
        and {name.lower() for name in names} <= set(re.findall(r"\w+", text.lower()))
    )


def _titles(space: Workspace) -> list[str]:
    return [str(space.data / "headlines" / name) for name in ("medium.csv", "hacker_news.csv")]


def _pair_settings(space: Workspace) -> dict[str, Any]:
    return {"max_headlines": 1500 if space.quick else None, "seed": SEED}


@cache
def _pairs(space: Workspace) -> list[Rewrite]:
    return load_rewrites(_titles(space), PairSettings(back_off=True, **_pair_settings(space)))[
        "train"
    ]


def _sources(space: Workspace) -> list[str]:
    lines = read_headlines(space.data / "headlines" / "plain_tech_news.txt")
    return space.few([drop_clutter(line.text) for line in lines])


def _by_pipeline(pipe: Any, **options: Any) -> Rewriter:
    return lambda sources: [row["text"] for row in pipe(sources, **options)]


def _trained(space: Workspace, paper: bool) -> tuple[Any, Result]:
    """Both learn the destyler's pairs. The paper's gets LoRA and our rate, for the budget."""
    settings: Result = {
        "data": _titles(space),
        "start": space.bart(),
        "steps": _STEPS,
        "batch_size": _BATCH_SIZE,
    }
    settings |= {"pairs": _pair_settings(space) | {"back_off": not paper}}
    if not paper:
        return space.train("dhst", "headlines-ours", model=NO_DROPOUT, **settings)
    settings |= {"lora_rank": 32, "learning_rate": 8e-4, "trainer": {}}
    return space.train("dhst", "headlines-paper", "dhst-paper.yaml", **settings)


def _dhst(space: Workspace, paper: bool) -> tuple[Rewriter, Result]:
    pipe, budget = _trained(space, paper)
    return _by_pipeline(pipe), budget


def _rewarded(space: Workspace) -> tuple[Rewriter, Result]:
    pairs = [(row.content, row.target) for row in _pairs(space)]
    bart = PlainBart(
        space, space.bart(), "headlines-bart-r", pairs, _STEPS, _BATCH_SIZE, Rewards(pairs)
    )
    return partial(bart, max_length=64), bart.budget


def _prompted(space: Workspace) -> tuple[Rewriter, Result]:
    task = "Rewrite the headline so that it invites a click. Keep every fact, and add none."
    known = [
        (str(e.plain), e.text)
        for e in read_examples(CORPUS / "headline_rewrites.jsonl")
        if e.split == "train"
    ]
    return partial(prompted.answers, task, random.Random(SEED).sample(known, 3), limit=40), {}


def _perplexity(space: Workspace, texts: Sequence[str], style: Sequence[str], name: str) -> Measure:
    """Under a GPT-2 that has been fitted on texts of the style."""
    reader, folder = tonewright.load_metric("style_perplexity"), space.work / f"gpt2-{name}"
    if not (folder / "tokenizer.json").exists():
        sample = random.Random(SEED).sample(list(style), min(_READ, len(style)))
        reader.fit(space.few(sample), output_dir=str(folder))
    each = reader.compute(predictions=list(texts), model=str(folder))["per_text"]
    rows = np.array([[np.log(value), 1] for value in each])
    return Measure(rows, lambda sums: np.exp(sums[0] / sums[1]))  # the geometric mean


def _scored(
    space: Workspace, sources: Sequence[str], texts: Sequence[str], style: Sequence[str], name: str
) -> Result:
    found = measures(
        [Item(text, source=source) for source, text in zip(sources, texts, strict=True)], None
    )[0]
    found["facts_kept"] = Measure.mean_of(list(map(facts_kept, sources, texts)))
    return summary(found | {"perplexity": _perplexity(space, texts, style, name)})


def _compare(name: str, system: System, space: Workspace, count: int | None = None) -> Result:
    sources, (rewrite, budget) = _sources(space), system(space)
    sources = random.Random(SEED).sample(sources, min(count, len(sources))) if count else sources
    texts, seconds = space.texts(f"headlines-{name}", partial(rewrite, sources))
    style = [row.target for row in _pairs(space)]
    rated = random.Random(SEED).sample(range(len(sources)), min(_RATED, len(sources)))
    return _scored(space, sources, texts, style, "titles") | {
        "sample": {} if count else {sources[at]: texts[at] for at in rated},
        "seconds_a_text": seconds,
        "budget": budget,
    }


def _at_gamma(gamma: float, space: Workspace) -> tuple[Rewriter, Result]:
    """With the paper's inference, three sampled categories and no guard, which leaves γ its say."""
    pipe, budget = _trained(space, paper=False)
    pipe.model.config.update({"structure_temperature": 1.0, "varied_openings": False})
    return _by_pipeline(
        pipe, gamma=gamma, candidates=3, guard=False, ranker="FacebookAI/roberta-base"
    ), budget


def _control(space: Workspace) -> Result:
    """Table 5: one headline of our own in each of several structures."""
    pipe, source = (
        tonewright.load("headline-en"),
        "Norvane to recall 40,000 scooters after battery fires",
    )
    asked = ["QP NP ...", "QP VP ...", "PP NP ...", "NP VP ...", "PP NP VP NP", "QP NP VP NP PP NP"]
    results = {name: pipe(source, structure=name) for name in asked}
    return {
        "source": source,
        "examples": {name: r["text"] if r["changed"] else None for name, r in results.items()},
    }


def _formality(space: Workspace) -> Result:
    """Sentences rated informal are the style, and those rated most formal the test input."""
    files = sorted((space.data / "formality").glob("*.tsv"))
    settings: Result = {
        "model": NO_DROPOUT,
        "steps": _STEPS,
        "batch_size": _BATCH_SIZE,
        "pairs": {"seed": SEED},
    }
    pipe, budget = space.train(
        "dhst", "formality", data=list(map(str, files)), start=space.bart(), **settings
    )
    rated = [
        line.split("\t")
        for line in (space.data / "formality" / "answers.tsv")
        .read_text("utf-8", "replace")
        .splitlines()
    ]
    formal = [
        re.sub(r" (?=[.,!?;:]|n't|'s)", "", row[3])
        for row in rated
        if float(row[0]) >= 1 and len(row[3].split()) <= 22
    ]
    sources = space.few(random.Random(SEED).sample(formal, min(_SWEPT, len(formal))))
    texts, _ = space.texts("formality", partial(_by_pipeline(pipe, guard=False), sources))
    informal = [
        example.text for file in files for example in read_examples(file) if not example.unwanted
    ]
    return _scored(space, sources, texts, informal, "informal") | {"budget": budget}


_SYSTEMS: dict[str, System] = {
    "ours": partial(_dhst, paper=False),
    "paper": partial(_dhst, paper=True),
    "why-in-front": lambda space: (lambda sources: [f"Why {source}" for source in sources], {}),
    "bart-r": _rewarded,
    "prompted": _prompted,
    "starter": lambda space: (_by_pipeline(tonewright.load("headline-en", "fast")), {}),
}
JOBS: dict[str, Job] = {
    f"headlines/{name}": partial(_compare, name, s) for name, s in _SYSTEMS.items()
}
JOBS |= {
    f"gamma/{gamma}": partial(_compare, f"gamma-{gamma}", partial(_at_gamma, gamma), count=_SWEPT)
    for gamma in (0.0, 0.1, 0.3, 0.5, 1.0)
}
JOBS |= {"control/starter": _control, "formality/ours": _formality}
