import pytest
import torch
from torch import nn
from transformers import TrainingArguments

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
