"""Run a D-HST recipe from its data to a saved model: the generator, then the style predictor."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from transformers import set_seed

from datasets_scripts.dhst_dataset import load_rewrites, structure_scores
from datasets_scripts.headlines.destyle import are_sentences
from datasets_scripts.headlines.rewrites import PairSettings, Rewrite
from modeling_dhst.collating_dhst import DHSTCollator
from modeling_dhst.modeling_dhst import DHSTModel
from modeling_dhst.processing_dhst import DHSTProcessor
from modeling_dhst.ranking_choice import UNLEARNED_FLOOR
from tonewright_io.errors import InputError

from ..checkpoints.adapters import base_of
from ..checkpoints.folders import model_type
from ..checkpoints.models import Opened, open_model
from . import runs
from .dhst_trainer import DHSTTrainer, RewriteMetrics, StyledBatches, loosened
from .recipe import DHSTRecipe, checked
from .rehearsal import corpus_rewrites
from .trainer import BudgetedTrainer, Clock

_ADJUSTABLE = tuple(
    "_weight _loss _temperature _decay mixture_dropout predictor_gold train_code loss_unit gamma "
    "candidates ranker guard min_score ranking_weights varied_openings".split()
)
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

    runs.require_vocabulary(processor.tokenizer, splits["train"])
    rows = runs.fitting(splits["train"], encode)
    if not rows:
        raise InputError("No headline is short enough to train on. Give one headline a row.")
    processor.fit(map(vars, rows), recipe.seed)
    if rehearsed := recipe.rehearse and recipe.start == "headline-en" and processor.title_case:
        rows += corpus_rewrites(len(rows) // 2, processor.structures, recipe.seed)
    validation = runs.validation_sample(recipe, runs.fitting(splits.get("validation", []), encode))
    args = runs.arguments(recipe, checkpoints, recipe.batch_size, len(rows), bool(validation))
    minutes = recipe.minutes and recipe.minutes * (1 - _PREDICTOR_TIME)
    trainer = DHSTTrainer(
        Clock(minutes, recipe.evaluations, recipe.stop_at),
        recipe.decay,
        model=opened.model,
        args=args,
        data_collator=DHSTCollator(processor, count),
        train_dataset=_batches(rows, args, count, recipe),
        eval_dataset=list(map(vars, validation)) or None,
        compute_metrics=RewriteMetrics(processor, validation),
    )
    runs.check_same_run(trainer, recipe, rows)
    trainer.run(resume, recipe.int8)
    stage = _predictor_stage(recipe, opened, rows, trainer.state.global_step, checkpoints)
    stage.run(resume, recipe.int8)
    runs.save(opened, recipe, trainer, rehearsed, predictor=stage)


def _batches(
    rows: list[Rewrite], args: Any, style_inputs: int, recipe: DHSTRecipe
) -> StyledBatches:
    size = runs.rows_a_step(args)
    return StyledBatches(rows, size, args.max_steps, style_inputs, recipe.seed, recipe.loosen)


def _starting_model(recipe: DHSTRecipe, rows: list[Rewrite]) -> Opened:
    looser = [other for row in rows for other in loosened(row)] if recipe.loosen else []
    bias = structure_scores([*map(vars, rows), *(vars(r) | {"style_score": None} for r in looser)])
    if model_type(recipe.start) == "dhst":
        opened = open_model(recipe.start)
        if opened.model.config.ranking_weights:  # they were fitted to the old style
            opened.model.config.update({"ranking_weights": None, "min_score": UNLEARNED_FLOOR})
        runs.adjust(opened, recipe.start, recipe.model, _ADJUSTABLE)
        opened.model.set_structures(bias)
        opened.processor.structures = list(opened.model.config.structures)
    else:
        own = {"structures": list(bias), "style_scores": list(bias.values())}
        model, tokenizer = runs.from_backbone(DHSTModel, recipe, recipe.model | own)
        processor = DHSTProcessor(tokenizer, list(bias), why_needs_reason=True)
        processor.max_length = min(processor.max_length, model.config.max_position_embeddings)
        opened = Opened(model, processor, base=base_of(recipe.start, model))
    titles = not are_sentences([row.target for row in rows])
    opened.processor.title_case = titles if recipe.title_case is None else recipe.title_case
    return opened


def _predictor_stage(
    recipe: DHSTRecipe, opened: Opened, rows: list[Rewrite], steps: int, checkpoints: Path
) -> BudgetedTrainer:
    """Section 3.5: train the style predictor, with the rest of the trained model frozen."""
    opened.model.requires_grad_(False)
    opened.model.predictor.requires_grad_(True)
    steps = math.ceil(steps * recipe.predictor_share)
    stage = replace(recipe, steps=steps, learning_rate=_PREDICTOR_RATE, seed=recipe.seed + 1)
    args = runs.arguments(stage, checkpoints / "predictor", recipe.batch_size, len(rows), False)
    count = opened.model.config.style_inputs
    return BudgetedTrainer(
        Clock(recipe.minutes and recipe.minutes * _PREDICTOR_TIME, 1),
        recipe.decay,
        model=opened.model,
        args=args,
        data_collator=DHSTCollator(opened.processor, count, with_targets=False),
        train_dataset=_batches(rows, args, count, stage),
    )
