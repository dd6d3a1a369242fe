"""Details that come from the build of the summary's first sentence: a score, an age, a clause."""

from collections.abc import Iterator
from dataclasses import replace

from .summary_events import Words, among, same_event, subject_of, telling, verb_before
from .summary_phrases import CLAUSE, Tie, ends, is_score, reads
from .text_lexicon import ARTICLES, SAYING, word_set

_LEADS = word_set("lead lift power carry spark help propel pace push boost")
_TALLIES = word_set("score throw run rush pass hit have pitch kick homer catch")
_WINS = word_set("win victory")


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


def age_at_death(headline: Words, sentence: Words, at: int) -> Iterator[Tie]:
    """As in "died | aged 79", where the headline ends in the same person's "dies"."""
    size = 2 if reads(sentence, at, "aged") else 5 if reads(sentence, at, "at the age") else 0
    died = next((i for i in range(at) if sentence[i].key == "died"), 0)
    if size and died and headline[-1].key == "dies" and at + size < len(sentence):
        is_same = (
            among(headline[-2], subject_of(sentence, died)) and sentence[at + size - 1].is_number
        )
        if is_same and all(w.label != "VP" for w in sentence[died + 1 : at]):
            yield Tie("figure", sentence, range(at, at + size), len(headline))


def opening_clause(headline: Words, sentence: Words) -> Iterator[Tie]:
    """The summary's first clause, whole.

    It goes before "as" where the summary leads on from it to the headline's event, as in "Badu
    scored twice | as Ghana won". One with a figure may also follow a colon.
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
    for stop in ends(sentence, 0, range(1, 2)):
        if any(word.is_amount for word in sentence[:stop]) and stop > verb + 1:
            yield Tie("colon", sentence, range(stop), len(headline), ":")
