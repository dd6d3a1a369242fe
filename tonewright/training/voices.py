"""Learning a shop's own voice: its training texts, its phrasebook, and a look at the result."""

import json
import random
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, repeat, zip_longest
from pathlib import Path

from datasets_scripts.product_copy.samples import CORPUS, UNNAMED, Sample, read_samples
from datasets_scripts.product_copy.shop_copy import (
    Description,
    as_sample,
    by_voice,
    descriptions_of,
)
from datasets_scripts.product_copy.shop_excerpts import Refiller, excerpts
from datasets_scripts.product_copy.shop_phrases import own_phrasebook
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.sources import data_files
from modeling_styled2t.phrasebook import Row
from modeling_styled2t.phrasebook_kinds import find_kind
from modeling_styled2t.pipeline_jobs import jobs_for
from modeling_styled2t.pipeline_options import Options
from modeling_styled2t.processing_styled2t import StyleD2TProcessor, own_phrasebook_file
from modeling_styled2t.text_pairs import title_of
from tonewright_io.descriptions.mining import mine_facts

from ..loading import load
from .recipe import StyleD2TRecipe
from .rehearsal import corpus_products

_TEXTS, _REFILLED_AN_EXCERPT = 1200, 5
_REFERENCE = 300  # characters
# About the least that gave a recognisable voice, in the runs of docs/voices.md.
_ENOUGH_DESCRIPTIONS, _ENOUGH_SENTENCES, _ENOUGH_STEPS = 20, 50, 100
_SHOWN, _COLUMN, _MOST_LINES = 3, 48, 14


@dataclass(frozen=True)
class Shop:
    """One voice's descriptions."""

    style: str
    learned: list[Description]
    held_out: list[Sample]

    def phrasebook(self, processor: StyleD2TProcessor) -> list[Row]:
        products, book = [d.sample.pairs for d in self.learned], processor.phrasebook
        tagged = processor.tagger(products, book) if processor.tagger else repeat(None)
        kinds = (
            find_kind(pairs, title_of(pairs), tags, book).entry
            for pairs, tags in zip(products, tagged, strict=False)
        )
        return own_phrasebook(self.learned, [kind.wording if kind else "" for kind in kinds], book)

    def references(self) -> list[Triplet]:
        """The start of each description as typed, so that `--reference` knows the shop's text."""
        texts = (textwrap.shorten(d.sample.text, _REFERENCE, placeholder="") for d in self.learned)
        own = [
            Triplet(str(at), [], "", text, self.style, []) for at, text in enumerate(texts) if text
        ]
        return list(islice(cycle(own), _TEXTS))

    def training_texts(self, processor: StyleD2TProcessor, seed: int) -> list[Triplet]:
        """Mostly the shop's frames around briefs such as the pipeline makes; else its own excerpts.

        A third of the briefs are of our corpus's products, so that the voice suits any goods.
        """
        rng, refill = random.Random(seed), Refiller(self.learned, self.style, seed)
        samples = [description.sample for description in self.learned]
        products = [s.pairs for s in samples]
        products += [[*s.pairs, *mine_facts(s.text, s.pairs)] for s in samples]
        chosen = rng.choices(products, k=2 * _TEXTS // 3) + corpus_products(_TEXTS // 3)
        rows = list[Triplet]()
        for at, product in enumerate(chosen):
            (job,) = jobs_for([product], Options(seed=at), self.style, processor)
            rows += filter(None, [refill([item.pair for item in job.brief], job.plural)])
        own = list(excerpts(self.learned, self.style))
        return rows + rng.sample(own, min(len(own), len(rows) // _REFILLED_AN_EXCERPT))


def read_shops(
    recipe: StyleD2TRecipe, splits: Mapping[str, Sequence[Triplet]], styles: Collection[str]
) -> list[Shop]:
    """Those of these voices that the recipe's catalogues give, divided as `splits` are."""
    files = [file for file in data_files(recipe.data, CORPUS) if file.suffix != ".parquet"]
    samples = [sample for file in files for sample in read_samples(file, recipe.style)]
    held = {row.target for split, rows in splits.items() if split != "train" for row in rows}
    shops = []
    for style, places in by_voice(samples).items():
        name = Path(recipe.output_dir).resolve().name if style == UNNAMED else style
        found = descriptions_of([samples[at] for at in places])
        is_held = [as_sample(d.sample, d.frames).text in held for d in found]
        learned = [d for d, out in zip(found, is_held, strict=True) if not out]
        held_out = [d.sample for d, out in zip(found, is_held, strict=True) if out]
        shops += [Shop(name, learned, held_out)] * (name in styles)
    return shops


def _side_by_side(left: str, right: str) -> Iterator[str]:
    def column(text: str) -> list[str]:
        lines = [line for part in text.splitlines() for line in textwrap.wrap(part, _COLUMN)]
        return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…"]

    for one, other in zip_longest(column(left), column(right), fillvalue=""):
        yield f"{one:<{_COLUMN}} | {other}".rstrip()


def shortfalls(shop: Shop, steps: int) -> Iterator[str]:
    """Says plainly when there was too little text or time."""
    sentences = sum(len(description.frames) for description in shop.learned)
    if len(shop.learned) < _ENOUGH_DESCRIPTIONS:
        yield (
            f"Too little text: {shop.style} had {len(shop.learned)} descriptions to learn from. "
            f"Give it {_ENOUGH_DESCRIPTIONS} or more."
        )
    elif sentences < _ENOUGH_SENTENCES:
        yield (
            f"Too little text: {shop.style}'s descriptions have only {sentences} sentences of "
            "their own, so the voice will be plain. Add descriptions in full sentences."
        )
    if steps < _ENOUGH_STEPS:
        yield (
            f"Too little time: {steps} steps were made, and a voice needs {_ENOUGH_STEPS} or more. "
            "Train again with more --minutes."
        )


def about_phrasebook(rows: Sequence[Row], path: Path) -> Iterator[str]:
    phrases = len(
        {one for row in rows if row.phrase and row.match for one in row.phrase.split(" / ")}
    )
    yield f"\n{path} holds {phrases} of the shop's own phrases. Read it, and edit it as you like."
    if unused := [row.phrase for row in rows if not row.match]:
        yield (
            "These are in many descriptions but not all, so no product gets them. To use one, "
            "put * or your product types in its match cell:"
        )
        yield from (f"  {sentence}" for sentence in unused)


def review(shops: Sequence[Shop], folder: str) -> Iterator[str]:
    """Lines that set held-out products' own texts beside the saved model's."""
    steps = json.loads((Path(folder) / "training_log.json").read_text("utf-8"))["steps"]
    pipe = load(folder)
    for shop in shops:
        for sample in random.Random(0).sample(shop.held_out, min(_SHOWN, len(shop.held_out))):
            facts = [*sample.pairs, *mine_facts(sample.text, sample.pairs)]
            yield f"\nNot trained on: {sample.pairs[0][1]}"
            yield from _side_by_side("The shop's text", f"The voice {shop.style}")
            yield from _side_by_side(sample.text, pipe(facts, style=shop.style)["text"])
        path = Path(folder) / own_phrasebook_file(shop.style)
        yield from about_phrasebook(pipe.processor.own_phrasebooks[shop.style], path)
        yield from shortfalls(shop, steps)
