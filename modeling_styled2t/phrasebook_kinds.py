"""Finds what kind of thing a product is, from its title and its type. An unsure match is none."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .listing_attributes import standard_name, standard_of
from .listing_facts import is_qualified
from .listing_names import has_quantity, without_promotion, without_quantity
from .phrasebook import BUILT_IN, Entry, Key, Phrasebook, key_of
from .text_lexicon import COLOURS
from .text_pairs import Pair, is_kind, is_maker, is_title

_LONGEST_KEY = 5  # words
_TECHNICAL = 4  # attributes with numbers that the model does not know
_SHORT_TITLE = 8  # words
_OPAQUE_TITLE = 4  # words; a longer title that lacks the type's noun may name something else
_CLOTHING = frozenset("tops dresses bottoms outerwear underwear sleepwear swimwear socks".split())
_EATEN = ("food", "drinks")
_SOLD_IN_PAIRS = frozenset({"footwear", "socks", "earring", "glove", "mitten", "cufflink"})
_MONTHS = re.compile(r"(?i)\b\d+ ?- ?\d+ ?m(?:onths?|ths)?\b")
_ONLY_A_PART = frozenset(key_of("only empty"))
_SEGMENT = re.compile(r"(?i) [-–—|/] |[,|;:(\[]| (?:with|w/|for|in|by|from|featuring) ")
_SPECIFICATION = re.compile(r"(\D*\S) [#x]?\d\S*(?: (?:x|\S*\d\S*))*(?: [a-z/]+| [A-Z]+)?$")
_TRAILING = (COLOURS - {"tan", "cream", "olive", "orange", "lavender", "mustard"}) | frozenset(
    key_of(
        "set pack pair duo trio bundle collection assortment of x xs s m l xl small medium large "
        "size ml oz ounce fl g kg cm mm inch count ct piece pro max plus"
    )
)


@dataclass(frozen=True)
class Kind:
    """What a product is."""

    family: str
    entry: Entry | None = None  # None if only the family is known
    in_title: bool = False

    @property
    def noun(self) -> str | None:
        """As in "this mug" or "these boots"."""
        if self.entry is None:
            return None
        noun = self.entry.wording
        paired = self.family in _SOLD_IN_PAIRS or noun.split()[-1] in _SOLD_IN_PAIRS
        return f"{noun}s" if paired and not noun.endswith("s") else noun


def keys_in(words: Key, table: Mapping[Key, object]) -> Iterator[tuple[int, int]]:
    """Where the table's keys stand among the words, the longest first."""
    for length in range(min(len(words), _LONGEST_KEY), 0, -1):
        for start in range(len(words) - length + 1):
            if words[start : start + length] in table:
                yield start, start + length


def _head(text: str, book: Phrasebook) -> list[Entry]:
    """The entries of the longest key that ends the text: a mug rack is no mug."""
    words, best, longest = key_of(text), list[Entry](), -1
    while words:
        starts = range(max(0, len(words) - _LONGEST_KEY), len(words))
        start = next((at for at in starts if words[at:] in book.uses), None)
        if start is not None:  # of "Cheese Knife Set", "cheese knife" says more than "knife set"
            length = sum(word not in _TRAILING for word in words[start:])
            if length > longest:
                best, longest = _narrowed(words, start, book), length
        if not (words[-1] in _TRAILING or re.search(r"\d", words[-1])):
            break
        words = words[:-1]
    return best


def _narrowed(words: Key, start: int, book: Phrasebook) -> list[Entry]:
    """A tuxedo jacket is worn as a tuxedo is, and not as any jacket."""
    entries = book.uses[words[start:]]
    narrower = book.uses.get(words[:start][-1:], []) if start == len(words) - 1 else []
    return (
        narrower if narrower and _families(narrower) == _families(entries) <= _CLOTHING else entries
    )


def _title_entries(title: str, book: Phrasebook) -> list[Entry]:
    first, *_ = _SEGMENT.split(title)
    entries = _head(first, book) or _head(without_quantity(first), book)
    if not entries and (sized := _SPECIFICATION.match(first)):  # "Dance Tights 60 den"
        entries = _head(sized[1], book)
    if not entries and (named := re.match(r"(?:\S+ ){1,4}[-–—|] (.*)", title)):  # "Brand - Thing"
        entries = _head(_SEGMENT.split(named[1])[0], book)
    return entries


def _families(entries: Sequence[Entry]) -> set[str]:
    return {family for entry in entries for family in entry.families}


def _sure(entries: Sequence[Entry], evidence: set[str]) -> Kind | None:
    """The one family among the entries that the evidence supports, or that needs none."""
    if entries and entries[0].source != BUILT_IN and not entries[0].families:
        others = _sure(entries[1:], evidence)
        return Kind(others.family if others else "", entries[0])
    families = _families(entries) & evidence
    if not families and not any(entry.needs_family for entry in entries):
        families = _families(entries)
    if len(families) != 1 and not (families and families <= _CLOTHING):
        return None
    entry = next(entry for entry in entries if entry.families & families)
    return Kind(min(entry.families & families), entry)


def _kind_by_type(types: Sequence[str], book: Phrasebook) -> tuple[Kind | None, set[str]]:
    """The kind that the shop's types name, and the families that they point to."""
    levels = [level for value in types for level in re.split(r" ?> ?|/", value)]
    cues = set[str]()
    for words in map(key_of, levels):
        for start, end in keys_in(words, book.cues):
            cues |= _families(book.cues[words[start:end]])
    single = (level for level in reversed(levels) if not re.search(r"[&,]| and ", level))
    kind = _sure(_head(next(single, ""), book), cues)
    return kind, cues | ({kind.family} if kind else set())


def _hinted_families(pairs: Sequence[Pair], title: Key, book: Phrasebook) -> set[str]:
    """Of all tops, only clothes are made of lace or sold in XS."""
    if any(standard_name(n) == "size" and re.search(r"\bX+[SL]\b", v) for n, v in pairs):
        return set(_CLOTHING)
    if len(title) > _SHORT_TITLE:  # among many keywords, some key of any family turns up
        return set()
    found = (book.benefits[title[start:end]] for start, end in keys_in(title[:-1], book.benefits))
    return _families([entry for entries in found for entry in entries if entry.in_titles])


def _needs_evidence(kind: Kind, pairs: Sequence[Pair]) -> bool:
    """One common noun is too little for a technical product, such as a "Fuse Glass", and for
    calling something food where the shop's type does not."""
    if kind.entry is None or kind.entry.source != BUILT_IN or " " in kind.entry.wording:
        return False
    specifications = {name for name, value in pairs if re.search(r"\d", value)}
    is_technical = sum(not standard_of(name) for name in specifications) >= _TECHNICAL
    has_type = any(is_kind(name) for name, _ in pairs)
    return is_technical or (has_type and kind.family in _EATEN)


def _is_unusual(kind: Kind, words: Key, book: Phrasebook) -> bool:
    """A doll's dress or a giant pair of scissors is not used as others of its kind are."""
    own = key_of(kind.entry.wording) if kind.entry else ()
    return any(
        words[start] not in own
        and COLOURS.isdisjoint(words[end:][:1] if words[start] == "baby" else ())
        and kind.family not in _families(book.unusual[words[start:end]])
        for start, end in keys_in(words, book.unusual)
    )


def _is_among(family: str, families: set[str]) -> bool:
    return family in families or (family in _CLOTHING and not families.isdisjoint(_CLOTHING))


def _is_purpose(title: str, noun: str) -> bool:
    """Whether the noun stands only after "for", as in "Filter Papers for Coffee"."""
    return key_of(noun)[-1] not in key_of(re.split(r"(?i) for ", title)[0])


def find_kind(pairs: Sequence[Pair], book: Phrasebook) -> Kind | None:
    """From the title's last noun and the product's type, which must not contradict each other."""
    title = without_promotion(next((value for name, value in pairs if is_title(name)), ""))
    types = [value for name, value in pairs if is_kind(name) and not is_qualified(value)]
    by_type, evidence = _kind_by_type(types, book)
    entries, words = _title_entries(title, book), key_of(title)
    if kind := _sure(entries, evidence or _hinted_families(pairs, words, book)):
        agree = not by_type or by_type.family == kind.family
        agree |= {kind.family, by_type and by_type.family} <= _CLOTHING
        # Even a type with several senses rules out the others: "Jacob's Ladder" under Beef.
        senses = _families([entry for value in types for entry in _head(value, book)])
        agree &= bool(evidence) or not senses or _is_among(kind.family, senses)
        if not agree or (kind.family not in evidence and _needs_evidence(kind, pairs)):
            return None
        kind = replace(kind, in_title=True)
    elif by_type and by_type.entry and not entries:
        named = key_of(by_type.entry.wording)[-1] in words
        # Food and drink go by the names of varieties. A "Tent Peg" under Tents is no tent.
        own = [word for word in key_of(_SEGMENT.split(title)[0]) if word.isalpha()]
        is_name = len(own) <= _OPAQUE_TITLE and not book.nouns.intersection(own[-1:])
        opaque = (is_name or by_type.family in _EATEN) and not named
        is_long = len(words) > _SHORT_TITLE or has_quantity(title)
        keywords = named and is_long and not _is_purpose(title, by_type.entry.wording)
        kind = by_type if opaque or keywords else Kind(by_type.family)
    elif len(evidence) == 1 and types and not entries:
        kind = Kind(min(evidence))
    values = [v for n, v in pairs if not is_maker(n) and standard_name(n) != "colour"]
    in_months = any(standard_name(n) == "size" and _MONTHS.search(v) for n, v in pairs)
    described = key_of(" ".join([*values, "baby" * in_months]))
    is_part = not _ONLY_A_PART.isdisjoint(words)  # "Cushion, cover only"
    return None if not kind or is_part or _is_unusual(kind, described, book) else kind
