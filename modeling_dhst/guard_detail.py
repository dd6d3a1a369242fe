"""Find the detail that a rewrite took from the summary, and check that it stands in its place.

`summary_ties.py` says which details there are. Any other word of the summary is a fault.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .guard_attribution import leading_credit, trailing_credit
from .summary_phrases import Tie
from .text_lexicon import ARTICLES, BE
from .text_stems import is_past
from .text_words import Alignment, Word

_UNSAID = ARTICLES | {".", "its", "their"}
_SAME = ({"is", "was"}, {"are", "were"}, {"after", "following"})


@dataclass(frozen=True)
class Detail:
    tie: Tie
    rest: str  # the rewrite without it
    offset: int  # where in `rest` it stood

    @property
    def is_fronted(self) -> bool:
        return self.offset == 0 < self.tie.place


def _says(word: Word, wanted: Word) -> bool:
    """Whether a word is the summary's. A past verb may be in the present, as in any headline."""
    if word.key == wanted.key or {word.key, wanted.key} in _SAME:
        return True
    is_present = not is_past(word.key) and not word.key.endswith("ing")
    return (
        wanted.label == "VP"
        and not wanted.key.endswith("ing")
        and is_present
        and word.matches(wanted)
    )


def find_details(ties: Sequence[Tie], rewrite: str, words: Sequence[Word]) -> Iterator[Detail]:
    """Each tied phrase that the rewrite has, with its link. Articles may come and go."""
    said = [word for word in words if word.key not in _UNSAID]
    keys = ["", *(word.key for word in said), ""]
    for tie in ties:
        phrase = [word for word in tie.phrase if word.key not in _UNSAID]
        for at in range(len(said) - len(phrase) + 1):
            if not all(map(_says, said[at:], phrase)):
                continue
            stop = at + len(phrase)
            before, after = keys[at], keys[stop + 1]
            opening_link = "as" if not tie.place and tie.link else "," if tie.may_open else None
            if not at and after == opening_link:
                yield Detail(tie, rewrite[said[stop].end :].strip(), 0)
            elif tie.precedes_noun:
                start = said[at].start
                yield Detail(
                    tie, rewrite[:start] + rewrite[said[stop - 1].end :].lstrip(". "), start
                )
            elif at > 1 - (not tie.link) and tie.link in (before, "") and tie.place:
                start = said[at - 1 - (bool(tie.link) or before == ",")].end
                for last in {stop - 1, stop - (after != ",")}:  # a comma may close it
                    yield Detail(tie, rewrite[:start] + rewrite[said[last].end :], start)


def is_in_place(detail: Detail, source: Sequence[Word], both: Alignment) -> bool:
    """Whether the headline's words keep their order, and their sides of the detail.

    `both` aligns the source, after its swaps, with the rewrite less the detail.
    """
    credit = {source[at].start for at in (*leading_credit(source), *trailing_credit(source))}
    kept = [(both.old[at], both.new[to]) for at, to in both.places.items()]
    kept = [(old, new) for old, new in kept if old.start not in credit]
    if (starts := [new.start for _, new in kept]) != sorted(starts):
        return False
    place = 0 if detail.is_fronted else detail.tie.place
    offset = source[place - 1].end if place else 0
    if any((old.start < offset) != (new.start < detail.offset) for old, new in kept):
        return False
    # No small word may come between, as "rises to 5 percent" would for "rises | 5 percent".
    left = [word for word in both.new if word.start < detail.offset and word.key not in ARTICLES]
    right = [word for word in both.new if word.start >= detail.offset]
    own = {word.key for word in source[max(place - 1, 0) : place + 1]}
    allowed = own | {"its"} if detail.tie.precedes_noun else own
    return all(w.is_content or w.key in allowed for w in left[-1:]) and all(
        w.is_content or w.key in {*own, *ARTICLES, *BE, ",", "will"} for w in right[:1]
    )
