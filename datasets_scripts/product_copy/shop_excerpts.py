"""Training texts in a shop's voice: its own sentences, with their content or a new product's.

A description holds far more content than a product's row can give. A model that saw only that
would tell the voice by its input, and fall back on a stock voice for a name, a use and two facts.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from modeling_styled2t.guard_checks import errors
from modeling_styled2t.guard_grammar import slips
from modeling_styled2t.listing_attributes import FEATURE, MATERIAL, NAME, NOUN, QUALITY
from modeling_styled2t.listing_names import is_plural
from modeling_styled2t.text_lexicon import words
from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import KIND, USE, Pair, title_of

from .sentence_frames import NAMING, Frame, pairs_of, text_of
from .shop_copy import Description
from .shop_frames import CLOSING, Habits
from .templates import PHRASES, Template, filled, kind_of
from .triplets import Triplet

_LONGEST, _MOST_PAIRS, _MOST_SENTENCES = 50, 11, 3  # of an excerpt; the first in words
_LITTLE, _SOME_WORDS, _LATE = 4, 12, 2.0  # letters; words before an "also"; a sentence's place
_LEAST_RATES = dict.fromkeys((NAME, *PHRASES), 1.0) | {FEATURE: 0.5, MATERIAL: 0.5, QUALITY: 0.5}
Drawn = TypeVar("Drawn")


def _triplet(id_: str, pairs: list[Pair], frames: Sequence[Frame], style: str) -> Triplet | None:
    """None if the text does not plainly state what its frames hold, or fails the guard."""
    text = " ".join(map(text_of, frames))
    held = {(a, value.lower()) for frame in frames for a, value in pairs_of(frame) if a}
    keys = [(NOUN if attribute == KIND else attribute, value.lower()) for attribute, value in pairs]
    plan = [at for at in mention_order(text, pairs) if keys[at] in held]
    is_sound = plan and len(plan) == len(held) and not errors(text, [pairs[at] for at in plan])
    return Triplet(id_, pairs, "", text, style, plan) if is_sound else None


def excerpts(descriptions: Sequence[Description], style: str) -> Iterator[Triplet]:
    """Each description's first sentences as written, with all that they say as input."""
    for description in descriptions:
        for count in range(1, min(len(description.frames), _MOST_SENTENCES) + 1):
            frames = description.frames[:count]
            pairs = list(dict.fromkeys(pair for frame in frames for pair in pairs_of(frame)))
            row = _triplet(title_of(description.sample.pairs), pairs, frames, style)
            if row and len(pairs) <= _MOST_PAIRS and len(row.target.split()) <= _LONGEST:
                yield row


def _jars(template: Template, said: Sequence[str]) -> bool:
    """Whether it repeats a word of note or the last sentence's first, or says "also" too soon."""
    own, earlier = words(re.sub(r"\{[^}]*\}", "", template.text)), words(" ".join(said))
    repeats = any(len(word) > _LITTLE and word in earlier for word in own)
    begins_alike = bool(said) and own[:1] == words(said[-1])[:1] != ["the"]
    is_added = own[:1] == ["and"] or not {"also", "too", "plus"}.isdisjoint(own)
    return repeats or begins_alike or (is_added and len(earlier) < _SOME_WORDS)


class Refiller:
    """Puts a product's name, facts and phrases into the sentences of a shop's habits."""

    def __init__(self, descriptions: Sequence[Description], style: str, seed: int) -> None:
        self._rng, self._style, self._habits = random.Random(seed), style, Habits(descriptions)

    def _drawn(self, weights: Mapping[Drawn, float]) -> list[Drawn]:
        """In a random order, the heavier likely the sooner."""
        keys = {one: self._rng.expovariate(weight) for one, weight in weights.items() if weight}
        return sorted(keys, key=keys.__getitem__)

    def _sentence(
        self, kind: str, left: list[Pair], names: dict[str, str], plural: bool, said: list[str]
    ) -> Frame | None:
        """One that states a pair of this kind, and reads well after those `said` already."""
        others, taken, habits = dict(names), set(words(" ".join(said))), self._habits
        for slot, praise in habits.praise.items():
            fresh = [word for word in self._drawn(praise) if word not in taken]
            others |= {slot: fresh[0]} if fresh else {}
        rate = habits.exclaiming.get(kind, habits.exclaiming.get(USE, 0))
        mark = "!" if self._rng.random() < rate and not "".join(said).endswith("!") else "."
        free = [pair for pair in left if kind_of(pair[0]) not in habits.set_apart - {kind}]
        fitting = [
            replace(template, text=re.sub(r"\.$", mark, template.text))
            for template in self._drawn(habits.templates.get(kind, {}))
            if template.plural in (None, plural) and (NAME in template.kinds) == (kind == NAME)
        ]
        in_turn = sorted(fitting, key=lambda template: _jars(template, said))
        return next(filter(None, (filled(template, free, others) for template in in_turn)), None)

    def __call__(self, pairs: list[Pair], plural: bool | None = None) -> Triplet | None:
        """`pairs` are a brief, as the pipeline makes it. The text states its every phrase."""
        names = {attribute: value for attribute, value in pairs if attribute in (*NAMING, KIND)}
        if NAME not in names:
            return None
        names |= {NOUN: names[KIND]} if KIND in names else {}
        plural = is_plural(names.get(KIND, names[NAME])) if plural is None else plural
        left, frames = [pair for pair in pairs if pair[0] not in names], list[Frame]()
        rates, places = self._habits.rates, self._habits.places
        kinds = sorted(
            (kind_of(a) for a, _ in left),
            key=lambda k: places.get(k, _LATE) + self._rng.random() / 2,
        )
        for kind in [NAME, *kinds, CLOSING]:
            rate = max(rates.get(kind, 0), _LEAST_RATES.get(kind, 0))
            is_left = kind in (NAME, CLOSING) or any(kind_of(a) == kind for a, _ in left)
            if is_left and self._rng.random() < rate:
                frame = self._sentence(kind, left, names, plural, list(map(text_of, frames)))
                frames += filter(None, [frame])
                stated = {(a, value.lower()) for a, value in pairs_of(frame or ())}
                left = [other for other in left if (other[0], other[1].lower()) not in stated]
                names = {a: value for a, value in names.items() if (a, value.lower()) not in stated}
        row = _triplet(dict(pairs)[NAME], pairs, frames, self._style)
        return None if row and slips(row.target, [pairs[at] for at in row.plan], plural) else row
