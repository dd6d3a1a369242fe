"""The model card of a finished run."""

from pathlib import Path
from typing import Any

from datasets_scripts.product_copy.samples import CORPUS

from ..checkpoints.models import Opened
from ..hub.cards import Card, Run, card_of
from .recipe import Recipe
from .trainer import BudgetedTrainer


def _is_ours(source: str) -> bool:
    return source == "corpus" or Path(source).resolve().is_relative_to(CORPUS.parent.resolve())


def _best_scores(state: Any) -> dict[str, float]:
    lines = [line for line in state.log_history if "eval_score" in line]
    best = [line for line in lines if line["step"] == state.best_global_step] or lines
    return (
        {n.removeprefix("eval_"): v for n, v in best[-1].items() if v is not None} if best else {}
    )


def run_card(opened: Opened, recipe: Recipe, trainer: BudgetedTrainer, rehearsed: bool) -> Card:
    """Build the run's card. It names files without their folders, to keep local paths private."""
    config, args, local = opened.model.config, trainer.args, Path(recipe.start).exists()
    earlier = opened.card
    rows = args.per_device_train_batch_size * args.world_size * args.gradient_accumulation_steps
    settings = {
        "Weights trained": "all" if opened.lora is None else "LoRA and the new modules",
        "Steps": f"{trainer.state.global_step:,} of {rows} rows",
        "Learning rate": args.learning_rate,
        "Time": f"{trainer.clock.seconds / 60:.1f} minutes on {args.world_size} process(es)",
        "Precision": "bfloat16" if args.bf16 else "float16" if args.fp16 else "float32",
        "Seed": recipe.seed,
    }
    names = {source: Path(source).resolve().name for source in recipe.data if not _is_ours(source)}
    run = Run(
        kind=config.model_type,
        voices=getattr(config, "styles", ()),
        start=Path(recipe.start).resolve().name if local else recipe.start,
        start_card=earlier,
        base_model=earlier.metadata.get("base_model") or (None if local else recipe.start),
        files={name: recipe.licences.get(name) for name in names.values()},
        with_corpus=rehearsed or any(map(_is_ours, recipe.data)),
        settings=settings,
        validated=len(trainer.eval_dataset or ()),
        scores=_best_scores(trainer.state),
    )
    return card_of(run)
