"""Int8 stand-ins for BART's encoder, decoder and output layer, inside our own models."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers.modeling_outputs import BaseModelOutputWithPastAndCrossAttentions as Output

from .graphs import linear_graph
from .runtime import Session, weight_levels

_TOKENS_AT_ONCE = 256  # more would not stay in the processor's cache
_GROWTH = 24  # positions added when the key/value cache grows


def _packing(counts: np.ndarray) -> dict[str, np.ndarray]:
    """The graph's index inputs (see graphs.py) for rows that have `counts` tokens each."""
    present = np.arange(counts.max()) < counts[:, None]
    spread = present.cumsum().reshape(present.shape) - 1
    return {"spread": spread, "packed": np.flatnonzero(present), "places": present.nonzero()[1]}


def _additive(allowed: np.ndarray) -> np.ndarray:
    return np.where(allowed, np.float32(0), np.float32(-1e9))


def unpadded(states: Tensor, mask: Tensor) -> list[Tensor]:
    """Each row's [T, D] states where its mask is set."""
    return [row[present] for row, present in zip(states, mask.bool(), strict=True)]


class Encoder(nn.Module):
    """Rows are padded on the right."""

    def __init__(self, graph: Path, embeddings: nn.Module) -> None:
        super().__init__()
        self._session, self._embed = Session(graph), embeddings.forward

    @torch.no_grad()
    def forward(
        self,
        attention_mask: Tensor,
        input_ids: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
    ) -> tuple[Tensor]:
        embedded = (self._embed(input_ids) if inputs_embeds is None else inputs_embeds).numpy()
        present, hidden = attention_mask.bool().numpy(), np.zeros_like(embedded)
        size = max(1, _TOKENS_AT_ONCE // present.shape[1])
        for rows in (slice(at, at + size) for at in range(0, len(present), size)):
            counts = present[rows].sum(1)
            mask = _additive(present[rows, None, None, : counts.max()])
            inputs = {"embedded": embedded[rows][present[rows]], "mask": mask}
            hidden[rows][present[rows]] = self._session(inputs | _packing(counts))[0]
        return (torch.from_numpy(hidden),)


class Past:
    """A batch's key/value caches, each [2 × layers, B, H, L, d].

    `memory` is for cross-attention, and `own` for self-attention over the tokens so far.
    """

    def __init__(self, memory: np.ndarray, own: np.ndarray, lengths: np.ndarray) -> None:
        self.memory, self.own = memory, own
        self.memory_mask = _additive(np.arange(memory.shape[3]) < lengths[:, None, None, None])

    def keep(self, rows: np.ndarray, places: np.ndarray, states: np.ndarray) -> None:
        kinds, _, heads, length, width = self.own.shape
        if places.max() >= length:
            shape = (kinds, rows.max() + 1, heads, places.max() + _GROWTH, width)
            old, self.own = self.own, np.zeros(shape, np.float32)
            self.own[..., :length, :] = old[:, : shape[1]]
        self.own[:, rows, :, places] = states.reshape(-1, kinds, heads, width)

    def move(self, row: int, to: int) -> None:
        """Copy the last row's cache over a finished row's, to keep active rows contiguous."""
        self.own[:, to], self.memory[:, to] = self.own[:, row], self.memory[:, row]
        self.memory_mask[to] = self.memory_mask[row]


class Decoder(nn.Module):
    def __init__(self, graph: Path, memory_graph: Path, config: Any) -> None:
        super().__init__()
        self._session, self._project = Session(graph), Session(memory_graph)
        self._kinds, self._heads = 2 * config.decoder_layers, config.decoder_attention_heads
        # Touching newly allocated memory is slow, so every batch reuses this cache buffer.
        self._room = np.zeros(0, np.float32)

    def begin(self, memories: Sequence[Tensor]) -> Past:
        """Build a new batch's caches. This overwrites those of the previous batch."""
        counts = np.array([len(memory) for memory in memories])
        size, length, width = len(counts), counts.max(), memories[0].shape[1]
        shape = (self._kinds, size, self._heads, length, width // self._heads)
        if len(self._room) < (needed := 2 * math.prod(shape)):
            self._room = np.zeros(needed * 5 // 4, np.float32)
        spread, own = self._room[:needed].reshape(2, *shape)  # a text is about as long as its input
        step = max(1, _TOKENS_AT_ONCE // length)
        for first in range(0, size, step):
            (both,) = self._project({"rows": np.concatenate(memories[first : first + step])})
            rows, places = (np.arange(length) < counts[first : first + step, None]).nonzero()
            spread[:, first + rows, :, places] = both.reshape(len(rows), self._kinds, -1, shape[-1])
        return Past(spread, own, counts)

    def step(
        self, past: Past, embedded: np.ndarray, starts: Sequence[int], counts: Sequence[int]
    ) -> np.ndarray:
        """Decode `counts[i]` new tokens of row i, from position `starts[i]`. Returns [N, D]."""
        size, longest, length = len(counts), max(counts), past.own.shape[3]
        inputs, rows = _packing(np.array(counts)), np.repeat(np.arange(size), counts)
        inputs["places"] += np.array(starts)[rows]
        seen = np.empty((size, 1, longest, length + longest), bool)
        seen[..., :length] = np.arange(length) < np.array(starts)[:, None, None, None]
        seen[..., length:] = np.tri(longest, dtype=bool)
        inputs |= {"embedded": embedded, "mask": _additive(seen), "past_length": np.array([length])}
        inputs["memory_mask"] = past.memory_mask[:size]
        for at in range(self._kinds):
            inputs[f"past{at}"], inputs[f"memory{at}"] = past.own[at, :size], past.memory[at, :size]
        hidden, states = self._session(inputs)
        past.keep(rows, inputs["places"], states)
        return hidden

    def forward(
        self,
        inputs_embeds: Tensor,
        encoder_hidden_states: Tensor,
        encoder_attention_mask: Tensor,
        **unused: Any,
    ) -> Output:
        """A teacher-forced pass over whole sequences, like that of BART's decoder."""
        size, length, width = inputs_embeds.shape
        past = self.begin(unpadded(encoder_hidden_states, encoder_attention_mask))
        embedded = inputs_embeds.reshape(-1, width).numpy()
        hidden = self.step(past, embedded, [0] * size, [length] * size)
        return Output(last_hidden_state=torch.from_numpy(hidden).view(size, length, width))


class Head(nn.Module):
    """The output layer, or some of its rows. It is quantised to int8 on first use."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self._parts = weight.detach(), torch.zeros(len(weight)) if bias is None else bias

    @cached_property
    def _session(self) -> Session:
        return Session(linear_graph(*self._parts, weight_levels()))

    def scores(self, hidden: np.ndarray) -> np.ndarray:
        return self._session({"rows": hidden})[0]

    def forward(self, hidden: Tensor) -> Tensor:
        scores = self.scores(hidden.flatten(0, -2).numpy())
        return torch.from_numpy(scores).unflatten(0, hidden.shape[:-1])
