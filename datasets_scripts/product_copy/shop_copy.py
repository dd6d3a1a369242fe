"""From a shop's own descriptions to training texts that hold no fact beyond their pairs.

A model that is shown facts with no source learns to invent them. So the sentences stay whole, and
whatever they say beyond the columns joins the pairs.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from modeling_styled2t.guard_vocabulary import voice_words
from modeling_styled2t.text_lexicon import UNSPACED, words
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import title_of
from tonewright_io.descriptions.mining import sentence_facts
from tonewright_io.descriptions.qualifiers import is_shop_talk
from tonewright_io.descriptions.sentences import is_prose, sentences

from .neutral_words import DETERMINERS, NEUTRAL_WORDS
from .samples import Sample
from .sentence_frames import Frame, frame_of, pairs_of, text_of

_FEWEST_SHARING = 5  # products that must share a sentence or a label
_STANDING_WORDS = 5  # a shorter sentence, such as "Fully lined", is a fact and no standing text
_LABEL_SHARE = 0.25  # of the descriptions
_ENGLISH_SHARE = 0.12  # of the words of English prose, at least, are these:
_ENGLISH = DETERMINERS | frozenset("and with for is are of in to it made".split())
_LABEL = re.compile(r"(?:[^\W\d]+ ){0,3}[^\W\d]+: ")


@dataclass(frozen=True)
class Description:
    """A shop's text about one product, taken apart."""

    sample: Sample
    frames: list[Frame]  # the sentences about this product
    standing: list[str]  # those that it shares with many, such as a guarantee


def _running_text(text: str) -> Iterator[str]:
    """The sentences, less the entries of a list, which a listing sets out as details."""
    lines = [list(sentences(line)) for line in text.splitlines()]
    prose = [line for line in lines if line[1:] or (line and _is_sentence(line[0]))]
    for sentence in (sentence for line in prose or lines for sentence in line):
        yield (
            sentence
            if re.search(r"[.!?。！？][\"”’)]?$", sentence)
            else f"{sentence.rstrip(':,;')}."
        )


def _is_sentence(line: str) -> bool:
    return is_prose(line) and not line.endswith(":") and not line.istitle()


def _is_standing(sentence: str, sample: Sample, sharing: int) -> bool:
    facts = {attribute for attribute, _ in sentence_facts(sentence, sample.pairs)}
    if sharing < _FEWEST_SHARING or occurrences(sentence, title_of(sample.pairs)):
        return False
    return facts == {"care"} or (not facts and len(sentence.split()) >= _STANDING_WORDS)


def _neutral_words(samples: Sequence[Sample]) -> Collection[str]:
    """In another language than English, the words that the shop adds to many products."""
    used = [word for sample in samples for word in words(sample.text)]
    if sum(word in _ENGLISH for word in used) >= _ENGLISH_SHARE * len(used):
        return NEUTRAL_WORDS
    return NEUTRAL_WORDS | voice_words((at, s.pairs, s.text) for at, s in enumerate(samples))


def _framed(sentence: str, sample: Sample, labels: set[str], neutral: Collection[str]) -> Frame:
    """A label that opens many of the shop's sentences is part of its voice."""
    label = _LABEL.match(sentence)
    if label and label[0] in labels and not sentence_facts(sentence, sample.pairs):
        return (label[0], *frame_of(sentence[label.end() :], sample.pairs, neutral))
    return frame_of(sentence, sample.pairs, neutral)


def descriptions_of(samples: Sequence[Sample]) -> list[Description]:
    """`samples` are one voice's."""
    texts = [list(_running_text(sample.text)) for sample in samples]
    whole = [list(dict.fromkeys(sentences(sample.text))) for sample in samples]
    sharing = Counter(text for own in whole for text in own)
    found = Counter(m[0] for own in whole for m in map(_LABEL.match, own) if m)
    fewest = max(_FEWEST_SHARING, _LABEL_SHARE * len(samples))
    labels, neutral = {label for label, n in found.items() if n >= fewest}, _neutral_words(samples)
    result = []
    for sample, running, every in zip(samples, texts, whole, strict=True):
        standing = [text for text in every if _is_standing(text, sample, sharing[text])]
        shared = {text.rstrip(".:,;") for text in standing}
        own = (s for s in running if s.rstrip(".") not in shared and not is_shop_talk(s))
        frames = [_framed(sentence, sample, labels, neutral) for sentence in own]
        result.append(Description(sample, frames, standing))
    return result


def as_sample(sample: Sample, frames: Sequence[Frame]) -> Sample:
    """The sample with these sentences as its text, and their content beside its columns."""
    content = dict.fromkeys(pair for frame in frames for pair in pairs_of(frame))
    columns = {value.casefold() for _, value in sample.pairs}
    new = [pair for pair in content if pair[1].casefold() not in columns]
    return replace(sample, pairs=[*sample.pairs, *new], text=" ".join(map(text_of, frames)))


def by_voice(samples: Sequence[Sample]) -> dict[str, list[int]]:
    """The places of each voice's samples that a catalogue gave, in a script with spaces."""
    places: dict[str, list[int]] = {}
    for at, sample in enumerate(samples):
        if sample.from_catalogue and sample.text and not re.search(f"[{UNSPACED}]", sample.text):
            places.setdefault(sample.style, []).append(at)
    return places


def ground(samples: Sequence[Sample]) -> tuple[list[Sample], Counter[str]]:
    """Makes the text and the pairs of catalogue samples agree, and counts what was left out."""
    result, dropped = list(samples), Counter[str]()
    for places in by_voice(samples).values():
        descriptions = descriptions_of([samples[at] for at in places])
        for at, description in zip(places, descriptions, strict=True):
            result[at] = as_sample(description.sample, description.frames)
            dropped["sentences of standing text"] += len(description.standing)
    return result, dropped
