"""Finds a product's use and benefits in a phrasebook. An unsure match gives nothing."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from .listing_attributes import FEATURE, INGREDIENT, MATERIAL, QUALITY, SELLING_POINT, standard_name
from .listing_facts import Fact, is_qualified
from .listing_names import head_noun
from .phrasebook import OF_A_KIND, Entry, Phrasebook, key_of
from .phrasebook_doubts import IMITATING, doubt_of
from .phrasebook_kinds import Kind, keys_in
from .text_lexicon import COLOURS
from .text_mentions import occurrences
from .text_pairs import (
    BENEFIT,
    USE,
    Pair,
    is_maker,
    is_title,
    title_of,
)

_MOST_BENEFITS = 2
_MIXED = re.compile(r"(?i)\b(?:plated|filled|vermeil|coated|blend(?:ed)?)\b")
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
class Choice:
    """What decides among the entries, and among an entry's wordings."""

    seed: int = 0
    voice: str = ""
    sparing: bool = False  # beside the use, one phrase: the kind's selling point, or else a benefit


@dataclass(frozen=True)
class Phrase:
    """A use or a benefit, as a pair for the model."""

    pair: Pair
    subject: str
    source: str
    fact: int | None = None  # the product's pair whose value names the subject


def _benefit_entries(text: str, kind: Kind, book: Phrasebook) -> Iterator[Entry]:
    words, taken = key_of(text), set[int]()
    for start, end in keys_in(words, book.benefits):
        places = set(range(start, end))
        entry = next(
            (e for e in book.benefits[words[start:end]] if e.holds_in(kind.families)), None
        )
        if entry is None or places & taken:
            continue
        taken |= places
        imitated = not IMITATING.isdisjoint([*words[:start], *words[end:]])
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
    title = re.split(r"(?i) (?:in|for|by|from|fits|compatible) ", title_of(pairs))[0]
    for name, value in pairs:
        if is_maker(name) or standard_name(name) in ("colour", "scent", "flavour"):
            title = re.sub(rf"(?i)\b{re.escape(value)}\b", "-", title)
    others = " ".join(f"{n} {v}" for n, v in pairs if not (is_title(n) or is_maker(n)))
    # What another column says of a word, as "sandalwood-inspired" does, outranks the title.
    explained = set(key_of(others))
    declared = {standard_name(name) for name, _ in pairs} & {MATERIAL, INGREDIENT}
    itself = key_of(kind.noun or title)
    for entry in _benefit_entries(title, kind, book):
        is_product = key_of(entry.subject)[-1:] in (itself[-1:], key_of(head_noun(title)))
        is_open = entry.entry not in declared and not explained.issuperset(key_of(entry.wording))
        # A material's other name, or the metal under a plating, would be more than the title says.
        is_unsure = entry.entry == MATERIAL and not _MIXED.search(entry.wording)
        is_unsure &= bool(_MIXED.search(title)) or not set(key_of(entry.subject)) <= set(
            key_of(title)
        )
        if entry.in_titles and is_open and not (is_product or is_unsure):
            yield entry


def _entries(
    pairs: Sequence[Pair], facts: Sequence[Fact], kind: Kind, book: Phrasebook
) -> Iterator[tuple[Entry, Fact | None]]:
    """The entries that hold for the product, the most wanted first, each with its fact."""
    if use := kind.entry or book.general_use(kind.aisle):
        yield use, None
    for fact in sorted(facts, key=lambda fact: fact.pair[0] != MATERIAL):
        in_blend = fact.pair[0] == MATERIAL and sum(f.pair[0] == MATERIAL for f in facts) > 1
        if fact.pair[0] in _SEARCHED and not in_blend:  # whose shares may be anything
            value = _main_share(fact.pair[1])
            entries = list(_benefit_entries(value, kind, book))
            if _is_wholly_known(value, entries):
                yield from [(entry, fact) for entry in entries if _is_about(entry, fact)][:1]
    # The rarer word says more, as the sapphire of a gold ring does. Common ones have more wordings.
    in_title = sorted(_in_title(pairs, kind, book), key=lambda entry: len(book.wordings(entry)))
    yield from ((entry, None) for entry in in_title if kind.entry)
    has_own_point = any(fact.pair[0] == SELLING_POINT for fact in facts)
    imitated = {word for sign, word in pairwise(key_of(title_of(pairs))) if sign in IMITATING}
    is_real = use and imitated.isdisjoint(key_of(use.wording)[:-1])  # a faux leather belt
    if use and is_real and not has_own_point and (point := book.point_of(use, kind.families)):
        yield point, None


def _roots(words: Iterable[str]) -> set[str]:
    """By which "dusky" repeats "dusk"."""
    return {re.sub(r"(?<=\w{4})(?:ness|ing|ly|ed|th|y)$", "", word) for word in words}


def find_phrases(
    pairs: Sequence[Pair], facts: Sequence[Fact], kind: Kind, book: Phrasebook, choice: Choice
) -> list[Phrase]:
    """At most one use and two benefits, in wordings drawn by the seed that share no word.

    The selling point of the product's kind counts as a benefit.
    """
    if (doubt := doubt_of(pairs)).of_use:
        return []
    rng, phrases, said = random.Random(choice.seed), list[Phrase](), doubt.words - _LITTLE_WORDS
    title_words = set(key_of(title_of(pairs)))
    entries = list(_entries(pairs, facts, kind, book))
    if choice.sparing:
        uses = [found for found in entries if found[0].entry == USE]
        others = sorted(entries[len(uses) :], key=lambda found: found[0].entry != SELLING_POINT)
        entries = [*uses, *others[:1]]
    for entry, origin in entries:
        of_kind, subject = entry.entry in OF_A_KIND, book.in_own_terms(_subject(entry, origin))
        benefits = sum(phrase.pair[0] != USE for phrase in phrases)
        own = set() if of_kind else set(key_of(subject)) - _LITTLE_WORDS
        fresh = [
            wording
            for wording in book.wordings(entry, choice.voice)
            if _roots(said | own).isdisjoint(_roots(key_of(wording)))
        ]
        fresh = [w for w in fresh if (title_words - _LITTLE_WORDS).isdisjoint(key_of(w))] or fresh
        if not fresh or own & said or benefits == _MOST_BENEFITS or (doubt.of_parts and own):
            continue
        wording = rng.choice(fresh)
        said |= (own | set(key_of(wording))) - _LITTLE_WORDS
        named = origin is not None and own <= set(key_of(origin.pair[1]))
        pair = (entry.entry if of_kind else BENEFIT + subject, wording)
        phrases.append(
            Phrase(pair, subject, entry.source, origin.index if origin and named else None)
        )
    return phrases


def _subject(entry: Entry, fact: Fact | None) -> str:
    """A fact keeps the shop's word for it: "cowhide" stays, though its entry is leather's."""
    if fact and entry.entry == MATERIAL and not occurrences(fact.pair[1], entry.subject):
        return entry.wording if occurrences(fact.pair[1], entry.wording) else entry.subject
    is_synonym = fact and entry.wording.split()[-1].startswith(entry.subject.split()[-1])
    return entry.wording if is_synonym and entry.entry == FEATURE else entry.subject


def _is_wholly_known(value: str, entries: Sequence[Entry]) -> bool:
    """One unknown word may change what a value is, as in "bonded leather"."""
    known = {word for entry in entries for word in key_of(entry.wording)} | _HARMLESS
    return all(word in known or word.isdigit() for word in key_of(value))


def _is_about(entry: Entry, fact: Fact) -> bool:
    """The leather of a "leather strap" is not the product's material, nor "Denim" its style."""
    return entry.entry in ("benefit", FEATURE) or fact.pair[0] in (MATERIAL, INGREDIENT)
