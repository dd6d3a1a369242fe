"""A shop's habits: the sentences that it could say of any product, and how often it says what.

Few of a shop's own sentences would be sound with another product in them. So they are joined by
those of our library that hold only the shop's words, weighted towards what marks it out.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from statistics import fmean

from modeling_styled2t.listing_attributes import (
    FEATURE,
    NAME,
    NOUN,
    SELLING_POINT,
    SHORT_NAME,
    standard_of,
)
from modeling_styled2t.listing_names import is_plural
from modeling_styled2t.text_lexicon import words
from modeling_styled2t.text_pairs import BENEFIT, USE, is_maker, title_of
from tonewright_io.descriptions.sentences import sentences

from .neutral_words import DETERMINERS, PRAISING_A_THING, PRAISING_A_USE
from .samples import EDITED, read_samples
from .sentence_frames import NAMING, Frame, Slot, pairs_of, text_of
from .shop_copy import Description
from .templates import (
    OCCASION,
    PHRASES,
    SLOT_NAMES,
    Template,
    is_attested,
    kind_of,
    library,
    tokens_of,
)

Gram = tuple[str, ...]
CLOSING = "closing"  # the kind of a sentence that states nothing, such as "Order yours today!"
_SUBJECT = re.compile(r".*, (?=(?:our |the |this |these )?$|(?:it|they)\b)")
_PRONOUN = re.compile(r"(?i)\b(?:it|its|they|their|them|this|these)\b")
_PLURAL = re.compile(r"(?i)\b(?:they|their|them|these)\b")
_BIDDING = re.compile(
    r"(?:Add|Be|Brighten|Bring|Create|Discover|Elevate|Enhance|Experience|Fall|Gear|Get|Give|Grab"
    r"|Impress|Indulge|Introducing|Light|Liven|Make|Meet|Say|Stand|Step|Take|Transform|Treat|Turn"
    r"|Unleash|Upgrade|Welcome) "
)
_LIVELY_SHARE = 0.15  # of the descriptions open by bidding the reader, and twice as many exclaim
_HABIT = 3  # descriptions that must have a sentence which our library does not bear out
_USED_SHARE, _CLOSING_SHARE = 0.015, 0.08  # of the descriptions, for a word or for a closing
_USUAL_SHARE = 0.3
# Few of a shop's opening lines suit any product, so each of those stands for several others.
_OPENING_WEIGHT, _MOST_ALIKE = 5, 0.6
_OWN_WEIGHT, _SHARPNESS, _RARE = 2, 1.0, 5e-4
_MOST_OF_A_SHAPE, _STOCK_TEXTS = 4, 3000  # a small model learns few sentences well
_NAMES = {"{name}": "<name>", "{short}": "<name>", "{noun}": "<noun>"}
_FAINT = frozenset({"excellent", "great", "nice"})  # before a name, they read as its grade
_PLAIN_SENTENCE = 6  # words, in a sentence that states one thing
# For what a shop has no words of its own.
_PLAIN = ("{name}.", "For {use}.", "It {point}.", "They {point}.", "The {subject} {benefit}.")


def _clauses(frame: Frame) -> Iterator[Frame]:
    """The main clause without what is put before or after it."""
    mark, starts = re.findall(r"[.!?]", f".{text_of(frame)[-2:]}")[-1], [frame]
    for at, (part, following) in enumerate(pairwise(frame)):
        is_named = isinstance(following, Slot) and following.attribute in NAMING
        found = isinstance(part, str) and _SUBJECT.match(part)
        if found and (is_named or _PRONOUN.match(str(part)[found.end() :])):
            starts.append((str(part)[found.end() :].capitalize(), *frame[at + 1 :]))
    for start in starts:
        yield start
        if _SUBJECT.match(text_of(start)) and not any(a in NAMING for a, _ in pairs_of(start[:2])):
            continue
        for at, part in enumerate(start[:-1]):
            if isinstance(part, Slot) and kind_of(part.attribute) in PHRASES:
                yield (*start[: at + 1], mark)


def _template(frame: Frame, title: str) -> Template | None:
    """None if a product's row and the phrasebook cannot give its content."""
    kinds = [kind_of(attribute) for attribute, _ in pairs_of(frame)]
    own = " ".join(part for part in frame if isinstance(part, str))
    if not kinds or re.search(r"[{}]", own) or sum(kind in NAMING for kind in kinds) > 1:
        return None
    if not all(kind in (*NAMING, *PHRASES) or standard_of(kind) for kind in kinds):
        return None
    slots = iter(f"{{{SLOT_NAMES.get(kind, kind)}}}" for kind in kinds)
    text = "".join(part if isinstance(part, str) else next(slots) for part in frame).replace(
        "!", "."
    )
    text = re.sub(r"\{feature\}(?=(?: that|, which)? \{benefit)", "{subject}", text)
    text = re.sub(
        r"(?i)\b(?:an?|the|our) \{subject",
        lambda m: "the {subject" if m.start() else "The {subject",
        text,
    )
    text = re.sub(
        r"(?i)\b(?:an? |(?<=with )|(?<=has )|(?<=and )|(?<=ures ))\{feature", "{a feature", text
    )
    text += "" if text.endswith((".", "?")) else "."
    refers = any(kind in NAMING for kind in kinds) or _PRONOUN.search(own)
    return Template(text, bool(is_plural(title) or _PLURAL.search(own)) if refers else None)


def own_templates(descriptions: Sequence[Description]) -> Counter[Template]:
    """Those that our library bears out, or that are whole sentences and a habit of the shop's."""
    found, whole = Counter[Template](), Counter[Template]()
    for description in descriptions:
        title = title_of(description.sample.pairs)
        for frame in description.frames:
            found.update(filter(None, {_template(clause, title) for clause in _clauses(frame)}))
            is_label = isinstance(frame[0], str) and frame[0].endswith(": ")
            if is_label and USE in dict(pairs_of(frame)):  # as in "Where to wear: "
                whole[Template(f"{frame[0]}{{{OCCASION}}}.")] += 1
            else:
                whole.update(filter(None, [_template(frame, title)]))
    habits = {
        t: n for t, n in whole.items() if n >= _HABIT and {FEATURE, BENEFIT}.isdisjoint(t.kinds)
    }
    sound = {template: n for template, n in found.items() if is_attested(template)} | habits
    return Counter(
        dict(sorted(sound.items(), key=lambda item: (item[0].text, str(item[0].plural))))
    )


def _grams(text: str) -> list[Gram]:
    """Its words and marks, and their pairs. Of the slots, only the product's names count."""
    tokens = [_NAMES.get(token, token) for token in tokens_of(text.replace("!", "."))]
    alike = [token.replace("<noun>", "<name>") for token in tokens]  # but for what comes before
    grams = [*zip(alike[1:], strict=True), *zip(alike, tokens[1:], strict=False)]
    return [gram for gram in grams if not any("{" in token for token in gram)]


def _with_name_slots(description: Description) -> Iterator[str]:
    """Its sentences, but for the standing ones that do not name its maker."""
    framed = {text_of(frame).rstrip("."): frame for frame in description.frames}
    makers = [value for name, value in description.sample.pairs if is_maker(name)]
    slots = dict.fromkeys(NAMING, "{name}") | {NOUN: "{noun}"}
    for sentence in sentences(description.sample.text):
        if sentence not in description.standing or any(maker in sentence for maker in makers):
            parts = framed.get(sentence.rstrip("."), (sentence,))
            yield "".join(
                p if isinstance(p, str) else slots.get(p.attribute, p.value) for p in parts
            )


@cache
def _stock_shares() -> dict[Gram, float]:
    """How much of our own voices' text each word and pair of words is."""
    counts = Counter[Gram]()
    for sample in islice(read_samples(EDITED / "products.jsonl"), _STOCK_TEXTS):
        text = sample.text.replace(title_of(sample.pairs) or "{name}", "{name}")
        counts.update(gram for sentence in sentences(text) for gram in _grams(sentence))
    total = counts.total()
    return {gram: count / total for gram, count in counts.items()}


class Habits:
    """`templates` holds, for each kind of content, the sentences that state it with their weights.

    `rates` tell how often a description has a sentence of each kind, `places` where, and
    `exclaiming` how often it ends in an exclamation mark. `praising` is how often a product's name
    comes with praise, and `introducing` how often it has a sentence to itself. The kinds that are
    `set_apart` usually have one, as in "Color Navy." A shop that `is_lively` often opens by
    bidding the reader, and exclaims.
    """

    def __init__(self, descriptions: Sequence[Description]) -> None:
        self.own = own_templates(descriptions)
        self._size, self._used, self._using = len(descriptions), Counter[Gram](), Counter[Gram]()
        for description in descriptions:
            grams = [
                gram for sentence in _with_name_slots(description) for gram in _grams(sentence)
            ]
            self._used.update(grams)
            self._using.update(set(grams))
        self._count_content(descriptions)
        self._count_praise()
        usual = (t.kinds for t, count in self.own.items() if count >= _USUAL_SHARE * self._size)
        self.set_apart = {kinds[0] for kinds in usual if not kinds[1:]} - set(NAMING)
        self._joining = _prose_length(descriptions) / _PLAIN_SENTENCE
        bidding = sum(is_bidding(text_of(d.frames[0])) for d in descriptions if d.frames)
        shouting = sum("!" in description.sample.text for description in descriptions)
        self.is_lively = min(bidding, shouting / 2) >= _LIVELY_SHARE * self._size
        self.templates = self._by_kind()
        if (
            not self.is_lively
            and sum(map(_opens_on_its_name, descriptions)) < _USUAL_SHARE * self._size
        ):
            self.templates[NAME] = {Template("{name}."): 1}  # then the name is a heading
        openings = sum(
            self.own[t] for t in self.templates[NAME] if not t.kinds[1:] and _has_words(t)
        )
        self.introducing = min(_MOST_ALIKE, _OPENING_WEIGHT * openings / self._size)
        closings = self.templates.get(CLOSING, {})
        self.rates[CLOSING] = max((self._share(template) for template in closings), default=0)

    def _count_content(self, descriptions: Sequence[Description]) -> None:
        places, marks = defaultdict(list), defaultdict(list)
        for description in descriptions:
            firsts: dict[str, int] = {}
            for at, frame in enumerate(description.frames):
                for attribute, _ in pairs_of(frame):
                    firsts.setdefault(kind_of(attribute), at)
                    marks[kind_of(attribute)].append(text_of(frame).endswith("!"))
            for kind, at in firsts.items():
                places[kind].append(at)
        self.places = {kind: fmean(own) for kind, own in places.items()}
        self.rates = {kind: len(own) / self._size for kind, own in places.items()}
        self.exclaiming = {kind: fmean(own) for kind, own in marks.items()}

    def _count_praise(self) -> None:
        used, names = self._used, ("<name>", "<noun>")
        self.praise = {
            "praise": {
                word: sum(used[before, word] for before in DETERMINERS)
                for word in sorted(PRAISING_A_THING - _FAINT)
            },
            "apt": {word: used[word, "for"] for word in sorted(PRAISING_A_USE)},
        }
        self.praising = sum(used[w, name] for w in PRAISING_A_THING for name in names) / self._size

    def _share(self, template: Template) -> float:
        """Of the descriptions that have its rarest word, or pair of words."""
        grams = (gram for gram in _grams(template.text) if gram[-1] != ".")
        return min((self._using[gram] for gram in grams), default=self._size) / self._size

    def _is_in_its_words(self, template: Template) -> bool:
        praised = [words for slot, words in self.praise.items() if f"{slot}}}" in template.text]
        least = _CLOSING_SHARE if _is_closing(template) else _USED_SHARE
        if SHORT_NAME in template.kinds and self.rates.get(SHORT_NAME, 0) < _CLOSING_SHARE:
            return False
        is_used = self._share(template) >= max(least, 2 / self._size)
        return is_used and all(sum(words.values()) > 1 for words in praised)

    def _weight(self, template: Template, total: int) -> float:
        """More for the shop's own, for words that it uses more than our stock voices do, and for
        joining several things in a shop of long sentences."""
        stock, grams = _stock_shares(), _grams(template.text)
        odds = ((self._used[g] / total + _RARE) / (stock.get(g, 0) + _RARE) for g in grams)
        marked = sum(map(math.log, odds)) / max(len(grams), 1) ** 0.5
        joined = self._joining ** sum(k not in (NOUN, SHORT_NAME) for k in template.kinds)
        return (1 + _OWN_WEIGHT * self.own[template]) * math.exp(_SHARPNESS * marked) * joined

    def _by_kind(self) -> dict[str, dict[Template, float]]:
        templates = list(dict.fromkeys([*self.own, *filter(self._is_in_its_words, library())]))
        # A value that stands alone is a fragment, which suits only a shop that writes so.
        templates = [
            t for t in templates if _has_words(t) or self.own[t] >= _USUAL_SHARE * self._size
        ]
        total = max(1, self._used.total())
        weights = {template: self._weight(template, total) for template in templates}
        found: dict[str, dict[Template, float]] = defaultdict(dict)
        taken = Counter[object]()
        for template in sorted(weights, key=lambda template: -weights[template]):
            manner = (OCCASION in template.text, is_bidding(template.text))
            shape = (frozenset(template.kinds), template.plural, manner)
            taken[shape] += 1
            if taken[shape] <= _MOST_OF_A_SHAPE:
                for kind in [CLOSING] if _is_closing(template) else template.kinds:
                    found[kind][template] = weights[template]
        for text in _PLAIN:
            plain = Template(text, {"It": False, "They": True}.get(text.split()[0]))
            found[plain.kinds[0]].setdefault(plain, 1e-9)
        return found


def is_bidding(sentence: str) -> bool:
    """Whether it speaks to the reader, as "Make a statement with our arch" does."""
    return bool(_BIDDING.match(sentence))


def _prose_length(descriptions: Sequence[Description]) -> float:
    """The mean number of words in a sentence, leaving fragments out."""
    lengths = (len(text_of(frame).split()) for d in descriptions for frame in d.frames)
    return fmean([length for length in lengths if length >= _PLAIN_SENTENCE] or [_PLAIN_SENTENCE])


def _opens_on_its_name(description: Description) -> bool:
    """A labelled line, such as "Ingredients: quail", is no sentence about the product."""
    first = description.frames[0] if description.frames else ()
    return ": " not in text_of(first) and any(a in NAMING for a, _ in pairs_of(first))


def _has_words(template: Template) -> bool:
    own = re.sub(r"\{[^}]*\}", "", template.text)
    found = set(words(own))
    has_verb = not {BENEFIT, SELLING_POINT}.isdisjoint(template.kinds)
    return bool(found if has_verb else found - {"the", "our", "and", "with", "for"})


def _is_closing(template: Template) -> bool:
    is_call = template.kinds == ["brand"] and re.match(
        r"Shop|Browse|Explore|See|View", template.text
    )
    return bool(is_call) or (NAME not in template.kinds and set(template.kinds) <= set(NAMING))
