"""What a shortened headline may leave out: whole phrases and modifiers that nothing depends on."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, takewhile

from .guard_attribution import trailing_credit
from .guard_faults import Fault, Kind
from .guard_roles import made_active
from .text_lexicon import (
    BANS,
    BINDERS,
    CAUSES,
    CLAIMS,
    COMPANY_SUFFIXES,
    FILLERS,
    HEDGES,
    INFORMANTS,
    NEGATIONS,
    PREPOSITIONS,
    QUALIFIERS,
    RANKS,
    SAYING,
    TIMES,
    word_set,
)
from .text_words import Alignment, Word, without

_PASSES = word_set("surpass exceed top pass")
_LIMITS = word_set("some certain select selected few only partly partially request")


def _phrases(words: Sequence[Word]) -> list[list[int]]:
    """The indices of each chunk's content words. A possessive and its noun are one phrase."""
    phrases: list[list[int]] = []
    for at, word in enumerate(words):
        if not at or (word.chunk != words[at - 1].chunk and word.key != "'s"):
            phrases.append([])
        if word.is_content:
            phrases[-1].append(at)
    return [phrase for phrase in phrases if phrase]


def _always_needed(words: Sequence[Word]) -> Iterator[int]:
    """The indices of words that may never be dropped: negations, hedges, attributions and tolls."""
    yield from trailing_credit(words)
    for at, word in enumerate(words):
        is_month = word.key == "may" and word.label == "NP"
        if (word.key in NEGATIONS | HEDGES and not is_month) or word.is_form_of(CLAIMS):
            yield at
        listed = word.clause and all(w.label != "VP" for w in words if w.clause == word.clause)
        if word.is_amount and listed and any(w.key in ("kills", "kill") for w in words[:at]):
            yield at  # "kills a guard, five others" is one toll
        labels = at + 1 < len(words) and words[at + 1].key == ":"  # as in "Police: …"
        if labels or word.is_form_of(INFORMANTS) or word.key == "according":
            yield at
        if word.is_form_of(SAYING) and (word.label == "VP" or word.key in ("say", "says")):
            yield at
            speakers = [i for i in range(at) if words[i].clause == word.clause]
            yield from speakers[-1:] or [len(words) - 1]


def _needed_in_phrase(both: Alignment, phrase: list[int], names: Collection[str]) -> Iterator[int]:
    """The words that a partly kept phrase must keep: its head, numbers and qualifiers."""
    words = both.old
    yield next((at for at in reversed(phrase) if words[at].key not in COMPANY_SUFFIXES), phrase[0])
    for at in phrase:
        word, after = words[at], words[at + 1 : at + 2]
        if word.key in QUALIFIERS and (word.key != "new" or any(w.key in names for w in after)):
            yield at
        if word.label == "VP" and not word.key.endswith("ly"):
            yield at
        if word.joined and at - 1 in both.places:
            yield at
        if at + 1 in both.places and (after[0].joined or word.is_amount):
            yield at
        if at - 1 in both.places and words[at - 1].is_amount:
            yield at


def _governor(words: Sequence[Word], at: int) -> str | None:
    """The preposition before the phrase that contains the word at `at`."""
    while at and words[at - 1].label == "NP" and words[at - 1].key not in PREPOSITIONS:
        at -= 1
    return words[at - 1].key if at and words[at - 1].key in PREPOSITIONS else None


def _needed_phrases(both: Alignment, phrases: list[list[int]]) -> Iterator[list[int]]:
    """Phrases that were left out although one that stays depends on them."""
    words = both.old
    verb = next((phrase for phrase in phrases if words[phrase[0]].label == "VP"), None)
    for earlier, phrase, later in zip([[], *phrases], phrases, [*phrases[1:], []], strict=False):
        if any(at in both.places for at in phrase):
            continue
        first = words[phrase[0]]
        before, after = (
            [words[at] for at in side if at in both.places and words[at].clause == first.clause]
            for side in (earlier, later)
        )
        if first.label == "NP":
            free = _governor(words, phrase[0]) is None and words[phrase[-1]].key not in TIMES
            is_subject = not earlier or (free and after and after[0].label == "VP")
            is_object = before and (
                before[-1].key in BINDERS or (free and before[-1].label == "VP")
            )
            needed = is_subject or is_object or (after and _governor(words, later[0]) == "of")
        else:
            leads_on = after and (first.label in ("VP", "SBAR") or first.key in BINDERS)
            needed = phrase == verb or leads_on or (first.label == "PRT" and before)
        if needed and not made_active(both, phrase[0] - 1):
            yield phrase


def _scope_of_ranks(both: Alignment) -> Iterator[int]:
    """The words that limit an ordinal, a superlative or a total, and so must stay.

    Without "in Asia", "the first in Asia" would claim more.
    """
    for at in both.places:
        word = both.old[at]
        is_total = word.is_form_of(_PASSES) and any(w.is_amount for w in both.old[at + 1 : at + 2])
        if word.key == "between":  # its two sides may be parted by a comma
            yield from range(
                at,
                next(
                    (i for i in range(at, len(both.old)) if both.old[i].label == "VP"),
                    len(both.old),
                ),
            )
        elif is_total:
            yield from range(at, len(both.old))
        elif word.key in RANKS or re.fullmatch(r"\w{3,}(?<![tuwrv])est|\w+[sg]t?est", word.key):
            yield from (i for i, other in enumerate(both.old) if other.chunk == word.chunk)
            for place, other in enumerate(both.old[at:], at):
                is_verb = other.label == "VP" and "to" not in (other.key, both.old[place - 1].key)
                if is_verb or other.clause != word.clause:
                    break
                yield place


def _scope_of_denials(both: Alignment) -> Iterator[int]:
    """The words in the scope of a negation or a ban, which must stay. A cause may be dropped.

    Without "in schools", "bans phones in schools" would claim more.
    """
    for at in both.places:
        word = both.old[at]
        if word.key in NEGATIONS or (word.label == "VP" and word.is_form_of(BANS)):
            for place, other in enumerate(both.old[at:], at):
                if other.clause != word.clause or other.key in CAUSES | {"as", "over"}:
                    break
                if other.key not in FILLERS - {"new"}:
                    yield place


def _limits(both: Alignment) -> Iterator[int]:
    """Words that confine a kept clause to some cases, as in "waives fees | for some clients"."""
    for at, word in enumerate(both.old):
        earlier = [i for i in range(at) if both.old[i].clause == word.clause]
        in_a_cause = any(both.old[i].key in CAUSES | {"as"} for i in earlier)
        if word.key in _LIMITS and not in_a_cause and any(i in both.places for i in earlier):
            yield at


def _narrowing_names(
    both: Alignment, phrases: list[list[int]], names: Collection[str]
) -> Iterator[int]:
    """The names without which a noun would stand for its whole kind: "Alpine | glaciers shrink".

    That is so for a plural, and for the subject of a headline that has no other name left.
    """
    spellings = ({word.key, *word.text.lower().split()} for word in both.old)  # swaps included
    named = {at for at, keys in enumerate(spellings) if not keys.isdisjoint(names)}
    for phrase in phrases:
        kept = [at for at in phrase if at in both.places]
        if kept and named.isdisjoint(kept):
            is_plural = re.fullmatch(r"\w+[^su]s", both.old[kept[-1]].key)
            if is_plural or (phrase is phrases[0] and named.isdisjoint(both.places)):
                yield from named.intersection(phrase)


def _turns_of_the_story(both: Alignment, names: Collection[str]) -> Iterator[int]:
    """Words without which what stays would tell another story.

    As in "succeeds | in cooling prices", "nears Florida | before dissipating" and
    "meets Phil Collins, | a candidate", who may have a famous namesake.
    """
    words = both.old
    for at, (last, word, after) in enumerate(zip(words, words[1:], words[2:], strict=False), 1):
        if at - 1 not in both.places and word.key != "before":
            continue
        is_deed = after.key.endswith("ing") and after.key not in names
        completes = last.label == "VP" and word.key in PREPOSITIONS - CAUSES
        if is_deed and (completes or word.key == "before"):
            yield at + 1
        name = [other for other in words[:at] if other.chunk == last.chunk]
        is_bare = len(name) > 1 and all(other.key in names for other in name)
        if word.key == "," and is_bare and _governor(words, at - 1) not in ("in", "at", "near"):
            rest = takewhile(lambda i: words[i].label == "NP", range(at + 1, len(words)))
            yield from [i for i in rest if words[i].key not in names][-1:]


def shortening_faults(both: Alignment, names: Collection[str]) -> list[Fault]:
    words, phrases = both.old, _phrases(both.old)
    needed = {*_always_needed(words), *_scope_of_ranks(both), *_scope_of_denials(both)}
    needed.update(_turns_of_the_story(both, names), _limits(both))
    needed.update(_narrowing_names(both, phrases, names))
    needed.update(at for phrase in _needed_phrases(both, phrases) for at in phrase)
    moved = []
    for phrase in phrases:
        if kept := [at for at in phrase if at in both.places]:
            needed.update(_needed_in_phrase(both, phrase, names))
            old, new = _governor(words, kept[0]), _governor(both.new, both.places[kept[0]])
            if old and new and old != new:
                moved.append(Fault(Kind.PARTS, f"{old} {words[kept[0]].text}"))
    lost = [words[at] for at in sorted(needed) if at not in both.places]
    return [Fault(Kind.DROPS, word.text) for word in lost if word.is_content] + moved


def dropped_places(both: Alignment) -> list[range]:
    """Each span of the source that was dropped, with the preposition that introduced it."""
    stretches = []
    kept = {*both.places, *(at + 1 for at in both.places if made_active(both, at))}
    for stays, group in groupby(range(len(both.old)), kept.__contains__):
        places = list(group)
        content = [at for at in places if both.old[at].is_content]
        if content and not stays:
            last, after = both.old[content[-1]], both.old[content[-1] + 1 : content[-1] + 2]
            modifier = after and after[0].chunk == last.chunk
            stretches.append(range(content[0] if modifier else places[0], content[-1] + 1))
    return stretches


def without_dropped(both: Alignment) -> Alignment:
    gone = {at for stretch in dropped_places(both) for at in stretch}
    return Alignment.of(without(both.old, gone), both.new)


def dropped_phrases(source: str, both: Alignment) -> list[str]:
    """What was left out, as the source spells it."""
    found = []
    for stretch in dropped_places(both):
        texts = [both.old[at].text for at in stretch if both.old[at].key not in ",;:-–—"]
        match = re.search(r"\W*".join(map(re.escape, texts)), source, re.IGNORECASE)
        found.append(match[0] if match else " ".join(texts))
    return found
