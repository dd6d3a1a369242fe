"""Training texts in a shop's voice: its own sentences, with their content or a new product's.

A description holds far more content than a product's row can give. A model that saw only that
would tell the voice by its input, and fall back on a stock voice for a name, a use and two facts.
"""

import random
from collections.abc import Iterator, Sequence

from modeling_styled2t.guard_checks import errors
from modeling_styled2t.listing_attributes import NAME
from modeling_styled2t.listing_names import is_plural
from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import Pair
from tonewright_io.descriptions.mining import title_of

from .sentence_frames import NAMING, Frame, pairs_of, text_of
from .shop_copy import Description
from .shop_frames import PHRASES, Pattern, kind_of, kinds_of, patterns_of, plain_pattern, refilled
from .triplets import Triplet

_LONGEST, _MOST_PAIRS, _MOST_SENTENCES = 50, 11, 3  # of an excerpt; the first in words
_OPENING = 3  # a text may open on one of so many first sentences of a description
_TRIES = 40  # frames that are tried for one sentence


def _triplet(id_: str, pairs: list[Pair], frames: Sequence[Frame], style: str) -> Triplet | None:
    """None if the text does not plainly state what its frames hold, or fails the guard."""
    text = " ".join(map(text_of, frames))
    held = {(a, value.lower()) for frame in frames for a, value in pairs_of(frame) if a}
    plan = [at for at in mention_order(text, pairs) if (pairs[at][0], pairs[at][1].lower()) in held]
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


class Refiller:
    """Puts a product's name, facts and phrases into the frames of the shop's sentences."""

    def __init__(self, descriptions: Sequence[Description], style: str, seed: int) -> None:
        self._rng, self._style = random.Random(seed), style
        self._patterns = patterns_of(descriptions)
        self._by_kind: dict[str, list[Pattern]] = {}
        for pattern in self._patterns:
            for kind in {NAME if kind in NAMING else kind for kind in kinds_of(pattern.frame)}:
                self._by_kind.setdefault(kind, []).append(pattern)
        # How often the shop gives a kind of fact a sentence, and does not leave it to a list.
        self._rates = {kind: len(own) / len(descriptions) for kind, own in self._by_kind.items()}

    @property
    def frame_count(self) -> int:
        def outline(frame: Frame) -> tuple[str, ...]:
            return tuple(p if isinstance(p, str) else kind_of(p.attribute) for p in frame)

        return len({outline(pattern.frame) for pattern in self._patterns})

    def _sentence(
        self, kind: str, left: list[Pair], names: dict[str, str]
    ) -> tuple[int, Frame] | None:
        """A sentence that states a pair of this kind, and its usual place in a description."""
        plural, own = is_plural(names[NAME]), self._by_kind.get(kind, [])
        fitting = [pattern for pattern in own if pattern.plural in (None, plural)]
        if kind == NAME:
            fitting = [p for p in fitting if p.place < _OPENING and ": " not in text_of(p.frame)]
        tried = self._rng.sample(fitting, min(len(fitting), _TRIES * (5 if kind == NAME else 1)))
        if kind in (NAME, *PHRASES):
            tried.append(plain_pattern(kind, plural, self._patterns))
        for pattern in tried:
            frame = refilled(pattern.frame, left, names, named=kind != NAME)
            if frame and kind in kinds_of(frame):
                return -1 if kind == NAME else pattern.place, frame
        return None

    def __call__(self, pairs: list[Pair]) -> Triplet | None:
        """`pairs` are a brief, as the pipeline makes it. The text states its every phrase."""
        names = {attribute: value for attribute, value in pairs if attribute in NAMING}
        if NAME not in names:
            return None
        left, sentences = [pair for pair in pairs if pair[0] not in NAMING], []
        by_need = sorted(left, key=lambda pair: kind_of(pair[0]) not in PHRASES)
        for pair in [(NAME, names[NAME]), *by_need]:
            kind = kind_of(pair[0])
            is_wanted = kind in PHRASES or self._rng.random() < self._rates.get(kind, 0)
            if kind != NAME and not (pair in left and is_wanted):
                continue
            if found := self._sentence(kind, left, names):
                sentences.append(found)
                stated = {(a, value.lower()) for a, value in pairs_of(found[1])}
                left = [other for other in left if (other[0], other[1].lower()) not in stated]
        frames = [frame for _, frame in sorted(sentences, key=lambda found: found[0])]
        return _triplet(names[NAME], pairs, frames, self._style)
