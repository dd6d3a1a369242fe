"""Short training texts made of a shop's whole sentences.

A shop's description holds far more content than a new product's row can give. A model that saw
only whole descriptions would not know what to do with a name, a use and two facts.
"""

import random
from collections.abc import Iterator, Sequence

from modeling_styled2t.listing_attributes import NAME, NOUN, SELLING_POINT, SHORT_NAME, standard_of
from modeling_styled2t.listing_facts import standard_facts
from modeling_styled2t.listing_names import head_noun, is_plural, name_in_prose
from modeling_styled2t.text_lexicon import words
from modeling_styled2t.text_mentions import mention_order
from modeling_styled2t.text_pairs import USE, Pair, benefit_subject
from tonewright_io.descriptions.mining import title_of

from .neutral_words import DETERMINERS, PRAISE
from .sentence_frames import NAMING, Frame, Slot, pairs_of, text_of
from .shop_copy import Description
from .triplets import Triplet

_AS_WRITTEN = 0.1  # share of excerpts that are a description's first sentences, whatever they hold
_BORROWING = 0.6  # chance of taking another product's sentence, for each kind of phrase it lacks
_NO_SHORT_NAME = 0.35  # share of excerpts that do without one, as the "Linen Shirt" must
_NAME_ALONE: Frame = (Slot(NAME, ""), ".")  # opens the texts of a shop that names no product
_MOST_SENTENCES, _MOST_PAIRS, _LONGEST = 4, 11, 60  # the last in words


def _kind(attribute: str) -> str:
    return "benefit" if benefit_subject(attribute) else attribute


def _kinds(frame: Frame) -> set[str]:
    return {_kind(attribute) for attribute, _ in pairs_of(frame)}


def _is_reusable(frame: Frame) -> bool:
    """Whether a new product's row and the phrasebook can give all of the sentence's content."""
    return all(kind in (*NAMING, USE, "benefit") or standard_of(kind) for kind in _kinds(frame))


def _reusable(frames: Sequence[Frame]) -> Iterator[Frame]:
    """Such sentences. Of one that opens on the shop's label, the label and a use will do."""
    for frame in frames:
        uses = [part for part in frame if isinstance(part, Slot) and part.attribute == USE]
        if _is_reusable(frame):
            yield frame
        elif uses and isinstance(frame[0], str) and frame[0].endswith(": "):
            yield frame[0], uses[0], text_of(frame).rstrip('"”’)')[-1]


def _opens(frame: Frame) -> bool:
    """A lone mention of "this dress" can take the name too."""
    return len([attribute for attribute, _ in pairs_of(frame) if attribute in NAMING]) == 1


def _about(frames: Sequence[Frame], names: dict[str, str]) -> list[Frame]:
    """The sentences as said of another product: by its name first, and by a shorter one later."""
    result, is_named = [], False
    for frame in frames:
        parts = list[str | Slot]()
        for part in frame:
            if not (isinstance(part, Slot) and part.attribute in NAMING):
                parts.append(part)
                continue
            later = SHORT_NAME if part.attribute == SHORT_NAME and SHORT_NAME in names else NOUN
            attribute, is_named = later if is_named else NAME, True
            before = words(text_of(tuple(parts)))
            if (
                attribute != SHORT_NAME
                and (DETERMINERS | PRAISE).isdisjoint(before[-1:])
                and frame != _NAME_ALONE
            ):
                parts.append("the " if before else "The ")
            parts.append(Slot(attribute, names[attribute]))
        result.append(tuple(parts))
    return result


class Excerpts:
    """Draws training texts in one voice. Every fact of a text is among its pairs."""

    def __init__(self, descriptions: Sequence[Description], seed: int, style: str) -> None:
        self._rng, self._style = random.Random(seed), style
        self._descriptions = [d for d in descriptions if self._names(d.sample.pairs)]
        self._pools: dict[tuple[str, bool], list[Frame]] = {}
        for description in self._descriptions:
            plural = is_plural(title_of(description.sample.pairs))
            for frame in _reusable(description.frames):
                kinds = {NAME} if NAME in _kinds(frame) else _kinds(frame) - set(NAMING)
                for kind in kinds | ({NAME} if _opens(frame) else set()):
                    pool = self._pools.setdefault((kind, plural), [])
                    pool += [frame] * (frame not in pool)
        self.sentences = len({frame for pool in self._pools.values() for frame in pool})

    @staticmethod
    def _names(pairs: Sequence[Pair]) -> dict[str, str]:
        name = name_in_prose(title_of(pairs), None)
        if not name or not head_noun(name):
            return {}
        return {NAME: name, SHORT_NAME: name.split()[0], NOUN: head_noun(name)}

    def _borrowed(self, kind: str, plural: bool) -> list[Frame]:
        pool = self._pools.get((kind, plural))
        return [self._rng.choice(pool)] if pool else []

    def _sentences(self, description: Description, plural: bool) -> list[Frame]:
        rng, own = self._rng, list(_reusable(description.frames))
        if rng.random() < _AS_WRITTEN:
            return description.frames[: rng.randint(1, 2)]
        frames = [frame for frame in own if rng.random() < 0.7]
        if not frames or not (_opens(frames[0]) or NAME in _kinds(frames[0])):
            frames = (self._borrowed(NAME, plural) or [_NAME_ALONE]) + frames
        frames = frames[: rng.randint(1, _MOST_SENTENCES)]
        for kind in (SELLING_POINT, "benefit", USE):
            if rng.random() < _BORROWING and not any(kind in _kinds(frame) for frame in frames):
                frames += self._borrowed(kind, plural)
        return frames

    def _draw(self) -> Triplet | None:
        description = self._rng.choice(self._descriptions)
        sample, names = description.sample, self._names(description.sample.pairs)
        if self._rng.random() < _NO_SHORT_NAME:
            del names[SHORT_NAME]
        frames = _about(self._sentences(description, is_plural(names[NAME])), names)
        stated = list(dict.fromkeys(pair for frame in frames for pair in pairs_of(frame)))
        text, attributes = " ".join(map(text_of, frames)), [attribute for attribute, _ in stated]
        is_sound = NAME in attributes and attributes.count(USE) < 2 and len(stated) <= _MOST_PAIRS
        if not is_sound or len(text.split()) > _LONGEST:
            return None
        # The planner learns what the shop leaves out from the facts that the text does not state.
        spare = [fact.pair for fact in standard_facts(sample.pairs)] + list(names.items())
        pairs = stated + [pair for pair in spare if pair[0] not in attributes]
        order = [at for at in mention_order(text, pairs) if at < len(stated)]
        if len(order) < len(stated):
            return None
        places = [0, *self._rng.sample(range(1, len(pairs)), len(pairs) - 1)]
        data, plan = [pairs[at] for at in places], list(map(places.index, order))
        return Triplet(title_of(sample.pairs), data, "", text, self._style, plan)

    def draw(self, count: int) -> list[Triplet]:
        """Up to so many excerpts. There are none if the products have no titles."""
        drawn = (self._draw() for _ in range(count if self._descriptions else 0))
        return [triplet for triplet in drawn if triplet]
