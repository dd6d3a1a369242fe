"""Run a D-HST recipe from its data to a saved model: the generator, then the style predictor."""

import math
import random
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer, set_seed

from datasets_scripts.dhst_dataset import load_rewrites
from datasets_scripts.headlines.destyle import are_sentences
from datasets_scripts.headlines.engagement import style_bias
from datasets_scripts.headlines.rewrites import PairSettings, Rewrite
from modeling_dhst.categories import is_open
from modeling_dhst.guard_faults import Kind
from modeling_dhst.guard_review import Rules, review
from modeling_dhst.modeling_dhst import DHSTModel
from modeling_dhst.processing_dhst import DHSTProcessor
from modeling_dhst.ranking_choice import UNLEARNED_FLOOR
from modeling_dhst.text_lexicon import BINDERS, BINDING_VERBS
from modeling_dhst.text_stems import bases
from tonewright_io.errors import InputError

from ..checkpoints.adapters import base_of
from ..checkpoints.folders import model_type
from ..checkpoints.models import Opened, open_model
from . import runs
from .dhst_trainer import DHSTTrainer, RewriteMetrics, StyledBatches, encode_rewrites, loosened
from .recipe import DHSTRecipe, checked
from .rehearsal import corpus_rewrites
from .trainer import BudgetedTrainer, Clock

_ADJUSTABLE = tuple(
    "_weight _loss _temperature _decay mixture_dropout predictor_gold train_code loss_unit gamma "
    "candidates ranker guard min_score ranking_weights varied_openings".split()
)
# A pattern counts as a habit if it occurs in at least this share, and this number, of the pairs.
_HABIT_SHARE, _FEWEST_HABIT_USES = 0.01, 5
_PAIRS_READ = 2000  # pairs sampled to find those habits
_PREDICTOR_TIME = 0.1  # of a time budget
_PREDICTOR_RATE = 5e-4


def train(recipe: DHSTRecipe, resume: bool = False) -> None:
    """Write the model to `output_dir`, and checkpoints to `output_dir.checkpoints` beside it."""
    checkpoints = runs.checkpoint_folder(recipe, resume)
    settings = checked(
        PairSettings, {"back_off": True, "seed": recipe.seed} | recipe.pairs, "pairs"
    )
    splits = load_rewrites(recipe.data, settings)
    set_seed(recipe.seed)
    opened = runs.with_lora(_starting_model(recipe, splits["train"]), recipe)
    processor, count = opened.processor, opened.model.config.style_inputs

    def encode(row: Rewrite) -> object:
        return processor(text=[row.content], target=[row.target], summary=[row.summary])

    rows = runs.fitting(splits["train"], encode)
    if not rows:
        raise InputError("No headline is short enough to train on. Give one headline a row.")
    _learn_rules(processor, rows, recipe.seed, is_new=model_type(recipe.start) != "dhst")
    if rehearsed := recipe.rehearse and recipe.start == "headline-en" and processor.title_case:
        rows += corpus_rewrites(len(rows) // 2, processor.structures, recipe.seed)
    validation = runs.validation_sample(recipe, runs.fitting(splits.get("validation", []), encode))
    validation = [replace(row, style_inputs=row.style_inputs[:count]) for row in validation]
    args = runs.arguments(recipe, checkpoints, recipe.batch_size, len(rows), bool(validation))
    minutes = recipe.minutes and recipe.minutes * (1 - _PREDICTOR_TIME)
    trainer = DHSTTrainer(
        Clock(minutes, recipe.evaluations, recipe.stop_at),
        recipe.decay,
        model=opened.model,
        args=args,
        data_collator=partial(encode_rewrites, processor, labels=True),
        train_dataset=_batches(rows, args, count, recipe),
        eval_dataset=validation or None,
        compute_metrics=RewriteMetrics(processor, validation),
    )
    runs.check_same_run(trainer, recipe, rows)
    trainer.run(resume)
    stage = _predictor_stage(recipe, opened, rows, trainer.state.global_step, checkpoints)
    stage.run(resume)
    runs.save(opened, recipe, trainer, rehearsed, predictor=stage)


def _batches(
    rows: list[Rewrite], args: Any, style_inputs: int, recipe: DHSTRecipe
) -> StyledBatches:
    size = runs.rows_a_step(args)
    return StyledBatches(rows, size, args.max_steps, style_inputs, recipe.seed, recipe.loosen)


def _starting_model(recipe: DHSTRecipe, rows: list[Rewrite]) -> Opened:
    looser = [other for row in rows for other in loosened(row)] if recipe.loosen else []
    uses = Counter(row.category for row in [*rows, *looser])
    commonest = sorted(uses, key=lambda name: (is_open(name), -uses[name]))
    scores = {row.category: row.style_score for row in rows}
    bias = style_bias({name: scores.get(name) for name in commonest})
    if model_type(recipe.start) == "dhst":
        opened = open_model(recipe.start)
        if opened.model.config.ranking_weights:  # they were fitted to the old style
            opened.model.config.update({"ranking_weights": None, "min_score": UNLEARNED_FLOOR})
        runs.adjust(opened, recipe.start, recipe.model, _ADJUSTABLE)
        opened.model.set_structures(bias)
        opened.processor.structures = list(opened.model.config.structures)
    else:
        own = {"structures": list(bias), "style_scores": list(bias.values())}
        try:
            model = DHSTModel.from_bart(recipe.start, **(recipe.model | own))
        except (OSError, ValueError) as error:
            raise InputError(str(error)) from error
        processor = DHSTProcessor(AutoTokenizer.from_pretrained(recipe.start), list(bias))
        processor.max_length = min(processor.max_length, model.config.max_position_embeddings)
        opened = Opened(model, processor, base=base_of(recipe.start, model))
    titles = not are_sentences([row.target for row in rows])
    opened.processor.title_case = titles if recipe.title_case is None else recipe.title_case
    return opened


def _learn_rules(processor: DHSTProcessor, rows: list[Rewrite], seed: int, is_new: bool) -> None:
    """Adapt the guard's and the pipeline's settings to what the training pairs often do.

    A word that the targets often add becomes a frame word, which a rewrite may add without support
    in its source, unless it negates or limits something.
    """
    rows = random.Random(seed).sample(rows, min(len(rows), _PAIRS_READ))
    fewest = max(_FEWEST_HABIT_USES, _HABIT_SHARE * len(rows))
    added: Counter[str] = Counter()
    promises, rules = 0, Rules(why_needs_reason=True)
    for row in rows:
        faults = review(row.content, row.target, (), rules, row.summary, row.cut > 0).faults
        added.update({fault.words.lower() for fault in faults if fault.kind is Kind.ADDS})
        promises += any(fault.kind is Kind.PROMISE for fault in faults)
    safe = (
        word for word in added if word.isalpha() and not bases(word) & (BINDERS | BINDING_VERBS)
    )
    frames = {word for word in safe if added[word] >= fewest}
    processor.frame_words = sorted({*processor.frame_words, *frames})
    processor.why_needs_reason = promises < fewest and (is_new or processor.why_needs_reason)
    processor.reads_summaries |= sum(bool(row.summary) for row in rows) >= fewest
    processor.shortens |= sum(row.cut > 0 for row in rows) >= fewest


def _predictor_stage(
    recipe: DHSTRecipe, opened: Opened, rows: list[Rewrite], steps: int, checkpoints: Path
) -> BudgetedTrainer:
    """Section 3.5: train the style predictor, with the rest of the trained model frozen."""
    opened.model.requires_grad_(False)
    opened.model.predictor.requires_grad_(True)
    steps = math.ceil(steps * recipe.predictor_share)
    stage = replace(recipe, steps=steps, learning_rate=_PREDICTOR_RATE, seed=recipe.seed + 1)
    args = runs.arguments(stage, checkpoints / "predictor", recipe.batch_size, len(rows), False)
    return BudgetedTrainer(
        Clock(recipe.minutes and recipe.minutes * _PREDICTOR_TIME, 1),
        recipe.decay,
        model=opened.model,
        args=args,
        data_collator=partial(encode_rewrites, opened.processor, labels=False),
        train_dataset=_batches(rows, args, opened.model.config.style_inputs, stage),
    )
