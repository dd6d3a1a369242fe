"""Constrained decoding. It reads only token ids and is stateless, so beam search works too."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import LogitsProcessor

GUARD_INPUTS = ("guard_budget", "guard_values", "guard_names", "guard_banned")
UNLIMITED = 255
_COMMITTED = 3  # a value counts as started after this many of its tokens, even common ones
_PATIENCE = 24  # tokens allowed per value before a text may end with values still missing


def _spelt(ids: Iterable[int]) -> str:
    """A character for each id, so that Python's string search finds runs of tokens."""
    return "".join(chr(id_) for id_ in ids if id_ >= 0)


def _begun(text: str, phrase: str) -> Iterator[int]:
    """The lengths of the prefixes of `phrase` that `text` ends with."""
    if text and text[-1] in phrase:
        yield from (n for n in range(1, len(phrase) + 1) if text.endswith(phrase[:n]))


@dataclass(frozen=True)
class _Rules:
    """One product's decoding constraints. Token sequences are strings, as made by `_spelt`."""

    limits: dict[str, int]  # the maximum count of each token that has a limit
    values: list[list[str]]  # each value's possible tokenisations
    names: list[str]
    banned: list[str]

    def missing(self, text: str) -> list[list[str]]:
        return [forms for forms in self.values if not any(form in text for form in forms)]

    def continuations(self, text: str, missing: list[list[str]]) -> list[int]:
        """The only tokens allowed next if a value is partly written; otherwise an empty list."""
        begun = [
            n
            for forms in missing
            for form in forms
            for n in _begun(text, form)
            if n >= _COMMITTED or any(token in self.limits for token in form[:n])
        ]
        if not begun:
            return []
        phrases = [*(form for forms in self.values for form in forms), *self.names]
        rests = [p[n:] for p in phrases for n in _begun(text, p) if n >= max(begun)]
        return [ord(rest[0]) for rest in rests] if all(rests) else []

    def refused(self, text: str) -> list[int]:
        spent = [t for t in self.limits.keys() & set(text) if text.count(t) >= self.limits[t]]
        ending = [phrase[-1] for phrase in self.banned if text.endswith(phrase[:-1])]
        return list(map(ord, [*spent, *ending]))


class DecodingGuard(LogitsProcessor):
    """Allows only the input's numbers, names and claims, and makes values be copied exactly.

    Args:
        budget: [B, V], how often each token may be used.
        values: [B, K, S, L], the spellings of each value. A started value must be completed.
        names: [B, N, L], attribute names, which may share a prefix with a value.
        banned: [B, N, L], token sequences whose last token is blocked.
        end: The end-of-sequence id, blocked while a value is missing. None never blocks it.
    """

    def __init__(
        self, budget: Tensor, values: Tensor, names: Tensor, banned: Tensor, end: int | None
    ) -> None:
        def phrases(rows: Sequence[Sequence[int]]) -> list[str]:
            return list(dict.fromkeys(filter(None, map(_spelt, rows))))

        self._never, self._end, self._rules = budget == 0, end, []
        for row, counts in enumerate(budget):
            limited = ((counts > 0) & (counts < UNLIMITED)).nonzero().squeeze(1)
            limits = dict(zip(map(chr, limited.tolist()), counts[limited].tolist(), strict=True))
            spellings = list(filter(None, map(phrases, values[row].tolist())))
            others = phrases(names[row].tolist()), phrases(banned[row].tolist())
            self._rules.append(_Rules(limits, spellings, *others))

    def verdict(self, product: int, ids: Sequence[int]) -> tuple[list[int], list[int]]:
        """The (forced, blocked) ids for the step after `ids`. At most one list is non-empty.

        The blocked ids are in addition to those whose budget is 0.
        """
        rules, text = self._rules[product], _spelt(ids)
        missing = rules.missing(text)
        if wanted := rules.continuations(text, missing):
            return wanted, []
        refused = rules.refused(text)
        if self._end is not None and missing:
            patience = sum(_PATIENCE + len(forms[0]) for forms in rules.values)
            refused += [self._end] * (len(text) < patience)
        return [], refused

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        copies = len(input_ids) // len(self._rules)
        refused = torch.ones_like(scores, dtype=torch.bool)  # a model may have spare ids
        refused[:, : self._never.shape[1]] = self._never.repeat_interleave(copies, dim=0)
        for row, ids in enumerate(input_ids.tolist()):
            wanted, unwanted = self.verdict(row // copies, ids)
            if wanted:
                refused[row] = True
            refused[row, wanted], refused[row, unwanted] = False, True
        guarded = scores.masked_fill(refused, -torch.inf)
        # If another processor forces a token, as at the length limit, it overrides the guard.
        return torch.where(guarded.amax(-1, keepdim=True).isfinite(), guarded, scores)
