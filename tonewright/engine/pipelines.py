"""The two pipelines with their decoding replaced. All else, the guard included, is inherited."""

import logging
from collections.abc import Callable
from dataclasses import fields
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from modeling_dhst import pipeline_dhst
from modeling_styled2t import pipeline_styled2t
from modeling_styled2t.composing import Request
from modeling_styled2t.decoding_guard import GUARD_INPUTS, DecodingGuard
from modeling_styled2t.decoding_sampling import SeededChoice, Start
from modeling_styled2t.insisting import Insistence, keep_only
from modeling_styled2t.text_mentions import held_by_title
from modeling_styled2t.text_pairs import flag_value

from .decoding import Row, Shortlist, decode
from .guessing import Guesser, Habits, Spellings

_BATCH_SIZE = 32  # larger ones are no faster, and take more memory
_logger = logging.getLogger("tonewright")


class _Fast:
    """Hands a call that needs `generate()` to the stock pipeline, which `stock` opens."""

    _options: Any
    _needing_stock: tuple[str, ...] = ()

    def __init__(self, stock: Callable[[], Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._stock, self._say = cache(stock), cache(_logger.warning)

    def __call__(self, inputs: Any, batch_size: int | None = None, **kwargs: Any) -> Any:
        served = {field.name for field in fields(self._options)} - set(self._needing_stock)
        if others := [n for n, value in kwargs.items() if value is not None and n not in served]:
            self._say(f"Using the stock engine, as the fast one has no {', '.join(others)}.")
            return self._stock()(inputs, batch_size, **kwargs)
        return super().__call__(inputs, batch_size, **kwargs)  # type: ignore[misc]

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        self._stock().save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, *args: Any, **kwargs: Any) -> Any:
        return self._stock().push_to_hub(*args, **kwargs)


class _OneStyle(nn.Module):
    """All the rows of a call have one style, so its references are read once."""

    def __init__(self, style: Any) -> None:
        super().__init__()
        self.read, self._key, self._vector = style, None, torch.zeros(0)
        self.classify = getattr(style, "classify", None)

    def forward(self, embed: Any, *inputs: Tensor) -> Tensor:
        first = [tensor[:1] for tensor in inputs]
        if (key := [tensor.tolist() for tensor in first]) != self._key:
            self._key, self._vector = key, self.read(embed, *first)  # type: ignore[assignment]
        return self._vector.expand(len(inputs[0]), -1)


def _choose(
    guard: DecodingGuard | None,
    insistence: Insistence | None,
    choice: SeededChoice,
    row: int,
    ids: list[int],
    scores: np.ndarray,
) -> int:
    """The stock logits processors' steps, in their order, for one row."""
    if guard is not None:
        wanted, refused = guard.verdict(row, ids)
        if wanted:
            keep_only(scores, wanted)
        else:
            scores[refused] = -np.inf
    if insistence is not None:
        insistence.steer(row, ids, scores)
    drawn = choice.draw(row, len(ids) - 1, scores)
    return int(scores.argmax()) if drawn is None else drawn


class FastCopy(_Fast, pipeline_styled2t.StyleD2TPipeline):
    _options = pipeline_styled2t._Options

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(batch_size=_BATCH_SIZE, **kwargs)
        self.model.style = _OneStyle(self.model.style)
        self._habits: dict[str, Habits] = {}

    @cached_property
    def _free(self) -> Tensor:
        return self.processor.constraints.free > 0

    @cached_property
    def _shortlist(self) -> Shortlist:
        """The guard allows no other token but a row's own, so this changes no text."""
        return Shortlist(self.model, self._free)

    def _values(self, request: Request, plan: list[int]) -> list[tuple[str, Spellings]]:
        spellings, held = self.processor.constraints.spellings, held_by_title(request.pairs)
        stated = [request.pairs[at] for at in plan if not held[at]]
        return [
            (name, spellings(value))
            if flag_value(value) is None
            else (f"{name} {value}", spellings(self.processor.name_of(name)))
            for name, value in stated
        ]

    @torch.no_grad()
    def _decode(
        self, inputs: Any, requests: list[Request], limits: list[int], options: Any
    ) -> tuple[list[list[int]], list[list[int]]]:
        tensors = [inputs.pop(name) for name in GUARD_INPUTS] if options.guard else []
        guard = DecodingGuard(*tensors, end=None) if tensors else None  # type: ignore[misc]
        starts: list[Start] = [self._start(request, True, options) for request in requests]
        choose = partial(_choose, guard, self._insistence(requests, starts), SeededChoice(starts))
        memory = self.model.encode(**inputs)
        plans = [
            plan[: len(r.pairs)] for plan, r in zip(memory.plan.tolist(), requests, strict=True)
        ]
        voice = repr((options.style, options.reference))
        self._habits = {voice: self._habits.get(voice, {})}
        rows = []
        for at, (request, start) in enumerate(zip(requests, starts, strict=True)):
            ids = [self.model.config.decoder_start_token_id, *start.forced]
            values = [(n, s) for n, s in self._values(request, plans[at]) if all(s)]
            guesser = Guesser(self._habits[voice], values, start.forced)
            rows.append(Row(ids, limits[at], partial(choose, at), guesser))
            if tensors:
                rows[-1].extra = np.flatnonzero(
                    tensors[0][at].numpy().astype(bool) > self._free.numpy()
                )
        to_decoder = self.model.style_to_decoder
        shift = torch.zeros_like(memory.style) if to_decoder is None else to_decoder(memory.style)
        decode(self.model, memory, shift, rows, self._shortlist if tensors else None)
        return [row.ids for row in rows], plans


class FastHeadlines(_Fast, pipeline_dhst.DHSTPipeline):
    _options = pipeline_dhst._Options
    _needing_stock = ("structure",)  # its candidates are beams

    def _decode(
        self, memory: Any, starts: list[list[int]], limits: list[int], options: Any
    ) -> list[list[int]]:
        rows = [Row(list(start), limit) for start, limit in zip(starts, limits, strict=True)]
        decode(self.model, memory, memory.decoder_shift, rows)
        return [row.ids for row in rows]
