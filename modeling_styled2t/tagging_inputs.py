"""What the tagger reads of a product: its words, and the phrasebook's kinds that they may name."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache

from .phrasebook import BUILT_IN, Entry, Key, Phrasebook, key_of
from .text_pairs import Pair, attribute_name, is_kind, is_maker, is_title, title_of

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|\S")
_MOST_COLUMNS = 4  # beside the title, the type and the maker
_LONGEST_WORD = 24  # characters
_AGE = re.compile(r" size (?:\d+ \d+ ?(?:m|mth|month)|(?:\d+ )?\d+ ?(?:y|yrs?|year)) ")
CHILDRENS = frozenset({"kidswear", "baby", "toys"})  # families
_PREPOSITIONS = frozenset("for with w in by from on to".split())
SHAPES, MATCH_FEATURES = 6, 20
_UNUSUAL = 10  # the place of that feature, which those of `_standing` follow
CLOTHING = frozenset("tops dresses bottoms outerwear underwear sleepwear swimwear socks".split())


class Field(IntEnum):
    TITLE, TYPE, OTHER = range(3)


_MOST_WORDS = {Field.TITLE: 48, Field.TYPE: 16, Field.OTHER: 7}


@dataclass(frozen=True)
class Word:
    """A word or a mark. `start` and `end` are places in its own field's text."""

    text: str
    field: Field
    start: int
    end: int
    key: str  # as the phrasebook spells it; empty for a mark
    shape: tuple[bool, ...]


@dataclass(frozen=True)
class Candidate:
    """A kind that the product may be. `place` is the last of its words that the product has."""

    key: Key
    entry: Entry
    place: int
    aisles: tuple[int, ...]  # those in which the product could be of this kind
    features: tuple[float, ...]

    @property
    def is_whole(self) -> bool:
        """Whether the kind's name stands in the product word for word."""
        return bool(self.features[0])

    @property
    def is_the_titles_noun(self) -> bool:
        """Whether it ends the title's first noun phrase, and no word makes it unusual."""
        is_unusual, in_title, _, ends_phrase, _, *is_later = self.features[_UNUSUAL:][:7]
        return self.is_whole and bool(in_title and ends_phrase) and not any([is_unusual, *is_later])


@dataclass(frozen=True)
class Tags:
    """The tagger's answers. Each is None, or empty, where the tagger is unsure."""

    name: str | None = None
    kind: Entry | None = None
    aisle: str = ""
    family: str = ""
    plural: bool | None = None


class Aisles:
    """The broad classes of goods that the tagger tells apart, each with its family."""

    def __init__(self, families: Mapping[str, str]) -> None:
        self.families, self.names = dict(families), list(families)
        self.family_names = list(dict.fromkeys(families.values()))
        self.family_of = [self.family_names.index(family) for family in families.values()]
        self.words = {word for name in families for word in key_of(name)}
        self._by_family: dict[str, list[tuple[int, set[str]]]] = {}
        for at, (name, family) in enumerate(families.items()):
            self._by_family.setdefault(_group(family), []).append((at, set(key_of(name))))

    def saying(self, words: set[str], families: Collection[str]) -> tuple[int, ...]:
        """The families' aisles whose names hold the words, as "dog food" holds "dog"."""
        own = (aisle for name in families for aisle in self._by_family.get(_group(name), ()))
        return tuple(sorted({at for at, said in own if words <= said}))


def _group(family: str) -> str:
    """A garment may be filed under any family of clothing."""
    return min(CLOTHING) if family in CLOTHING else family


def _words(text: str, field: Field, makers: Collection[str]) -> list[Word]:
    words = []
    for found in list(_WORD.finditer(text))[: _MOST_WORDS[field]]:
        word, (start, end) = found[0][:_LONGEST_WORD], found.span()
        key, has_digit = "".join(key_of(word)), bool(re.search(r"\d", word))
        is_spaced = not text[start - 1 : start].strip()
        shape = (word.istitle(), word.isupper(), has_digit, is_spaced, key in makers, not start)
        words.append(Word(word, field, start, end, key, shape))
    return words


def words_of(pairs: Sequence[Pair]) -> list[Word]:
    """The title's words come first. Of other columns, only the first few values are read.

    The maker is not read, as a tagger would learn each shop by its name.
    """
    maker = next((value for name, value in pairs if is_maker(name)), "")
    types = [value for name, value in pairs if is_kind(name)][:2]
    others: dict[str, str] = {}
    for name, value in pairs:
        if not (is_title(name) or is_kind(name) or value == maker):
            others.setdefault(attribute_name(name), value)
    texts = [(title_of(pairs), Field.TITLE), *((text, Field.TYPE) for text in types)]
    texts += [(f"{n}: {value}", Field.OTHER) for n, value in list(others.items())[:_MOST_COLUMNS]]
    return [word for text, field in texts for word in _words(text, field, key_of(maker))]


def has_childs_size(words: Sequence[Word]) -> bool:
    return bool(_AGE.search(f" {' '.join(word.key for word in words if word.key)} "))


def _longest_run(key: Key, keys: Sequence[str]) -> tuple[int, int]:
    """The most of the key's last words that stand together among `keys`, and where they end."""
    while key[-1] not in keys:
        key = key[:-1]
    for length in range(len(key), 1, -1):
        for end in range(length, len(keys) + 1):
            if tuple(keys[end - length : end]) == key[-length:]:
                return length, end - 1
    return 1, keys.index(key[-1])


def _matches(words: Sequence[Word], book: Phrasebook, aisles: Aisles) -> Iterator[Candidate]:
    places = [at for at, word in enumerate(words) if word.key]
    keys = [words[at].key for at in places]
    title, type_ = ({w.key for w in words if w.field == f} for f in (Field.TITLE, Field.TYPE))
    spaced = f" {' '.join(keys)} "
    unusual = [(word, entry) for word in keys for entry in book.unusual.get((word,), ())]
    for key in dict.fromkeys(key for word in keys for key in book.kinds_with.get(word, ())):
        # Another column may name the kind, but lends it no single word.
        missing = set() if f" {' '.join(key)} " in spaced else set(key) - title - type_
        senses = book.uses[key] if missing <= aisles.words and missing != set(key) else ()
        for entry in (entry for entry in senses if entry.source == BUILT_IN):
            if own := aisles.saying(missing, entry.families):
                run, end = _longest_run(key, keys)
                features = (
                    run == len(key),
                    title.issuperset(key),
                    type_.issuperset(key),
                    key[-1] in type_,
                    key[-1] in missing,
                    run / 2,
                    len(key) / 2,
                    len(missing),
                    len(key) == 1,
                    sum(sense.source == BUILT_IN for sense in senses) > 1,
                    any(w not in key and e.families.isdisjoint(entry.families) for w, e in unusual),
                    *_standing(words, places[end], book),
                )
                yield Candidate(key, entry, places[end], own, tuple(map(float, features)))


def _standing(words: Sequence[Word], at: int, book: Phrasebook) -> tuple[bool, ...]:
    """Signs of whether a word is the noun of the whole: a mug rack is no mug."""
    word, after = words[at], [one for one in words[at + 1 : at + 2] if one.start]
    before = {one.text.lower() for one in words[:at] if one.field == word.field}
    return (
        word.field == Field.TITLE,
        word.field == Field.OTHER,
        not after or not after[0].key.isalpha() or after[0].key in _PREPOSITIONS,
        bool(after)
        and any(key[-1] == after[0].key for key in book.kinds_with.get(after[0].key, ())),
        not before.isdisjoint(_PREPOSITIONS),
        not before.isdisjoint(",|(–"),
    )


def candidates_of(words: Sequence[Word], book: Phrasebook, aisles: Aisles) -> list[Candidate]:
    """The built-in kinds whose words the product has, or has but for those of an aisle's name."""
    return compared(list(_matches(words, book, aisles)))


def compared(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Sets the last features, which tell how each candidate stands to those that match whole."""
    whole, result = [(set(one.key), one.entry) for one in candidates if one.is_whole], []
    for one in candidates:
        key = set(one.key)
        longer = [entry.holds_in(one.entry.families) for other, entry in whole if key < other]
        apart = (entry for other, entry in whole if key.isdisjoint(other))
        features = any(longer), not all(longer), any(e.holds_in(one.entry.families) for e in apart)
        own = one.features[: MATCH_FEATURES - len(features)]
        result.append(replace(one, features=(*own, *map(float, features))))
    return result


@lru_cache(maxsize=8192)
def _votes(word: str, book: Phrasebook) -> list[tuple[str, float]]:
    entries = (entry for key in book.kinds_with.get(word, ()) for entry in book.uses[key])
    counts = Counter(f for entry in entries if entry.source == BUILT_IN for f in entry.families)
    return [(family, (count / (counts.total() + 1)) ** 2) for family, count in counts.items()]


def family_votes(words: Sequence[Word], book: Phrasebook) -> list[tuple[Field, str, float]]:
    """Each word votes for the families whose kinds have it, the more the fewer they are."""
    return [(word.field, *vote) for word in words for vote in _votes(word.key, book)]
