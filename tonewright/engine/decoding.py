"""The decoding loop. Finished rows leave the batch; draft tokens are verified in one pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .guessing import Guesser
from .layers import Head

Scores = Callable[[], np.ndarray]  # works out one position's logits


@dataclass
class Row:
    """One sequence being decoded.

    `choose` picks the next token from the ids so far. It may ask for the logits, and modify them.
    """

    ids: list[int]  # the decoder prompt; generated tokens are appended
    limit: int
    choose: Callable[[list[int], Scores], int]
    guesser: Guesser | None = None
    # Token ids that this row may use in addition to the shortlist.
    extra: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    read: int = 0  # how many of the ids are already in the key/value cache


class Shortlist:
    """The tokens that every row may use, with an output layer restricted to them."""

    def __init__(self, model: Any, allowed: Tensor) -> None:
        self.ids = allowed.nonzero().squeeze(1).numpy()
        self.head = Head(model.model.shared.weight[self.ids], model.final_logits_bias[0, self.ids])


class _Scorer:
    """Full-vocabulary logits. Given a shortlist, tokens outside it and `row.extra` get -inf."""

    def __init__(self, model: Any, shortlist: Shortlist | None, rows: Sequence[Row]) -> None:
        self._shortlist, self._bias = shortlist, model.final_logits_bias[0].numpy()
        self.common = (shortlist.head if shortlist else model.lm_head).scores
        weight = model.model.shared.weight.detach().numpy()
        self._extra = {id(row): (weight[row.extra], self._bias[row.extra]) for row in rows}
        self._scores = np.empty_like(self._bias)

    def __call__(self, row: Row, hidden: np.ndarray, common: np.ndarray) -> np.ndarray:
        if self._shortlist is None:
            return np.add(common, self._bias, out=self._scores)
        weight, bias = self._extra[id(row)]
        self._scores.fill(-np.inf)
        self._scores[self._shortlist.ids] = common
        self._scores[row.extra] = weight @ hidden + bias
        return self._scores


def _guess(row: Row, live: int) -> list[int]:
    """Guess a token only if its chance of acceptance outweighs the cost of verifying it. In a
    small batch that cost is low, since a pass must fetch every weight anyway."""
    least = 0.75 * live / (live + 1.5)  # 0.3 for one row, and 0.72 for 32
    return row.guesser.guess(least, row.limit - len(row.ids) - 1) if row.guesser else []


@torch.no_grad()
def decode(
    model: Any,
    memories: Sequence[Tensor],
    shift: Tensor,
    rows: Sequence[Row],
    shortlist: Shortlist | None = None,
) -> None:
    """Extend each row in place until the end token or its length limit.

    `memories` are each row's [T, D] encoder states. `shift` [B, D] is added to the decoder's input
    embeddings.
    """
    decoder, end = model.model.decoder, model.config.eos_token_id
    past = decoder.begin(memories)
    scorer, live, shifts = _Scorer(model, shortlist, rows), list(rows), shift.numpy().copy()
    for row in rows:
        del row.ids[row.limit :]
    while live:
        guesses = [_guess(row, len(live)) for row in live]
        fed = [row.ids[row.read :] + guess for row, guess in zip(live, guesses, strict=True)]
        counts = list(map(len, fed))
        embedded = model.model.shared(torch.tensor(list(chain(*fed)))).numpy()
        embedded += shifts[: len(live)].repeat(counts, axis=0)
        hidden = decoder.step(past, embedded, [row.read for row in live], counts)
        ends = zip(accumulate(counts), guesses, strict=True)
        hidden = hidden[[at for stop, guess in ends for at in range(stop - len(guess) - 1, stop)]]
        common, first = scorer.common(hidden), 0
        for row, guess in zip(live, guesses, strict=True):
            for at, guessed in enumerate([*guess, None], first):
                row.read = len(row.ids)
                if row.read == row.limit:
                    break
                token = row.choose(row.ids, partial(scorer, row, hidden[at], common[at]))
                row.ids.append(token)
                if row.guesser:
                    row.guesser.learn(token)
                if token != guessed or token == end:
                    break
            first += len(guess) + 1
        for at in reversed(range(len(live))):
            if live[at].ids[-1] == end or len(live[at].ids) >= live[at].limit:
                last = live.pop()
                if at < len(live):
                    live[at], shifts[at] = last, shifts[len(live)]
                    past.move(len(live), at)
