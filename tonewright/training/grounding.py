"""Two ways of teaching a model to copy from its input and not from memory."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from datasets_scripts.product_copy.triplets import Triplet
from modeling_styled2t.processing_backbone import token_texts
from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import attribute_name, is_title

_WORD = re.compile(r"[^\W\d_]+")
_SWAPPABLE = re.compile(r"[^\W\d_]+|\d+")
_NAMED = frozenset({"brand", "vendor", "manufacturer", "author", "designer", "color", "colour"})
_COMMON = 8  # a word is rare if the texts of fewer products than this add it


def _own_words(triplet: Triplet) -> set[str]:
    """Words of the text that are in none of its pairs, by their first five letters."""
    given = " ".join(f"{attribute_name(name)} {value}" for name, value in triplet.data)
    text, data = ({w[:5] for w in _WORD.findall(s.lower())} for s in (triplet.target, given))
    return text - data


def without_rare_words(triplets: Sequence[Triplet], limit: int) -> list[Triplet]:
    """Keep the texts that add at most `limit` rare words to their pairs.

    Rare added words are mostly flourishes that fit one product ("Warn the neighbors!"). A small
    model learns from them to add flourishes that fit none.
    """
    words = [_own_words(triplet) for triplet in triplets]
    uses = {(word, t.id) for t, own in zip(triplets, words, strict=True) for word in own}
    products = Counter(word for word, _ in uses)
    rare = [sum(products[word] < _COMMON for word in own) for own in words]
    return [triplet for triplet, count in zip(triplets, rare, strict=True) if count <= limit]


class NameSwapper:
    """Replaces names and numbers, in the pairs and the text alike, with made-up ones.

    Names are built from random pieces of the vocabulary, so every piece is practised.
    """

    def __init__(self, tokenizer: Any, triplets: Sequence[Triplet], rate: float) -> None:
        self._rate = rate
        self._ordinary = {word for triplet in triplets for word in _own_words(triplet)}
        pieces = token_texts(tokenizer)
        self._starts = [piece[1:] for piece in pieces if re.fullmatch(r" [A-Z][A-Za-z]*", piece)]
        self._endings = [piece for piece in pieces if re.fullmatch(r"[a-zà-öø-ž]{1,4}", piece)]

    def __call__(self, triplet: Triplet, rng: random.Random) -> Triplet:
        if rng.random() >= self._rate:
            return triplet
        swaps = {
            word: self._made_up(word, rng)
            for word in self._candidates(triplet)
            if rng.random() < 0.6
        }

        def swapped(text: str) -> str:
            return _SWAPPABLE.sub(lambda word: swaps.get(word.group(), word.group()), text)

        data = [(attribute, swapped(value)) for attribute, value in triplet.data]
        varied = replace(triplet, data=data, target=swapped(triplet.target))
        # A text that spells the word another way would no longer state the pair.
        return varied if mention_order(varied.target, data) == triplet.plan else triplet

    def _candidates(self, triplet: Triplet) -> list[str]:
        words = []
        for attribute, value in triplet.data:
            words += [digits for digits in re.findall(r"\d+", value) if len(digits) > 1]
            if self._starts and (is_title(attribute) or attribute_name(attribute) in _NAMED):
                names = [word for word in _WORD.findall(value) if word[0].isupper()]
                # A title's last words say what the thing is, and decide between "is" and "are".
                names = names[:1] if is_title(attribute) and len(names) > 1 else names
                words += [name for name in names if name.lower()[:5] not in self._ordinary]
        in_attributes = " ".join(attribute for attribute, _ in triplet.data)
        return [
            word
            for word in dict.fromkeys(words)
            if word not in in_attributes and not re.search(rf"\b[Aa]n? {word}", triplet.target)
        ]

    def _made_up(self, word: str, rng: random.Random) -> str:
        if word.isdigit():
            return word[0] + "".join(rng.choices("0123456789", k=len(word) - 1))
        endings = rng.choices(self._endings or [""], k=rng.randrange(3))
        name = rng.choice(self._starts) + "".join(endings)
        return name.upper() if word.isupper() else name
