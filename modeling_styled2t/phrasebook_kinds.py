"""Finds what kind of thing a product is. A shop's own rows come before the tagger's answer."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .listing_facts import is_qualified
from .listing_names import noun_phrase
from .phrasebook import BUILT_IN, Entry, Key, Phrasebook, key_of
from .tagging_inputs import Tags
from .text_pairs import Pair, is_kind, title_of

_LONGEST_KEY = 5  # words
_SOLD_IN_PAIRS = re.compile(r"(?:shoe|boot|sandal|slipper|sock|earring|glove|mitten|cufflink)$")
_ALIVE = frozenset({"plants", "food"})  # families of which a shop may sell a likeness
_WORN_APART = ("swimwear", "sleepwear", "underwear")  # whose "top" is not for wearing with jeans
_ONLY_A_PART = frozenset(key_of("only empty"))


@dataclass(frozen=True)
class Kind:
    """What a product is. With no `entry`, at most its aisle or its family is known."""

    families: frozenset[str] = frozenset()
    entry: Entry | None = None
    aisle: str = ""

    @property
    def noun(self) -> str | None:
        """As in "this mug" or "these boots"."""
        if self.entry is None:
            return None
        return self.entry.wording + "s" * bool(_SOLD_IN_PAIRS.search(self.entry.wording))


def keys_in(words: Key, table: Mapping[Key, object]) -> Iterator[tuple[int, int]]:
    """Where the table's keys stand among the words, the longest first."""
    for length in range(min(len(words), _LONGEST_KEY), 0, -1):
        for start in range(len(words) - length + 1):
            if words[start : start + length] in table:
                yield start, start + length


def _by_last_words(text: str, book: Phrasebook) -> list[Entry]:
    """The entries of the longest key that ends the text's noun phrase: a mug rack is no mug."""
    words = key_of(noun_phrase(text))[-_LONGEST_KEY:]
    return next((book.uses[words[at:]] for at in range(len(words)) if words[at:] in book.uses), [])


def _own_entry(tagged: Entry | None, by_words: Sequence[Entry], book: Phrasebook) -> Entry | None:
    """A shop's row for the words that the product goes by, or for another name of its kind."""
    names = (key_of(tagged.wording), tagged.first) if tagged else ()
    entries = [*by_words, *(entry for name in names for entry in book.uses[name])]
    return next((entry for entry in entries if entry.source != BUILT_IN), None)


def _by_name_or_type(pairs: Sequence[Pair], name: str, book: Phrasebook) -> list[Entry]:
    """The type tells the kind only of a name that is just a name: "The Aurora" under Tents."""
    types = [v.rpartition(">")[2] for n, v in pairs if is_kind(n) and not is_qualified(v)]
    words = key_of(name.removeprefix("The "))
    return _by_last_words(types[-1] if types and len(words) <= 1 else name, book) or _by_last_words(
        name, book
    )


def find_kind(pairs: Sequence[Pair], name: str, tags: Tags | None, book: Phrasebook) -> Kind:
    """`tags` is None for a model with no tagger, which knows only words that have one sense."""
    if not _ONLY_A_PART.isdisjoint(key_of(title_of(pairs))):  # "Cushion, cover only"
        return Kind()
    by_words = _by_name_or_type(pairs, name, book)
    senses = [entry for entry in by_words if entry.source == BUILT_IN]
    tags = tags or Tags(kind=senses[0] if len(senses) == 1 else None)
    if tags.kind and tags.family in _WORN_APART and not tags.kind.holds_in({tags.family}):
        tags = replace(tags, kind=None)
    families = tags.kind.families if tags.kind else frozenset(filter(None, [tags.family]))
    if families & _ALIVE and re.search(r"(?i)\b(?:faux|fake|artificial|silk)\b", title_of(pairs)):
        tags, families = Tags(), frozenset()
    entry = _own_entry(tags.kind, by_words, book) or tags.kind
    return Kind((entry.families if entry else None) or families, entry, tags.aisle)


def names_its_kind(name: str, kind: Kind, book: Phrasebook) -> bool:
    """Whether the name says what the thing is, in our word for it or in another."""
    in_other_words = any(entry.holds_in(kind.families) for entry in _by_last_words(name, book))
    return in_other_words or key_of(kind.noun or "")[-1] in key_of(name)
