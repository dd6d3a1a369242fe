"""Details that the summary puts right before or after one of the headline's nouns."""

from collections.abc import Iterator

from .summary_events import Event, Words, among, first_subject, same_event, share_told, verb_before
from .summary_phrases import Tie, chunk_start, ends, has_figure, qualified, reads, without_days
from .text_lexicon import (
    ARTICLES,
    COMPANY_SUFFIXES,
    NEGATIONS,
    PREPOSITIONS,
    QUALIFIERS,
    SAYING,
    TITLES,
    word_set,
)
from .text_words import Word

# The preposition after one of these nouns belongs to the noun, whatever the verb.
_COMPLEMENTS = {
    "with": word_set("deal agreement contract pact talk alliance merger partnership"),
    "over": word_set("win victory suit lawsuit dispute row talk protest strike"),
    "against": word_set("suit lawsuit case charge protest match game"),
    "on": word_set("effect impact ban talk report attack tax limit curb"),
    "into": word_set("probe inquiry investigation"),
    "to": word_set("deal agreement contract plan bid tool law bill"),
}
# With one of these, a name is another place or person.
_OTHERS = word_set(
    "north south east west northern southern eastern western central wife husband brother sister "
    "son daughter father mother alleged"
)
_PLACES = word_set("in at on near aboard outside across during")
_CLAIMS_A_LINK = word_set("accuse convict acquit clear strip rob blame spend invest put tell warn")
_LEAST_SHARE = 0.5  # of the headline's words, for a sentence to be about the same things
_TRADES = ("maker", "ist", "retailer", "insurer", "lender", "broker", "carrier", "publisher")
_UNITS = word_set("million billion percent cent bn euro euros dollar dollars pound pounds yen")


def _is_verb(word: Word, sentence: Words) -> bool:
    """Whether a word of the headline is a verb. The chunker often takes those for nouns."""
    return word.label == "VP" or among(word, [other for other in sentence if other.label == "VP"])


def _name_at(sentence: Words, at: int) -> list[Word]:
    """The capitalised words from `at` to the end of their noun phrase, or none if it has others."""
    rest = without_days([word for word in sentence[at:] if word.chunk == sentence[at].chunk])
    return rest if all(word.text[0].isupper() for word in rest) else []


def _apposition(headline: Words, sentence: Words, at: int) -> Iterator[Tie]:
    """As in "Orbis Systems, | a maker of software, | said", for the headline's Orbis."""
    start = chunk_start(sentence, at - 1)
    name = [word for word in sentence[start:at] if word.key not in COMPANY_SUFFIXES]
    if not name or not name[-1].text[0].isupper() or reads(sentence, start - 1, *PREPOSITIONS):
        return
    for place, word in enumerate(headline, 1):
        is_subject = place < min(len(headline), 4) and _is_verb(headline[place], sentence)
        is_subject = is_subject and name[-1] in first_subject(sentence)
        is_whole = all(among(other, name) for other in headline[:place])
        if (is_subject and is_whole) or (place == len(headline) and word.key == name[-1].key):
            stops = (stop for stop in ends(sentence, at + 1) if sentence[stop].key in ",.")
            yield from (Tie("apposition", sentence, range(at + 1, s), place, ",") for s in stops)


def _place_after(headline: Words, before: Words, sentence: Words) -> int:
    """The place after the headline's word for the noun that ends `before`; 0 if there is none."""
    noun = before[-1]
    places = [at for at, w in enumerate(headline, 1) if w.label == noun.label and among(w, [noun])]
    is_ambiguous = len(places) != 1 or sum(word.matches(noun) for word in sentence) > 1
    own = (word for word in before if word.chunk == noun.chunk and not among(word, headline))
    is_another = any(word.key in QUALIFIERS - {"new"} for word in own)  # "its former chief"
    is_noun = noun.is_content and noun.label in ("NP", "ADJP")
    return places[0] if is_noun and not is_ambiguous and not is_another else 0


def after_a_noun(headline: Words, sentence: Words, at: int, event: Event | None) -> Iterator[Tie]:
    """As in "deal | with Fen" and "its founder | Ana Urrutia"."""
    word, before = sentence[at], without_days(sentence[:at])
    if word.key == "," and reads(sentence, at + 1, *ARTICLES, *TITLES, "head", "maker", "owner"):
        yield from _apposition(headline, sentence, at)
    if not before or not (place := _place_after(headline, before, sentence)):
        return
    noun, is_last = before[-1], place == len(headline)
    is_subject = not is_last and _is_verb(headline[place], sentence)
    is_same = bool(event and event.is_exact) or share_told(headline, sentence) >= _LEAST_SHARE
    if word.chunk == noun.chunk and noun.text == headline[place - 1].key:
        span = range(at, at + len(_name_at(sentence, at)))
        is_whole = span.stop < len(sentence) and not reads(sentence, span.stop, "'s", "of", "and")
        fits = (is_last and is_same) or (is_subject and noun in first_subject(sentence))
        if span and is_whole and fits:
            yield Tie("name", sentence, span, place)
    # A verb such as "accuse" or "blame" has a claim on the preposition after its object.
    verb = [sentence[i] for i in verb_before(sentence, at)]
    is_claimed = any(w.is_form_of(_CLAIMS_A_LINK) and not among(w, headline) for w in verb)
    if not is_same or is_claimed or any(other.key in NEGATIONS for other in headline):
        return
    is_clause = word.key == "that" and not any(other.is_form_of(SAYING) for other in verb)
    is_bound = noun.is_form_of(_COMPLEMENTS.get(word.key, frozenset()))
    is_bound |= is_clause or word.key in ("of", "between")
    is_placed = word.key in _PLACES and all(among(other, headline) for other in verb[-1:])
    is_inside = not is_last and word.key == "of" and headline[place].key in PREPOSITIONS
    is_inside |= is_subject and is_placed and not verb  # "a judge | in Dallas | ruled"
    if is_inside or (is_last and (is_bound or is_placed)):
        for stop in ends(sentence, at, range(is_clause, 1 + 2 * is_bound)):
            kind = "complement" if is_bound else "place"
            yield Tie(kind, sentence, range(at, stop), place, "", event)


def _modifiers(sentence: Words, at: int) -> range:
    """The words of a noun phrase before index `at`; none if they are only a part of a modifier."""
    opening = chunk_start(sentence, at)
    start = opening + (sentence[opening].key in (*ARTICLES, "its", "his", "her", "their"))
    if any(word.is_amount for word in sentence[start : min(start + 3, at)]):
        start = qualified(sentence, start)
    is_a_part = reads(sentence, min(start, opening) - 1, "'s", "of", "and", "to", "as", "$")
    is_a_part |= any(word.key in ("'s", "and", "or") for word in sentence[start:at])
    is_a_part |= sentence[at].is_amount and not reads(sentence, start, "at least")
    return range(at if is_a_part else start, at)


def _phrases_ending_in(headline: Words, noun: Words, sentence: Words) -> Iterator[tuple[int, int]]:
    """For each noun phrase of the headline that ends in `noun`, where it and `noun` begin."""

    def is_noun(words: Words) -> bool:
        return any(word.label == "NP" and not _is_verb(word, sentence) for word in words)

    for place, word in enumerate(headline):
        stop, first = place + len(noun), place
        is_there = [w.key for w in headline[place:stop]] == [w.key for w in noun]
        if not is_there or word.joined or is_noun(headline[stop : stop + 1]):
            continue
        while first and headline[first - 1].is_content and is_noun(headline[first - 1 : first]):
            first -= 1
        if not any(other.is_amount for other in headline[first:place]):
            yield first, place


def before_a_noun(headline: Words, sentence: Words, at: int) -> Iterator[Tie]:
    """As in "4,000 | heaters" and "chipmaker | Norvane"."""
    word, span = sentence[at], _modifiers(sentence, at)
    added = sentence[span.start : at]
    noun = without_days([other for other in sentence[at:] if other.chunk == word.chunk])
    if not span or word.label != "NP" or not noun or not all(w.is_content for w in noun):
        return
    is_counted = any(other.is_amount for other in added[:4])
    is_ranked = is_counted and noun[-1].text[0].isupper() and not has_figure(added)  # "No. 3 Ana"
    if is_ranked or sum(other.key == noun[-1].key for other in sentence) > 1:
        return
    is_subject = noun[-1] in first_subject(sentence)
    is_name = bool(_name_at(sentence, at)) and not is_counted
    is_name &= all(other.key not in _OTHERS for other in added)
    if is_name and is_subject and added[-1].text.islower() and headline[0].key == word.key:
        noun = [other for other in noun if among(other, headline[: len(noun)])]  # "Fen" Foods
    # A first name alone tells a reader nothing. "Golfer Ana" has its capital as it comes first.
    is_idle = is_name and all(w.text.istitle() and w.key not in TITLES for w in added)
    is_idle &= span.start > 0 or (len(added) == 1 and not added[0].key.endswith(_TRADES))
    for first, place in _phrases_ending_in(headline, noun, sentence):
        verb = next((i for i in range(at, len(sentence)) if sentence[i].label == "VP"), 0)
        event = same_event(headline, sentence, verb + 2 if is_subject else at + len(noun))
        is_same = bool(event and (event.same_verb or has_figure(added)))
        if not is_name and not (is_same and is_subject == (first == 0)):
            continue
        is_owned = reads(headline, first - 1, "'s")
        if first == place and not is_idle and not (is_name and is_owned):
            yield Tie("description" if is_name else "modifier", sentence, span, place)
        if is_counted and not is_subject and not is_owned:  # "4,000 | gas | heaters"
            last = max(i for i in span if _is_of_an_amount(sentence[i]))
            yield Tie("modifier", sentence, range(span.start, last + 1), first, "", event)


def _is_of_an_amount(word: Word) -> bool:
    return word.is_amount or word.joined or word.key in _UNITS
