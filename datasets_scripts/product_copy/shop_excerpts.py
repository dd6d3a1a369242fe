"""Training texts in a shop's voice: its own sentences, with their content or a new product's.

A description holds far more content than a product's row can give. A model that saw only that
would tell the voice by its input, and fall back on a stock voice for a name, a use and two facts.
"""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, tee
from typing import TypeVar

from modeling_styled2t.guard_checks import errors
from modeling_styled2t.guard_grammar import slips
from modeling_styled2t.listing_attributes import FEATURE, MATERIAL, NAME, NOUN, QUALITY
from modeling_styled2t.listing_names import is_plural
from modeling_styled2t.text_lexicon import words
from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import BENEFIT, KIND, USE, Pair, title_of

from .neutral_words import PRAISE
from .sentence_frames import NAMING, Frame, Slot, pairs_of, text_of
from .shop_copy import Description
from .shop_frames import CLOSING, Habits, is_bidding
from .templates import PHRASES, filled, kind_of
from .triplets import Triplet

_LONGEST, _MOST_PAIRS, _MOST_SENTENCES = 50, 11, 3  # of an excerpt; the first in words
_LITTLE, _SOME_WORDS, _LATE = 4, 12, 2.0  # letters; words before an "also"; a sentence's place
_LEAST_RATES = dict.fromkeys((NAME, FEATURE, *PHRASES), 1.0) | {MATERIAL: 0.5, QUALITY: 0.5}
_BIDDING = 0.85  # share of a lively shop's texts that open so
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


def _jars(frame: Frame, said: Sequence[str]) -> bool:
    """Whether it repeats a word of note, the last sentence's first or an "and", or says "also" too
    soon."""
    own = words(" ".join(part for part in frame if isinstance(part, str)))
    earlier, first = words(" ".join(said)), words(text_of(frame))[:1]
    repeats = any(len(word) > _LITTLE and word in earlier for word in own)
    repeats |= any(
        isinstance(slot, Slot) and " and " in slot.value and str(after).startswith(" and ")
        for slot, after in pairwise(frame)
    )
    begins_alike = bool(said) and first == words(said[-1])[:1] != ["the"]
    is_added = first == ["and"] or not {"also", "too", "plus"}.isdisjoint(own)
    is_early = len(earlier) < _SOME_WORDS or USE in dict(pairs_of(frame))
    return repeats or begins_alike or (is_added and is_early)


def _slips(frame: Frame) -> bool:
    return slips(text_of(frame), [pair for pair in pairs_of(frame) if pair[0]], None)


def _may_exclaim(frame: Frame) -> bool:
    """A benefit explains, and a value that stands alone is an entry of a list."""
    kinds = [kind_of(attribute) for attribute, _ in pairs_of(frame)]
    is_alone = len(kinds) == 1 and len(frame) <= 2
    return isinstance(frame[-1], str) and not is_alone and kinds[-1:] != [BENEFIT]


class Refiller:
    """Puts a product's name, facts and phrases into the sentences of a shop's habits."""

    def __init__(self, descriptions: Sequence[Description], style: str, seed: int) -> None:
        self._rng, self._style, self._habits = random.Random(seed), style, Habits(descriptions)

    def _drawn(self, weights: Mapping[Drawn, float]) -> list[Drawn]:
        """In a random order, the heavier likely the sooner."""
        keys = {one: self._rng.expovariate(weight) for one, weight in weights.items() if weight}
        return sorted(keys, key=keys.__getitem__)

    def _praise(self, name: str, said: list[str]) -> dict[str, str]:
        """A thing is praised where it is named, unless its name has a figure or praise already."""
        taken, habits = set(words(" ".join([name, *said]))), self._habits
        is_plain = not (said or re.search(r"\d", name.split()[0])) and PRAISE.isdisjoint(taken)
        praises = is_plain and self._rng.random() < habits.praising
        fresh = {
            slot: [word for word in self._drawn(weights) if word not in taken]
            for slot, weights in habits.praise.items()
        }
        return {slot: own[0] for slot, own in fresh.items() if own and (slot == "apt" or praises)}

    def _sentence(
        self, kind: str, left: list[Pair], others: dict[str, str], plural: bool, said: list[str]
    ) -> Frame | None:
        """One that states a pair of this kind, and reads well after those `said` already."""
        habits = self._habits
        apart = habits.set_apart - {kind} - ({MATERIAL} if kind == BENEFIT else set())
        free = [pair for pair in left if kind == CLOSING or kind_of(pair[0]) not in apart]
        drawn = self._drawn(habits.templates.get(kind, {}))
        bids = habits.is_lively and kind == NAME and self._rng.random() < _BIDDING
        if bids:
            drawn.sort(key=lambda template: not is_bidding(template.text))
        elif habits.is_lively and kind != NAME:  # it would read "It has…" as a recital
            drawn.sort(key=lambda template: not {*template.kinds} - {kind, USE, *NAMING})
        fitting = (
            filled(template, free, others)
            for template in drawn
            if template.plural in (None, plural) and (NAME in template.kinds) == (kind == NAME)
        )
        sound, spare = tee(frame for frame in fitting if frame and not _slips(frame))
        frame = next((one for one in sound if not _jars(one, said)), None)
        frame = frame or (next(spare, None) if kind in (NAME, *PHRASES) else None)
        rate = 1 if bids else habits.exclaiming.get(kind, habits.exclaiming.get(USE, 0))
        if frame and _may_exclaim(frame) and self._rng.random() < rate and "!" not in "".join(said):
            return (*frame[:-1], re.sub(r"\.$", "!", str(frame[-1])))
        return frame

    def __call__(self, pairs: list[Pair], plural: bool | None = None) -> Triplet | None:
        """`pairs` are a brief, as the pipeline makes it. The text states its every phrase."""
        names = {attribute: value for attribute, value in pairs if attribute in (*NAMING, KIND)}
        if not (name := names.get(NAME)):
            return None
        names |= {NOUN: names[KIND]} if KIND in names else {}
        plural = is_plural(names.get(KIND, name)) if plural is None else plural
        rates, places = self._habits.rates, self._habits.places
        wanted = {
            kind
            for kind in dict.fromkeys([*(kind_of(attribute) for attribute, _ in pairs), CLOSING])
            if self._rng.random() < max(rates.get(kind, 0), _LEAST_RATES.get(kind, 0))
        }
        if CLOSING in wanted:  # as in "Shop our collection of …"
            wanted -= {kind for t in self._habits.templates[CLOSING] for kind in t.kinds}
        facts = [pair for pair in pairs if pair[0] not in names]
        left, frames = [pair for pair in facts if kind_of(pair[0]) in wanted], list[Frame]()
        kinds = sorted(
            (kind_of(a) for a, _ in left),
            key=lambda k: places.get(k, _LATE) + self._rng.random() / 2,
        )
        for kind in [NAME, *kinds, *wanted & {CLOSING}]:
            if kind in (NAME, CLOSING) or any(kind_of(a) == kind for a, _ in left):
                said, free = list(map(text_of, frames)), facts if kind == CLOSING else left
                if kind == NAME and left[1:] and self._rng.random() < self._habits.introducing:
                    free = []
                frame = self._sentence(kind, free, names | self._praise(name, said), plural, said)
                frames += filter(None, [frame])
                stated = {(a, value.lower()) for a, value in pairs_of(frame or ())}
                facts = [other for other in facts if (other[0], other[1].lower()) not in stated]
                left = [other for other in left if other in facts]
                names = {a: value for a, value in names.items() if (a, value.lower()) not in stated}
        row = _triplet(name, pairs, frames, self._style)
        return None if row and slips(row.target, [pairs[at] for at in row.plan], plural) else row
