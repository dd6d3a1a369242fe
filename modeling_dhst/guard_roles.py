"""Who does what to whom, and when: checks on each verb of the source."""

from collections.abc import Iterator, Sequence

from .guard_faults import Fault, Kind
from .text_lexicon import (
    BE,
    FUTURE_FRAMES,
    LIGHT_PREPOSITIONS,
    NEGATIONS,
    POSSIBLE,
    SAYING,
)
from .text_stems import is_past
from .text_words import Alignment, Word

_AUXILIARIES = NEGATIONS | POSSIBLE | {"can", "should", "must", "would"}


def is_future(words: Sequence[Word]) -> bool:
    """As in "X will buy Y" and "X to buy Y"."""
    verbless = all(word.label != "VP" for word in words)  # the chunker took the verb for a noun
    announced = any(word.key == "to" and (word.label == "VP" or verbless) for word in words)
    return announced or any(w.key == "will" or w.is_form_of(FUTURE_FRAMES) for w in words)


def _main_verbs(both: Alignment) -> list[int]:
    return [
        i for i in both.places if both.old[i].label == "VP" and both.old[i].key not in _AUXILIARIES
    ]


def _side(both: Alignment, verb: int, step: int) -> set[int]:
    """The content words on one side of a verb, as far as the clause's end or another verb."""
    found: set[int] = set()
    at = both.old_neighbour(verb, step)
    while at is not None and both.old[at].label != "SBAR":
        if both.old[at].label == "VP" and both.old[at].chunk != both.old[verb].chunk:
            break
        found.add(at)
        at = both.old_neighbour(at, step)
    return found


def _between(both: Alignment, first: int, second: int) -> set[str]:
    """The rewrite's words between two words of the source."""
    start, end = sorted((both.places[first], both.places[second]))
    return {word.key for word in both.new[start + 1 : end]}


def made_active(both: Alignment, verb: int) -> bool:
    """Whether "A is fined by B" became "B fines A"."""
    if verb not in both.places or [word.key for word in both.old[verb + 1 : verb + 2]] != ["by"]:
        return False
    subject, agent = both.old_neighbour(verb, -1), both.old_neighbour(verb, 1)
    if subject is None or agent is None or verb + 1 in both.places:
        return False
    place = both.places[verb]
    is_active = both.new[place - 1].key not in BE
    return is_active and both.places[agent] < place < both.places[subject]


def _swapped(both: Alignment, verb: int) -> bool:
    doers, done_to = _side(both, verb, -1), _side(both, verb, 1)
    left, right = both.new_neighbour(verb, -1), both.new_neighbour(verb, 1)
    place, word = both.places[verb], both.new[both.places[verb]]
    agent_follows = right in doers and right is not None and "by" in _between(both, verb, right)
    before = [w.key for w in both.new[:place] if w.clause == word.clause]
    changed = word.key != both.old[verb].key and is_past(word.key)
    passive = changed and not BE.isdisjoint(before[-2:])
    after = [w.key for w in both.new[place + 1 : place + 2]]
    by_added = after == ["by"] and both.origin(place + 1) is None
    if agent_follows or not doers:
        return False
    if left in doers:
        return passive or by_added
    if right in doers and right is not None and not both.old[verb].is_form_of(SAYING):
        return LIGHT_PREPOSITIONS.isdisjoint(_between(both, verb, right))
    if left is None or (left in done_to and word.label == "NP"):
        return False
    # Something else stands before the verb, as in "Norvane's $4 Billion Plan to Buy…".
    return not any(
        both.places[doer] < place and "'s" in _between(both, doer, verb) for doer in doers
    ) and {"it", "they"}.isdisjoint(_between(both, left, verb))


def _retimed(both: Alignment, verb: int) -> bool:
    old, place = both.old[verb], both.places[verb]
    new = both.new[place]
    was = {word.key for word in both.old[:verb] if word.chunk == old.chunk}
    now = {word.key for word in both.new[:place] if word.clause == new.clause}
    was |= {word.key for word in both.old[max(verb - 1, 0) : verb]}
    if was & {"to", "will"}:
        coming = now & {"to", "will", *FUTURE_FRAMES} or new.key.endswith("ing")
        planned = any(word.key == "plan" for word in both.new[:place])  # "X's Plan: Buy Y"
        return not (coming or planned) and new.label == "VP"
    typed, had = old.text.lower(), {word.key for word in both.old}
    progressive = new.key.endswith("ing") and new.label == "VP" and (now - had) & {"'s", *BE}
    if progressive and not typed.endswith("ing"):
        return True  # a headline's "votes" is a finished vote, and "is voting" is not
    if is_past(typed) and not is_past(new.key) and new.label == "VP":
        passive = "by" in had or old.swapped  # "is fined by", "sentenced to"
        return "did" not in now and not passive
    return False


def _causes(words: Sequence[Word]) -> set[int]:
    """The word indices in clauses that "as" opens: the cause, in "Shares fall as sales slow"."""
    found: set[int] = set()
    for at in (at for at, word in enumerate(words) if word.key == "as"):
        rest = [i for i in range(at + 1, len(words)) if words[i].clause == words[at].clause]
        found.update(rest)
    return found


def _changes_cause(both: Alignment) -> bool:
    old, new = _causes(both.old), _causes(both.new)
    return any((at in old) != (both.places[at] in new) for at in _main_verbs(both))


def role_faults(both: Alignment) -> Iterator[Fault]:
    for verb in _main_verbs(both):
        if _swapped(both, verb) and not made_active(both, verb):
            yield Fault(Kind.ROLES, both.old[verb].text)
        if _retimed(both, verb):
            yield Fault(Kind.TENSE, both.old[verb].text)
    if _changes_cause(both):
        yield Fault(Kind.CAUSE)
    if not is_future(both.old) and any(word.key == "will" for word in both.new):
        yield Fault(Kind.FORECAST)
