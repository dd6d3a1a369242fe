import pytest
import torch
from torch import nn

from tonewright.training.int8 import frozen_in_int8, has_int8

pytestmark = pytest.mark.skipif(not has_int8(), reason="needs oneDNN on x86")


def run(model, inputs):
    inputs = inputs.clone().requires_grad_()
    outputs = model(inputs)
    outputs.square().sum().backward()
    return outputs.detach(), inputs.grad


@pytest.fixture
def model():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(256, 320), nn.Linear(320, 256, bias=False)).requires_grad_(False)


def test_outputs_and_gradients_are_near_the_exact_ones_at_any_size_of_token(model):
    inputs = torch.randn(2, 3, 256) * torch.tensor([1e-3, 1, 1e3])[:, None]
    exact = run(model, inputs)
    with frozen_in_int8(model):
        rounded = run(model, inputs)
    for one, other in zip(exact, rounded, strict=True):
        error = (one - other).norm(dim=-1) / one.norm(dim=-1)
        assert 0 < error.min() <= error.max() < 0.04
    assert all(map(torch.equal, run(model, inputs), exact))


def test_a_token_does_not_depend_on_its_batch_and_padding_gives_no_nan(model):
    inputs = torch.cat([torch.randn(1, 256), 100 * torch.randn(1, 256), torch.zeros(1, 256)])
    with frozen_in_int8(model):
        together, alone = model(inputs), model(inputs[:1])
    assert torch.allclose(together[:1], alone, atol=1e-6)
    assert together.isfinite().all()


def test_a_layer_that_trains_stays_exact(model):
    model.requires_grad_(True)
    inputs = torch.randn(3, 256)
    exact = model(inputs)
    with frozen_in_int8(model):
        assert torch.equal(model(inputs), exact)
