"""From a shop's own descriptions to training texts that hold no fact beyond their pairs.

A model that is shown facts with no source learns to invent them. So each sentence is either
boilerplate, which goes; or states facts that can be mined, which join the pairs; or is prose, which
stays as far as it could be said of other products too.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from modeling_styled2t.guard_vocabulary import input_words
from modeling_styled2t.text_lexicon import FACT_WORDS, UNSPACED, stem, words
from modeling_styled2t.text_mentions import mention_order, occurrences
from modeling_styled2t.text_pairs import Pair, is_title
from tonewright_io.descriptions.mining import FEATURE, sentence_facts
from tonewright_io.descriptions.qualifiers import is_shop_talk
from tonewright_io.descriptions.sentences import is_prose, sentences

from .completion import complete
from .frames import frame_features
from .openings import lend_openings, named_in_full, value_of
from .samples import Sample

_STOCK_PRODUCTS = 5  # a sentence with no facts is boilerplate if this many products share it
_VOICE_SENTENCES = 3  # a word used in this many different sentences belongs to the voice
_FEWEST_TO_JUDGE = 20  # texts; fewer cannot tell a voice's words from a product's
# A word names a fact if more than this share of its uses are in values and feature lists.
_LISTED_SHARE = 0.3
_ENDING = 20  # characters
_SHORTEST_CUT = 3  # words that a shortened sentence keeps beside its values
_FUNCTION_WORDS = frozenset(
    "a an the and or but of in on at for with without to from by as is are this that it its s "
    "your you our all any no not into over through".split()
)
# True of some products only, though no list of features has them.
_CIRCUMSTANCES = frozenset(
    "spring springtime summer summertime autumn fall winter warm warmer warmth cool cooler cold "
    "weather beach night evening soft slim loose tight heavy light sheer feminine masculine "
    "oversized boxy fitted tailored relaxed silhouette shape layer layering sturdy cozy cosy "
    "texture textured wrinkled travel".split()
)
_CUT = re.compile(r",? (?=(?:with|while|that|which|for|and|without) )")
_OPEN_END = re.compile(r"(?:\b(?:a|an|the|is|are|both|this|so|as|more|just|enough)|s|ed|ing|ly)$")


@dataclass(frozen=True)
class _Sentence:
    text: str
    facts: list[Pair]


class _Voice:
    """What the descriptions of one style have in common."""

    def __init__(self, samples: Sequence[Sample], parsed: Sequence[list[_Sentence]]) -> None:
        self._count = len(samples)
        self._products = Counter(text for row in parsed for text in {s.text for s in row})
        # Colour variants' texts differ in a word or two, so deduplicate sentences by their ends.
        distinct = {text[-_ENDING:]: text for text in self._products}.values()
        self._phrases = Counter(pair for text in distinct for pair in set(pairwise(words(text))))
        in_prose: Counter[str] = Counter()
        listed: Counter[str] = Counter()
        seen: set[str] = set()
        for sample, row in zip(samples, parsed, strict=True):
            own = set(map(stem, input_words(sample.pairs)))
            lists = [s for s in row if s.facts and not _is_told(s)]
            listed.update(
                {stem(w) for s in lists for _, value in s.facts for w in words(value)} | own
            )
            for sentence in row:
                if not (sentence in lists or sentence.text in seen or is_shop_talk(sentence.text)):
                    in_prose.update(set(map(stem, words(sentence.text))) - own)
                seen.add(sentence.text)
        self._words = {
            word
            for word, uses in in_prose.items()
            if uses >= _VOICE_SENTENCES and listed[word] <= _LISTED_SHARE * (uses + listed[word])
        }

    def is_boilerplate(self, sentence: _Sentence, pairs: Sequence[Pair]) -> bool:
        shared = self._products[sentence.text]
        if is_shop_talk(sentence.text):
            return not any(occurrences(sentence.text, v) for n, v in pairs if "price" in n.lower())
        if sentence.facts:  # many products may be "Fully lined", but hardly most
            everywhere = shared >= max(_STOCK_PRODUCTS, self._count / 2)
            return everywhere and sentence.facts[0][0] == FEATURE
        return shared >= _STOCK_PRODUCTS and not mention_order(sentence.text, pairs)

    def commonness(self, stretches: Sequence[str]) -> float:
        """How typical a sentence's wording is of the shop. `stretches` are its parts around names.

        It counts repeated bigrams, since a typo makes bigrams that the shop uses nowhere else. The
        score is 0 for a sentence that states a fact, or whose end was cut off.
        """
        uses = [self._phrases[pair] for text in stretches for pair in pairwise(words(text))]
        uncut = any(whole.endswith(stretches[-1]) for whole in self._products)
        sound = uncut and uses and self.has_source(" ".join(stretches), [])
        return fmean(count > 1 for count in uses) - 1 / (10 * min(uses) + 10) if sound else 0

    def has_source(self, text: str, pairs: Sequence[Pair]) -> bool:
        """Whether each word and number comes from the product's pairs or the voice's vocabulary."""
        given = " ".join(part for pair in pairs for part in pair)
        own = set(map(stem, input_words(pairs)))
        added = [w for w in words(text) if stem(w) not in own and w not in _FUNCTION_WORDS]
        judged = self._count >= _FEWEST_TO_JUDGE
        return set(re.findall(r"\d+", text)) <= set(re.findall(r"\d+", given)) and not any(
            word in FACT_WORDS
            or (judged and (word in _CIRCUMSTANCES or stem(word) not in self._words))
            for word in added
        )


def _sourced_part(text: str, pairs: Sequence[Pair], voice: _Voice) -> str | None:
    """The sentence, or else its longest prefix that is a full clause and passes `has_source`."""
    if voice.has_source(text, pairs):
        return text
    if not re.match(r"(?:The|This|These|Our) ", text):
        return None  # its main clause may come later
    for cut in reversed(list(_CUT.finditer(text))):
        start = rest = text[: cut.start()]
        for _, value in pairs:
            rest = rest.replace(value, "")
        has_verb = re.search(r"\b(?:is|are|\w{2,}s) (?:a |an |the )?\w", rest)
        whole = len(rest.split()) > _SHORTEST_CUT and has_verb and not _OPEN_END.search(start)
        if whole and words(start)[-1] not in _FUNCTION_WORDS and voice.has_source(start, pairs):
            return f"{start}."
    return None


def _grounded(sample: Sample, row: list[_Sentence], voice: _Voice, dropped: Counter[str]) -> Sample:
    pairs, kept = list(sample.pairs), list[str]()
    title = value_of(pairs, is_title)
    for sentence in row:
        if voice.is_boilerplate(sentence, pairs):
            dropped["sentences of boilerplate"] += 1
            continue
        new = [f for f in sentence.facts if not any(occurrences(v, f[1]) for _, v in pairs)]
        named = any(occurrences(text, title) for text in kept)
        text = sentence.text if named else named_in_full(sentence.text, title)
        part = text if _is_entry(sentence) else _sourced_part(text, [*pairs, *new], voice)
        if part is None:
            dropped["sentences with facts that could not be mined"] += 1
            continue
        pairs += new
        kept.append(part if re.search(r"[.!?。！？][\"”’)]?$", part) else f"{part}.")
    joint = "" if re.search(f"[{UNSPACED}]", sample.text) else " "
    return replace(sample, pairs=pairs, text=joint.join(kept))


def _is_entry(sentence: _Sentence) -> bool:
    """Whether the sentence only lists its facts, adding nothing but function words."""
    return bool(sentence.facts) and set(words(sentence.text)) <= {
        *input_words(sentence.facts),
        *_FUNCTION_WORDS,
    }


def _is_told(sentence: _Sentence) -> bool:
    """Whether it gives a feature in prose, whose words may be the voice's."""
    return sentence.facts[0][0] == FEATURE and not _is_entry(sentence)


def ground(samples: Sequence[Sample]) -> tuple[list[Sample], Counter[str]]:
    """Edit catalogue samples so that text and pairs agree, and count what was left out."""
    result, dropped = list(samples), Counter[str]()
    for style in dict.fromkeys(sample.style for sample in samples if sample.from_catalogue):
        places = [
            at for at, s in enumerate(samples) if s.from_catalogue and s.style == style and s.text
        ]
        own = [samples[at] for at in places]
        parsed = [
            [_Sentence(text, sentence_facts(text, s.pairs)) for text in sentences(s.text)]
            for s in own
        ]
        voice = _Voice(own, parsed)
        mended = [_grounded(*both, voice, dropped) for both in zip(own, parsed, strict=True)]
        mended = lend_openings(frame_features(mended), voice.commonness)
        if len(own) >= _FEWEST_TO_JUDGE and not re.search(f"[{UNSPACED}]", own[0].text):
            prose = [is_prose(text) for sample in mended for text in sentences(sample.text)]
            mended = complete(mended, in_fragments=2 * sum(prose) < len(prose))
        for at, sample in zip(places, mended, strict=True):
            result[at] = sample
    return result, dropped
