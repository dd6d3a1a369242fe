"""Sentence templates ("frames") mined from a shop's copy, for texts that never name the product.

"The Fen Coat offers a storm flap." gives the frame "The … offers …". It turns another text's "Side
pockets." into "The Tarn Jacket offers side pockets.", which is as true as the fragment was.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from modeling_dhst.structures import structure
from modeling_styled2t.text_lexicon import COLOURS, MATERIALS, words
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import is_maker, is_title
from tonewright_io.descriptions.mining import FEATURE
from tonewright_io.descriptions.sentences import sentences

from .openings import is_plural, value_of
from .samples import Sample

_FEWEST_USES = 3
_PAST_THE_HEAD = re.compile(r" (?:with|in|for|of|at|on|by|from|to|through|along|down|and) |,")
_UNCOUNTED = re.compile(r"(?:ed|ing|ly|ble|al|ive|ous|ic|ant|ent|ness|less|proof|free|length)$")


@dataclass(frozen=True)
class _Frame:
    before_maker: str  # "by", "from", or empty if it names none
    verb: str
    plural: bool


def _features(sample: Sample) -> list[str]:
    return [value for name, value in sample.pairs if name == FEATURE]


def _frames(sample: Sample) -> Iterator[_Frame]:
    title, maker = value_of(sample.pairs, is_title), value_of(sample.pairs, is_maker)
    subject = rf"The {re.escape(title)}(?: (by|from) {re.escape(maker)})?"
    for feature in _features(sample):
        if found := re.search(rf"{subject} (\w+) {re.escape(feature)}\.", sample.text):
            yield _Frame(found[1] or "", found[2], is_plural(title))


def _as_object(feature: str) -> str | None:
    """The feature as a verb's object, with an article if it needs one.

    None if it may not be a countable noun phrase, such as "fully lined".
    """
    head = words(_PAST_THE_HEAD.split(feature)[0])
    labels = structure(feature)
    is_phrase = labels.startswith("NP") and "VP" not in labels
    if len(head) < 2 or not feature[0].islower() or not is_phrase:
        return None
    if head[0] in ("a", "an", "one") or re.search(r"[^su]s$", head[-1]):
        return feature
    if _UNCOUNTED.search(head[-1]) or head[-1] in MATERIALS | COLOURS:
        return None
    return f"{'an' if re.match(r'[aeio]|u(?!ni|ti|s)', feature) else 'a'} {feature}"


def _framed(sample: Sample, frames: Sequence[_Frame], rng: random.Random) -> Sample:
    title, maker = value_of(sample.pairs, is_title), value_of(sample.pairs, is_maker)
    unnamed = maker and not occurrences(sample.text, maker)
    suitable = [
        f for f in frames if f.plural == is_plural(title) and (unnamed or not f.before_maker)
    ]
    if not (title and suitable) or occurrences(sample.text, title):
        return sample
    parts, features = list(sentences(sample.text)), {f.lower(): f for f in _features(sample)}
    for part in parts:
        feature = features.get(part.lower().removesuffix("."))
        if feature and (thing := _as_object(feature)):
            frame, others = rng.choice(suitable), [other for other in parts if other != part]
            by = f" {frame.before_maker} {maker}" if frame.before_maker else ""
            first = f"The {title.removeprefix('The ')}{by} {frame.verb} {thing}."
            return replace(sample, text=" ".join([first, *others]))
    return sample


def frame_features(samples: Sequence[Sample]) -> list[Sample]:
    """Name the product in texts that do not, sampling frames as often as the shop uses them."""
    frames = [frame for sample in samples for frame in _frames(sample)]
    uses, rng = Counter(frame.verb for frame in frames), random.Random(0)
    usual = [frame for frame in frames if uses[frame.verb] >= _FEWEST_USES]
    return [_framed(sample, usual, rng) for sample in samples]
