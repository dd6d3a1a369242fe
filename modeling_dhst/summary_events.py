"""Which verb of a summary tells the headline's event."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile

from .text_lexicon import (
    ABBREVIATED,
    CAUSES,
    COMPANY_SUFFIXES,
    PREPOSITIONS,
    SAYING,
    TIMES,
    word_set,
)
from .text_stems import bases, is_past
from .text_swaps import ALIKE
from .text_words import Word

Words = Sequence[Word]
_RELATIVES = frozenset({"who", "which", "that"})
_OPENS_A_CLAUSE = (
    CAUSES | _RELATIVES | {"as", "but", "when", "while", "before", "where", "whose", ":", "-"}
)
_PARTS = word_set("shares sales price number dozens hundreds thousands tens group swarms board")
_LEAST_SHARE = 0.5  # of the rest of the headline, where the summary has another verb


@cache
def _groups(key: str) -> frozenset[int]:
    groups = enumerate(ALIKE.split(";"))
    return frozenset(at for at, group in groups if not bases(key).isdisjoint(group.split()))


def among(word: Word, words: Words) -> bool:
    """Whether `words` have this word, or one that names the same thing."""
    return any(word.matches(other) or _groups(word.key) & _groups(other.key) for other in words)


def is_named(word: Word, words: Words) -> bool:
    """Like `among`, and also "Chinese" for "China" and a body's full name for its initials."""
    names = [other for other in words if other.text[0].isupper()]
    initials = "".join(other.key[0] for other in names)
    is_short = word.text.isupper() and len(word.key) > 1 and word.key in initials
    stem = word.key[: max(len(word.key) - 2, 3)]
    has_stem = len(stem) > 2 and any(other.key.startswith(stem) for other in names)
    return is_short or has_stem or among(word, words)


def telling(words: Words) -> list[Word]:
    """The words that say what the story is about."""
    skipped = PREPOSITIONS | COMPANY_SUFFIXES | TIMES
    return [word for word in words if word.is_content and word.key not in skipped]


def share_told(headline: Words, sentence: Words) -> float:
    """The share of the headline's telling words that the sentence has."""
    words = telling(headline)
    return sum(is_named(word, sentence) for word in words) / max(len(words), 1)


def _mended(word: Word, last: Word) -> Word:
    """The chunker ignores case, so it takes some names for verbs. It also misses participles."""
    if word.text[0].isupper() and last.text[0].isupper() and last.label == "NP":
        return word if word.key in TIMES else replace(word, label="NP", chunk=last.chunk)
    if word.text[0].isupper() and word.label == "VP":
        return replace(word, label="NP", chunk=last.chunk if last.label == "NP" else -word.start)
    if last.key == "," and word.text.islower() and word.key.endswith("ing") and word.label != "VP":
        return replace(word, label="VP", chunk=-word.start)
    return word


def sentences(summary: Words) -> Iterator[list[Word]]:
    """Each sentence, with its closing mark unless it was cut off."""
    found: list[Word] = []
    for word in summary:
        last = found[-1].text if found else ""
        is_short = last.istitle() and (len(last) == 1 or last.lower() in ABBREVIATED)
        if word.key == "." and (is_short or word.joined):
            continue
        found.append(_mended(word, found[-1]) if found else word)
        if word.key in (".", "?", "!", ";"):
            yield found
            found = []
    if found:
        yield found


def verb_before(sentence: Words, at: int) -> range:
    """The indices of the last verb group before index `at`; empty if there is none."""
    stop = next((i + 1 for i in reversed(range(at)) if sentence[i].label == "VP"), 0)
    start = stop
    while start and sentence[start - 1].chunk == sentence[stop - 1].chunk:
        start -= 1
    return range(start, stop)


def _free_nouns(words: Words) -> list[Word]:
    """The nouns that follow no preposition and own nothing.

    "The mayor's deputy" and "the wife of the mayor" are not the mayor. "Shares of Fen" are Fen's.
    """
    found: list[Word] = []
    governed, last = False, ""
    for word in words:
        governs = word.label == "PP" and not (word.key == "of" and last in _PARTS)
        governed, last = governs or (governed and word.key not in (",", *TIMES)), word.key
        if word.key == "'s" and found and not governed:
            found = [other for other in found if other.chunk != found[-1].chunk]
        found += [word] if word.label == "NP" and not governed else []
    return telling(found)


def first_subject(sentence: Words) -> list[Word]:
    verb = next((at for at, word in enumerate(sentence) if word.label == "VP"), 0)
    return _free_nouns(sentence[:verb])


def subject_of(sentence: Words, verb: int) -> list[Word]:
    """The subject of the verb group that starts at `verb`.

    "It" in "Fen said it would" stands for the earlier subject, as does the gap in "and closed".
    """
    before, earlier = list(sentence[:verb]), verb_before(sentence, verb)
    if not before or before[-1].key in PREPOSITIONS - {"on"}:
        is_own = earlier and before[-1].key in ("by", "after")  # "won by beating Togo"
        return subject_of(sentence, earlier.start) if is_own else []
    if before[-1].key in _RELATIVES:
        nouns = telling(before)
        return [word for word in nouns if word.chunk == nouns[-1].chunk]
    commas = [at for at, word in enumerate(before) if word.key == ","]
    if before[-1].key == "," and earlier and len(commas) > 1 and commas[-2] < earlier.start:
        return subject_of(sentence, commas[-2])  # "Fen, which makes mugs, closed"
    opens = [at + 1 for at, word in enumerate(before) if word.key in _OPENS_A_CLAUSE]
    ands = [at for at, word in enumerate(before) if word.key == "and" and word.label == "O"]
    start = max(earlier.stop, *opens, *ands[-1:] * bool(earlier), 0)
    if earlier and start == earlier.stop and sentence[earlier.start].key.endswith("ing"):
        return subject_of(sentence, earlier.start)  # "a ship carrying coal sank"
    own = (
        [] if earlier and before[-1].key in ("and", ",", "without") else _free_nouns(before[start:])
    )
    if earlier and (not own or sentence[verb].key == "to"):
        return subject_of(sentence, earlier.start) + own
    return own


def is_main_verb(sentence: Words, verb: int) -> bool:
    """Whether no conjunction before this verb opens a lesser clause. "Said that" opens none."""
    for at, word in enumerate(sentence[:verb]):
        if word.key in _OPENS_A_CLAUSE and sentence[verb].clause <= word.clause:
            said = verb_before(sentence, at)
            if word.key != "that" or not said or not sentence[said[-1]].is_form_of(SAYING):
                return False
    return True


@dataclass(frozen=True)
class Event:
    """A verb of the summary that tells the headline's event."""

    verb: range  # its group's indices in the sentence
    own_verb: int  # the index of the headline's verb
    same_verb: bool
    same_doer: bool
    is_main: bool  # it is the verb of the sentence's main clause
    is_nearest: bool  # no other verb stands between it and the detail
    is_exact: bool  # or else it is only the same subject's news of the day
    share: float  # of the headline's words that the sentence has had so far


def same_event(headline: Words, sentence: Words, at: int) -> Event | None:
    """The event that the sentence is telling at index `at`, if it is the headline's.

    That is the last verb before it, or the one that governs an infinitive such as "to stop".
    """
    verb = verb_before(sentence, at)
    if not verb:
        return None
    if event := _event(headline, sentence, verb, at):
        return event
    earlier, first = verb_before(sentence, verb.start), sentence[verb.start]
    is_bare = len(verb) == 1 and not is_past(first.key) and not first.key.endswith("s")
    is_bare |= any(word.key == "by" for word in sentence[verb.stop :][:1])  # "a suit filed by"
    is_apart = any(w.key in (*_OPENS_A_CLAUSE, ",", "and") for w in sentence[earlier.stop : at - 1])
    if earlier and (first.key == "to" or is_bare) and not is_apart:
        event = _event(headline, sentence, earlier, at)
    return event


def _names_another(headline: Words, own_verb: int, sentence: Words, verb: range, at: int) -> bool:
    """Whether the headline's subject or object has another part in the sentence.

    For "Fen cuts jobs": "Fen cut its dividend | by half and its jobs", "Fen cut the pay of jobs".
    """
    after = takewhile(lambda word: word.key not in PREPOSITIONS, headline[own_verb + 1 :])
    head = telling([*after])[-1:]
    if any(
        among(w, sentence[at:]) and not among(w, sentence[:at])
        for w in head + telling(headline[:own_verb])
    ):
        return True
    of = next((i for i in range(verb.stop, at) if sentence[i].key == "of"), at)
    is_part = sentence[of - 1].key in _PARTS or among(sentence[of - 1], headline)
    return not is_part and any(
        among(w, sentence[of:at]) and not among(w, sentence[:of]) for w in head
    )


def _event(headline: Words, sentence: Words, verb: range, at: int) -> Event | None:
    """Two of three must agree: the subject, the verb, and at least half of the other words."""
    subject = subject_of(sentence, verb.start)
    verbs = [word for word in telling([sentence[i] for i in verb]) if not word.is_form_of(SAYING)]
    if sentence[verb.start - 1].key == "," and sentence[verb.start].key.endswith("ing"):
        verbs = [word for word in verbs if any(map(word.matches, headline))]  # no mere likeness
    places = [i for i, word in enumerate(headline) if i and word.is_content]
    guessed = [i for i in places if headline[i].label == "VP"]
    guessed = guessed or [i for i in places if headline[i].label != "NP"][:1]  # "Fen | out"
    same = [i for i in places if among(headline[i], verbs) and i <= max(guessed, default=i) + 1]
    if not subject or not (same or guessed):
        return None
    own_verb, predicate = same[0] if same else guessed[-1], sentence[verb.start : at]
    if not all(among(headline[i], predicate) for i in guessed if i > own_verb):
        return None  # a phrase at the end would seem to belong to that later verb
    if _names_another(headline, own_verb, sentence, verb, at):
        return None
    says = [i + 1 for i in range(own_verb) if headline[i].key in ("says", "say", ":")]
    ours = headline[max(says, default=0) : own_verb]
    stop = next((i for i, w in enumerate(ours) if i and w.key in PREPOSITIONS), len(ours))
    doers = telling([word for word in ours[:stop] if word.label != "VP"] or ours[:stop])
    same_doer = any(is_named(word, subject) for word in doers[-1:])
    has_two = any(word.key in (",", "and") for word in ours)
    if has_two and not all(is_named(word, subject) for word in doers):
        return None  # the headline has two subjects, and the sentence one of them
    rest = [w for w in doers + telling(headline[own_verb + 1 :]) if not is_named(w, subject)]
    found = sum(is_named(word, predicate if not same else sentence[:at]) for word in rest)
    is_main, share = is_main_verb(sentence, verb.start), share_told(headline, sentence[:at])
    if same_doer or (doers and is_named(doers[0], subject)):
        is_exact = bool(same) or 0 < found >= _LEAST_SHARE * len(rest)
    else:
        is_exact = bool(same) and is_main and share >= _LEAST_SHARE and len(telling(headline)) > 2
    is_news = is_main and sentence[0].start == 0 and is_past(sentence[verb[-1]].key)
    is_told = share > _LEAST_SHARE and any(is_named(word, sentence[:at]) for word in doers[-1:])
    if not is_exact and not (is_news and (same_doer or is_told)):
        return None
    same_verb, is_nearest = is_exact and bool(same), verb == verb_before(sentence, at)
    return Event(verb, own_verb, same_verb, same_doer, is_main, is_nearest, is_exact, share)
