"""The device to train on, and the number formats that make a step faster on it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from torch import nn

from .int8 import frozen_in_int8, has_int8


def has_accelerator() -> bool:
    """Whether there is a GPU to train on. Apple's serves one process only."""
    alone = os.getenv("WORLD_SIZE", "1") == "1"
    return torch.cuda.is_available() or (torch.backends.mps.is_available() and alone)


def has_bfloat16() -> bool:
    """Whether the hardware has native bfloat16. Emulated, it is slower than float32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if has_accelerator():  # Apple's, whose first generation emulates it
        return False
    return torch.cpu._is_avx512_bf16_supported() and torch.backends.mkldnn.is_available()


@contextmanager
def ready_for_bfloat16(model: nn.Module) -> Iterator[None]:
    """Cast frozen linear weights to bfloat16 once, so that autocast need not at every step.

    The original weights are restored on exit.
    """
    modules: list[Any] = list(model.modules())
    linear = {p for m in modules if isinstance(m, nn.Linear) for p in m.parameters()}
    exact = {p: p.data for p in linear if not p.requires_grad}
    casting = [m for m in modules if getattr(m, "cast_input_dtype_enabled", False)]  # PEFT's
    # On a CPU, the fused attention's backward pass takes a fifth of the step.
    on_cpu = next(model.parameters()).device.type == "cpu"
    configs = [m.config for m in modules if on_cpu and hasattr(m, "set_attn_implementation")]
    attention = [config._attn_implementation for config in configs]
    for parameter, data in exact.items():
        parameter.data = data.bfloat16()
    for module in casting:
        module.cast_input_dtype_enabled = False
    for config in configs:
        config._attn_implementation = "eager"
    try:
        yield
    finally:
        for parameter, data in exact.items():
            parameter.data = data
        for module in casting:
            module.cast_input_dtype_enabled = True
        for config, kind in zip(configs, attention, strict=True):
            config._attn_implementation = kind


def fast_frozen_layers(model: nn.Module, bf16: bool, int8: bool) -> AbstractContextManager[None]:
    """Against float32, native bfloat16 makes a step about 3 times as fast, and int8 1.5 times."""
    if bf16:
        return ready_for_bfloat16(model)
    on_cpu = next(model.parameters()).device.type == "cpu"
    return frozen_in_int8(model) if int8 and on_cpu and has_int8() else nullcontext()
