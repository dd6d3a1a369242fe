"""Which runs of a summary's words can stand without the rest of their sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .summary_events import Event, Words
from .text_lexicon import (
    BANS,
    CAUSES,
    COMPANY_SUFFIXES,
    FILLERS,
    MONTHS,
    NEGATIONS,
    PREPOSITIONS,
    RANKS,
    TIMES,
    TWO_PART_VERBS,
    WEEKDAYS,
    word_set,
)
from .text_words import Word

CLAUSE, ANY = range(1, 3), range(3)  # how many verb groups a phrase may have
_LOOSE = (
    "at least|more than|up to|less than|fewer than|as many as|as much as|close to|about|over|"
    "under|nearly|almost|around|roughly|approximately|some|estimated"
).split("|")
_OPTIONAL = (CAUSES | PREPOSITIONS | {"when", "while", "ahead"}) - {"of", "into", "about"}
_DAY_WORDS = WEEKDAYS | {"last", "this", "next", "late", "early", "earlier", "overnight", "tonight"}
_UNFINISHED = word_set("response need refusal failure bid effort attempt plans order move thanks")
_UNFINISHED |= PREPOSITIONS | MONTHS | _DAY_WORDS | {"way"}
OPENS_A_CLAUSE = CAUSES | {"as", "when", "while"}
_ADJECTIVE = re.compile(r"\w{3,}(?:ed|ing|al|ic|ive|ous|est|ful|ble|ent|ile|y|an|ish|ese|ern)")
_MOST_WORDS = 13


@dataclass(frozen=True)
class Tie:
    """A phrase of the summary, and the place in the headline where it may go."""

    kind: str
    sentence: Words
    span: range  # the phrase's indices in that sentence
    place: int  # it goes before the headline's word at this index, or at the end
    link: str = ""  # a word or a mark that joins it on
    event: Event | None = None

    @property
    def phrase(self) -> Words:
        return self.sentence[self.span.start : self.span.stop]

    @property
    def precedes_noun(self) -> bool:
        return self.kind in ("modifier", "description")

    @property
    def may_open(self) -> bool:
        """Whether it means the same at the front of the headline."""
        return self.kind in ("circumstance", "participle") or (
            self.kind == "aside" and self.phrase[0].key in OPENS_A_CLAUSE
        )


def reads(sentence: Words, at: int, *phrases: str) -> bool:
    """Whether one of the phrases begins at this index. "*ing" is any word with that ending."""
    keys = [word.key for word in sentence[at : at + 3]] if at >= 0 else []
    if "*ing" in phrases:
        return any(key.endswith("ing") for key in keys[:1])
    return f"{' '.join(keys)} ".startswith(tuple(f"{phrase} " for phrase in phrases))


def without_days(words: Words) -> list[Word]:
    """The words less days and company suffixes, which a headline seldom has."""
    kept: list[Word] = []
    for word in words:
        if word.key not in TIMES | COMPANY_SUFFIXES or word.joined:
            kept.append(word)
            continue
        while kept and kept[-1].key in ("on", "last", "this", "next", "late", "early"):
            kept.pop()
    return kept


def chunk_start(sentence: Words, at: int) -> int:
    return next(i for i, word in enumerate(sentence) if word.chunk == sentence[at].chunk)


def qualified(sentence: Words, at: int) -> int:
    """Where the amount at `at` begins, with its "about" or "at least"."""
    starts = ((at - len(words.split()), words) for words in _LOOSE)
    return next((start for start, words in starts if reads(sentence, start, words)), at)


def is_score(sentence: Words, at: int) -> bool:
    """As in "6-5", but not one set of several."""
    numbers = [word.is_number for word in sentence[at : at + 4]]
    is_pair = numbers[:2] == [True, True] and sentence[at + 1].joined and not any(numbers[2:])
    return is_pair and not any(word.is_number for word in sentence[:at][-2:])


def is_adjective(word: Word) -> bool:
    """A guess from its ending."""
    return word.key in FILLERS or bool(_ADJECTIVE.fullmatch(word.key))


def has_figure(words: Words) -> bool:
    return any(word.key in ("$", "£", "€", "percent", "cent", "euros", "dollars") for word in words)


def needs_the_rest(phrase: Words) -> bool:
    """As "its first rise | in four years" and "putting jobs | at risk" do."""
    return any(
        (word.key in RANKS | NEGATIONS | {"between", "that"} and word.key != "least")
        or re.fullmatch(r"\w{3,}(?<![tuwrv])est", word.key)
        or (word.label == "VP" and word.is_form_of(TWO_PART_VERBS | BANS))
        for word in phrase
    )


def _closes(sentence: Words, stop: int) -> bool:
    """Whether a clause ends before `stop`. A comma in a list or in a date ends none."""
    last, after, later = sentence[stop - 1], sentence[stop], sentence[stop + 1 : stop + 5]
    if not later or after.key in (".", ";"):
        return after.key in (".", ";")
    if after.key == ",":
        is_list = later[0].label == "NP" and any(word.key in ("and", "or") for word in later)
        goes_on = later[0].chunk == last.chunk or (later[0].is_number and last.is_number)
        return not (is_list or goes_on)
    return after.key in ("and", "but") and later[0].label == "VP" and last.label != "VP"


def _pauses(sentence: Words, span: range, may_be_clause: bool) -> bool:
    """Whether only a day, or a phrase that the sense can do without, follows these words."""
    phrase, rest = sentence[span.start : span.stop], sentence[span.stop :]
    last, after = phrase[-1], rest[0]
    is_optional = after.key in _OPTIONAL and last.label == "NP"
    is_optional |= after.key == "and" and last.key.endswith("s")
    is_range = after.key == "to" and any(word.is_amount for word in rest[1:2])  # "119 votes to 1"
    day = rest[1:] if after.key == "on" else rest
    is_dated = any(word.key in TIMES for word in day[:2]) and day[0].key in _DAY_WORDS
    is_dated = is_dated and all(word.key not in ("'s", "since") for word in day[:3])
    if not is_dated and not (is_optional and after.chunk != last.chunk and not is_range):
        return False
    # In "after workers | in Leeds struck", the clause's verb is yet to come.
    has_verb = any(word.label == "VP" for word in phrase)
    awaits_verb = may_be_clause and not has_verb
    awaits_verb |= any(word.key == "and" and word.label == "O" for word in phrase)
    later = [word.key for word in rest if word.clause == after.clause and word.label == "VP"]
    if awaits_verb and later[:1] not in ([], ["to"]) and after.key not in OPENS_A_CLAUSE:
        return False
    is_cut_off = sentence[-1].key != "." and len(rest) < 4 and after.key not in CAUSES
    return not is_cut_off and (not needs_the_rest(phrase) or (is_dated and not has_verb))


def ends(sentence: Words, start: int, verbs: range = range(1)) -> Iterator[int]:
    """The indices before which a phrase that begins at `start` is complete.

    It must hold a number of verb groups that is in `verbs`.
    """
    for stop in range(start + 1, min(start + _MOST_WORDS + 1, len(sentence))):
        last = sentence[stop - 1]
        if last.key in ("when", "while", "which", "whose", "whom", "where") and stop > start + 1:
            return
        if not last.key[0].isalnum() and last.key not in ("$", "£", "€", "'s"):
            return
        groups = {word.chunk for word in sentence[start:stop] if word.label == "VP"}
        may_end = last.is_content and last.key not in _UNFINISHED and not sentence[stop].joined
        may_end &= not (last.is_number and sentence[stop - 2].key == "and") and len(groups) in verbs
        if may_end and (
            _closes(sentence, stop) or _pauses(sentence, range(start, stop), verbs == ANY)
        ):
            yield stop
