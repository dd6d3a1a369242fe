"""Frozen linear layers in int8, for CPUs without bfloat16, where they take most of a step.

As in SwitchBack (Wortsman et al., 2023), a layer's output and its input's gradient are integer
products, with a scale for each token. Everything that is trained stays in float32.
"""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor, nn

_NARROWEST = 256  # below this width, rounding costs more time than it saves
# Weights get 7 bits, since AVX2 adds pairs of products in 16.
_MOST_WEIGHT, _MOST_INPUT, _ZERO = 63, 127, 128


def has_int8() -> bool:
    return platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()


class _Matrix:
    """Multiplies [T, K] rows by an [N, K] matrix's transpose."""

    def __init__(self, weight: Tensor) -> None:
        self._weight = weight

    @cached_property
    def _packed(self) -> tuple[Tensor, Tensor, Tensor]:
        scales = self._weight.abs().amax(1).clamp(min=1e-12) / _MOST_WEIGHT
        whole = (self._weight / scales[:, None]).round().to(torch.int8).contiguous()
        return torch.ops.onednn.qlinear_prepack(whole, None), scales, scales.long() * 0

    def __call__(self, rows: Tensor) -> Tensor:
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        scales = largest.clamp_(min=1e-30) / _MOST_INPUT
        whole = torch.addcmul(rows.new_tensor(_ZERO + 0.5), rows, 1 / scales).to(torch.uint8)
        settings: tuple[Any, ...] = (None, 1.0, 0, torch.float32, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(whole, 1.0, _ZERO, *self._packed, *settings)
        return product.mul_(scales)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, matrix: _Matrix, back: _Matrix, bias: Any) -> Tensor:
        ctx.back = back
        return matrix(rows) if bias is None else matrix(rows).add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Any, ...]:
        return ctx.back(gradient.contiguous()), None, None, None


def _forward(matrix: _Matrix, back: _Matrix, bias: Tensor | None, inputs: Tensor) -> Tensor:
    rows = inputs.flatten(0, -2).contiguous()
    return _Product.apply(rows, matrix, back, bias).unflatten(0, inputs.shape[:-1])


@contextmanager
def frozen_in_int8(model: nn.Module) -> Iterator[None]:
    """The weights themselves are not changed. The output layer is left exact."""
    layers: list[Any] = [
        module
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and name != "lm_head"
        if min(module.weight.shape) >= _NARROWEST
        if not any(parameter.requires_grad for parameter in module.parameters())
    ]
    for layer in layers:
        layer.forward = partial(
            _forward, _Matrix(layer.weight), _Matrix(layer.weight.T), layer.bias
        )
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward
