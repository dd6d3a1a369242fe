"""Make each training text name its product. Many shops do so only in passing, or not at all."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from modeling_styled2t.text_lexicon import words
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import Pair, is_kind, is_maker, is_title
from tonewright_io.descriptions.sentences import sentences

from .samples import Sample

_TITLE, _MAKER = "\0", "\1"
Commonness = Callable[[Sequence[str]], float]
_USUAL = 0.5
# The most words in an opening, apart from names. A longer one is less likely to suit another
# product.
_LONGEST = 8
_MOST_USES = 0.15  # the largest share of the texts that may borrow the same opening
_COMMONEST = 0.6  # this share of the openings, the most usual, go to any kind of product


def value_of(pairs: Sequence[Pair], wanted: Callable[[str], bool]) -> str:
    return next((value for name, value in pairs if wanted(name)), "")


def named_in_full(text: str, title: str) -> str:
    """ "The Pools" and "This pant" become "The Pools Pant"."""
    parts = "|".join(re.escape(word.removesuffix("s")) for word in title.split() if word.isalnum())
    if not parts or occurrences(text, title):
        return text
    short = rf"(?i)^(?:the|this|these|our)(?: (?:{parts})s?\b(?![-'’]))+"
    return re.sub(short, lambda _: f"The {title.removeprefix('The ')}", text, count=1)


@dataclass(frozen=True)
class _Opening:
    text: str  # with placeholders for the title and the maker
    kind: str
    plural: bool
    commonness: float

    @property
    def gist(self) -> str:
        """The same for sentences that differ only in a name or in their last words."""
        return " ".join([word for word in words(self.text) if word not in ("by", "from")][:4])


def is_plural(title: str) -> bool:
    return bool(re.search(r"[^s]s$", title.split(" in ")[0]))


def _opening(sample: Sample, commonness: Commonness) -> _Opening | None:
    title, maker = value_of(sample.pairs, is_title), value_of(sample.pairs, is_maker)
    for text in sentences(sample.text):
        if title and title in text:
            text = text.replace(title, _TITLE).replace(maker or _MAKER, _MAKER)
            short = len(words(text)) <= _LONGEST + (_MAKER in text)
            count, kind = (
                commonness(re.split(f"[{_TITLE}{_MAKER}]", text)),
                value_of(sample.pairs, is_kind).lower(),
            )
            return (
                _Opening(text, kind, is_plural(title), count) if count >= _USUAL and short else None
            )
    return None


def lend_openings(samples: Sequence[Sample], commonness: Commonness) -> list[Sample]:
    """Prepend an opening to each text that lacks its title: another product's, with names swapped.

    `commonness` rates the wording around a sentence's names: 0 if it suits one product alone.
    """
    found = filter(None, (_opening(sample, commonness) for sample in samples))
    openings = sorted(dict.fromkeys(found), key=lambda opening: -opening.commonness)
    general, rng, result = openings[: math.ceil(_COMMONEST * len(openings))], random.Random(0), []
    uses: Counter[str] = Counter()
    for sample in samples:
        title, maker = value_of(sample.pairs, is_title), value_of(sample.pairs, is_maker)
        kind = value_of(sample.pairs, is_kind).lower()
        suitable = [
            opening
            for opening in [*general, *(o for o in openings if kind and o.kind == kind)]
            if uses[opening.gist] < _MOST_USES * len(samples)
            and opening.plural == is_plural(title)
            and (_MAKER not in opening.text or (maker and not occurrences(sample.text, maker)))
        ]
        if title and sample.text and suitable and not occurrences(sample.text, title):
            chosen = rng.choice(suitable)
            uses[chosen.gist] += 1
            first = chosen.text.replace(_TITLE, title).replace(_MAKER, maker)
            sample = replace(sample, text=f"{first} {sample.text}")
        result.append(sample)
    return result
