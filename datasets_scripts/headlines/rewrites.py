"""From texts in a style to the paper's pseudo-parallel pairs (section 3.2)."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from networkx.utils import UnionFind

from modeling_dhst.categories import category_of, open_category
from modeling_dhst.guard_review import Rules, review
from modeling_dhst.structures import Tagger, structure
from tonewright_io.errors import InputError

from ..sources import SPLITS, draw_splits
from .destyle import are_sentences, destyle
from .engagement import style_score, within_outlets
from .style_corpus import Example

_STYLE_INPUTS = 5
_FEWEST_SCORED = 5  # headlines with engagement, for a structure to have a score of its own


@dataclass(frozen=True)
class PairSettings:
    """The fields are described in docs/training.md."""

    column: str | None = None
    engagement: str | None = None
    min_percentile: float = 20.0
    max_words: int = 22
    min_count: int = 10
    back_off: bool = False
    paraphraser: str | None = None
    prompt: str = "{}"
    scorer: str = "FacebookAI/roberta-base"
    max_headlines: int | None = None
    checked: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.min_percentile < 100:
            raise InputError(f"min_percentile lies from 0 to below 100, not {self.min_percentile}.")
        if self.min_count < 2:
            raise InputError(
                "min_count must be 2 or more: a headline is never its own style input."
            )


@dataclass(frozen=True)
class Rewrite:
    id: str
    content: str
    target: str
    structure: str  # the target's
    category: str  # its structure, or the open category that holds it
    style_inputs: list[str]  # training targets of the same category
    style_score: float | None  # Eq. 10 for the category, before it is normalised
    # Not in the repr, so that a run begun before these fields existed has the same data hash.
    summary: str = field(default="", repr=False)
    cut: int = field(default=0, repr=False)  # characters saved, if the target is a shortening


def make_rewrites(
    examples: Sequence[Example], settings: PairSettings, tagger: Tagger | None = None
) -> tuple[dict[str, list[Rewrite]], Counter[str]]:
    """Rows by split, and a count of everything left out, by reason."""
    dropped: Counter[str] = Counter()
    structure_of = cache(partial(structure, tagger=tagger))
    wanted = _filtered(within_outlets(examples, settings.min_percentile), settings, dropped)
    pairs = _with_content(wanted, settings, dropped)
    if settings.checked:
        rules = Rules(tagger=tagger)
        passed = [
            p
            for p in pairs
            if not review(str(p.plain), p.text, (), rules, p.summary, p.shortened).faults
        ]
        dropped["pairs that the guard rejects"] = len(pairs) - len(passed)
        pairs = passed
    splits = _split(pairs, settings.seed, dropped)
    known = _categories(map(structure_of, {pair.text for pair in splits["train"]}), settings)
    engagement = defaultdict(list)
    held_out = {pair.text for name in SPLITS[1:] for pair in splits[name]}
    for example in wanted:
        if example.engagement is not None and example.text not in held_out:
            engagement[category_of(structure_of(example.text), known)].append(example.engagement)
    scores = {name: style_score(a) for name, a in engagement.items() if len(a) >= _FEWEST_SCORED}
    rows: dict[str, list[Rewrite]] = defaultdict(list)
    for split, pair in ((name, pair) for name in SPLITS for pair in splits[name]):
        own = structure_of(pair.text)
        if category := category_of(own, known):
            row = Rewrite(
                pair.id, str(pair.plain), pair.text, own, category, [], scores.get(category)
            )
            cut = max(len(row.content) - len(row.target), 1) if pair.shortened else 0
            rows[split].append(replace(row, summary=pair.summary, cut=cut))
        else:
            dropped[f"pairs in a structure of under {settings.min_count} training headlines"] += 1
    return _with_style_inputs(dict(rows), settings.seed), +dropped


def _filtered(
    examples: Sequence[Example], settings: PairSettings, dropped: Counter[str]
) -> list[Example]:
    kept: dict[tuple[str, str | None], Example] = {}
    for example in sorted(examples, key=lambda e: -SPLITS.index(e.split or "train")):
        words, key = len(example.text.split()), (example.text.lower(), example.plain)
        if example.unwanted:
            dropped[example.unwanted] += 1
        elif words < 2:
            dropped["headlines of under 2 words"] += 1
        elif words > settings.max_words:
            dropped[f"headlines of over {settings.max_words} words"] += 1
        elif key in kept:
            dropped["repeated headlines"] += 1
        else:
            kept[key] = example
    return list(kept.values())


def _with_content(
    examples: Sequence[Example], settings: PairSettings, dropped: Counter[str]
) -> list[Example]:
    """A copy of an example for each of its content inputs."""
    alone = [example for example in examples if example.plain is None]
    sentences = are_sentences([example.text for example in alone])
    if settings.max_headlines is not None and len(alone) > settings.max_headlines:
        dropped["headlines beyond max_headlines"] = len(alone) - settings.max_headlines
        alone = random.Random(settings.seed).sample(alone, settings.max_headlines)
    if settings.paraphraser and alone:
        from .paraphrase import Paraphraser  # it imports torch

        paraphrase = Paraphraser(settings.paraphraser, settings.prompt, settings.scorer)
        contents = paraphrase([example.text for example in alone])
        reason = "headlines with no paraphrase of BERTScore 0.75 to 0.95"
    else:
        plains = [(destyle(example.text, sentences), example.text) for example in alone]
        contents = [
            [plain] if plain.lower() not in ("", text.lower()) else [] for plain, text in plains
        ]
        reason = "headlines with no style that the destyler can remove"
    dropped[reason] = contents.count([])
    made = zip(alone, contents, strict=True)
    pairs = [replace(example, plain=plain) for example, plains in made for plain in plains]
    return [example for example in examples if example.plain is not None] + pairs


def _split(pairs: Sequence[Example], seed: int, dropped: Counter[str]) -> dict[str, list[Example]]:
    """Pairs that share a text, on either side, are one story and stay together."""
    same = UnionFind()
    for pair in pairs:
        same.union(pair.text.lower(), str(pair.plain).lower())
    story_of = {text: min(group) for group in same.to_sets() for text in group}
    split_of = draw_splits([(story_of[pair.text.lower()], pair.split) for pair in pairs], seed)
    splits: dict[str, list[Example]] = {name: [] for name in SPLITS}
    for pair in pairs:
        split = split_of[story_of[pair.text.lower()]]
        if pair.split in (None, split):
            splits[split].append(pair)
        else:
            dropped[f"{pair.split} pairs of a story that a later split also has"] += 1
    return splits


def _categories(structures: Iterable[str], settings: PairSettings) -> set[str]:
    counts = Counter(filter(None, structures))
    if settings.back_off:
        counts += Counter(
            open_category(s) for s in counts.elements() if counts[s] < settings.min_count
        )
    return {name for name, count in counts.items() if count >= settings.min_count}


def targets_by_category(rows: Sequence[Rewrite]) -> dict[str, list[str]]:
    targets: dict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        targets[row.category][row.target] = None
    return {category: list(distinct) for category, distinct in targets.items()}


def draw_style_inputs(
    row: Rewrite, targets: Sequence[str], count: int, rng: random.Random
) -> list[str]:
    """Sample other headlines of the row's category, or its own target if there is no other."""
    drawn = rng.sample(targets, min(count + 1, len(targets)))
    return [text for text in drawn if text != row.target][:count] or drawn


def _with_style_inputs(splits: dict[str, list[Rewrite]], seed: int) -> dict[str, list[Rewrite]]:
    targets, rng = targets_by_category(splits.get("train", [])), random.Random(seed)
    return {
        name: [
            replace(r, style_inputs=draw_style_inputs(r, targets[r.category], _STYLE_INPUTS, rng))
            for r in rows
        ]
        for name, rows in splits.items()
    }
