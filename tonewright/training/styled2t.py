"""Run a StyleD2T recipe from its data to a saved model."""

import logging
import sys
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from safetensors import SafetensorError
from transformers import set_seed

from datasets_scripts.product_copy.samples import UNNAMED
from datasets_scripts.product_copy.sentence_frames import NAMING, PHRASE
from datasets_scripts.product_copy.triplets import Triplet
from datasets_scripts.styled2t_dataset import load_triplets
from modeling_styled2t.configuration_styled2t import ABLATIONS
from modeling_styled2t.listing_attributes import standard_of
from modeling_styled2t.modeling_styled2t import StyleD2TModel
from modeling_styled2t.phrasebook import Phrasebook, read_rows
from modeling_styled2t.processing_styled2t import StyleD2TProcessor
from modeling_styled2t.ranking_model import Ranker
from modeling_styled2t.tagging_model import Tagger
from modeling_styled2t.text_pairs import KIND, USE, benefit_subject
from tonewright_io.errors import InputError

from ..checkpoints.adapters import base_of
from ..checkpoints.folders import model_type
from ..checkpoints.models import Opened, open_model
from ..evaluation.trainer_metrics import CopyMetrics
from . import runs, voices
from .batches import BalancedBatches
from .grounding import NameSwapper, without_rare_words
from .pseudo import fit_gate
from .recipe import StyleD2TRecipe
from .rehearsal import corpus_triplets, replayed
from .styled2t_trainer import StyleD2TTrainer

_MOST_STYLES = 32
_FEW_TEXTS = 10
_REFERENCES_IN_REHEARSAL = 0.4  # share of rows
_OF_AN_EARLIER_SHOP = 3  # rows a step; with one, its voice takes on the new shop's
_RATE_IN_REHEARSAL = 4e-4  # a higher one blurs the earlier voices
_ADJUSTABLE = (
    "_weight",
    "train_plan",
    "loss_unit",
    "centre_distance",
    "style_strength",
    "sampled_vocabulary",
)
_logger = logging.getLogger("tonewright")


def train(recipe: StyleD2TRecipe, resume: bool = False) -> list[str]:
    """Write the model to `output_dir`, and checkpoints to `output_dir.checkpoints` beside it.

    Returns the voices of the data.
    """
    checkpoints = runs.checkpoint_folder(recipe, resume)
    splits = _named(load_triplets(recipe.data, recipe.style, recipe.seed), recipe)
    styles = _styles(splits.get("train", []))
    set_seed(recipe.seed)
    opened = runs.with_lora(_starting_model(recipe, styles), recipe)
    _equip(opened.processor, recipe)
    if opened.processor.standard_attributes:
        others = set(opened.processor.own_attribute_styles) - set(styles)
        opened.processor.own_attribute_styles = sorted(
            others | _with_own_attributes(splits["train"])
        )

    shops = _shops(recipe, splits, opened.processor)
    splits = _with_shops_texts(splits, shops, opened.processor, recipe.seed)

    def encode(row: Triplet) -> object:
        return opened.processor(data=[row.data], reference=[row.reference], target=[row.target])

    runs.require_vocabulary(opened.processor.tokenizer, splits["train"])
    rows = runs.fitting(splits["train"], encode)
    known = [row for row in splits.get("validation", []) if row.style in styles]
    _keep_earlier_words(opened.processor, styles)
    opened.processor.fit(map(vars, rows), recipe.graph_min_products, recipe.graph_back_off)
    if recipe.own_words:
        opened.processor.voice_words = " ".join(sorted(recipe.own_words.split()))
    others = set(opened.processor.styles) - set(styles) if recipe.rehearse else set()
    rehearsed = corpus_triplets(others, opened.processor.standard_attributes)
    rehearsed += replayed(recipe.start, others & opened.processor.own_phrasebooks.keys())
    rehearsed = runs.fitting(rehearsed, encode)
    if rehearsed:
        opened.processor.varied_styles = sorted({*opened.processor.varied_styles, *styles})
        # Freeze the rehearsed styles' centres. Otherwise training can push them away from the new
        # style, into a region where the decoder writes nonsense.
        opened.model.style.held = sorted({opened.processor.style_id(r.style) for r in rehearsed})
    samples = [row for shop in shops for row in shop.references()]
    known = runs.fitting(known, encode)
    trainer = _trainer(recipe, opened, rows, rehearsed, samples, known, checkpoints)
    runs.check_same_run(trainer, recipe, rows)
    trainer.run(resume, recipe.int8)
    runs.save(opened, recipe, trainer, bool(rehearsed))
    if shops and trainer.is_world_process_zero():
        del trainer, opened
        print(*voices.review(shops, recipe.output_dir), sep="\n", file=sys.stderr)
    return styles


def _keep_earlier_words(processor: StyleD2TProcessor, styles: list[str]) -> None:
    earlier = dict.fromkeys(processor.styles, processor.voice_words) | processor.earlier_words
    processor.earlier_words = {style: own for style, own in earlier.items() if style not in styles}


def _shops(
    recipe: StyleD2TRecipe, splits: dict[str, list[Triplet]], processor: StyleD2TProcessor
) -> list[voices.Shop]:
    """The voices to learn from catalogues, on top of a model that uses a phrasebook."""
    if not processor.standard_attributes or model_type(recipe.start) != "styled2t":
        return []
    styles = {row.style for row in splits["train"]} - set(processor.own_attribute_styles)
    return voices.read_shops(recipe, splits, styles)


def _with_shops_texts(
    splits: dict[str, list[Triplet]],
    shops: list[voices.Shop],
    processor: StyleD2TProcessor,
    seed: int,
) -> dict[str, list[Triplet]]:
    """Gives each shop's voice its phrasebook, and short texts in place of whole descriptions."""
    for shop in shops:
        processor.own_phrasebooks[shop.style] = shop.phrasebook(processor)
        processor.varied_styles = sorted({*processor.varied_styles, shop.style})
        others = {n: [r for r in rows if r.style != shop.style] for n, rows in splits.items()}
        splits = others | {"train": others["train"] + shop.training_texts(processor, seed)}
    return splits


def _named(splits: dict[str, list[Triplet]], recipe: StyleD2TRecipe) -> dict[str, list[Triplet]]:
    """When adding to a trained model, name an unnamed style after the output folder."""
    if recipe.style or model_type(recipe.start) != "styled2t":
        return splits
    name = Path(recipe.output_dir).resolve().name
    return {
        split: [replace(row, style=name) if row.style == UNNAMED else row for row in rows]
        for split, rows in splits.items()
    }


def _styles(rows: list[Triplet]) -> list[str]:
    counts = Counter(row.style for row in rows)
    if not counts:
        raise InputError("The data has no training texts. Mark some rows with the split train.")
    if len(counts) > _MOST_STYLES:
        raise InputError(
            f"The data names {len(counts)} styles, and the most is {_MOST_STYLES}. If its style "
            "column describes the products, pass --style NAME to name the voice of all the texts."
        )
    for style, count in counts.items():
        if count < _FEW_TEXTS:
            _logger.warning(
                "The style %r has only %d text(s), too few to learn well.", style, count
            )
    return list(counts)


def _starting_model(recipe: StyleD2TRecipe, styles: list[str]) -> Opened:
    if recipe.ablation not in (None, *ABLATIONS):
        raise InputError(f"ablation is one of {', '.join(ABLATIONS)}, not {recipe.ablation!r}.")
    settings = recipe.model | ABLATIONS.get(recipe.ablation or "", {})
    if model_type(recipe.start) == "styled2t":
        opened = open_model(recipe.start)
        runs.adjust(opened, recipe.start, settings, _ADJUSTABLE)
        opened.model.add_styles(styles)
        opened.processor.styles = list(opened.model.config.styles or [])
        return opened
    model, tokenizer = runs.from_backbone(StyleD2TModel, recipe, settings | {"styles": styles})
    longest = model.config.max_position_embeddings
    processor = StyleD2TProcessor(tokenizer, styles, longest, recipe.mark_repeats)
    return Opened(model, processor, base=base_of(recipe.start, model))


def _equip(processor: StyleD2TProcessor, recipe: StyleD2TRecipe) -> None:
    """Apply the recipe's processor settings. Those left unset keep the starting model's values."""
    processor.layout = recipe.layout or processor.layout
    processor.standard_attributes |= recipe.standard_attributes
    try:
        if recipe.phrasebook:
            processor.phrasebook = Phrasebook(read_rows(recipe.phrasebook))
        if recipe.tagger:
            processor.tagger = Tagger.load(recipe.tagger)
        if recipe.ranker:
            processor.ranker = Ranker.load(recipe.ranker)
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(
            f"The recipe's phrasebook, tagger or ranker cannot be read: {error}"
        ) from error


def _with_own_attributes(rows: list[Triplet]) -> set[str]:
    """The styles whose texts mostly state attributes that `copy-en` lacks, as E2E's do."""
    balance = Counter[str]()
    for row in rows:
        for name, _ in (row.data[at] for at in row.plan):
            is_standard = standard_of(name) or name in (USE, KIND, *NAMING) or benefit_subject(name)
            balance[row.style] += 0 if name == PHRASE else -1 if is_standard else 1
    return {style for style, excess in balance.items() if excess > 0}


def _texts_of(source: object, recipe: StyleD2TRecipe) -> set[str]:
    files = list(map(str, source if isinstance(source, list) else [source]))
    splits = load_triplets(files, recipe.style, recipe.seed)
    return {row.target for split in splits.values() for row in split}


def _targets(recipe: StyleD2TRecipe, rows: list[Triplet]) -> list[Triplet]:
    """The texts to learn to write. All of the rows serve as references."""
    targets = rows
    if recipe.max_rare_words is not None:
        targets = without_rare_words(rows, recipe.max_rare_words)
    for style, source in recipe.learn_only.items():
        wanted = _texts_of(source, recipe)
        targets = [row for row in targets if row.style != style or row.target in wanted]
        if style not in {row.style for row in targets}:
            raise InputError(f"learn_only: the data holds no {style} text of {source}. Add it.")
    if len(targets) < len(rows):
        _logger.warning("%d texts serve as references only.", len(rows) - len(targets))
    for source, times in recipe.repeat.items():
        wanted = _texts_of(source, recipe)
        targets = targets + [row for row in targets if row.target in wanted] * (times - 1)
    return targets


def _trainer(
    recipe: StyleD2TRecipe,
    opened: Opened,
    rows: list[Triplet],
    rehearsed: list[Triplet],
    samples: list[Triplet],
    validation: list[Triplet],
    folder: Path,
) -> StyleD2TTrainer:
    """The `samples` of shops' own text serve as references only."""
    processor, targets = opened.processor, _targets(recipe, rows)
    if not targets:
        raise InputError("No text is left to train on. Shorten the texts, or raise max_rare_words.")
    # The new voices together get a row for each rehearsed one.
    own, old = ({row.style for row in part} for part in (targets, rehearsed))
    shares = dict.fromkeys(own, max(1, len(old) // len(own)))
    shares |= {
        style: _OF_AN_EARLIER_SHOP if style in processor.own_phrasebooks else 1 for style in old
    }
    styles, passes = sum(shares.values()), len(targets) * (2 if old else 1)
    rows, targets = [*rows, *rehearsed], [*targets, *rehearsed]
    if validation or not own <= processor.own_phrasebooks.keys():  # a shop's is reviewed instead
        validation = runs.validation_sample(recipe, validation)
    if old and recipe.lora_rank and not recipe.learning_rate:
        recipe = replace(recipe, learning_rate=_RATE_IN_REHEARSAL)
    args = runs.arguments(
        recipe, folder, (recipe.per_style or (1 if old else 2)) * styles, passes, bool(validation)
    )
    per_style = runs.rows_a_step(args) // styles
    metrics = CopyMetrics(processor, map(asdict, validation), map(asdict, rows))
    gate = None
    if opened.model.config.pseudo_weight and styles > 1:
        classify = metrics.style_classifier.predict
        gate = fit_gate(targets, processor.text_tokens, classify, recipe)
    swap = NameSwapper(processor.tokenizer, targets, recipe.swap_rate) if recipe.swap_rate else None
    return StyleD2TTrainer(
        recipe,
        processor,
        references=rows,
        gate=gate,
        model=opened.model,
        args=args,
        train_dataset=BalancedBatches(
            targets,
            [*rows, *samples],
            per_style,
            args.max_steps,
            recipe.seed,
            swap,
            shares,
            recipe.reference_rate or (_REFERENCES_IN_REHEARSAL if old else 1.0),
        ),
        eval_dataset=validation or None,
        compute_metrics=metrics,
    )
