"""Attributions ("credits") at either end of a headline: "… -sources", "…: CEO", "Study: …"."""

from collections.abc import Iterator, Sequence

from .guard_faults import Fault, Kind
from .guard_roles import is_future
from .text_lexicon import CAUSES, HEDGES, INFORMANTS, SAYING, SPEAKERS
from .text_words import Alignment, Word

_MARKS = frozenset({"-", "--", "–", "—", ":"})
_LONGEST_CREDIT, _SHORTEST_STORY = 3, 3


def trailing_credit(words: Sequence[Word]) -> range:
    """The word indices of an attribution that ends the headline; empty if there is none."""
    marks = [at for at, word in enumerate(words) if word.key in _MARKS]
    if not marks or marks[-1] < _SHORTEST_STORY:
        return range(0)
    tail = words[marks[-1] + 1 :]
    if not 0 < len(tail) <= _LONGEST_CREDIT:
        return range(0)
    named = tail[-1].is_form_of(INFORMANTS | SPEAKERS) or (
        tail[-1].text.isupper() and tail[-1].key.isalpha()
    )
    dashed = words[marks[-1]].key != ":" and all(w.is_content and w.label != "VP" for w in tail)
    return range(marks[-1] + 1, len(words)) if named or dashed else range(0)


def leading_credit(words: Sequence[Word]) -> range:
    """The word indices of an opening attribution, as in "Study: …" and "Police: …".

    Any other label before a colon may be just the topic.
    """
    colon = next((at for at, word in enumerate(words) if word.key == ":"), 0)
    credits = 0 < colon <= _LONGEST_CREDIT and words[colon - 1].is_form_of(INFORMANTS | SPEAKERS)
    return range(colon if credits else 0)


def label_faults(both: Alignment) -> Iterator[Fault]:
    """Check that a label before a story, as in "Update: …", stays before its colon.

    The halves of a title, as in "Review: Fen phone", may change places.
    """
    colon = next((at for at, word in enumerate(both.old) if word.key == ":"), 0)
    if not 0 < colon <= _LONGEST_CREDIT or leading_credit(both.old):
        return
    story, place = both.old[colon + 1 :], both.places.get(colon - 1)
    is_story = len(story) > _SHORTEST_STORY or any(word.label == "VP" for word in story)
    if is_story and place is not None and all(w.key not in _MARKS for w in both.new[place:][:2]):
        yield Fault(Kind.LABEL, both.new[place].text)


def _may_be_topic(words: Sequence[Word], at: int, summary: Sequence[Word]) -> bool:
    """Whether a closing "- analyst" may name the cause of the news rather than who tells it.

    The summary may show that ("fell after a judge ruled"). One analyst is cited for a forecast.
    """
    is_forecast = is_future(words) or any(word.key in HEDGES for word in words)
    if words[at].key == "analyst" and not is_forecast:
        return True
    told = [i for i, word in enumerate(summary) if word.matches(words[at])]
    return bool(told) and all(any(w.key in CAUSES for w in summary[:i][-3:]) for i in told)


def speaker_faults(both: Alignment, summary: Sequence[Word]) -> Iterator[Fault]:
    """Check that an added "says" or "according to" goes with someone whom the source cites."""
    if any(word.is_form_of(SAYING) and word.label == "VP" for word in both.old):
        return  # the checks on that verb cover it
    closing = trailing_credit(both.old)
    cited = {*closing, *leading_credit(both.old)}
    cited.update(at for at, word in enumerate(both.old) if word.is_form_of(INFORMANTS))
    if closing and _may_be_topic(both.old, closing[-1], summary):
        cited.difference_update(closing)
    for place, word in enumerate(both.new):
        if both.origin(place) is None and (word.is_form_of(SAYING) or word.key == "according"):
            after = range(place + 1, min(place + 3 + _LONGEST_CREDIT, len(both.new)))
            is_before = word.key != "according" and both.origin(place - 1) is not None
            who = [place - 1] if is_before else [*after]
            if who and cited.isdisjoint(map(both.origin, who)):
                yield Fault(Kind.SPEAKER, both.new[who[-1]].text)


def credit_faults(both: Alignment) -> Iterator[Fault]:
    """Check that the source's attribution is still an attribution in the rewrite.

    It must stay beside its dash or colon, be the subject of "says", or follow "according to".
    """
    credit = trailing_credit(both.old) or leading_credit(both.old)
    places = [both.places[at] for at in credit if at in both.places]
    if not places or max(places) in (*trailing_credit(both.new), *leading_credit(both.new)):
        return
    before = [word.key for word in both.new[max(min(places) - 3, 0) : min(places)]]
    after = both.new[max(places) + 1 : max(places) + 2]
    if "according" not in before and not any(w.is_form_of(SAYING) or w.key == ":" for w in after):
        yield Fault(Kind.CREDIT, both.new[max(places)].text)
