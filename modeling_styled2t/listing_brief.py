"""A brief: the facts and phrases that the model may use for one product's paragraph."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from .listing_attributes import BRAND, INDEPENDENT, NAME, SELLING_POINT
from .listing_facts import Fact, standard_facts
from .listing_names import as_noun, is_plural, name_in_prose
from .phrasebook import Phrasebook, key_of
from .phrasebook_kinds import Kind, find_kind, names_its_kind
from .phrasebook_matching import Choice, Phrase, find_phrases
from .tagging_inputs import Tags
from .text_mentions import mentions
from .text_pairs import KIND, USE, Pair, is_kind, is_maker, is_title, title_of

_MOST_ATTRIBUTES = 11  # the models were trained on no longer inputs


@dataclass(frozen=True)
class Item:
    """One pair for the model: a fact of the product, or a phrase from the phrasebook."""

    pair: Pair
    index: int | None = None  # of the product's pair that it stands for
    phrase: Phrase | None = None
    required: bool = False  # a planner that selects must take it

    @property
    def names_product(self) -> bool:
        return is_title(self.pair[0]) or self.pair[0] == KIND


Brief = list[Item]


def _first_attributes(items: Brief) -> Brief:
    """Cuts a long brief between attributes, never inside one."""

    def group(item: Item) -> object:
        return item.index if item.pair[0] in INDEPENDENT else item.pair[0]

    by_need = sorted(items, key=lambda item: not (item.required or item.names_product))
    kept = list(dict.fromkeys(map(group, by_need)))[:_MOST_ATTRIBUTES]
    return [item for item in items if group(item) in kept]


def plain_brief(facts: Sequence[Fact], wanted: Sequence[int]) -> Brief:
    """For a model that was trained on a data set's own attributes. `wanted` is the user's plan."""
    items = _first_attributes([Item(f.pair, f.index, required=f.index in wanted) for f in facts])
    return [replace(item, required=True) for item in items]


def _in_plural(phrase: Phrase) -> Phrase:
    """A selling point is stored in the singular, with its verb first."""
    if phrase.pair[0] != SELLING_POINT:
        return phrase
    verb, space, rest = phrase.pair[1].partition(" ")
    regular = re.sub(r"(?<=\w\w)ies$", "y", verb)
    regular = re.sub(r"(?:(?<=ss|sh|ch|zz)e|(?<=[xo])e)?s$", "", regular)
    verb = {"is": "are", "has": "have"}.get(verb, regular)
    return replace(phrase, pair=(SELLING_POINT, verb + space + rest))


def _naming(
    pairs: Sequence[Pair], tags: Tags | None, book: Phrasebook
) -> tuple[Brief, Kind, bool | None]:
    """What the paragraph calls the product, its kind, and whether it is surely plural."""
    at = next((at for at, (name, _) in enumerate(pairs) if is_title(name)), None)
    title, tagged = title_of(pairs), tags.name if tags else None
    maker = next((value for name, value in pairs if is_maker(name)), "")
    others = set(key_of(" ".join(value for name, value in pairs if not is_title(name))))
    name = name_in_prose(
        title, tagged, tags.kind.wording if tags and tags.kind else "", maker, others
    )
    kind = find_kind(pairs, name or "", tags, book)
    noun, plural = kind.noun, tags.plural if tags else None
    if tags and not tagged and (noun or kind.aisle):  # no words of the title make a name
        name = None
    if not name:
        types = [(value, at) for at, (n, value) in enumerate(pairs) if is_kind(n)]
        if noun := noun or kind.aisle:
            return (
                [Item((KIND, book.in_own_terms(as_noun(noun))), required=True)],
                kind,
                is_plural(noun),
            )
        is_noun = at is None and len(types) == 1 and types[0][0].replace(" ", "").isalpha()
        return [Item((KIND, v), n, required=True) for v, n in types if is_noun], kind, None
    items = [Item((NAME, name), at, required=True)]
    if not noun or names_its_kind(name, kind, book) or (is_plural(name) and not is_plural(noun)):
        return items, kind, plural
    return [*items, Item((KIND, book.in_own_terms(as_noun(noun, name))), required=True)], kind, None


def standard_brief(
    pairs: Sequence[Pair],
    wanted: Sequence[int],
    book: Phrasebook,
    tags: Tags | None,
    choice: Choice | None,
) -> tuple[Brief, bool | None]:
    """For a model of the standard attributes, with phrases unless `choice` is None.

    It is empty if nothing can name the product. Also returns whether the text must be plural.
    """
    (items, kind, sure), facts = _naming(pairs, tags, book), standard_facts(pairs)
    if not items:
        return [], None
    name = dict(item.pair for item in items).get(NAME)
    plural = is_plural(items[-1].pair[1]) if sure is None else sure
    phrases = find_phrases(pairs, facts, kind, book, choice) if choice else []
    if plural != is_plural(items[-1].pair[1]):  # the tagger and the spelling disagree
        phrases, sure = [phrase for phrase in phrases if phrase.pair[0] != SELLING_POINT], None
    elif any(phrase.pair[0] == SELLING_POINT for phrase in phrases):
        sure = plural  # the text must agree with the point's verb
    needed = {*wanted, *(phrase.fact for phrase in phrases)}
    repeats = {
        attribute
        for attribute, group in groupby(facts, lambda fact: fact.pair[0])
        if name and all(mentions(name, [fact.pair])[0] for fact in group)
    }
    for fact in sorted(facts, key=lambda fact: fact.pair[0] != BRAND):
        if fact.pair[0] not in repeats:
            items.append(Item(fact.pair, fact.index, required=fact.index in needed))
    agreed = (_in_plural(phrase) if plural else phrase for phrase in phrases)
    added = [Item(phrase.pair, phrase=phrase, required=True) for phrase in agreed]
    return [*_first_attributes(items), *added], sure


def with_benefits_in_place(planned: Brief) -> Brief:
    """Moves each benefit to just after the values of its fact's attribute."""
    result = list(planned)
    for item in planned:
        fact = item.phrase and item.phrase.fact
        if owner := next(
            (other for other in result if fact is not None and other.index == fact), None
        ):
            result.remove(item)
            at = result.index(owner) + 1
            listed = owner.pair[0] not in INDEPENDENT
            while listed and at < len(result) and result[at].pair[0] == owner.pair[0]:
                at += 1
            result.insert(at, item)
    return result


def simpler_briefs(brief: Brief) -> list[Brief]:
    """What to try when no candidate passes: no benefits, and then only the name and the maker."""
    no_benefits = [
        item if item.names_product or item.phrase else replace(item, required=False)
        for item in brief
        if not item.phrase or item.pair[0] == USE
    ]
    bare = [item for item in brief if item.names_product or is_maker(item.pair[0])]
    tries = [no_benefits] if len(no_benefits) < len(brief) else []
    return [*tries, bare] if 0 < len(bare) < len(no_benefits) else tries
