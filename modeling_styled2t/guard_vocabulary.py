"""The words that a model may add to its input: those that training texts add to many products."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass

from .text_lexicon import FACT_WORDS, stem, words
from .text_pairs import Pair, attribute_name

_FEWEST_PRODUCTS, _SMALLEST_SHARE = 3, 0.001
KIN = 4  # words that share so many first letters count as forms of one
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\d_]+")


def input_words(pairs: Sequence[Pair]) -> list[str]:
    return words(" ".join(f"{attribute_name(name)} {value}" for name, value in pairs))


def voice_words(texts: Iterable[tuple[Hashable, Sequence[Pair], str]]) -> set[str]:
    """Collect those words from each training text's (product id, pairs, text)."""
    uses = set()
    for product, pairs, text in texts:
        uses |= {(word, product) for word in set(words(text)) - set(input_words(pairs))}
    counts = Counter(word for word, _ in uses)
    fewest = max(_FEWEST_PRODUCTS, _SMALLEST_SHARE * len({product for _, product in uses}))
    return {word for word, count in counts.items() if count >= fewest} - FACT_WORDS


@dataclass(frozen=True)
class AllowedWords:
    """Which words one product's text may hold.

    `voice` is the result of `voice_words`. If it is empty, any word that states no fact is allowed.
    """

    voice: Collection[str]
    stems: frozenset[str]
    beginnings: frozenset[str]
    borrowed: frozenset[str]  # names in the reference text

    @classmethod
    def of(
        cls, pairs: Sequence[Pair], voice: Collection[str] = (), references: Iterable[str] = ()
    ) -> "AllowedWords":
        given = input_words(pairs)
        names = {name.lower() for text in references for name in _NAME.findall(text)}
        return cls(
            voice,
            frozenset(map(stem, given)),
            frozenset(word[:KIN] for word in given),
            frozenset(name for name in names if name not in voice),
        )

    def allows(self, word: str) -> bool:
        if stem(word) in self.stems:
            return True
        if word in FACT_WORDS or word in self.borrowed:
            return False
        if not self.voice or word in self.voice:
            return True
        return stem(word.removeprefix("un")) in self.stems or (
            word[:KIN] in self.beginnings and any(word.startswith(s) for s in self.stems if s[3:])
        )
