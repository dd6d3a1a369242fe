"""Rule-based rewrites that insert one phrase of the summary into the headline, verbatim.

A phrase is offered only where the summary ties it to the headline's own words. The guard then
checks each rewrite and the ranker chooses, as for the model's own.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from .guard_attribution import trailing_credit
from .text_lexicon import (
    ARTICLES,
    CAUSES,
    COMPANY_SUFFIXES,
    MONTHS,
    NUMBER_WORDS,
    PREPOSITIONS,
    SAYING,
    TIMES,
    TWO_PART_VERBS,
)
from .text_words import Word

Words = Sequence[Word]
_LINKS = (PREPOSITIONS | CAUSES) - {"of", "about", "into"}
_LOOSE_LINKS = frozenset("with in over against under".split())
_STARTS_ANOTHER = CAUSES | TIMES | {"in", "on", "at", "as", "when", "while", "with", "but"}
_UNCLEAR = frozenset(
    "he she him they them it we us me our i my you your this these last next no some all such "
    "other another several many more most same latest reported recent".split()
)
_CLOSING_WORDS = COMPANY_SUFFIXES | TIMES | {"on", "late", "early"}
_MOST_WORDS, _LONGEST = 10, 92


def _has(words: Words, word: Word) -> bool:
    return word.is_content and word.key not in PREPOSITIONS and any(map(word.matches, words))


def _is_new(words: Words, headline: Words) -> bool:
    """Whether a phrase has no date, no vague reference and no word of the headline."""
    stale = (TIMES | MONTHS | _UNCLEAR) - {"year"}
    if any(word.is_number for word in headline):
        stale |= NUMBER_WORDS  # "eight" for the headline's 8
    return not any(_has(headline, word) or word.text.lower() in stale for word in words)


def _ends(summary: Words, start: int, is_clause: bool) -> Iterator[int]:
    """The word indices at which a phrase that begins at `start` can end."""
    first, verbs = summary[start], set[int]()
    for at in range(start + 1, min(start + _MOST_WORDS, len(summary) - 1)):
        word, after = summary[at], summary[at + 1]
        verbs |= {word.chunk} if word.label == "VP" and word.chunk != first.chunk else set()
        if word.clause != first.clause or word.key in ('"', "'", "(", "that", "who", "as"):
            return
        if len(verbs) > is_clause or (word.key in PREPOSITIONS and first.key == word.key):
            return
        goes_on = after.key == "," and summary[at + 2 : at + 3] and summary[at + 2].is_number
        closes = after.key in (".", ",", ";") and not goes_on
        pauses = word.label == "NP" and after.key in _STARTS_ANOTHER
        if first.is_form_of(TWO_PART_VERBS) or any(w.label == "VP" for w in summary[at:][:6]):
            pauses = pauses and after.key in CAUSES | TIMES  # its verb may be yet to come
        if word.is_content and (closes or pauses) and (verbs or first.key != "as"):
            yield at


def _endings(headline: Words, summary: Words) -> Iterator[tuple[str, int, int]]:
    """Phrases to append, such as "for $2 billion" and ", killing 12 people".

    Yields the separator, and the indices of the phrase's first and last words in the summary.
    """
    content = [word for word in headline if word.is_content and word.key not in PREPOSITIONS]
    is_simple = headline[-1].clause == 0 and all(w.key not in CAUSES | {"as"} for w in headline)
    for at, word in enumerate(summary[1:-1], 1):
        if word.key in (".", ";"):
            return  # a later sentence is seldom about the same event
        before = [w for w in summary[:at] if w.key not in _CLOSING_WORDS and w.key != ","]
        matched = [place for place, other in enumerate(before) if _has(headline, other)]
        if not matched or word.joined or "least" in (word.key, summary[at + 1].key):
            continue
        gap = before[matched[-1] + 1 :]
        share = sum(_has(before, other) for other in content) / len(content)
        verbs = {
            other.chunk
            for other in before
            if other.label == "VP" and other.key not in ("said", "says")
        }
        same_clause = len(verbs) == 1 or all(other.label != "VP" for other in gap)
        tells_it = is_simple and share >= 0.3 and same_clause and len(gap) <= 10
        tells_it &= all(other.label != "SBAR" for other in gap)
        if summary[at - 1].key == "," and word.key.endswith("ing") and word.label == "VP":
            if tells_it and not word.is_form_of(SAYING) and word.key != "including":
                yield from ((", ", at, end) for end in _ends(summary, at, False))
        elif word.key in _LINKS and all(word.key != other.key for other in headline):
            continues = not gap and before[-1].matches(headline[-1]) and share >= 0.3
            is_cause = word.key in CAUSES | {"as"}
            near = len(gap) <= 2 and len(matched) > 1 and word.key in _LOOSE_LINKS
            if continues or (tells_it and (is_cause or near)):
                yield from ((" ", at, end) for end in _ends(summary, at, is_cause))


def _noun_phrases(words: Words) -> Iterator[range]:
    for _, group in groupby(range(len(words)), lambda at: words[at].chunk):
        places = [at for at in group if words[at].label == "NP" and words[at].is_content]
        if places and words[places[0] - 1].key != "'s" and not words[places[0]].is_amount:
            yield range(places[0], places[-1] + 1)


def _word_before(words: Words, at: int) -> Word | None:
    return next((w for w in reversed(words[:at]) if w.key not in ARTICLES | {"its"}), None)


def _modifiers(headline: Words, summary: Words) -> Iterator[tuple[int, int, int]]:
    """Modifiers that the summary puts before a noun phrase of the headline.

    Yields the headline index to insert at, and the modifier's first and last summary indices.
    The whole noun phrase must be in the summary: as a name, or after the same word.
    """
    for phrase in _noun_phrases(headline):
        keys = [headline[at].key for at in phrase]
        for at in range(1, len(summary) - len(keys)):
            noun, after = summary[at : at + len(keys)], summary[at + len(keys)]
            goes_on = after.is_content and after.chunk == noun[-1].chunk
            if [word.key for word in noun] != keys or noun[0].joined:
                continue
            if goes_on and after.key not in _CLOSING_WORDS:
                continue
            first = at
            while first and summary[first - 1].is_content and summary[first - 1].label == "NP":
                first -= 1
            ours, theirs = _word_before(headline, phrase.start), _word_before(summary, first)
            is_name = all(word.text[0].isupper() for word in noun) and noun[0].label == "NP"
            opens = theirs is None or theirs.key == "," or theirs.key in PREPOSITIONS - {"of"}
            same = ours.matches(theirs) if ours and theirs else ours is theirs
            is_dateline = not first and summary[0].text.isupper() and summary[1].text.isupper()
            if is_dateline or (ours is None and summary[first].is_number):
                continue
            if first < at and (same or (is_name and opens)):
                yield phrase.start, first - (summary[first].key == "least"), at - 1


def _appositions(headline: Words, summary: Words) -> Iterator[tuple[int, int, int]]:
    """Like `_modifiers`, for an apposition, as in "Orbis, a maker of software, said"."""
    verb = next((at for at, word in enumerate(headline) if word.label == "VP"), 0)
    kept = [at for at, word in enumerate(summary) if word.key not in COMPANY_SUFFIXES]
    for name, comma, first in zip(kept, kept[1:], kept[2:], strict=False):
        opens = summary[comma].key == "," and summary[first].key in ARTICLES
        if verb and opens and summary[name].key == headline[verb - 1].key:
            clause = [at for at, word in enumerate(summary) if word.clause == summary[first].clause]
            after = summary[clause[-1] + 1 : clause[-1] + 2]
            if (
                len(clause) > 2
                and summary[clause[-1]].key == ","
                and after[:1]
                and after[0].label == "VP"
            ):
                yield verb - 1, first + 1, clause[-2]


def with_details(text: str, words: Words, lede: str, summary: Words) -> list[str]:
    """`words` are those of the headline `text`, and `summary` those of `lede`."""

    def phrase(first: int, last: int) -> str:
        new = _is_new(summary[first : last + 1], words)
        return lede[summary[first].start : summary[last].end] if new else ""

    found = []
    for place, first, last in _modifiers(words, summary):
        if added := phrase(first, last):
            found.append(f"{text[: words[place].start]}{added} {text[words[place].start :]}")
    for place, first, last in _appositions(words, summary):
        if added := phrase(first, last):
            found.append(f"{text[: words[place].end]}, {added},{text[words[place].end :]}")
    if not words:
        return []
    credited = trailing_credit(words) or any(word.is_form_of(SAYING) for word in words[-2:])
    if words[-1].key[0].isalnum() and not credited:
        for mark, first, last in _endings(words, summary):
            if added := phrase(first, last):
                found.append(f"{text}{mark}{added}")
    return [rewrite for rewrite in found if len(rewrite) <= _LONGEST]
