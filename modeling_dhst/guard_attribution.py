"""Attributions ("credits") at either end of a headline: "… -sources", "…: CEO", "Study: …"."""

from collections.abc import Iterator, Sequence

from .guard_faults import Fault, Kind
from .text_lexicon import INFORMANTS, SAYING, SPEAKERS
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
