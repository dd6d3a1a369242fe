"""An editor's reading of one rewrite: what rules it out, and how much there is to like."""

from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass
from itertools import pairwise

from .guard_facts import fact_faults
from .guard_faults import Fault, Kind
from .guard_grammar import grammar_faults
from .ranking_features import signs
from .structures import Tagger
from .text_lexicon import ARTICLES, BE, GRAVE, NUMBER_WORDS, PLAYFUL, TIMES
from .text_words import Alignment, read_words

_DANGLING = ARTICLES | {"and", "as", "of", "its", "their", "that", ":", ",", "-"}
_SUBORDINATORS = frozenset({"as", "after", "before", "when", "while", "because"})


@dataclass(frozen=True)
class Review:
    """`faults` rule a rewrite out. `signs` are for the ranking."""

    faults: list[Fault]
    signs: dict[str, float]


def _form_faults(both: Alignment) -> Iterator[Fault]:
    old, new = ([w.key for w in words if w.key[0].isalnum()] for words in (both.old, both.new))
    if new == old:
        yield Fault(Kind.UNCHANGED)
    elif any(new[:at] + new[at + 1 :] == old for at in range(len(new))):
        yield Fault(Kind.ONE_WORD)
    elif any(new[at : at + len(old)] == old for at in range(len(new))):
        yield Fault(Kind.FRAME)
    if both.new and both.new[-1].key in _DANGLING:
        yield Fault(Kind.UNFINISHED)
    if new[:1] != old[:1] and new[:1] in (["and"], ["but"], ["or"]):
        yield Fault(Kind.MID_SENTENCE)
    if _lacks_main_clause(both):
        yield Fault(Kind.NO_MAIN_CLAUSE)
    if ("an", "own") in pairwise(new):
        yield Fault(Kind.ARTICLE)
    if any(word.is_form_of(GRAVE) for word in both.old):
        added = {word.key for word in both.new} - {word.key for word in both.old}
        if added & PLAYFUL:
            yield Fault(Kind.PLAYFUL)
    if not _answer_fits(both):
        yield Fault(Kind.UNANSWERED)


def _lacks_main_clause(both: Alignment) -> bool:
    """As in "When Fen Raises the Price" and "Why Fen to Buy a Mill"."""
    old, new = ([word.key for word in words] for words in (both.old, both.new))
    if not old or not new or new[0] == old[0]:
        return False
    if new[0] in _SUBORDINATORS:
        return all(word.clause == 0 for word in both.new) and "?" not in new
    verb = next((at for at, word in enumerate(both.old) if word.label == "VP"), 0)
    if new[0] not in ("why", "how") or not verb or old[verb] != "to":
        return False
    return (old[verb - 1], "to") in pairwise(new) and {"will", *BE}.isdisjoint(new)


def _answer_fits(both: Alignment) -> bool:
    keys = [word.key for word in both.new]
    if "?" not in keys[:-1] or any(word.key == "?" for word in both.old):
        return True
    answer = both.new[keys.index("?") + 1 :]
    counts = any(word.is_number or word.key in NUMBER_WORDS for word in answer)
    if keys[0] == "how" and keys[1] in ("much", "many", "long", "far"):
        return counts
    return keys[0] != "when" or counts or any(word.is_form_of(TIMES) for word in answer)


def review(
    source: str,
    rewrite: str,
    names: Collection[str],
    frames: Collection[str] = (),
    tagger: Tagger | None = None,
    vocabulary: Container[str] = (),
) -> Review:
    both = Alignment.of(read_words(source, tagger), read_words(rewrite, tagger))
    facts = fact_faults(source, rewrite, both, names, frames)
    form = [*_form_faults(both), *grammar_faults(both, vocabulary)]
    return Review([*facts, *form], signs(both, names))
