"""The tagger's own layers, over a frozen encoder's word vectors.

Shapes: B products, T words, C candidate kinds, A aisles, F families, E the encoder's width.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .tagging_inputs import MATCH_FEATURES, SHAPES, Aisles, Candidate, Field, Word

_WIDTH, _MATCH_WIDTH, _DROPOUT = 128, 64, 0.3
_NEVER = -1e4


@dataclass(frozen=True)
class Reading:
    """One product, ready for the network."""

    words: Sequence[Word]
    vectors: Tensor  # [T, E]
    candidates: Sequence[Candidate]
    votes: Sequence[tuple[Field, str, float]] = ()


@dataclass(frozen=True)
class Scores:
    """Log-probabilities. In `kinds` and `spans`, the last entry is for "none"."""

    kinds: Tensor  # [B, C + 1]
    spans: Tensor  # [B, T * T + 1], of the name's first and last word
    plural: Tensor  # [B, 2]


def gist(reading: Reading, aisles: Aisles) -> Tensor:
    """[2E + 4F], from which the aisle is told: the mean of all words and of the type's; and, for
    the title and for the rest, the families of the kinds named and those that words vote for."""
    fields = torch.tensor([word.field if word.key else -1 for word in reading.words])
    means = F.normalize(torch.stack([fields >= 0, fields == Field.TYPE]).float() @ reading.vectors)
    named = np.zeros((4, len(aisles.family_names)), np.float32)
    for field, family, vote in (v for v in reading.votes if v[1] in aisles.family_names):
        named[2 + (field == Field.TITLE), aisles.family_names.index(family)] += 2 * vote
    for candidate in (one for one in reading.candidates if one.is_whole):
        place = int(reading.words[candidate.place].field == Field.TITLE)
        families = [aisles.family_of[at] for at in candidate.aisles]
        named[place, families] = named[place, families].clip(min=min(len(candidate.key), 2))
    return torch.cat(
        [10 * means[0], 4 * means[1], 1.5 * torch.from_numpy(named.clip(max=3)).flatten()]
    )


def _padded(rows: Sequence[Any], fill: int = 0) -> Tensor:
    return nn.utils.rnn.pad_sequence(list(map(torch.as_tensor, rows)), True, fill)


def _described(readings: Sequence[Reading], chances: np.ndarray) -> tuple[Tensor, Tensor]:
    """Each candidate's features [B, C, ·], and its word [B, C], which is -1 for padding."""
    most = max(1, *(len(reading.candidates) for reading in readings))
    features = np.zeros((len(readings), most, MATCH_FEATURES + 4), np.float32)
    places = np.full((len(readings), most), -1)
    for row, reading in enumerate(readings):
        if own := reading.candidates:
            fit = np.array([chances[row].take(candidate.aisles).sum() for candidate in own]) + 1e-4
            by_aisle = [fit, np.log(fit) / 4, fit / fit.max(), 0 * fit + chances[row].max()]
            features[row, : len(own)] = np.c_[[c.features for c in own], np.transpose(by_aisle)]
            places[row, : len(own)] = [candidate.place for candidate in own]
    return torch.from_numpy(features), torch.from_numpy(places)


class AisleLayer(nn.Module):
    """Log-probabilities of the aisles, and last of none, from `gist`s.

    What speaks for a family counts for all its aisles alike, as many have few training rows.
    """

    family_of: Tensor

    def __init__(self, width: int, aisles: Aisles) -> None:
        super().__init__()
        self.register_buffer("family_of", torch.tensor(aisles.family_of), persistent=False)
        self.aisles = nn.Linear(2 * width, len(aisles.names) + 1)
        self.families = nn.Linear(
            2 * width + 4 * len(aisles.family_names), len(aisles.family_names)
        )
        self.trust = nn.Parameter(torch.full((4, 1), 0.3))

    def forward(self, gists: Tensor) -> Tensor:
        means, named = gists.tensor_split([self.aisles.in_features], 1)
        families = self.families(gists) + (named.unflatten(1, (4, -1)) * self.trust).sum(1)
        return (self.aisles(means) + F.pad(families[:, self.family_of], (0, 1))).log_softmax(1)


class TaggerNetwork(nn.Module):
    def __init__(self, width: int, aisles: Aisles) -> None:
        super().__init__()
        self.aisles = AisleLayer(width, aisles)
        self.inputs = nn.Linear(width + SHAPES, _WIDTH)
        self.fields = nn.Embedding(len(Field) + 1, _WIDTH)
        self.context = nn.LSTM(_WIDTH, _WIDTH // 2, bidirectional=True, batch_first=True)
        self.attention = nn.Linear(_WIDTH, 1)
        self.ends = nn.Linear(_WIDTH, 2)
        self.whole = nn.Linear(_WIDTH, 3)  # no name, singular, plural
        self.word = nn.Linear(_WIDTH, _MATCH_WIDTH)
        self.match = nn.Linear(MATCH_FEATURES + 4, _MATCH_WIDTH)
        self.kind = nn.Linear(_MATCH_WIDTH, 1)

    def _dropped(self, values: Tensor) -> Tensor:
        return F.dropout(values, _DROPOUT, self.training)

    def forward(self, readings: Sequence[Reading], chances: Tensor) -> Scores:
        """`chances` [B, A + 1] are those of the aisles, which `self.aisles` gives."""
        vectors = self._dropped(_padded([reading.vectors for reading in readings]))
        shapes = _padded([[word.shape for word in reading.words] for reading in readings])
        fields = _padded([[int(word.field) for word in reading.words] for reading in readings], -1)
        inputs = self.inputs(torch.cat([vectors, 3.0 * shapes], -1)) + self.fields(fields + 1)
        packed = nn.utils.rnn.pack_padded_sequence(inputs, (fields >= 0).sum(1), True, False)
        states = self._dropped(nn.utils.rnn.pad_packed_sequence(self.context(packed)[0], True)[0])
        weights = self.attention(states).masked_fill(fields[..., None] < 0, _NEVER).softmax(1)
        whole = self.whole((weights * states).sum(1))
        return Scores(
            F.pad(self._kinds(readings, states, chances), (0, 1)).log_softmax(1),
            torch.cat([self._spans(states, fields == Field.TITLE), whole[:, :1]], 1).log_softmax(1),
            whole[:, 1:].log_softmax(1),
        )

    def _spans(self, states: Tensor, in_title: Tensor) -> Tensor:
        first, last = self.ends(states).unbind(-1)
        possible = (in_title[:, :, None] & in_title[:, None]).triu()
        return (first[:, :, None] + last[:, None]).masked_fill(~possible, _NEVER).flatten(1)

    def _kinds(self, readings: Sequence[Reading], states: Tensor, chances: Tensor) -> Tensor:
        """By the word that a kind ends in, how its name matches, and the chance of its aisles."""
        features, places = _described(readings, chances.numpy())
        words = self.word(states).take_along_dim(places.clamp(min=0)[..., None], 1)
        scores = self.kind(F.gelu(words + self.match(2 * features))).squeeze(-1)
        return (2 * scores).masked_fill(places < 0, _NEVER)
