"""The two pipelines with their decoding replaced. All else, the guard included, is inherited."""

import logging
from collections.abc import Callable
from dataclasses import fields
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from modeling_dhst import pipeline_dhst
from modeling_dhst.decoding_branches import Draft, Step
from modeling_styled2t import pipeline_styled2t
from modeling_styled2t.decoding_candidates import Source
from modeling_styled2t.decoding_guard import GUARD_INPUTS, DecodingGuard
from modeling_styled2t.decoding_sampling import SeededChoice
from modeling_styled2t.text_mentions import held_by_title
from modeling_styled2t.text_pairs import Pair, benefit_subject, flag_value

from .decoding import Row, Scores, Shortlist, decode
from .guessing import Cues, Guesser, NextTokenCounts, Spellings
from .layers import unpadded

_BATCH_SIZE = 32  # larger ones are no faster, and take more memory
# Tokens this far below the best log-probability are left out of the softmax's normalising sum.
_NEGLIGIBLE = 14
_logger = logging.getLogger("tonewright")


class _Fast:
    """Falls back to the stock pipeline, loaded by `stock`, for calls that need `generate()`."""

    _options: Any

    def __init__(self, stock: Callable[[], Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._stock, self._say = cache(stock), cache(_logger.warning)

    def __call__(self, inputs: Any, batch_size: int | None = None, **kwargs: Any) -> Any:
        served = {field.name for field in fields(self._options)}
        if others := [n for n, value in kwargs.items() if value is not None and n not in served]:
            self._say(f"Using the stock engine, as the fast one has no {', '.join(others)}.")
            return self._stock()(inputs, batch_size, **kwargs)
        return super().__call__(inputs, batch_size, **kwargs)  # type: ignore[misc]

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        self._stock().save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, *args: Any, **kwargs: Any) -> Any:
        return self._stock().push_to_hub(*args, **kwargs)


def _choose(
    guard: DecodingGuard | None, choice: SeededChoice, row: int, ids: list[int], score: Scores
) -> int:
    """The stock logits processors' steps, in their order, for one row."""
    wanted, refused = guard.verdict(row, ids) if guard else ([], [])
    if len(set(wanted)) == 1:  # half of all tokens, which need no logits
        return choice.choose_among(row, len(ids) - 1, {wanted[0]: 1.0}, 1.0)
    scores = score()
    if wanted:
        kept = scores[wanted].clip(min=-1e4)
        scores[:], scores[wanted] = -np.inf, kept
    scores[refused] = -np.inf
    return choice.choose(row, len(ids) - 1, scores)


class FastCopy(_Fast, pipeline_styled2t.StyleD2TPipeline):
    _options = pipeline_styled2t.Options

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(batch_size=_BATCH_SIZE, **kwargs)
        self.guessing, self._cues = True, Cues.of(self.processor)
        self.guess_counts: dict[str, NextTokenCounts] = {}

    @cached_property
    def _free(self) -> Tensor:
        return self.processor.constraints.free > 0

    @cached_property
    def _shortlist(self) -> Shortlist:
        """The tokens that the guard allows for any product.

        Beyond these it allows only a row's own tokens, so scoring no others changes no output.
        """
        return Shortlist(self.model, self._free)

    def _values(self, pairs: list[Pair]) -> list[tuple[str, Spellings]]:
        """What a text will copy from its input, in order."""
        spellings, values = self.processor.constraints.spellings, []
        for (name, value), held in zip(pairs, held_by_title(pairs), strict=True):
            if subject := benefit_subject(name):
                values += [("subject", spellings(subject)), ("benefit", spellings(value))]
            elif flag_value(value) is not None:
                values.append((f"{name} {value}", spellings(self.processor.name_of(name))))
            elif not held:
                values.append((name, spellings(value, name)))
        return [(name, forms) for name, forms in values if all(forms)]

    def _memories(self, inputs: Any, sources: list[Source], voice: Any) -> list[Any]:
        """Each source's encoder states. It is encoded once, however many candidates it has."""
        if new := [at for at, source in enumerate(sources) if source.memory is None]:
            memory = self._encode({name: rows[new] for name, rows in inputs.items()}, voice)
            states = unpadded(memory.last_hidden_state, memory.memory_mask)
            for at, own in zip(new, states, strict=True):
                sources[at].memory = own
        return [source.memory for source in sources]

    def _decode(
        self,
        inputs: Any,
        sources: list[Source],
        limits: list[int],
        choice: SeededChoice,
        options: Any,
        voice: Any,
    ) -> list[list[int]]:
        tensors = [inputs[name] for name in GUARD_INPUTS] if options.guard else []
        guard = DecodingGuard(*tensors, end=None) if tensors else None  # type: ignore[misc]
        counts, rows = self.guess_counts.setdefault(voice.name, {}), []
        start = [self.model.config.decoder_start_token_id, self.processor.tokenizer.cls_token_id]
        for at, source in enumerate(sources):
            guesser = None
            if self.guessing:
                guesser = Guesser(counts, self._values(source.pairs), start[1:], self._cues)
            rows.append(Row(list(start), limits[at], partial(_choose, guard, choice, at), guesser))
            if tensors:
                allowed = tensors[0][at].numpy().astype(bool)
                rows[-1].extra = np.flatnonzero(allowed > self._free.numpy())
        to_decoder, style = self.model.style_to_decoder, voice.vector.expand(len(rows), -1)
        shift = torch.zeros_like(style) if to_decoder is None else to_decoder(style)
        memories = self._memories(inputs, sources, voice)
        decode(self.model, memories, shift, rows, self._shortlist if tensors else None)
        return [row.ids for row in rows]


def _best_step(steps: list[Step], ids: list[int], score: Scores) -> int:
    """Pick the greedy token, and record it and the runner-up in `steps` with log-probabilities."""
    scores = score()
    token = int(scores.argmax())
    best = float(scores[token])
    total = best + float(np.log(np.exp(scores[scores > best - _NEGLIGIBLE] - best).sum()))
    scores[token] = -np.inf
    rival = int(scores.argmax())
    steps.append(Step(token, best - total, rival, float(scores[rival]) - total))
    return token


class FastHeadlines(_Fast, pipeline_dhst.DHSTPipeline):
    _options = pipeline_dhst._Options

    def _decode(
        self, inputs: Any, drafts: list[Draft], limits: list[int], options: Any
    ) -> list[list[Step]]:
        memory = self._memory(inputs, drafts)
        rests: list[list[Step]] = [[] for _ in drafts]
        rows = [
            Row(self._start + draft.ids, limit, partial(_best_step, steps))
            for draft, limit, steps in zip(drafts, limits, rests, strict=True)
        ]
        memories = unpadded(memory.last_hidden_state, memory.memory_mask)
        decode(self.model, memories, memory.decoder_shift, rows)
        return rests
