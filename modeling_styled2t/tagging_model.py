"""Reads a product's row: what kind of thing it is, and which words of its title are its name.

It is a small network over a frozen sentence encoder, which knows many words that no training row
held. The kinds are the phrasebook's, looked up as it stands, so that it can be edited.
"""

import json
import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer

from .phrasebook import Phrasebook
from .tagging_inputs import (
    CHILDRENS,
    Aisles,
    Candidate,
    Tags,
    Word,
    candidates_of,
    family_votes,
    has_childs_size,
    words_of,
)
from .tagging_network import Reading, TaggerNetwork, gist
from .text_pairs import Pair, title_of

_ENCODER = "encoder."  # the prefix of its weights in a file
_VECTOR_SCALE = 2.0  # which brings a word's vector to about unit variance
_BATCH_SIZE, _MOST_TOKENS, _SPANS_TRIED, _LONG_NAME = 16, 256, 12, 6
_FOR_A_WORD, _FOR_THE_NOUN, _NEGLIGIBLE = 0.35, 2.0, -7.0  # in log-probability
_OF_ITS_FAMILY, _SLIGHT = 0.6, 0.02
# Chances from which an answer is given.
_SURE_KIND, _SURE_AISLE, _SURE_FAMILY, _SURE_NUMBER = 0.75, 0.85, 0.9, 0.9
_PLAIN_KIND, _LEAD = 0.3, 0.7  # enough for the title's own noun, with this share of all kinds'
_GROUPS = ("set", "kit", "pack", "bundle")
_LIKELY_KIND = 0.62  # enough if its family is sure


class WordEncoder:
    """A pretrained encoder, from the Hub or from `stored`, which is a tagger's whole file."""

    def __init__(self, name: str, stored: Path | None = None) -> None:
        self.name, self._stored = name, stored

    @cached_property
    @torch.random.fork_rng([])  # loading must not move the caller's random numbers
    def _parts(self) -> tuple[Any, Tokenizer]:
        if self._stored is None:
            model, tokenizer = self._downloaded()
        else:
            settings, weights = _metadata(self._stored), load_file(self._stored)
            model = AutoModel.from_config(AutoConfig.for_model(**json.loads(settings["config"])))
            own = {
                n.removeprefix(_ENCODER): t for n, t in weights.items() if n.startswith(_ENCODER)
            }
            model.load_state_dict(own)
            tokenizer = Tokenizer.from_str(settings["tokenizer"])
        tokenizer.enable_truncation(_MOST_TOKENS)
        tokenizer.enable_padding()
        return model.float().eval(), tokenizer

    def _downloaded(self) -> tuple[Any, Tokenizer]:
        try:
            model = AutoModel.from_pretrained(self.name)
            return model, AutoTokenizer.from_pretrained(self.name).backend_tokenizer
        except OSError as error:
            raise OSError(
                f"This model reads products with {self.name}, which could not be loaded. Connect "
                f"to the network once, or run `hf download {self.name}` and copy the cache here."
            ) from error

    def contents(self) -> tuple[dict[str, Tensor], dict[str, str]]:
        """Weights and settings, for a file that needs no download."""
        model, tokenizer = self._parts
        settings = {"config": model.config.to_json_string(), "tokenizer": tokenizer.to_str()}
        return {_ENCODER + name: tensor for name, tensor in model.state_dict().items()}, settings

    def __call__(self, products: Sequence[Sequence[Word]]) -> list[Tensor]:
        """[T, E] for each product: the mean of each word's tokens."""
        order = sorted(range(len(products)), key=lambda at: sum(len(w.text) for w in products[at]))
        found: dict[int, Tensor] = {}
        for part in (order[at : at + _BATCH_SIZE] for at in range(0, len(order), _BATCH_SIZE)):
            found |= zip(part, self._vectors([products[at] for at in part]), strict=True)
        return [found[at] for at in range(len(products))]

    @torch.no_grad()
    def _vectors(self, products: Sequence[Sequence[Word]]) -> list[Tensor]:
        model, tokenizer = self._parts
        rows = tokenizer.encode_batch([[w.text for w in own] for own in products], True)
        ids, mask = (torch.tensor([getattr(r, n) for r in rows]) for n in ("ids", "attention_mask"))
        vectors = []
        for words, row, states in zip(products, rows, model(ids, mask)[0], strict=True):
            owners = torch.tensor([-1 if at is None else at for at in row.word_ids])
            held = (owners == torch.arange(len(words))[:, None]).float()
            vectors.append(_VECTOR_SCALE * held @ states / held.sum(1, True).clamp(min=1))
        return vectors


def _metadata(path: str | Path) -> dict[str, str]:
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["tagger"])


def _is_whole(title: str, start: int, end: int) -> bool:
    """A name cuts no number in two, and leaves no bracket open."""
    name = title[start:end]
    cuts = (re.match(r"\d[.,/]\d", title[max(0, at) :]) for at in (start - 2, start - 1, end - 1))
    is_paired = all(name.count(one) == name.count(other) for one, other in ("()", "[]", "“”"))
    return is_paired and not any(cuts) and bool(re.search(r"[^\W\d_]", name))


def _name(title: str, words: Sequence[Word], spans: Tensor, noun: int | None) -> str | None:
    """The likeliest name, where a longer one is a little preferred, as it leaves less out, and
    one that holds the `noun` of the product's kind much."""
    found = {}
    for at in spans.topk(min(_SPANS_TRIED, len(spans))).indices.tolist():
        first, last = divmod(at, len(words))
        if first == len(words):  # no name, which will do only if the kind can stand in
            found[""] = float(spans[at]) + 3 * _FOR_A_WORD if noun is not None else -math.inf
        elif spans[at] > _NEGLIGIBLE and _is_whole(title, words[first].start, words[last].end):
            bonus = _FOR_A_WORD * min(last - first, _LONG_NAME)
            bonus += _FOR_THE_NOUN * (noun is not None and first <= noun <= last)
            found[title[words[first].start : words[last].end]] = float(spans[at]) + bonus
    return max(found, key=found.__getitem__, default=None) or None


def _ends_in(one: Candidate, other: Candidate) -> bool:
    """Whether it may be a variety of the other, as a midi dress is of a dress."""
    return one.key[-len(other.key) :] == other.key and one.entry.holds_in(other.entry.families)


def _support(one: Candidate, other: Candidate) -> float:
    """How far the chance of the other counts for this one. Joggers are filed under pants."""
    if one.entry.is_row_of(other.entry) or _ends_in(one, other) or _ends_in(other, one):
        return 1.0
    return _OF_ITS_FAMILY * (not set(one.aisles).isdisjoint(other.aisles))


def _surest(
    candidates: Sequence[Candidate], chances: Sequence[float], aisles: Tensor
) -> Candidate | None:
    """The likeliest kind if it is sure, or a variety of it that the product names in full."""
    rated = list(zip(candidates, chances, strict=False))
    if not rated:
        return None
    best = max(rated, key=lambda found: found[1])[0]
    support = sum(chance * _support(best, other) for other, chance in rated)
    fit = float(aisles[list(best.aisles)].sum())
    # Hard training rows make the network doubt even an "Oslo Sofa". A food's or a plant's name
    # often does mean something else.
    is_plain = best.is_the_titles_noun and not best.entry.holds_in({"food", "plants"})
    is_plain &= support >= max(_PLAIN_KIND, _LEAD * sum(chance for _, chance in rated))
    is_plain &= fit >= float(aisles.max())
    if not is_plain and support < (_LIKELY_KIND if fit >= _SURE_FAMILY else _SURE_KIND):
        return None
    whole = {one: chance for one, chance in rated if one.is_whole and chance > _SLIGHT}
    if not best.is_whole:  # pieced together, it may say more than the product does
        best = max(
            (one for one in whole if _support(best, one)), key=whole.__getitem__, default=best
        )
        if not best.is_whole and best.key[-1] in _GROUPS:
            return None
    return max([best, *(one for one in whole if _ends_in(one, best))], key=lambda one: len(one.key))


class Tagger:
    """`aisles` maps each aisle to its family of goods, as the phrasebook names them."""

    def __init__(self, encoder: WordEncoder, width: int, aisles: Mapping[str, str]) -> None:
        self.encoder, self.aisles, self._width = encoder, Aisles(aisles), width
        self.network = TaggerNetwork(width, self.aisles).eval()

    def __call__(self, products: Sequence[Sequence[Pair]], book: Phrasebook) -> list[Tags]:
        words = list(map(words_of, products))
        vectors = iter(self.encoder(list(filter(None, words))))
        return [
            self.tags(title_of(pairs), self.reading(own, next(vectors), book)) if own else Tags()
            for pairs, own in zip(products, words, strict=True)
        ]

    def reading(self, words: Sequence[Word], vectors: Tensor, book: Phrasebook) -> Reading:
        candidates = candidates_of(words, book, self.aisles)
        if has_childs_size(words):
            candidates = [one for one in candidates if one.entry.holds_in(CHILDRENS)]
        return Reading(words, vectors, candidates, family_votes(words, book))

    @torch.no_grad()
    def tags(self, title: str, reading: Reading) -> Tags:
        chances = self.network.aisles(gist(reading, self.aisles)[None])[0].exp()
        if has_childs_size(reading.words):
            chances *= torch.tensor(
                [*(f in CHILDRENS for f in self.aisles.families.values()), True]
            )
            chances /= chances.sum().clamp(min=1e-9)
        scores, aisles = self.network([reading], chances[None]), chances[:-1]
        families = torch.tensor(self.aisles.family_of).bincount(aisles)
        plural = float(scores.plural[0, 1].exp())
        kind = _surest(reading.candidates, scores.kinds[0].exp().tolist(), aisles)
        return Tags(
            _name(title, reading.words, scores.spans[0], kind.place if kind else None),
            kind.entry if kind else None,
            self.aisles.names[aisles.argmax()] if aisles.max() >= _SURE_AISLE else "",
            self.aisles.family_names[families.argmax()] if families.max() >= _SURE_FAMILY else "",
            plural > 0.5 if max(plural, 1 - plural) >= _SURE_NUMBER else None,
        )

    def save(self, path: str | Path, with_encoder: bool = True) -> None:
        """In half precision. Without the encoder the file is small, and names it on the Hub."""
        weights, settings = self.encoder.contents() if with_encoder else ({}, {})
        weights |= self.network.state_dict()
        own = {"encoder": self.encoder.name, "width": self._width, "aisles": self.aisles.families}
        halves = {name: tensor.half() for name, tensor in weights.items()}
        save_file(halves, path, {"tagger": json.dumps(own | settings)})

    @classmethod
    def load(cls, path: str | Path) -> "Tagger":
        settings: dict[str, Any] = _metadata(path)
        encoder = WordEncoder(settings["encoder"], Path(path) if "config" in settings else None)
        with torch.random.fork_rng([]):  # loading must not move the caller's random numbers
            tagger = cls(encoder, settings["width"], settings["aisles"])
        with safe_open(path, "pt") as file:
            tagger.network.load_state_dict(
                {n: file.get_tensor(n) for n in tagger.network.state_dict()}
            )
        return tagger
