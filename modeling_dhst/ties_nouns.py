"""Details that the summary puts right before or after one of the headline's nouns.

The phrase keeps that neighbour in the rewrite. Whether it is worth having is left to the ranker.
"""

import re
from collections.abc import Iterator

from .summary_events import (
    Event,
    Words,
    among,
    first_subject,
    is_main_verb,
    same_event,
    share_told,
    telling,
    verb_before,
)
from .summary_phrases import (
    Tie,
    chunk_start,
    ends,
    has_figure,
    is_adjective,
    needs_the_rest,
    qualified,
    reads,
    without_days,
)
from .text_lexicon import (
    ARTICLES,
    CAUSES,
    CLAIMS_A_LINK,
    COMPANY_SUFFIXES,
    MONTHS,
    NEGATIONS,
    PREPOSITIONS,
    QUALIFIERS,
    SAYING,
    TIMES,
    TITLES,
    word_set,
)
from .text_stems import is_past
from .text_words import Word

# With one of these, a name is another place or person.
_OTHERS = word_set(
    "north south east west northern southern eastern western central wife husband brother sister "
    "son daughter father mother alleged"
)
_LINKS = (PREPOSITIONS - CAUSES - {"as"}) | {"aboard", "outside", "across", "off"}
_UNITS = word_set("million billion percent cent bn euro euros dollar dollars pound pounds yen")
_CROWDS = word_set("dozens scores hundreds thousands millions")
_HONOURS = word_set("champion seed seeded ranked winner medallist medalist number old time")
_OWNERS = word_set("his her")
# In "the rebels Peru has jailed", a plural is not the name's role. A team's role may be plural.
_PLURAL = re.compile(r"[a-z]+[^sui]s|people|(?:wo)?men|(?!Orleans)\w{3,}(?:ans|qis|elis|anis)")
_TEAMS = word_set("champions holders leaders hosts giants rivals winners favourites favorites")
_LEAST_SHARE = 0.3  # of the headline's words, for a sentence to be about the same things


def _is_verb(word: Word, sentence: Words) -> bool:
    """Whether a word of the headline is a verb. The chunker often takes those for nouns."""
    if any(word.key == other.key and other.label == "NP" for other in sentence):
        return False
    return word.label == "VP" or among(word, [other for other in sentence if other.label == "VP"])


def _are_nouns(words: Words, sentence: Words) -> bool:
    return any(w.is_content and w.label == "NP" and not _is_verb(w, sentence) for w in words)


def _is_name(words: Words) -> bool:
    return all(word.text[0].isupper() for word in words)


def _rest_of_phrase(sentence: Words, at: int) -> list[Word]:
    return without_days([word for word in sentence[at:] if word.chunk == sentence[at].chunk])


def _own_noun(headline: Words, sentence: Words, noun: Word) -> int | None:
    """Where the headline has this noun of the sentence, unless the sentence has had it before."""
    places = [at for at, word in enumerate(headline) if word.key == noun.key]
    places = places or [
        at for at, word in enumerate(headline) if word.label == "NP" and among(word, [noun])
    ]
    is_once = len(places) == 1 and not among(noun, sentence[: sentence.index(noun)])
    if not is_once or not noun.is_content or noun.label not in ("NP", "ADJP"):
        return None
    is_told = _is_name([noun]) or share_told(headline, sentence) >= _LEAST_SHARE
    return places[0] if is_told and noun.key not in TIMES | MONTHS else None


def _phrase_start(headline: Words, sentence: Words, own: int) -> int:
    while own and (headline[own].joined or _are_nouns(headline[own - 1 : own], sentence)):
        own -= 1
    return own


def _apposition(headline: Words, sentence: Words, at: int) -> Iterator[Tie]:
    """As in "Orbis Systems, | a software maker, | said", for the headline's Orbis.

    It follows the name between commas. A single noun phrase may go before the name.
    """
    start = chunk_start(sentence, at - 1)
    name = [word for word in sentence[start:at] if word.key not in COMPANY_SUFFIXES]
    own = [i for i, word in enumerate(headline) if any(word.key == other.key for other in name)]
    is_governed = reads(sentence, start - 1, "of", "in", "at", "for", "from", "near", "with")
    if not own or is_governed or not _is_name(name[-1:]) or own[-1] - own[0] >= len(name):
        return
    first, place = own[0], own[-1] + 1
    is_whole = first == _phrase_start(headline, sentence, first)
    is_whole &= _stands_alone(headline, first, sentence, name) and not reads(headline, place, "'s")
    is_whole &= not _are_nouns(headline[place:][:1], sentence)  # "Orbis | sales"
    for stop in ends(sentence, at + 1) if is_whole else ():
        phrase = sentence[at + 1 : stop]
        if sentence[stop].key not in ",." or not (phrase[-1].text.islower() or len(phrase) > 3):
            continue
        yield Tie("apposition", sentence, range(at + 1, stop), place, ",")
        if all(word.label == "NP" for word in phrase):
            opening = at + 1 + (phrase[0].key in ARTICLES)
            for span in _endings(sentence, opening, stop):
                yield Tie("description", sentence, span, first)


def _hangs_on(headline: Words, sentence: Words, at: int) -> tuple[str, range] | None:
    """The kind of phrase that begins here after a noun, and how many verb groups it may have."""
    word, verb = sentence[at], [sentence[i] for i in verb_before(sentence, at)]
    is_own_verb = any(among(other, headline) for other in verb[-1:])
    if not is_own_verb and any(other.is_form_of(CLAIMS_A_LINK) for other in verb):
        return None
    if word.key in ("that", "who"):
        return None if any(w.is_form_of(SAYING) for w in verb) else ("relative", range(1, 3))
    if word.key == "to" and word.label == "VP":
        return None if _is_name([sentence[at - 1]]) else ("aim", range(1, 3))
    if word.key in _LINKS:
        # "Cut jobs | by 5%" and "fined a firm | for lying" say something of the summary's verb.
        is_the_verbs = has_figure(sentence[at : at + 4]) or reads(sentence, at + 1, "*ing")
        is_the_verbs |= word.key == "by"
        return None if is_the_verbs and word.key != "of" else ("complement", range(1 + bool(verb)))
    is_participle = word.label == "VP" and (is_past(word.key) or word.key.endswith("ing"))
    # After a subject, the verb is the sentence's own: "said that | Fen closed".
    is_governed = sentence[chunk_start(sentence, at - 1) - 1].label == "PP"
    is_object = verb and (is_governed or not verb[-1].is_form_of(SAYING))
    is_object = is_object and is_main_verb(sentence, at) and not verb[-1].key.endswith("ing")
    return ("attribute", range(1, 3)) if is_participle and is_object else None


def after_a_noun(headline: Words, sentence: Words, at: int, event: Event | None) -> Iterator[Tie]:
    """As in "deal | with Fen", "engineer | kidnapped in Kunar" and "its founder | Ana Urrutia"."""
    word, before = sentence[at], without_days(sentence[:at])
    opens = reads(sentence, at + 1, *ARTICLES, *TITLES, "head", "maker", "owner", "one", "former")
    if word.key == "," and (opens or reads(sentence, at + 2, "'s")):
        yield from _apposition(headline, sentence, at)
    if not before or (own := _own_noun(headline, sentence, before[-1])) is None:
        return
    noun, place, rest = before[-1], own + 1, headline[own + 1 :]
    theirs = [other for other in before if other.chunk == noun.chunk]
    is_another = any(w.key in QUALIFIERS - {"new"} and not among(w, headline) for w in theirs)
    is_subject = bool(rest) and _is_verb(rest[0], sentence)
    is_open = not rest or rest[0].key in PREPOSITIONS - {"of", word.key} | {","}
    if is_another or not (is_open or is_subject):
        return
    is_place = word.key == "in" and _is_name(sentence[at + 1 : at + 2])
    if is_subject and noun not in first_subject(sentence) and not is_place:
        return
    if word.chunk == noun.chunk:
        span = range(at, at + len(name := _rest_of_phrase(sentence, at)))
        is_whole = span.stop < len(sentence) and not reads(sentence, span.stop, "'s", "of", "and")
        if name and _is_name(name) and is_whole and (noun.text.islower() or noun.key in TITLES):
            yield Tie("name", sentence, span, place)
        return
    # "Fen shares" are not "shares of Orbis", and "cuts 15 jobs" is not "12 jobs in Leeds".
    ours = headline[_phrase_start(headline, sentence, own) : own]
    unmet = [other for other in ours if not among(other, before)]
    is_another = any(w.is_amount or (word.key == "of" and among(w, sentence)) for w in unmet)
    is_denied = any(other.key in NEGATIONS for other in headline)
    if not is_another and not is_denied and (pattern := _hangs_on(headline, sentence, at)):
        for stop in ends(sentence, at, range(1) if is_subject and word.key == "in" else pattern[1]):
            yield Tie(pattern[0], sentence, range(at, stop), place, "", event)


def _modifiers_start(headline: Words, sentence: Words, at: int) -> int:
    """Where the modifiers before index `at` begin, after any that the headline has already."""
    start = at
    while start and not among(word := sentence[start - 1], headline):
        is_bound = sentence[start].joined or "'s" in (word.key, sentence[start].key)
        is_modifier = word.is_content and word.key not in TIMES | _OWNERS
        is_same_phrase = word.chunk == sentence[start].chunk
        is_same_phrase |= word.label == "NP" and word.text.islower()  # "number | one Ana Ito"
        is_same_phrase |= _is_name([word, sentence[start]]) and word.key not in PREPOSITIONS
        if not is_bound and not (is_modifier and is_same_phrase):
            break
        start -= 1
    if reads(sentence, start - 2, *(f"{crowd} of" for crowd in _CROWDS)):
        return start - 4 if reads(sentence, start - 4, "tens of", "hundreds of") else start - 2
    is_counted = any(word.is_amount for word in sentence[start : min(start + 3, at)])
    return qualified(sentence, start) if is_counted else start


def _modifiers(headline: Words, sentence: Words, at: int) -> Iterator[range]:
    """The modifiers before index `at`, whole or without their first words."""
    start = _modifiers_start(headline, sentence, at)
    # In "the mayor of Lima Ana Ito", Lima belongs to the mayor.
    is_a_part = start > 1 and reads(sentence, start - 1, "of", "from", "for", "and")
    is_a_part = is_a_part and _is_name([sentence[i] for i in (start - 2, start, at)])
    if start == at or is_a_part or sentence[start].joined or sentence[start].key == "'s":
        return
    if reads(sentence, start - 1, "$", "to", "and") and sentence[start].is_amount:
        return  # the end of a sum or of a range
    yield from _endings(sentence, start, at)


def _endings(sentence: Words, start: int, at: int) -> Iterator[range]:
    """These words, and each of their endings that means no more than they do."""
    yield range(start, at)
    for inner in range(start + 1, at):
        last, word = sentence[inner - 1], sentence[inner]
        if last.key in QUALIFIERS | NEGATIONS | _CROWDS or last.is_amount or word.is_amount:
            return
        rest = sentence[inner:at]
        # "Leeds | striker" and "troubled | lender", but not "chief | executive"
        is_apart = last.key == "'s" or last.joined or is_adjective(last)
        is_apart |= _is_name([last]) and last.start > 0
        is_apart &= not _is_name([last, word]) or last.key.endswith("ed")
        is_apart &= not needs_the_rest(rest)  # "Peru's | largest bank"
        is_bare = len(rest) == 1 and word.key not in TITLES  # "giant", or a first name
        if is_apart and word.is_content and not word.joined and not is_bare:
            yield range(inner, at)


def _stands_alone(headline: Words, own: int, sentence: Words, name: Words) -> bool:
    """Whether the headline's name is neither one of a pair nor a modifier ("near Ito HQ")."""
    stop = next((at for at in range(own, len(headline)) if not among(headline[at], name)), 0)
    is_paired = reads(headline, own - 1, "and", ".") or (stop and reads(headline, stop, "and"))
    is_paired = is_paired or (not own and reads(headline, stop, ","))
    after = [
        w for w in telling(headline[stop:][:1]) if stop and not w.key.endswith(("s", "ed", "ing"))
    ]
    is_object = own > 0 and headline[own - 1].label == "VP"
    return not is_paired and not (after and (is_object or _are_nouns(after, sentence)))


def before_a_noun(headline: Words, sentence: Words, at: int) -> Iterator[Tie]:
    """As in "4,000 | heaters" and "chipmaker | Norvane"."""
    word, noun = sentence[at], _rest_of_phrase(sentence, at)
    own = _own_noun(headline, sentence, word)
    if own is None or not noun or _is_of_an_amount(word) or headline[own].joined:
        return
    is_name, first = _is_name(noun), _phrase_start(headline, sentence, own)
    is_same = is_name and word.key == headline[own].key
    if not is_same and (is_name or not among(noun[-1], headline[own : own + len(noun) + 1])):
        return  # in the summary it only describes another noun
    if not is_name and sum(noun[-1].matches(other) for other in sentence) > 1:
        return  # "auto sales" are not the "retail sales" that follow
    for span in _modifiers(headline, sentence, at):
        added = sentence[span.start : span.stop]
        keys = {other.key for other in added if not other.joined}
        if keys & {"and", "or", *TIMES} or (is_name and keys & _OTHERS):
            continue
        is_honour = any(other.key in _HONOURS for other in added)  # "two-time champion"
        if not is_honour and any(_is_of_an_amount(w) and not w.joined for w in added[:4]):
            yield from () if is_name else _amounts(headline, own, sentence, span)
        elif is_name:
            fits = added[0].text.islower() or not reads(headline, own - 1, "'s")  # "Peru's | Ito"
            fits &= not _PLURAL.fullmatch(added[-1].text) or added[-1].key in _TEAMS
            if first == own and fits and _stands_alone(headline, own, sentence, noun):
                yield Tie("description", sentence, span, own)
        elif keys.isdisjoint(QUALIFIERS | NEGATIONS):
            is_between = own and span.start and among(headline[own - 1], [sentence[span.start - 1]])
            if reads(headline, own + 1, "of") and not is_adjective(added[-1]):
                continue  # "plane | maker" beside "maker of trains"
            for place in sorted({own, own if is_between or own - first > 2 else first}):
                yield Tie("modifier", sentence, span, place)


def _amounts(headline: Words, own: int, sentence: Words, span: range) -> Iterator[Tie]:
    """Modifiers that count the noun. It must play the same part in the same event."""
    noun, first = _rest_of_phrase(sentence, span.stop), _phrase_start(headline, sentence, own)
    is_subject = noun[-1] in first_subject(sentence)
    verb = next((i for i in range(span.stop, len(sentence)) if sentence[i].label == "VP"), 0)
    event = same_event(headline, sentence, verb + 2 if is_subject else span.stop + len(noun))
    is_told = bool(event and (event.same_verb or has_figure([sentence[i] for i in span])))
    is_told |= share_told(headline, sentence) > 1 - _LEAST_SHARE
    is_free = not reads(headline, first - 1, "'s") and not any(w.is_amount for w in headline)
    if not is_told or not is_free or is_subject != (first == 0):
        return
    if first == own:
        yield Tie("modifier", sentence, span, own, "", event)
    if not is_subject:  # "4,000 | gas | heaters"
        last = max(i for i in span if _is_of_an_amount(sentence[i]) or sentence[i].joined)
        stop = last + 1 + (sentence[last].key in _CROWDS)
        yield Tie("modifier", sentence, range(span.start, stop), first, "", event)


def _is_of_an_amount(word: Word) -> bool:
    return word.is_amount or word.key in _UNITS | _CROWDS
