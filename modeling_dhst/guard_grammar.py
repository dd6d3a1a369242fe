"""Detect the errors that a small model makes when it inflects a verb."""

import re
from collections.abc import Container, Iterator

from .guard_faults import Fault, Kind
from .text_lexicon import BE, STATES
from .text_stems import is_past
from .text_words import Alignment, Word

_NO_S_AFTER = BE | {"to", "will", "has", "have", "does", "did"}


def _misspelt(word: str, vocabulary: Container[str]) -> bool:
    """As in "skiping", "leapped" and "reinstateing"."""
    stem, ending = re.fullmatch(r"(.*?)(ing|ed|)", word).groups()  # type: ignore[union-attr]
    if not ending or not stem or word in vocabulary:
        return False
    if re.fullmatch(r"[^aeiou]+[aeiou]([^aeiouwxy])\1", stem):
        return False  # "scrapping" is not a misspelling of "scraping"
    respelt = (stem + stem[-1] + ending, stem[:-1] + ending)
    return bool(re.search(r"[^ey]eing$", word)) or any(other in vocabulary for other in respelt)


def _misformed(old: Word, new: Word, before: list[str], be_added: bool) -> bool:
    """Whether a verb is wrongly inflected.

    As in "Dealsing", "Is Wanting", "to Strips" and "Are Shares Plummet".
    """
    third_person = re.fullmatch(r".*[^su]s", old.key)
    if new.key != old.key:
        stacked = (third_person or is_past(old.key)) and new.key in (
            old.key + "ing",
            old.key + "ed",
        )
        progressive = new.key.endswith("ing") and not (BE | {"'s"}).isdisjoint(before[-2:])
        return bool(stacked) or (progressive and new.is_form_of(STATES))
    if old.label != "VP":
        return False
    return bool(third_person) and (be_added or not _NO_S_AFTER.isdisjoint(before[-1:]))


def grammar_faults(both: Alignment, vocabulary: Container[str]) -> Iterator[Fault]:
    """`vocabulary` holds lower-case words that are known to be spelt rightly."""
    had_be = any(word.key in BE for word in both.old)
    for at, place in both.places.items():
        old, new = both.old[at], both.new[place]
        before = [word.key for word in both.new[:place] if word.clause == new.clause]
        be_added = not had_be and not BE.isdisjoint(before[-3:])
        if _misformed(old, new, before, be_added) or (
            new.key != old.key and _misspelt(new.key, vocabulary)
        ):
            yield Fault(Kind.VERB_FORM, new.text)
