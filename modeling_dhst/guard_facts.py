"""The guard: how a rewrite departs from its source's facts, in words that an editor can act on.

It is strict by construction. A rewrite keeps every content word and adds only frame words
(framing that states no fact, such as "inside" or "explained"). What is left to check is whether
the words still relate to each other as they did.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from .guard_attribution import credit_faults, label_faults, leading_credit, trailing_credit
from .guard_faults import Fault, Kind
from .guard_roles import is_future, made_active, role_faults
from .text_lexicon import (
    BINDERS,
    BINDING_VERBS,
    FRAME_WORDS,
    FUTURE_FRAMES,
    INFORMANTS,
    LIGHT_PREPOSITIONS,
    NEGATIONS,
    POSSIBLE,
    QUESTION_WORDS,
    SAYING,
    WEEKDAYS,
)
from .text_stems import bases
from .text_words import Alignment, Word

_NEUTRAL_SAYING = frozenset({"say", "find", "show"})
_CREDITING = frozenset({"according", "say", "says", "said", "so"})
_LISTS = frozenset("reason way thing tip sign lesson fact step".split())
_QUOTED = re.compile(r"(?<!\w)['‘\"“](\w.*?)[,.]?['’\"”](?!\w)")


def added_places(both: Alignment) -> list[int]:
    """The indices of the rewrite's content words that the source lacks."""
    kept = set(both.places.values())
    return [at for at, word in enumerate(both.new) if word.is_content and at not in kept]


def _credited(both: Alignment, verb: int) -> bool:
    """Whether "X says" became "according to X"."""
    keys, speaker = [word.key for word in both.new], both.places.get(verb - 1)
    if speaker is None or "according" not in keys[:speaker]:
        return False
    between = map(both.origin, range(keys.index("according"), speaker))
    return all(at is None or at < verb for at in between)


def _dropped(both: Alignment, names: Collection[str]) -> Iterator[Fault]:
    for at, word in enumerate(both.old):
        if word.is_content and at not in both.places:
            credited = word.is_form_of(_NEUTRAL_SAYING) and _credited(both, at)
            if not credited and not made_active(both, at - 1):
                yield Fault(Kind.DROPS, word.text)
        elif word.is_content and word.key in names and word.label != "VP" and not word.swapped:
            kept = both.new[both.places[at]]
            if kept.key != word.key and not (word.key.endswith("s") and kept.key.endswith("ing")):
                yield Fault(Kind.NAME, word.text)


def frame_words(both: Alignment, frames: Collection[str]) -> set[str]:
    """The content words that this rewrite may add."""
    allowed = {*FRAME_WORDS, *frames} - NEGATIONS - POSSIBLE - FUTURE_FRAMES - _CREDITING
    if is_future(both.old):
        allowed |= FUTURE_FRAMES
    if any(word.key in POSSIBLE and word.label != "NP" for word in both.old):
        allowed |= POSSIBLE  # "Could it…? It may"
    if any(word.is_form_of(SAYING) or word.is_form_of(INFORMANTS) for word in both.old):
        allowed |= _CREDITING
    if trailing_credit(both.old) or leading_credit(both.old):
        allowed |= _CREDITING | {"finds", "shows", "find", "show"}
    if any(pair == ("warning", "from") for pair in pairwise(word.key for word in both.new)):
        allowed |= {"from"}
    return allowed


def _added(both: Alignment, frames: Collection[str]) -> Iterator[Fault]:
    allowed = frame_words(both, frames)
    for word in (both.new[place] for place in added_places(both)):
        if word.is_number or word.key not in allowed:
            yield Fault(Kind.ADDS, word.text)


def _is_count_asked(both: Alignment, counted: int) -> bool:
    """As in "How Many Jobs Will Go? 500"."""
    word = both.old[counted]
    is_unit = word.key in ("million", "billion", "trillion", "percent")
    return not is_unit and [w.key for w in both.new[: both.places[counted]]] == ["how", "many"]


def _parted(both: Alignment, names: Collection[str]) -> Iterator[Fault]:
    """Faults for separating words that belong together.

    Examples are a number and its unit, the words of a name, and "not" and its verb.
    """
    for at in both.places:
        following = both.old_neighbour(at, 1)
        if following is None or both.new_neighbour(at, 1) == following:
            continue
        word, other = both.old[at], both.old[following]
        touching = following == at + 1
        in_phrase = touching and word.chunk == other.chunk and word.label == "NP"
        counted = word.is_number or (
            other.is_number and (word.key in names or not word.key.isalpha())
        )
        if word.is_number and _is_count_asked(both, following):
            continue
        answered = [w.key for w in both.new[both.places[at] + 1 :]] in (["it"], ["them"])
        binding = word.label == "VP" and word.is_form_of(BINDING_VERBS)
        if (
            (touching and other.joined)
            or (touching and word.key in "$€£¥₹")
            or (in_phrase and (counted or (word.key in names and other.key in names)))
            or (word.is_number and other.key == "percent")
            or word.key in BINDERS
            or (binding and not answered and other.key not in BINDERS)
        ):
            yield Fault(Kind.PARTS, f"{word.text} {other.text}")


def preposition_before(words: Sequence[Word], at: int) -> str | None:
    """The preposition that governs the word at `at`, skipping articles and currency signs."""
    earlier = [w.key for w in words[:at] if w.key not in ("a", "an", "the", *"$€£¥₹")]
    return earlier[-1] if earlier and earlier[-1] in LIGHT_PREPOSITIONS | {"by"} else None


def _regoverned(both: Alignment) -> Iterator[Fault]:
    """Faults for changing the preposition before a number, as from "to 5%" to "by 5%"."""
    for at, place in both.places.items():
        old, new = preposition_before(both.old, at), preposition_before(both.new, place)
        changed = old != new and (old == "to" or new == "to" or (old and new))
        if both.old[at].is_number and changed and new not in ("about", "for", "of", "at"):
            yield Fault(Kind.NUMBER, both.old[at].text)
        if both.old[at].is_number and old == "about" and new != old:
            yield Fault(Kind.DROPS, "about")


def _relinked(both: Alignment) -> Iterator[Fault]:
    """Faults for changing the preposition between two neighbours, or a noun's number.

    As from "breaks into a bank" to "breaks a bank", and from "bombs hit" to "bomb hits".
    """
    for (at, place), (next_at, next_place) in pairwise(both.places.items()):
        old = {word.key for word in both.old[at + 1 : next_at]} & LIGHT_PREPOSITIONS - {"to", "of"}
        new = {word.key for word in both.new[place + 1 : next_place]}
        if old - new and both.new_neighbour(at, 1) == next_at:
            yield Fault(Kind.DROPS, min(old - new))
    for at, place in both.places.items():
        one, other = both.old[at], both.new[place]
        if one.label == other.label == "NP" and one.key == f"{other.key}s" and not one.swapped:
            yield Fault(Kind.NUMBER, one.text)


def _hedges(both: Alignment) -> Iterator[Fault]:
    """Check that "may", "might" or "could" still comes before its verb, in the same clause."""
    for at in both.places:
        verb = both.old_neighbour(at, 1)
        if both.old[at].key in POSSIBLE and both.old[at].label != "NP" and verb is not None:
            moved = both.new[both.places[verb]]
            earlier = both.new[: both.places[verb]]
            if not any(word.key in POSSIBLE and word.clause == moved.clause for word in earlier):
                yield Fault(Kind.HEDGE, both.old[at].text)


def _asked(words: Sequence[Word]) -> set[int]:
    """The indices of the content words in clauses that end with a question mark."""
    clauses = {word.clause for word in words if word.key == "?"}
    return {at for at, word in enumerate(words) if word.clause in clauses and word.is_content}


def _still_asks(both: Alignment) -> bool:
    """Whether the source's question is still a question in the rewrite.

    Adding "why" or "how" does not count, as they presuppose the answer.
    """
    old, new = ({word.key for word in words} & {"why", "how"} for words in (both.old, both.new))
    return new <= old and {both.places.get(at) for at in _asked(both.old)} <= _asked(both.new)


def _mood(both: Alignment) -> Iterator[Fault]:
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    if "?" in old and "whether" not in new and not _still_asks(both):
        yield Fault(Kind.ANSWERS)
    if "?" not in old and new[-1] == "?" and new[0] not in ("why", "how"):
        yield Fault(Kind.ASKS)
    if "?" not in old and new[-1] == "?" and {"much", "many", "long"} & set(new[1:2]):
        yield Fault(Kind.ASKS_MORE)
    if both.old[0].is_number and both.places.get(0, 0) > 2 and _LISTS & bases(" ".join(old[1:2])):
        yield Fault(Kind.LIST)
    if old[0] in QUESTION_WORDS and old[0] not in new:
        yield Fault(Kind.DROPS, both.old[0].text)


def instruction_faults(both: Alignment, summary: Sequence[Word]) -> Iterator[Fault]:
    """An added "How to" needs a title that names a task, such as "Configuring a router".

    A figure of speech ("Taking it slowly") names none, nor does the title of a day's news.
    """
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    is_task = old[0].endswith("ing") and old[1:2] != ["it"]
    is_news = any(word.key in WEEKDAYS - {"today"} or word.key == "said" for word in summary)
    is_added = ("how", "to") in pairwise(new) and ("how", "to") not in pairwise(old)
    if is_added and (is_news or not is_task):
        yield Fault(Kind.INSTRUCTIONS)


def quotation_faults(source: str, rewrite: str, summary: str, shortened: bool) -> Iterator[Fault]:
    """Check that quotations stay whole and quoted. A shortened headline may omit one."""
    old, new, told = (
        {quote.lower() for quote in _QUOTED.findall(text)} for text in (source, rewrite, summary)
    )
    for quote in sorted((old ^ new) | (told - new - old)):
        used = re.search(rf"\b{re.escape(quote)}\b", rewrite.lower())
        if quote in new:
            changed = quote not in told
        elif quote in old:
            changed = not shortened or any(
                word in rewrite.lower().split() for word in quote.split()
            )
        else:
            changed = bool(used) and quote not in source.lower()
        if changed:
            yield Fault(Kind.QUOTATION, quote)


def fact_faults(
    both: Alignment, names: Collection[str], frames: Collection[str] = ()
) -> list[Fault]:
    """`names` are the source's, in lower case. `frames` are further words that may be added."""
    faults = [*_dropped(both, names), *_added(both, frames), *_parted(both, names)]
    faults += [
        *_regoverned(both),
        *_relinked(both),
        *_hedges(both),
        *role_faults(both),
        *_mood(both),
    ]
    return [*faults, *credit_faults(both), *label_faults(both)]
