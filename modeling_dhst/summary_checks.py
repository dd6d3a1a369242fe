"""What every detail must be, however it is tied: new, clear by itself and stated as a fact."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .guard_attribution import trailing_credit
from .summary_events import Words, among, is_named, subject_of, telling, verb_before
from .summary_phrases import OPENS_A_CLAUSE, Tie, needs_the_rest, reads
from .text_lexicon import CLAIMS, HEDGES, INFORMANTS, NEGATIONS, SAYING, WEEKDAYS

# These refer to something that the headline does not have, or to the day of writing.
_UNCLEAR = WEEKDAYS | frozenset(
    "him them we us me our i my you your this these those last such other others another same "
    "latest recent earlier here there both ago morning night tonight tomorrow overnight "
    "all some several many each".split()
)
_DOUBTS = NEGATIONS | HEDGES | {"fail", "failed", "purportedly", "understood", "rumored"}
_SEEMING = frozenset({"seem", "seemingly", "appear", "look"})
_HEARSAY = INFORMANTS | {"newspaper", "report", "journal", "times", "tribune", "critic", "media"}
_HEARSAY |= {"according", "person", "people", "estimate", "document"}
_NUMBERS = "two three four five six seven eight nine ten".split()
_SPELT = {str(number): word for number, word in enumerate(_NUMBERS, 2)}
_QUOTES = ('"', "'", "`")
_STEM, _SHORT_STEM, _LONGEST_ACRONYM = 7, 4, 5


def is_new(tie: Tie, headline: Words) -> bool:
    """Whether a phrase repeats nothing of the headline. A long clause may name one thing again."""
    phrase, words, keys = tie.phrase, telling(tie.phrase), [word.key for word in headline]
    link = phrase[0].key if phrase[0].key in OPENS_A_CLAUSE else tie.link
    if not words or (link.isalpha() and link in keys):
        return False  # a second "after"
    size = _SHORT_STEM if tie.precedes_noun else _STEM  # "Turkey's Turkish", "president(ial)"
    stems = {word.key[:size] for word in telling(headline) if len(word.key) >= size}
    repeated = sum(w.key[:size] in stems or any(map(w.matches, headline)) for w in words)
    if tie.precedes_noun:
        repeated += any(among(word, headline) for word in words)
        repeated += any(is_named(word, words) for word in headline if word.text.isupper())
    is_clause = len(words) > 3 and any(word.label == "VP" for word in phrase)
    return repeated <= (is_clause and tie.kind not in ("colon", "clause"))


def is_clear(tie: Tie, headline: Words) -> bool:
    """Whether a reader who has not seen the summary can follow the phrase."""
    phrase = tie.phrase
    if re.fullmatch(r"in (19|20)\d\d", " ".join(word.key for word in phrase[:2])):
        return False  # a year that may be long past
    if [word.key for word in phrase[1:-1]] == ["the"] and phrase[-1].text.islower():
        return False  # "from the country"
    if tie.kind == "figure" and len(phrase) == 1:
        return False  # "shares fall 13"
    # Some papers open a story in capitals, and some feeds leave a dateline in them.
    capitals = [word.key for word in phrase if word.text.isupper()]
    is_dateline = not phrase[0].start and len(capitals) == len(phrase) > 1
    if is_dateline or any(len(key) > _LONGEST_ACRONYM or key == "the" for key in capitals):
        return False
    unclear = _UNCLEAR | {_SPELT.get(word.key, "") for word in headline}
    dated = {one for one, other in pairwise(phrase) if other.key in ("year", "season")}
    return all(word.key not in unclear or word.text == "US" or word in dated for word in phrase)


def _speakers(sentence: Words, phrase: range) -> Iterator[Words]:
    """The words for each person or body on whose word the sentence gives the phrase."""
    for at, word in enumerate(sentence):
        if word.key == "according":
            yield telling(sentence[at + 1 : at + 8]) or [word]
        if word.label != "VP" or at in phrase or not word.is_form_of(SAYING):
            continue
        is_inside = phrase.start < at < len(sentence) - 2
        if is_inside and reads(sentence, at - 1, ","):
            yield telling(sentence[at + 1 : at + 5])  # ", says an analyst"
        # In "shares fell | after an analyst said", the fall is not the analyst's word.
        elif not is_inside or word.clause != sentence[phrase.start].clause:
            who = subject_of(sentence, verb_before(sentence, at + 1).start)
            yield [other for other in who if other.clause == word.clause] or who


def _only_seems(sentence: Words, at: int) -> bool:
    """As in "seems", "appears to" and "looks set", but not "appears in court"."""
    word, links = sentence[at], ("to", "that", "set", "like", "as if", "poised", "ready", "headed")
    is_linked = word.key.startswith("seem") or reads(sentence, at + 1, *links)
    return word.is_form_of(_SEEMING) and is_linked


def is_certain(tie: Tie, headline: Words) -> bool:
    """Whether the sentence states the phrase as surely as the headline would, by the same voice."""
    sentence, phrase = tie.sentence, tie.span
    is_quoted = sum(word.key in _QUOTES for word in sentence[: phrase.start]) % 2
    if is_quoted or any(sentence[i].key in _QUOTES for i in phrase):
        return False
    is_label = tie.kind == "modifier" and not any(word.is_amount for word in tie.phrase)
    is_label &= not needs_the_rest(tie.phrase)  # a "first" may be only a claim
    is_label &= all(word.key not in NEGATIONS for word in sentence[: phrase.start])
    if is_label or tie.kind in ("description", "apposition", "name"):
        return True  # who or what something is does not depend on what is said of it
    doubts = [
        word
        for word, after in pairwise(sentence[: phrase.start + 1])
        if word.key in _DOUBTS and word.text not in ("May", "No") and not after.joined
    ]
    doubts += [sentence[at] for at in range(phrase.stop) if _only_seems(sentence, at)]
    claims = (*sentence[: phrase.start], *sentence[max(phrase.stop, len(sentence) - 2) :])
    doubts += [word for word in claims if word.label == "VP" and word.is_form_of(CLAIMS)]
    speakers = list(_speakers(sentence, phrase))
    if not all(any(map(word.matches, headline)) for word in doubts):
        return False
    strangers = [who for who in speakers if not any(among(word, headline) for word in who)]
    if trailing_credit(headline) and not speakers:
        return False  # the reporter's own fact would go into the source's mouth
    if any(word.key in ("say", "says") for word in headline):
        return len(strangers) < len(speakers)  # or it would put words into the speaker's mouth
    has_credit = any(word.is_form_of(_HEARSAY) for word in headline)
    return has_credit or not any(word.is_form_of(_HEARSAY) for who in strangers for word in who)
