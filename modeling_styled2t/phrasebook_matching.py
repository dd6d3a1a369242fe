"""Finds a product's kind, use and benefits in a phrasebook. An unsure match gives nothing."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .listing_attributes import FEATURE, INGREDIENT, MATERIAL, QUALITY, standard_name, standard_of
from .listing_facts import Fact, is_qualified
from .phrasebook import BUILT_IN, Entry, Key, Phrasebook, key_of
from .text_lexicon import COLOURS
from .text_mentions import occurrences
from .text_pairs import (
    BENEFIT,
    USE,
    Pair,
    attribute_name,
    is_kind,
    is_maker,
    is_title,
    is_undecided,
)

_MOST_BENEFITS, _LONGEST_KEY = 2, 5
_TECHNICAL = 4  # attributes with numbers that the model does not know
_SHORT_TITLE = 8  # words
_OPAQUE_TITLE = 3  # words; a longer title that lacks the type's noun may name something else
_CLOTHING = frozenset("tops dresses bottoms outerwear underwear sleepwear swimwear socks".split())
_SOLD_IN_PAIRS = frozenset({"footwear", "socks", "earring", "glove", "mitten", "cufflink"})
_MONTHS = re.compile(r"(?i)\b\d+ ?- ?\d+ ?m(?:onths?|ths)?\b")
_ONLY_A_PART = frozenset(key_of("only empty"))
_SEGMENT = re.compile(r"(?i) [-–—|/] |[,|;:(\[]| (?:with|w/|for|in|by|from|featuring) ")
_TRAILING = (COLOURS - {"tan", "cream", "olive", "orange", "lavender", "mustard"}) | frozenset(
    key_of(
        "set pack pair duo trio bundle collection assortment of x xs s m l xl small medium large "
        "size ml oz ounce fl g kg cm mm inch count ct piece pro max plus"
    )
)
# Next to one of these, a key names a look, a colour or something absent.
_IMITATING = frozenset(
    key_of("faux fake imitation artificial synthetic vegan mock simulated simulant created anti")
)
_COVERING = _IMITATING | frozenset(key_of("plated plating oxidised oxidized"))
_ROUTINE = re.compile(r"(?i)care|wash|size|price|warranty")
_LOOKS = frozenset(key_of("look effect style inspired like feel print"))
_DILUTING = COLOURS | frozenset(
    key_of(
        "look effect style print printed like feel tone toned colour coloured color colored finish "
        "inspired pattern plated plate filled veneer blend mix trim trimmed lined lining touch "
        "scent scented fragrance flavour flavoured flavor flavored alternative substitute cleaner "
        "remover shade design motif shape shaped free"
    )
)
_HARMLESS = COLOURS | frozenset(
    key_of(
        "pure solid organic natural genuine real premium fine soft recycled virgin washed brushed "
        "polished matte matt smooth heavy light lightweight full fully top grain grade food fabric "
        "italian french irish english japanese european egyptian turkish belgian scottish swiss "
        "two three four twin dual side front back rear inner interior inside hidden concealed "
        "large small deep wide adjustable removable built in integrated at with and a closure "
        "finish fit design construction"
    )
)
_SEARCHED = (MATERIAL, FEATURE, QUALITY, INGREDIENT, "fit", "finish")
_LITTLE_WORDS = frozenset(key_of("a an the and or of to in on at for with that is are as its your"))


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


@dataclass(frozen=True)
class Phrase:
    """A use or a benefit, as a pair for the model."""

    pair: Pair
    subject: str
    source: str
    fact: int | None = None  # the product's pair whose value names the subject


def _keys_in(words: Key, table: Mapping[Key, object]) -> Iterator[tuple[int, int]]:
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
    entries = _head(first, book)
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
        for start, end in _keys_in(words, book.cues):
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
    found = (book.benefits[title[start:end]] for start, end in _keys_in(title[:-1], book.benefits))
    return _families([entry for entries in found for entry in entries if entry.in_titles])


def _needs_evidence(kind: Kind, pairs: Sequence[Pair]) -> bool:
    """One common noun is too little for a technical product, such as a "Fuse Glass", and for
    calling something food where the shop's type does not."""
    if kind.entry is None or kind.entry.source != BUILT_IN or " " in kind.entry.wording:
        return False
    specifications = {name for name, value in pairs if re.search(r"\d", value)}
    is_technical = sum(not standard_of(name) for name in specifications) >= _TECHNICAL
    has_type = any(is_kind(name) for name, _ in pairs)
    return is_technical or (has_type and kind.family in ("food", "drinks"))


def _is_unusual(kind: Kind, words: Key, book: Phrasebook) -> bool:
    """A doll's dress or a giant pair of scissors is not used as others of its kind are."""
    own = key_of(kind.entry.wording) if kind.entry else ()
    return any(
        words[start] not in own
        and COLOURS.isdisjoint(words[end:][:1] if words[start] == "baby" else ())
        and kind.family not in _families(book.unusual[words[start:end]])
        for start, end in _keys_in(words, book.unusual)
    )


def find_kind(pairs: Sequence[Pair], book: Phrasebook) -> Kind | None:
    """From the title's last noun and the product's type, which must not contradict each other."""
    title = next((value for name, value in pairs if is_title(name)), "")
    types = [value for name, value in pairs if is_kind(name) and not is_qualified(value)]
    by_type, evidence = _kind_by_type(types, book)
    entries, words = _title_entries(title, book), key_of(title)
    if kind := _sure(entries, evidence or _hinted_families(pairs, words, book)):
        agree = not by_type or by_type.family == kind.family
        agree |= {kind.family, by_type and by_type.family} <= _CLOTHING
        if not agree or (kind.family not in evidence and _needs_evidence(kind, pairs)):
            return None
        kind = replace(kind, in_title=True)
    elif by_type and by_type.entry and not entries:
        named = key_of(by_type.entry.wording)[-1] in words
        opaque = len(words) <= _OPAQUE_TITLE and not named  # and so not a "Tent Peg" under Tents
        keywords = named and len(words) > _SHORT_TITLE and " for " not in title.lower()
        kind = by_type if opaque or keywords else Kind(by_type.family)
    elif len(evidence) == 1 and types and not entries:
        kind = Kind(min(evidence))
    values = [v for n, v in pairs if not is_maker(n) and standard_name(n) != "colour"]
    in_months = any(standard_name(n) == "size" and _MONTHS.search(v) for n, v in pairs)
    described = key_of(" ".join([*values, "baby" * in_months]))
    is_part = not _ONLY_A_PART.isdisjoint(words)  # "Cushion, cover only"
    return None if not kind or is_part or _is_unusual(kind, described, book) else kind


def _benefit_entries(text: str, family: str, book: Phrasebook) -> Iterator[Entry]:
    words, taken = key_of(text), set[int]()
    for start, end in _keys_in(words, book.benefits):
        places = set(range(start, end))
        entry = next((e for e in book.benefits[words[start:end]] if e.holds_in(family)), None)
        if entry is None or places & taken:
            continue
        taken |= places
        imitated = not _IMITATING.isdisjoint([*words[:start], *words[end:]])
        diluted = not (_LOOKS if entry.entry == FEATURE else _DILUTING).isdisjoint(words[end:][:1])
        diluted |= (
            words[:start][-1:] == ("and",) and words[start] in COLOURS
        )  # "rose and white gold"
        if not (imitated or diluted or is_qualified(" ".join(words[:start]))):
            yield entry


def _main_share(value: str) -> str:
    """Of "80% Nylon, 20% Wool" only the nylon gives a benefit. Elastane acts in any amount."""
    shares = re.findall(r"(\d+) ?% ?([^%,/\d]+)", value)
    kept = [n for share, n in shares if int(share) >= 50 or re.search("(?i)elast|spandex|lycra", n)]
    return ", ".join(kept) if shares else value


def _in_title(pairs: Sequence[Pair], kind: Kind, book: Phrasebook) -> Iterator[Entry]:
    """The title's own materials and features: not its colour, its maker or what it is meant for."""
    title = next((value for name, value in pairs if is_title(name)), "")
    title = re.split(r"(?i) (?:in|for|by|from|fits|compatible) ", title)[0]
    for name, value in pairs:
        if is_maker(name) or standard_name(name) in ("colour", "scent", "flavour"):
            title = re.sub(rf"(?i)\b{re.escape(value)}\b", "-", title)
    others = " ".join(f"{n} {v}" for n, v in pairs if not (is_title(n) or is_maker(n)))
    # What another column says of a word, as "sandalwood-inspired" does, outranks the title.
    explained = set(key_of(others))
    declared = {standard_name(name) for name, _ in pairs} & {MATERIAL, INGREDIENT}
    itself = key_of(kind.entry.wording if kind.entry else title)
    for entry in _benefit_entries(title, kind.family, book):
        is_product = key_of(entry.subject)[-1:] == itself[-1:]
        is_open = entry.entry not in declared and not explained.issuperset(key_of(entry.wording))
        if entry.in_titles and is_open and not is_product:
            yield entry


def _is_taken_back(pairs: Sequence[Pair]) -> bool:
    """Whether a fact that we do not understand may contradict what is usual for the product, as
    "not bathroom safe" does for a mirror. Care, sizes and prices never do."""
    others = " ".join(
        f"{attribute_name(name)} {value}"
        for name, value in pairs
        if not (is_title(name) or is_maker(name) or _ROUTINE.search(name) or is_undecided(value))
    )
    return is_qualified(others) or not _COVERING.isdisjoint(key_of(others))


def find_phrases(
    pairs: Sequence[Pair], facts: Sequence[Fact], kind: Kind | None, book: Phrasebook, seed: int
) -> list[Phrase]:
    """At most one use and two benefits, in wordings drawn by the seed that share no word."""
    if _is_taken_back(pairs):
        return []
    rng, kind = random.Random(seed), kind or Kind("")
    found: list[tuple[Entry, Fact | None]] = [(kind.entry, None)] if kind.entry else []
    for fact in sorted(facts, key=lambda fact: fact.pair[0] != MATERIAL):
        in_blend = fact.pair[0] == MATERIAL and sum(f.pair[0] == MATERIAL for f in facts) > 1
        if fact.pair[0] in _SEARCHED and not in_blend:  # whose shares may be anything
            value = _main_share(fact.pair[1])
            entries = list(_benefit_entries(value, kind.family, book))
            if _is_wholly_known(value, entries):
                found += [(entry, fact) for entry in entries if _is_about(entry, fact)][:1]
    found += [(entry, None) for entry in _in_title(pairs, kind, book)]
    phrases, said = list[Phrase](), set[str]()
    title_words = set(key_of(next((value for name, value in pairs if is_title(name)), "")))
    for entry, origin in found:
        is_use, subject = entry.entry == USE, book.in_own_terms(_subject(entry, origin))
        benefits = sum(phrase.pair[0] != USE for phrase in phrases)
        own = set() if is_use else set(key_of(subject)) - _LITTLE_WORDS
        fresh = [
            wording for wording in book.wordings(entry) if (said | own).isdisjoint(key_of(wording))
        ]
        fresh = [w for w in fresh if (title_words - _LITTLE_WORDS).isdisjoint(key_of(w))] or fresh
        if not fresh or own & said or benefits == _MOST_BENEFITS:
            continue
        wording = rng.choice(fresh)
        said |= (own | set(key_of(wording))) - _LITTLE_WORDS
        named = origin is not None and own <= set(key_of(origin.pair[1]))
        pair = (USE if is_use else BENEFIT + subject, wording)
        phrases.append(
            Phrase(pair, subject, entry.source, origin.index if origin and named else None)
        )
    return phrases


def _subject(entry: Entry, fact: Fact | None) -> str:
    """A material keeps the shop's word for it: "cowhide" stays, though its entry is leather's."""
    if fact and entry.entry == MATERIAL and not occurrences(fact.pair[1], entry.subject):
        return entry.wording if occurrences(fact.pair[1], entry.wording) else entry.subject
    return entry.subject


def _is_wholly_known(value: str, entries: Sequence[Entry]) -> bool:
    """One unknown word may change what a value is, as in "bonded leather"."""
    known = {word for entry in entries for word in key_of(entry.wording)} | _HARMLESS
    return all(word in known or word.isdigit() for word in key_of(value))


def _is_about(entry: Entry, fact: Fact) -> bool:
    """The leather of a "leather strap" is not the product's material, nor "Denim" its style."""
    return entry.entry in ("benefit", FEATURE) or fact.pair[0] in (MATERIAL, INGREDIENT)
