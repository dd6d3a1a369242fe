"""The details that a summary ties to its headline. A rewrite may take these and no others.

Each kind of tie fixes both the phrase and its place in the headline. Where two give the same, the
first and stricter kind is kept, as the ranker trusts it more.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from .guard_attribution import trailing_credit
from .summary_checks import is_certain, is_clear, is_new
from .summary_events import Words, same_event, sentences
from .summary_phrases import Tie
from .text_lexicon import CAUSES
from .ties_nouns import after_a_noun, before_a_noun
from .ties_sentence import (
    in_the_main_clause,
    name_of_the_subject,
    opening_clause,
    score_of_a_match,
)
from .ties_verbs import on_the_event, on_the_verb

_JOINS_PARTS = CAUSES | {"as", "but", "when", "while", ",", ";"}


def _parts(headline: Words) -> list[range]:
    """The headline's clauses, less an attribution at its end. Two subjects are one clause."""
    stop = credit.start - 1 if (credit := trailing_credit(headline)) else len(headline)
    parts, start = [], 0
    for at, word in enumerate(headline[:stop]):
        verbs = [i for i in range(start, stop) if headline[i].label == "VP"]
        is_place = word.key == "," and all(i < at for i in verbs)  # "… in Lima, Peru"
        is_place = is_place and stop - at < 4 and headline[at - 2].key in ("in", "near", "at")
        is_score = all(other.is_number for other in headline[at + 1 : stop])  # "…, 101-99"
        if word.key in _JOINS_PARTS and verbs and verbs[0] < at and not (is_place or is_score):
            parts.append(range(start, at))
            start = at + 1
    if not parts or all(word.key not in ("say", "says") for word in headline[start:stop][:3]):
        parts.append(range(start, stop))
    return [part for part in parts if len(part) > 1 and headline[part[-1]].key[-1].isalnum()]


def _ties_of(headline: Words, sentence: Words, is_whole: bool, is_last: bool) -> Iterator[Tie]:
    """`headline` is one clause of the real one: its only one, its last one or neither."""
    is_first = sentence[0].start == 0
    for at in (at for at in range(1, len(sentence)) if not sentence[at].joined):
        if event := same_event(headline, sentence, at):
            yield from on_the_event(headline, sentence, at, event) if is_whole else ()
            yield from on_the_verb(headline, sentence, at, event)
        yield from after_a_noun(headline, sentence, at, event)
        yield from before_a_noun(headline, sentence, at)
        yield from score_of_a_match(headline, sentence, at) if is_first else ()
    if is_whole and is_first:
        yield from opening_clause(headline, sentence)
        yield from name_of_the_subject(headline, sentence)
    if is_last and is_first:
        for at in (at for at in range(1, len(sentence)) if not sentence[at].joined):
            yield from in_the_main_clause(headline, sentence, at)


@lru_cache(maxsize=16)  # they are needed for each of a story's candidates
def find_ties(headline: Words, summary: Words) -> list[Tie]:
    """Every detail that a rewrite of this headline may take, with its place."""
    ties: dict[tuple[int, int, int, str], Tie] = {}
    parts = [] if any(word.key == "?" for word in headline) else _parts(headline)
    has_credit = bool(parts) and parts[-1].stop < len(headline)
    for sentence in sentences(summary):
        for part in parts:
            is_whole = len(parts) == 1 and part.start == 0
            for tie in _ties_of(
                headline[part.start : part.stop], sentence, is_whole, part is parts[-1]
            ):
                if has_credit and tie.kind in ("clause", "colon"):
                    continue  # the attribution would seem to cover it, or no longer the headline
                if all(check(tie, headline) for check in (is_new, is_clear, is_certain)):
                    key = tie.phrase[0].start, tie.phrase[-1].end, tie.place + part.start, tie.link
                    ties.setdefault(key, replace(tie, place=key[2]))
    return list(ties.values())
