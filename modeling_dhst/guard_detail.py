"""Checks on a detail, a phrase that a rewrite takes from the story's summary.

It must be contiguous in the summary, complete, and about the same thing in both texts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from .guard_faults import Fault, Kind
from .text_lexicon import (
    ARTICLES,
    CLAIMS,
    COMPANY_SUFFIXES,
    HEDGES,
    NEGATIONS,
    PREPOSITIONS,
    QUALIFIERS,
    WEEKDAYS,
)
from .text_words import Alignment, Word, without

_SKIPPED = WEEKDAYS | COMPANY_SUFFIXES
_CONJUNCTIONS = frozenset("as and but after before while despite amid when because".split())
_REPEATABLE = PREPOSITIONS | {"million", "billion", "percent"}
_LEAST_SHARE = 0.2  # the detail's sentence must hold more than this share of the headline's words
_NEARBY = 4  # summary words at most this far apart count as related


@dataclass(frozen=True)
class Detail:
    """A phrase taken from the summary.

    `origins` maps each added word's index in the rewrite to its index in the summary.
    """

    both: Alignment
    summary: Sequence[Word]
    origins: dict[int, int]

    @property
    def first(self) -> int:
        return min(self.origins.values())

    @property
    def last(self) -> int:
        return max(self.origins.values())

    @property
    def text(self) -> str:
        return " ".join(self.both.new[place].text for place in self.origins)

    @property
    def sentence(self) -> range:
        """The word indices of the summary sentence that contains the detail."""
        stops = [at for at, word in enumerate(self.summary) if word.key in (".", "?", "!", ";")]
        start = max((at + 1 for at in stops if at < self.first), default=0)
        return range(start, min((at for at in stops if at > self.last), default=len(self.summary)))

    def pieces(self) -> list[range]:
        """The detail's spans in the rewrite. A word of the headline may separate two spans."""
        found: list[range] = []
        for place in self.origins:
            between = self.both.new[found[-1].stop : place] if found else None
            if between is not None and not any(word.is_content for word in between):
                found[-1] = range(found[-1].start, place + 1)
            else:
                found.append(range(place, place + 1))
        return found

    def in_headline(self, word: Word) -> bool:
        """Whether this summary word is a content word that the source headline also has."""
        return word.is_content and any(map(word.matches, self.both.old))

    def removed(self) -> Alignment:
        """The alignment of the rewrite without the detail and the words that join it on."""
        new, gone = self.both.new, set[int]()
        for piece in self.pieces():
            start, stop = piece.start, piece.stop
            while start and not new[start - 1].is_content:
                start -= 1
            if not start or "," in (word.key for word in new[start : piece.start]):
                while stop < len(new) and new[stop].key in (",", ":", "as", "and"):
                    stop += 1
            if stop < len(new) and new[stop].is_content and new[stop].label == "NP":
                start = piece.start  # it modifies that noun, whose preposition stays
            gone.update(range(start, stop))
        return Alignment.of(self.both.old, without(new, gone))


def find_details(both: Alignment, added: Sequence[int], summary: Sequence[Word]) -> list[Detail]:
    """Every way to match the rewrite's words at the indices `added` to one summary phrase."""
    found = []
    for start in range(len(summary) if added else 0):
        origins: dict[int, int] = {}
        for at, word in enumerate(summary[start:], start):
            wanted = both.new[added[len(origins)]]
            inflected = "VP" in (word.label, wanted.label) and word.matches(wanted)
            if word.key == wanted.key or (inflected and word.is_content):
                origins[added[len(origins)]] = at
            elif not origins or word.key == "." or not _may_skip(word, both):
                break
            if len(origins) == len(added):
                found.append(Detail(both, summary, origins))
                break
    return found


def _may_skip(word: Word, both: Alignment) -> bool:
    return not word.is_content or word.key in _SKIPPED or any(map(word.matches, both.old))


def link_before(words: Sequence[Word], at: int) -> str:
    """The preposition, conjunction or punctuation just before index `at`, skipping articles."""
    keys = [word.key for word in words[:at] if word.key not in ARTICLES]
    is_link = keys and (keys[-1] in PREPOSITIONS | _CONJUNCTIONS or not keys[-1][0].isalnum())
    return keys[-1] if is_link else ""


def _modifies(detail: Detail, place: int) -> bool:
    """Whether this added word modifies the same word in the rewrite as in the summary."""
    new, at = detail.both.new, detail.origins[place]
    following = new[place + 1 : place + 2]
    if not following or not following[0].is_content:
        return False
    noun = [word for word in new[place + 1 :] if word.chunk == following[0].chunk]
    for other in detail.summary[at + 1 : at + 1 + _NEARBY]:
        if other.matches(noun[0]) or other.matches(noun[-1]):
            return True
        if other.key in PREPOSITIONS | {".", ",", "and"}:
            break
    return False


def _is_cut(detail: Detail) -> bool:
    """Whether the detail starts or stops inside a number, a name or a noun phrase."""
    summary = detail.summary
    first, last = summary[detail.first], summary[detail.last]
    if detail.last + 1 == len(summary):
        return True  # the summary itself may have been cut short there
    if detail.first and not detail.in_headline(before := summary[detail.first - 1]):
        amount = before.key in "$€£¥₹" or (before.is_number and before.chunk == first.chunk)
        if first.joined or amount:
            return True
    after = summary[detail.last + 1]
    if _modifies(detail, max(detail.origins)):
        return False
    is_clause = any(word.label == "VP" for word in summary[detail.first : detail.last + 1])
    if is_clause and after.key in ("to", "that"):
        return True  # "has no plans" to do what?
    in_phrase = after.chunk == last.chunk and after.is_content and after.key not in _SKIPPED
    return after.joined or in_phrase or last.key in PREPOSITIONS | _CONJUNCTIONS | NEGATIONS


def _lost_qualifiers(detail: Detail) -> Iterator[str]:
    """Qualifiers of the detail that the rewrite dropped.

    These are the "about" of "about 300", and any negation or hedge earlier in the sentence.
    """
    summary, new = detail.summary, detail.both.new
    kept, first = {word.key for word in new}, summary[detail.first]
    before = [word for word in summary[: detail.first] if word.key not in ARTICLES]
    if before and before[-1].key in QUALIFIERS - kept:
        yield before[-1].text
    if first.is_amount:
        loose = " ".join(word.key for word in before[-2:])
        for phrase in ("about", "over", "under", "than", "up to", "much as", "many as", "some"):
            if f" {loose}".endswith(f" {phrase}") and not kept.issuperset(phrase.split()):
                yield phrase
    for word in summary[detail.sentence.start : detail.first]:
        denies = word.key in NEGATIONS and word.clause == first.clause
        doubts = denies or word.key in HEDGES or word.is_form_of(CLAIMS)
        is_month = word.text == "May"
        if doubts and not is_month and not any(map(word.matches, new)):
            yield word.text


def _changes_a_link(detail: Detail) -> bool:
    """Whether a preposition changed, before an amount ("to 5%", "by 5%") or within the detail."""
    summary, new = detail.summary, detail.both.new
    for piece in detail.pieces():
        at = detail.origins[piece.start]
        old, link = link_before(summary, at), link_before(new, piece.start)
        counts = summary[at].is_amount and summary[at - 1].key not in ARTICLES  # not "a 4-0 win"
        if old != link and counts and {old, link} & {"to", "by", "from"}:
            return True
        places = [place for place in detail.origins if place in piece]
        for left, right in pairwise(places):
            between = summary[detail.origins[left] + 1 : detail.origins[right]]
            had = {word.key for word in between} & PREPOSITIONS
            has = {word.key for word in new[left + 1 : right]} & PREPOSITIONS
            if has - had or (had and not has and not any(w.is_content for w in between)):
                return True
    return False


def _is_misplaced(detail: Detail, piece: range) -> bool:
    """Whether a phrase inserted mid-headline is attached to another word than in the summary."""
    summary, new = detail.summary, detail.both.new
    after = new[piece.stop : piece.stop + 1]
    if not after or not (after[0].is_content or after[0].key == "of"):
        return False
    if after[0].key in _CONJUNCTIONS | PREPOSITIONS - {"of"}:
        return False
    start, end = detail.origins[piece.start], detail.origins[piece.stop - 1]
    if after[0].key == "of":
        owner = next((word for word in new[piece.stop :] if word.is_content), after[0])
        return not any(map(owner.matches, summary[end + 1 : end + 2 + _NEARBY]))
    if _modifies(detail, piece.stop - 1):
        return False
    if after[0].label == "NP":
        return True
    link = link_before(new, piece.start)
    same_link = link in PREPOSITIONS and link == link_before(summary, start)
    return not same_link and not any(map(detail.in_headline, summary[max(start - 2, 0) : start]))


def _is_about_another(detail: Detail) -> bool:
    """Whether the detail is about something that the headline does not mention.

    As in "Togo, who lost 2-1", when the rewrite does not name Togo.
    """
    summary, first = detail.summary, detail.summary[detail.first]
    for at in range(detail.sentence.start + 1, detail.first):
        if summary[at].key in ("who", "which", "whose") and summary[at].clause == first.clause:
            named = [word for word in summary[:at] if word.is_content][-2:]
            return not any(map(detail.in_headline, named))
    introduced = ":" in (word.key for word in detail.both.new)
    return not introduced and not any(detail.in_headline(summary[at]) for at in detail.sentence)


def _has_another_subject(detail: Detail) -> bool:
    """Whether an added participle had another subject in the summary: "USC wins, losing 49-9"."""
    added = [detail.both.new[place] for place in detail.origins]
    verb = next((word for word in added if word.key not in PREPOSITIONS), added[0])
    if verb.label != "VP" or not verb.key.endswith("ing"):
        return False
    sentence = [detail.summary[at] for at in detail.sentence]
    theirs, ours = (
        list(takewhile(lambda word: word.label != "VP", words))
        for words in (sentence, detail.both.old)
    )
    return bool(ours) and not any(w.is_content and any(map(w.matches, ours)) for w in theirs)


def _is_loosely_joined(detail: Detail) -> bool:
    """Whether the summary fails to support the way that the detail is joined on.

    An appended phrase needs the summary's own linking word, and must come from a sentence that
    tells the same story as the headline.
    """
    summary, new, piece = detail.summary, detail.both.new, detail.pieces()[0]
    link, added = link_before(new, piece.start), new[piece.start : piece.stop]
    after = new[max(detail.origins) + 1 :]
    if after[:1] and after[0].key == "and" and after[1:2] and after[1].label == "NP":
        return all(word.key != "and" for word in detail.both.old)  # it makes up a list
    if link == ":" or any(word.is_content for word in after):
        return False
    headline = [word for word in detail.both.old if word.is_content]
    sentence = [summary[at] for at in detail.sentence]
    if sum(any(map(word.matches, sentence)) for word in headline) <= _LEAST_SHARE * len(headline):
        return True
    has_number = any(word.is_amount for word in added)
    if link in PREPOSITIONS | {"and"} and added[0].key not in PREPOSITIONS:
        return link != link_before(summary, detail.first) and not has_number
    follows = any(map(detail.in_headline, summary[max(detail.first - 1, 0) : detail.first]))
    return not link and added[0].label == "NP" and not has_number and not follows


def detail_faults(detail: Detail) -> list[Fault]:
    faults = [Fault(Kind.DROPS, word) for word in _lost_qualifiers(detail)]
    added = [detail.both.new[place] for place in detail.origins]
    repeated = [word for word in added if word.key.isalpha() and detail.in_headline(word)]
    faults += [Fault(Kind.REPEATS, word.text) for word in repeated if word.key not in _REPEATABLE]
    if _is_cut(detail):
        faults.append(Fault(Kind.CUT_DETAIL, detail.text))
    misplaced = any(_is_misplaced(detail, piece) for piece in detail.pieces())
    misplaced = misplaced or _has_another_subject(detail) or _is_loosely_joined(detail)
    if misplaced or _changes_a_link(detail) or _is_about_another(detail):
        faults.append(Fault(Kind.MISPLACED_DETAIL, detail.text))
    return faults
