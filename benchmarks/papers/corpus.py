"""StyleD2T beside its alternatives, on our corpus (the paper's Tables 3 and 5)."""

import random
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from datasets_scripts.product_copy.samples import CORPUS
from datasets_scripts.product_copy.triplets import Triplet, by_style
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t.text_pairs import attribute_name, flag_value, is_title

from . import prompted
from .copy_scores import NO_DROPOUT, copy_measures, spelt, summary, written
from .plain_bart import PlainBart
from .workspace import SEED, Job, Result, Workspace, together

FILE = str(CORPUS / "product_voices.jsonl")
STEPS, BATCH_SIZE = 1000, 8  # two passes
PAIRED = ("faithful", "style_accuracy", "both", "coverage", "rouge_l")
_RATED = 40  # texts that are kept with the result, for blind reading
_FRAMES = {
    "formal": ("The {} is available.", " Its {} is {}."),
    "casual": ("Check out the {}!", " You'll love that its {} is {}!"),
    "luxury": ("Discover the quiet elegance of the {}.", " Its {}, {}, lends a refined grace."),
    "concise": ("{}.", " {}: {}."),
}
System = Callable[[Workspace, list[Triplet]], tuple[Callable[[], list[str]], Result]]


@cache
def splits() -> dict[str, list[Triplet]]:
    return load_triplets([FILE])


def listed(row: Triplet) -> str:
    return " | ".join(f"{attribute_name(name)}: {value}" for name, value in row.data)


def _start(space: Workspace) -> str:
    """Every trained system's BART. Its vocabulary also holds what the baselines' inputs add."""
    return space.bart(texts=[*spelt(splits()["train"], splits()["test"]), *_FRAMES, "|"])


def _voice_by_voice(
    write: Callable[[str, list[Triplet]], list[str]], rows: list[Triplet]
) -> list[str]:
    texts = {style: iter(write(style, own)) for style, own in by_style(rows).items()}
    return [next(texts[row.style]) for row in rows]


def guarded(pipe: Any, rows: list[Triplet], part: str = "text", **options: Any) -> list[str]:
    """As the command line writes: each voice is asked for by name."""

    def write(style: str, own: list[Triplet]) -> list[str]:
        return [result[part] for result in pipe([row.data for row in own], style=style, **options)]

    return _voice_by_voice(write, rows)


def _ours(
    space: Workspace, rows: list[Triplet], guard: bool, strength: float = 1
) -> tuple[Callable[[], list[str]], Result]:
    settings: Result = {"per_style": BATCH_SIZE // 4, "steps": STEPS}
    settings["model"] = NO_DROPOUT
    pipe, budget = space.train(
        "styled2t", "corpus-ours", data=[FILE], start=_start(space), **settings
    )
    pipe.model.config.style_strength = strength
    return partial(guarded if guard else written, pipe, rows), budget


def _paper(space: Workspace, rows: list[Triplet]) -> tuple[Callable[[], list[str]], Result]:
    """The paper's model. LoRA, the rate and the pace of pseudo triplets are ours."""
    settings: Result = {
        "lora_rank": 32,
        "learning_rate": 8e-4,
        "decay": True,
        "per_style": BATCH_SIZE // 4,
    }
    settings |= {
        "pseudo_start": 0.5,
        "pseudo_every": 40,
        "pseudo_length": [8, 160],
        "pseudo_perplexity": 1e3,
    }
    pipe, budget = space.train(
        "styled2t",
        "corpus-paper",
        "styled2t-paper.yaml",
        data=[FILE],
        start=_start(space),
        steps=STEPS,
        **settings,
    )
    return partial(written, pipe, rows), budget


def _style_token(space: Workspace, rows: list[Triplet]) -> tuple[Callable[[], list[str]], Result]:
    pairs = [(f"{row.style} | {listed(row)}", row.target) for row in splits()["train"]]
    bart = PlainBart(space, _start(space), "corpus-style-token", pairs, STEPS, BATCH_SIZE)
    return partial(bart, [f"{row.style} | {listed(row)}" for row in rows]), bart.budget


def _two_stages(space: Workspace, rows: list[Triplet]) -> tuple[Callable[[], list[str]], Result]:
    """One BART writes formal text and another restyles it. They share the budget."""
    train = splits()["train"]
    formal = {row.id: row for row in train if row.style == "formal"}
    writing = [(listed(row), row.target) for row in formal.values()]
    restyling = [
        (f"{r.style} | {formal[r.id].target}", r.target) for r in train if r.style != "formal"
    ]
    writer = PlainBart(space, _start(space), "corpus-writer", writing, STEPS // 3, BATCH_SIZE)
    styler = PlainBart(
        space, _start(space), "corpus-restyler", restyling, STEPS - STEPS // 3, BATCH_SIZE
    )

    def write() -> list[str]:
        both = list(zip(rows, writer(list(map(listed, rows))), strict=True))
        styled = iter(
            styler([f"{row.style} | {text}" for row, text in both if row.style != "formal"])
        )
        return [text if row.style == "formal" else next(styled) for row, text in both]

    return write, together(writer.budget, styler.budget)


def _prompted(space: Workspace, rows: list[Triplet]) -> tuple[Callable[[], list[str]], Result]:
    rng, styles = random.Random(SEED), by_style(splits()["train"])
    task = "Write a short product description in a {} voice. State every fact, and add none."

    def write(style: str, own: list[Triplet]) -> list[str]:
        examples = [(listed(e), e.target) for e in rng.sample(styles[style], 3)]
        return prompted.answers(task.format(style), examples, list(map(listed, own)), 120)

    return partial(_voice_by_voice, write, rows), {}


def _filled_in(row: Triplet) -> str:
    opening, sentence = _FRAMES[row.style]
    title = next((pair for pair in row.data if is_title(pair[0])), None)
    text = opening.format(title[1] if title else "product")
    for name, value in (pair for pair in row.data if pair != title):
        flag, name = flag_value(value), attribute_name(name)
        text += (
            sentence.format(name, value)
            if flag is None
            else f" {name.capitalize()}: {'yes' if flag else 'no'}."
        )
    return text


def _template(space: Workspace, rows: list[Triplet]) -> tuple[Callable[[], list[str]], Result]:
    return lambda: list(map(_filled_in, rows)), {}


def _run(name: str, system: System, space: Workspace) -> Result:
    rows = space.few(splits()["test"], 7)
    write, budget = system(space, rows)
    texts, seconds = space.texts(f"corpus-{name}", write)
    found = copy_measures(texts, rows, splits()["train"])
    rated = random.Random(SEED).sample(range(len(rows)), min(_RATED, len(rows)))
    sample = {f"{rows[at].id} {rows[at].style}": texts[at] for at in rated}
    return summary(found, PAIRED) | {"seconds_a_text": seconds, "budget": budget, "sample": sample}


_SYSTEMS: dict[str, System] = {
    "ours": partial(_ours, guard=True),
    "ours-unguarded": partial(_ours, guard=False),
    "ours-stronger": partial(_ours, guard=True, strength=2),
    "paper": _paper,
    "style-token": _style_token,
    "write-then-restyle": _two_stages,
    "prompted": _prompted,
    "template": _template,
    "references": lambda space, rows: (lambda: [row.target for row in rows], {}),
}
JOBS: dict[str, Job] = {f"corpus/{name}": partial(_run, name, s) for name, s in _SYSTEMS.items()}
