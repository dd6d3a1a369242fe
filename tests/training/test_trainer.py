from types import SimpleNamespace

import pytest
import torch
from torch import nn
from transformers import TrainingArguments

from tonewright.training import runs
from tonewright.training.recipe import Recipe
from tonewright.training.runs import arguments
from tonewright.training.trainer import BudgetedTrainer, Clock


class TwoMatrices(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.style_to_decoder, self.other = nn.Linear(width, 1), nn.Linear(width, 1)
        for weight in self.parameters():
            nn.init.zeros_(weight)

    def forward(self, x):
        return {"loss": -(self.style_to_decoder(x) + self.other(x)).sum(), "loss_terms": {}}


@pytest.mark.parametrize(("width", "share"), [(16, 1), (128, 0.25)])
def test_a_wide_matrix_into_the_decoder_takes_shorter_steps(width, share, tmp_path):
    model = TwoMatrices(width)
    args = TrainingArguments(tmp_path, max_steps=2, learning_rate=0.1, use_cpu=True)
    rows = [{"x": torch.ones(width)}]
    BudgetedTrainer(Clock(None, 1), False, model=model, args=args, train_dataset=rows).run(False)
    # Under a steady gradient, each of Adam's steps is the rate.
    assert model.other.weight[0].tolist() == pytest.approx([0.2] * width, rel=1e-4)
    assert model.style_to_decoder.weight[0].tolist() == pytest.approx(
        [0.2 * share] * width, rel=1e-4
    )


def test_a_recipe_s_trainer_settings_and_accelerate_s_precision_hold(tmp_path, monkeypatch):
    def made(**settings):
        return arguments(Recipe(trainer=settings), tmp_path, batch_size=4, rows=40, validate=False)

    assert (made(max_steps=7).max_steps, made(num_train_epochs=2).max_steps) == (7, 20)
    args, model = made(max_steps=4, lr_scheduler_type="constant", bf16=False), TwoMatrices(2)
    trainer = BudgetedTrainer(
        Clock(None, 1), True, model=model, args=args, train_dataset=[{"x": torch.ones(2)}]
    )
    trainer.run(False)
    assert model.other.weight[0, 0].item() == pytest.approx(4 * args.learning_rate, rel=1e-3)
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "bf16")
    assert made().bf16


@pytest.mark.parametrize(("ranks", "on_apple_s_gpu"), [("1", True), ("2", False)])
def test_one_process_trains_on_apple_s_gpu_in_float32(ranks, on_apple_s_gpu, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    monkeypatch.setenv("WORLD_SIZE", ranks)
    monkeypatch.setattr(runs, "TrainingArguments", SimpleNamespace)  # the real ones seek the device
    settings = {"world_size": 1, "gradient_accumulation_steps": 1}
    args = arguments(Recipe(trainer=settings), tmp_path, batch_size=4, rows=40, validate=False)
    assert (args.use_cpu, args.bf16) == (not on_apple_s_gpu, False)
