"""The Trainer that our models share: loss terms, a time budget and exact resume."""

import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate.utils import gather_object
from safetensors.torch import load_file, save_file
from torch import distributed
from torch.optim.lr_scheduler import LambdaLR
from torch.utils.data import SequentialSampler
from transformers import Trainer, TrainerCallback

from .precision import fast_frozen_layers

_WEIGHTS = "trained.safetensors"
_CLOCK = "clock.json"
_WARM_UP = 0.04  # of the run
_DAMPED, _UNDAMPED_WIDTH = "to_decoder.weight", 32


def _damp(optimizer: Any, weights: list[torch.Tensor]) -> None:
    """Scale down the optimiser's updates to these matrices: the wider, the smaller the update.

    Their output is added to every decoder input. Adam moves all of a row's weights at once, so at
    LoRA's learning rate a few steps can make that output outweigh the token embeddings, and the run
    does not recover.
    """
    before: list[torch.Tensor] = []

    def remember(*_: Any) -> None:
        before[:] = [weight.detach().clone() for weight in weights]

    def shorten(*_: Any) -> None:
        for weight, old in zip(weights, before, strict=True):
            weight.data.lerp_(old, max(0, 1 - _UNDAMPED_WIDTH / weight.shape[1]))

    optimizer.register_step_pre_hook(remember)
    optimizer.register_step_post_hook(shorten)


def has_own_schedule(args: Any) -> bool:
    """Whether the training arguments ask for a learning-rate schedule of Transformers'."""
    return args.lr_scheduler_type != "linear" or bool(args.warmup_steps)


class Clock(TrainerCallback):
    """Tracks progress by steps or by time, whichever is further, and schedules evaluations."""

    def __init__(self, minutes: float | None, evaluations: int, stop_at: int | None = None) -> None:
        self._stop_at = stop_at
        self._budget, self._evaluations = minutes and minutes * 60, evaluations
        self.seconds = 0.0
        self._started = 0.0
        self._evaluated = 0

    def progress(self, step: int, steps: int) -> float:
        return min(1.0, max(step / steps, self.seconds / self._budget if self._budget else 0))

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._started = time.monotonic() - self.seconds
        self._evaluated = int(self.progress(state.global_step, state.max_steps) * self._evaluations)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        seconds = torch.tensor(time.monotonic() - self._started, device=args.device)
        if args.world_size > 1:  # every rank must decide alike
            distributed.broadcast(seconds, src=0)
        self.seconds = seconds.item()
        progress = self.progress(state.global_step, state.max_steps)
        if self._stop_at is not None and state.global_step >= self._stop_at:
            progress = 1.0
        control.should_training_stop |= progress >= 1
        if int(progress * self._evaluations) > self._evaluated:
            self._evaluated = int(progress * self._evaluations)
            control.should_log = control.should_save = True
            control.should_evaluate = args.do_eval


class BudgetedTrainer(Trainer):
    """Trains on a dataset that is already in batch order, and ends on the best checkpoint.

    The model returns `loss` and `loss_terms`. A checkpoint holds only what training changes.
    """

    model: Any

    def __init__(self, clock: Clock, decay: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.clock, self._decay = clock, decay
        self.add_callback(clock)
        self._means: dict[str, list[float]] = defaultdict(list)
        self._counts: dict[str, int] = defaultdict(int)

    def _get_train_sampler(self, train_dataset: Any = None) -> SequentialSampler:
        return SequentialSampler(self.train_dataset)

    def create_optimizer(self, *args: Any, **kwargs: Any) -> Any:
        is_new, optimizer = self.optimizer is None, super().create_optimizer(*args, **kwargs)
        if is_new:
            weights = self.model.named_parameters()
            _damp(optimizer, [weight for name, weight in weights if name.endswith(_DAMPED)])
        return optimizer

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        if has_own_schedule(self.args):
            return super().create_scheduler(num_training_steps, optimizer)

        def factor(step: int) -> float:
            progress = self.clock.progress(step, num_training_steps)
            warm = (progress + 1 / num_training_steps) / _WARM_UP
            return min(1.0, warm, (1 - progress) / (1 - _WARM_UP)) if self._decay else 1.0

        self.lr_scheduler = LambdaLR(optimizer or self.optimizer, factor)
        return self.lr_scheduler

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        if self.args.label_smoothing_factor:
            inputs = inputs | {"smoothing": self.args.label_smoothing_factor}
        with self.accelerator.autocast():  # Accelerate wraps a model for its first Trainer only
            outputs = model(**inputs)
        if model.training:
            for name, value in outputs["loss_terms"].items():
                self._means[f"loss_{name}"].append(value.item())
        return (outputs["loss"], outputs) if return_outputs else outputs["loss"]

    def generated(self, batch: dict[str, Any], length: int) -> torch.Tensor:
        with self.accelerator.autocast():
            return self.model.eval().generate(**batch, max_length=length)

    def floating_point_ops(self, inputs: Any) -> int:
        return 0

    def count(self, name: str, amount: int) -> None:
        """Add to a figure that the next log line reports."""
        self._counts[name] += amount

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            means, counts = zip(*gather_object([(self._means, self._counts)]), strict=True)
            logs |= {name: fmean(v for rank in means for v in rank[name]) for name in self._means}
            logs |= {name: sum(rank[name] for rank in counts) for name in self._counts}
            self._means.clear()
            self._counts.clear()
        super().log(logs, start_time)

    def _changing(self) -> dict[str, torch.Tensor]:
        trained = {name: p for name, p in self.model.named_parameters() if p.requires_grad}
        return trained | dict(self.model.named_buffers())

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        if self.args.should_save:
            folder = Path(output_dir or self.args.output_dir)
            folder.mkdir(parents=True, exist_ok=True)
            save_file(self._changing(), folder / _WEIGHTS)
            (folder / _CLOCK).write_text(json.dumps({"seconds": self.clock.seconds}))

    def load_weights(self, checkpoint: str | Path) -> None:
        stored = load_file(Path(checkpoint) / _WEIGHTS)
        with torch.no_grad():
            for name, tensor in self._changing().items():
                tensor.copy_(stored[name])

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: Any = None) -> None:
        self.load_weights(resume_from_checkpoint)
        self.clock.seconds = json.loads((Path(resume_from_checkpoint) / _CLOCK).read_text())[
            "seconds"
        ]

    def run(self, resume: bool, int8: bool = True) -> None:
        """Train, from the last whole checkpoint if `resume`, and keep the best weights."""
        folder = Path(self.args.output_dir)
        checkpoints = whole_checkpoints(folder) if resume else {}
        with fast_frozen_layers(self.model, self.args.bf16, int8):
            self.train(str(checkpoints[max(checkpoints)]) if checkpoints else None)
        self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)  # ends the autocast
        self.accelerator.wait_for_everyone()
        if best := whole_checkpoints(folder).get(self.state.best_global_step):
            self.load_weights(best)


def whole_checkpoints(folder: Path) -> dict[int, Path]:
    """Complete checkpoints by step. The state file is written last, so it marks a finished save."""
    found = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        try:
            found[json.loads(state.read_text())["global_step"]] = state.parent
        except json.JSONDecodeError:
            continue
    return found
