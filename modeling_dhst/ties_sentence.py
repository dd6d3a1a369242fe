"""Details that come from the build of the summary's first sentence: an aside, a name, a clause."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from .summary_events import (
    Words,
    among,
    first_subject,
    is_main_verb,
    is_named,
    same_event,
    share_told,
    subject_of,
    telling,
    verb_before,
)
from .summary_phrases import ANY, CLAUSE, Tie, ends, has_figure, is_score, reads, without_days
from .text_lexicon import (
    ARTICLES,
    CAUSES,
    CLAIMS_A_LINK,
    NEGATIONS,
    PREPOSITIONS,
    RANKS,
    SAYING,
    TIMES,
    TITLES,
    word_set,
)

_LEADS = word_set("lead lift power carry spark help propel pace push boost")
_TALLIES = word_set("score throw run rush pass hit have pitch kick homer catch")
_WINS = word_set("win victory")
_ROLES = TITLES | word_set(
    "boss head captain batsman bowler pitcher quarterback keeper champion veteran teenager teen "
    "student rookie tycoon envoy executive cleric sprinter swimmer driver"
)
_PLACES = word_set("in at near during ahead before")
_LINKS = word_set("on with for over against")
_MARKS = word_set(", - -- – —")
_COMPARING = word_set("such well much many high low early soon long part")
# Of the headline's words, for a clause to tell the same story: with its subject, and without.
_LEAST_SHARE, _SURE_SHARE = 0.33, 0.5


def _tells_the_story(headline: Words, sentence: Words, at: int) -> bool:
    """Whether index `at` is in a main clause that retells the headline, in whatever words."""
    verb, before = verb_before(sentence, at), sentence[:at]
    if not verb or not is_main_verb(sentence, verb.start):
        return False
    core = telling([*takewhile(lambda word: word.key not in PREPOSITIONS - {"to"}, headline)])
    if any(among(word, sentence[at:]) and not among(word, before) for word in core):
        return False  # the headline's own news is still to come
    ours, theirs = ({word.key for word in side if word.is_number} for side in (headline, before))
    if ours != theirs and (ours or any(key.startswith(("19", "20")) for key in theirs)):
        return False  # another count, or another year
    subject = subject_of(sentence, verb.start)
    doers = [*takewhile(lambda word: word.label != "VP", core)][:3]
    # "The mayor's deputy quit" does not retell "Mayor quits".
    is_owner = any(among(word, sentence[: verb.start]) for word in core[:1])
    has_subject = any(is_named(word, subject) for word in doers or core[:1])
    is_apart = any(word.key in _MARKS for word in sentence[verb.start - 1 : at - 1])
    is_told = share_told(headline, before) >= (_LEAST_SHARE if has_subject else _SURE_SHARE)
    return is_told and not is_apart and (has_subject or not is_owner)


def _aside_at(headline: Words, sentence: Words, at: int) -> range | None:
    """How many verb groups the phrase that begins here may have, if one does."""
    word = sentence[at]
    if reads(sentence, at, "as", "when", "while", "but"):
        return None if any(w.key in _COMPARING for w in sentence[at - 1 : at + 2]) else CLAUSE
    if word.key in CAUSES:
        return ANY
    # Any other phrase belongs to the last verb, which must be the news.
    verbs = [w for w in telling(sentence[:at]) if w.label == "VP" and not w.is_form_of(SAYING)]
    is_later = len({verb.chunk for verb in verbs}) > 1
    is_claimed = any(verb.is_form_of(CLAIMS_A_LINK) for verb in verbs[-1:])
    if (is_later or is_claimed) and not among(verbs[-1], headline):
        return None
    is_aim = word.key == "to" and word.label == "VP" and sentence[at - 1].label != "VP"
    is_participle = reads(sentence, at - 1, ",") and reads(sentence, at, "*ing")
    if is_aim or is_participle or (word.key == "by" and reads(sentence, at + 1, "*ing")):
        doer = subject_of(sentence, verb_before(sentence, at).start)  # it is theirs too
        is_same = any(is_named(other, doer) for other in telling(headline[:2]))
        return range(1, 4) if is_same and word.key != "according" else None
    # After another noun, a preposition may be that noun's: "ties | with Europe".
    before = without_days(sentence[:at])
    is_free = any(last.label != "NP" or among(last, headline) for last in before[-1:])
    is_setting = word.key in _PLACES or (word.key in _LINKS and is_free)
    is_setting &= not has_figure(sentence[at : at + 4])
    is_setting &= all(other.key not in RANKS for other in before[-3:])  # "first | in years"
    return range(2) if is_setting and not reads(sentence, at + 1, "*ing") else None


def in_the_main_clause(headline: Words, sentence: Words, at: int) -> Iterator[Tie]:
    """A cause, an aim or a setting of a main clause that retells the headline."""
    key = sentence[at].key
    if any(other.key in NEGATIONS or other.key == key for other in headline[1:]):
        return
    if (verbs := _aside_at(headline, sentence, at)) and _tells_the_story(headline, sentence, at):
        link = "," if key.endswith("ing") and key not in ("during", "following") else ""
        for stop in ends(sentence, at, verbs):
            yield Tie("aside", sentence, range(at, stop), len(headline), link)


def name_of_the_subject(headline: Words, sentence: Words) -> Iterator[Tie]:
    """As in "Fen founder | steps down", where the summary has "Fen boss Ana Ito resigned"."""
    role = next((at for at, word in enumerate(headline[:-1]) if word.key in _ROLES), 0)
    verb = next((at for at, word in enumerate(sentence) if word.label == "VP"), 0)
    subject = [word for word in first_subject(sentence) if word.text.istitle()]
    if not role or len(subject) < 2 or any(w.label != "NP" for w in headline[:role]):
        return
    stop = sentence.index(subject[-1]) + 1
    name, is_alone = sentence[stop - 2 : stop], all(w.key != "and" for w in sentence[:verb])
    is_name = len(name) == 2 and all(w.text.istitle() and w.key not in _ROLES for w in name)
    is_name &= stop == 2 or (sentence[stop - 3].key in _ROLES | {",", "'s"})
    is_told = any(among(word, sentence[verb:]) for word in telling(headline[role + 1 :])[:1])
    is_told &= share_told(headline, sentence) >= _SURE_SHARE
    ends_subject = headline[role + 1].label != "NP" or among(
        headline[role + 1], sentence[verb:][:4]
    )
    if is_name and is_alone and is_told and ends_subject:
        yield Tie("name", sentence, range(stop - 2, stop), role + 1)


def score_of_a_match(headline: Words, sentence: Words, at: int) -> Iterator[Tie]:
    """As in "to a | 7-5 victory over Texas", where the headline opens with the winner."""
    win = next((i for i in range(at + 2, at + 4) if reads(sentence, i, *_WINS)), 0)
    links = (f"{link} {article}" for link in ("to", "with", "for") for article in ARTICLES)
    if not win or not is_score(sentence, at) or not reads(sentence, at - 2, *links):
        return
    end, verb = len(headline), verb_before(sentence, at)
    if not verb or any(other.is_amount or other.key == ":" for other in headline[1:]):
        return
    winners = [*telling(sentence[verb.stop : at]), *subject_of(sentence, verb.start)]
    if not any(among(word, winners) for word in telling(headline[:2])):
        return
    losers = sentence[win + 2 : win + 7] if reads(sentence, win + 1, "over", "against") else []
    if among(headline[-1], telling(losers)):
        yield Tie("score", sentence, range(at, at + 2), end)
    elif not any(other.is_form_of(_WINS) for other in headline):
        yield from (Tie("result", sentence, range(at, s), end, "with") for s in ends(sentence, at))


def opening_clause(headline: Words, sentence: Words) -> Iterator[Tie]:
    """The summary's first clause, whole.

    It goes before "as" where the summary leads on from it to the headline's event, as in "Badu
    scored twice | as Ghana won". It may also follow a colon.
    """
    verb = next((at for at, word in enumerate(sentence) if word.label == "VP"), 0)
    if not verb or sentence[verb].is_form_of(SAYING) or sentence[0].label != "NP":
        return
    if any(word.key == ":" for word in headline) or not telling(sentence[:2]):
        return
    turns = ("as", "when", "and the", "leading", *(f"to {lead}" for lead in _LEADS))
    turn = next((i for i in range(verb + 1, len(sentence)) if reads(sentence, i, *turns)), 0)
    is_tally = turn and sentence[verb].is_form_of(_TALLIES)  # a player's part in the match
    is_led = is_tally and among(headline[0], telling(sentence[turn + 1 : turn + 7]))
    events = (same_event(headline, sentence, i) for i in range(turn + 3, len(sentence)))
    if is_led or (turn and any(e and e.is_exact and e.verb.start > turn for e in events)):
        for stop in ends([*sentence[:turn], replace(sentence[turn], key=".")], 0, CLAUSE):
            for place in (0, len(headline)) if is_led else (0,):
                yield Tie("clause", sentence, range(stop), place, "as")
    is_clause = sentence[verb].key != "to" and is_main_verb(sentence, verb)
    is_clause &= sentence[0].key not in ("he", "she")
    for stop in ends(sentence, 0, CLAUSE) if is_clause else ():
        is_whole = not reads(sentence, stop, "to", "on", "for", "from", "by", "with a", "against")
        is_whole |= stop == turn or any(word.key in TIMES for word in sentence[stop : stop + 2])
        if stop > verb + 1 and is_whole and share_told(headline, sentence) >= _LEAST_SHARE:
            yield Tie("colon", sentence, range(stop), len(headline), ":")
