"""The steps of a training run that both models take: folders, LoRA, arguments and saving."""

import hashlib
import json
import logging
import math
import os
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import yaml
from transformers import AutoTokenizer, TrainingArguments

from tonewright_io.errors import InputError

from ..checkpoints.adapters import add_lora, lora_settings, save_adapter
from ..checkpoints.folders import require_empty
from ..checkpoints.models import Opened
from .card import run_card
from .precision import has_accelerator, has_bfloat16
from .recipe import Recipe
from .trainer import BudgetedTrainer, has_own_schedule

_DEFAULT_EPOCHS, _FEWEST_STEPS = 3, 100
_VALIDATED_A_MINUTE = 4  # rows, so that validating takes a small part of a time budget
_MOST_UNKNOWN = 0.05  # of the targets' tokens
_logger = logging.getLogger("tonewright")


def checkpoint_folder(recipe: Recipe, resume: bool) -> Path:
    """The checkpoint folder, beside the output folder. A new run needs both to be empty."""
    if not recipe.output_dir:
        raise InputError("Name the folder to write: set output_dir in the recipe, or pass -o.")
    output = Path(recipe.output_dir).resolve()
    checkpoints = output.with_name(f"{output.name}.checkpoints")
    if not (resume and checkpoints.exists()):
        for folder in (output, checkpoints):
            require_empty(folder, "Pass --resume to go on with that run, or choose a new folder.")
    return checkpoints


def from_backbone(model_class: Any, recipe: Recipe, settings: Mapping[str, Any]) -> tuple[Any, Any]:
    """A new model on the recipe's `start`, and its tokenizer."""
    try:
        model = model_class.from_backbone(recipe.start, **settings)
        return model, AutoTokenizer.from_pretrained(recipe.start, **recipe.tokenizer)
    except (OSError, ValueError) as error:
        raise InputError(str(error)) from error


def require_vocabulary(tokenizer: Any, rows: Sequence[Any]) -> None:
    """Refuse texts that the model could never write, as T5 cannot Greek or Chinese."""
    texts = [row.target for row in rows[:: 1 + len(rows) // 1000]]
    ids = [id_ for row in tokenizer(texts, verbose=False)["input_ids"] for id_ in row]
    if (share := ids.count(tokenizer.unk_token_id) / len(ids)) > _MOST_UNKNOWN:
        raise InputError(
            f"The model's vocabulary lacks {share:.0%} of the training texts' tokens. Start from a "
            "backbone that knows their language, such as google/mt5-small."
        )


def adjust(opened: Opened, name: str, settings: Mapping[str, Any], free: tuple[str, ...]) -> None:
    """Change a trained model's settings. Only those that end in one of `free` may differ."""
    ours = opened.model.config
    for setting, value in settings.items():
        config = ours if setting in ours.__dataclass_fields__ else ours.backbone
        known = setting in config.__dataclass_fields__
        if not known or (getattr(config, setting) != value and not setting.endswith(free)):
            raise InputError(f"{name} cannot change its {setting}. Start from a backbone.")
        setattr(config, setting, value)


def with_lora(opened: Opened, recipe: Recipe) -> Opened:
    """Set up LoRA or full fine-tuning. With LoRA, an existing adapter trains on at its own rank."""
    if recipe.save_adapter and (recipe.lora_rank is None or opened.base is None):
        raise InputError("save_adapter needs LoRA, and a start that is a backbone or an adapter.")
    if recipe.lora_rank is None:
        if opened.lora is not None:
            opened.lora.merge_and_unload()
        opened.model.requires_grad_(True)
        return replace(opened, lora=None)
    lora = opened.lora or add_lora(opened.model, lora_settings(opened.model, recipe.lora_rank))
    return replace(opened, lora=lora)


def fitting(rows: Sequence[Any], encode: Callable[[Any], object]) -> list[Any]:
    """The rows that fit the model. Longer ones are dropped with a warning, never truncated."""
    kept = []
    for row in rows:
        try:
            encode(row)
            kept.append(row)
        except ValueError as error:
            _logger.warning("Left out %s: %s", row.id, error)
    return kept


def validation_sample(recipe: Recipe, rows: Sequence[Any]) -> list[Any]:
    if not rows:
        _logger.warning("There are no validation texts, so the last checkpoint is kept.")
    most = min(recipe.max_validation, max(8, (recipe.minutes or math.inf) * _VALIDATED_A_MINUTE))
    sample = random.Random(recipe.seed).sample(rows, min(len(rows), int(most)))
    return sorted(sample, key=lambda row: len(row.target))


def arguments(
    recipe: Recipe, folder: Path, batch_size: int, rows: int, validate: bool
) -> TrainingArguments:
    # `accelerate launch` says "no" also when nothing was asked for.
    precision = (
        "fp16" if recipe.trainer.get("fp16") else os.getenv("ACCELERATE_MIXED_PRECISION", "no")
    )
    defaults = {
        "logging_steps": 10,
        "save_steps": 50 if recipe.lora_rank else 200,
        "save_total_limit": 2,
        "per_device_eval_batch_size": 20,
        "metric_for_best_model": "score",
        "report_to": "none",
        "disable_tqdm": False,
        "use_cpu": not has_accelerator(),
        "dataloader_pin_memory": False,
        "bf16": precision == "bf16" or (precision == "no" and has_bfloat16()),
        "fp16": precision == "fp16",
    }
    try:
        args = TrainingArguments(
            output_dir=str(folder),
            seed=recipe.seed,
            learning_rate=recipe.learning_rate or (8e-4 if recipe.lora_rank else 1e-4),
            per_device_train_batch_size=batch_size,
            do_eval=validate,
            remove_unused_columns=False,
            **(defaults | recipe.trainer),
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"The recipe's trainer settings were refused: {error}") from error
    epochs = recipe.trainer.get("num_train_epochs") or recipe.epochs
    steps = recipe.trainer.get("max_steps") or recipe.steps
    passes = math.ceil((epochs or _DEFAULT_EPOCHS) * rows / rows_a_step(args))
    args.max_steps = steps or (passes if epochs else max(passes, _FEWEST_STEPS))
    if recipe.minutes and has_own_schedule(args):
        raise InputError("minutes sets the schedule. Remove lr_scheduler_type and warmup_steps.")
    return args


def rows_a_step(args: TrainingArguments) -> int:
    return args.per_device_train_batch_size * args.world_size * args.gradient_accumulation_steps


def check_same_run(trainer: BudgetedTrainer, recipe: Recipe, rows: Sequence[Any]) -> None:
    """Record what the run depends on, and refuse to resume one that depended on something else."""
    data = hashlib.sha256(repr(rows).encode()).hexdigest()
    run = asdict(recipe) | {"data": data, "ranks": trainer.args.world_size}
    for free in ("minutes", "output_dir", "save_adapter", "licences"):
        del run[free]
    path = Path(trainer.args.output_dir) / "run.json"
    trainer.accelerator.wait_for_everyone()  # every rank has found the folders empty
    with trainer.accelerator.main_process_first():
        if not path.exists():
            path.write_text(json.dumps(run, indent=2), encoding="utf-8")
        stored: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    if changed := [name for name, value in stored.items() if run.get(name) != value]:
        raise InputError(
            f"The run in {path.parent} had other settings for: {', '.join(changed)}. "
            "Restore them to resume, or choose a new folder."
        )


def _record(trainer: BudgetedTrainer) -> dict[str, Any]:
    return {
        "steps": trainer.state.global_step,
        "best_step": trainer.state.best_global_step,
        "minutes": round(trainer.clock.seconds / 60, 1),
        "ranks": trainer.args.world_size,
        "log": trainer.state.log_history,
    }


def save(
    opened: Opened,
    recipe: Recipe,
    trainer: BudgetedTrainer,
    rehearsed: bool,
    **later: BudgetedTrainer,
) -> None:
    """Write the model, its card, its recipe and its log. `later` are further stages, by name."""
    if not trainer.is_world_process_zero():
        return
    folder, card = Path(recipe.output_dir), run_card(opened, recipe, trainer, rehearsed)
    opened.model.config.use_cache = True  # Trainer turns it off
    if recipe.save_adapter and opened.lora is not None and opened.base is not None:
        save_adapter(opened.lora, opened.base, opened.processor, folder)
        card.write(folder, opened.model.config.model_type, adapter=True)
    else:
        replace(opened, card=card).merged().save_pretrained(folder)
    settings = {name: value for name, value in asdict(recipe).items() if name != "output_dir"}
    (folder / "recipe.yaml").write_text(yaml.safe_dump(settings, sort_keys=False), "utf-8")
    record = _record(trainer) | {name: _record(stage) for name, stage in later.items()}
    (folder / "training_log.json").write_text(json.dumps(record) + "\n", encoding="utf-8")
