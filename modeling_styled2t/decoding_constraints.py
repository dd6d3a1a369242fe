"""Turns a product's words into the tensors that `decoding_guard` enforces."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

import torch
from torch import Tensor

from .decoding_guard import UNLIMITED
from .guard_vocabulary import KIN, AllowedWords
from .processing_backbone import token_texts
from .text_lexicon import FACT_WORDS, words
from .text_pairs import Pair, benefit_subject, flag_value, is_maker, is_title
from .text_spelling import spoken_name

_LAST_MARKS = re.compile(r"(?<=\w)\W+$")  # they merge with the punctuation that follows
_REMEMBERED = 4096  # size of the tokenisation cache, in texts
_BANNED_LETTERS = 4  # block a banned phrase after this many letters of its last word


def plain_ids(tokenizer: Any, text: str) -> tuple[int, ...]:
    """Token ids with no special tokens added, and none parsed out of the text."""
    options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
    return tuple(tokenizer.encode(text, **options))


def _cased(text: str, is_name: bool = False) -> list[str]:
    """Case variants: as typed and, unless it is a name, lower case; each also capitalised."""
    common = re.sub(r"\b[A-Z][a-z]+\b(?![®™])", lambda word: word[0].lower(), text)
    forms = (
        [text] if is_name else [text, common, common if re.search("[®™]", text) else text.lower()]
    )
    return list(dict.fromkeys(f for form in forms for f in (form, form[:1].upper() + form[1:])))


def _stacked(rows: Sequence[Sequence[Any]], depth: int) -> Tensor:
    """Nested lists of ids as one tensor, padded with -1."""
    shape, level = [len(rows)], list(rows)
    for _ in range(depth - 1):
        shape.append(max([1, *map(len, level)]))
        level = [inner for outer in level for inner in outer]

    def padded(part: Sequence[Any], sizes: list[int]) -> list[Any]:
        if len(sizes) == 1:
            return [*part, *[-1] * (sizes[0] - len(part))]
        return [padded(inner, sizes[1:]) for inner in [*part, *[()] * (sizes[0] - len(part))]]

    return torch.tensor(padded(rows, shape))


class Constraints:
    """Makes the `guard_*` inputs of `generate()` for one tokenizer.

    `voice` is the words that the model may add to its input.
    """

    def __init__(self, tokenizer: Any, voice: Collection[str]) -> None:
        self._voice, self._tokens = voice, lru_cache(_REMEMBERED)(partial(plain_ids, tokenizer))
        voice = set(voice) - FACT_WORDS
        self._pieces = token_texts(tokenizer)
        self.free = torch.zeros(len(self._pieces), dtype=torch.uint8)
        self._kin: dict[str, list[int]] = defaultdict(list)
        free = [tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id]
        for id_, piece in enumerate(self._pieces):
            word = piece.strip().lower()
            if piece.startswith(" ") and word.isalpha():
                self._kin[word[:KIN]].append(id_)
            is_mark = not any(char.isalnum() or char in "\ufffd\n" for char in piece)
            if is_mark or not (voice or re.search(r"\d", word) or word in FACT_WORDS):
                free.append(id_)
        spellings = [s for word in voice for s in (word, word.capitalize())]
        glued = [text for word in voice for text in (word, f"'{word}")]  # after "-", and "it's"
        for ids in self._encode([f" {text}" for text in spellings] + glued):
            free += ids
        self.free[free] = UNLIMITED

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [list(self._tokens(text)) for text in texts]

    def spellings(self, text: str, attribute: str = "") -> list[list[int]]:
        """A value's tokens in each letter case that it may take, and straight after a bracket."""
        core, is_name = _LAST_MARKS.sub("", text), is_title(attribute) or is_maker(attribute)
        return self._encode([*(f" {spelt}" for spelt in _cased(core, is_name)), core])

    def _spoken(self, attribute: str) -> str:
        """The words by which a text may name an attribute. For a benefit, its subject."""
        return benefit_subject(attribute) or spoken_name(attribute, self._voice)

    def _budget(self, pairs: Sequence[Pair], allowed: AllowedWords) -> Tensor:
        """How often each token may be used. A value's tokens are limited to their input counts."""
        budget, counts = self.free.clone(), Counter[int]()
        for attribute, value in pairs:
            forms, times = [*self.spellings(value, attribute), *self._encode([f" {value}"])], 1
            times += is_title(attribute)  # "the kettle", later on
            for id_ in {id_ for ids in forms for id_ in ids}:
                counts[id_] += times * max(ids.count(id_) for ids in forms)
        names = [f" {spelt}" for name in dict(pairs) for spelt in _cased(self._spoken(name))]
        unlimited = [
            id_ for ids in self._encode([*names, *(f" {n}" for n in dict(pairs))]) for id_ in ids
        ]
        for beginning in allowed.beginnings | {f"un{b}"[:KIN] for b in allowed.beginnings}:
            kin = [id_ for id_ in self._kin.get(beginning, ()) if id_ not in counts]
            unlimited += [i for i in kin if allowed.allows(self._pieces[i].strip().lower())]
        wanted = torch.tensor(list(counts.values())).clamp(max=UNLIMITED).to(budget.dtype)
        budget[list(counts)] = torch.maximum(budget[list(counts)], wanted)
        budget[unlimited] = UNLIMITED
        return budget

    def _banned(self, phrases: Iterable[str]) -> list[list[int]]:
        found = []
        for phrase in phrases:
            last = (words(phrase) or [""])[-1]
            spare = max(len(last) - _BANNED_LETTERS, 0)
            texts = [f" {spelt}" for spelt in [*_cased(phrase.lower()), phrase, phrase.title()]]
            for ids in self._encode(texts):
                left = spare  # blocking only the last subword would just cause a misspelling
                while len(ids) > 1 and len(self._pieces[ids[-1]]) <= left:
                    left -= len(self._pieces[ids.pop()])
                found.append(ids)
        return found

    def __call__(
        self,
        products: Sequence[Sequence[Pair]],
        allowances: Sequence[AllowedWords],
        ban: Sequence[str],
    ) -> dict[str, Tensor]:
        values = [[self.spellings(v, n) for n, v in p if flag_value(v) is None] for p in products]
        names = [[self._spoken(name) for name in dict(pairs)] for pairs in products]
        banned = []
        for pairs, allowed in zip(products, allowances, strict=True):
            given = " ".join(value for _, value in pairs).lower()
            # A phrase inside a value is left to the pipeline, which warns of it.
            phrases = [
                phrase for phrase in [*ban, *allowed.borrowed] if phrase.lower() not in given
            ]
            banned.append(self._banned(phrases))
        return {
            "guard_budget": torch.stack(list(map(self._budget, products, allowances))),  # [B, V]
            "guard_values": _stacked(values, 4),
            "guard_names": _stacked(
                [[s for n in row for s in self.spellings(n)] for row in names], 3
            ),
            "guard_banned": _stacked(banned, 3),
        }
