"""Find a rewrite's word substitutions (swaps) and apply them to its source, so that both align."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from .text_stems import bases
from .text_swaps import ABBREVIATIONS, EVERYDAY, NOUNS, SHORTER, VERBS
from .text_words import Alignment, Word, read_words


@dataclass(frozen=True)
class Swap:
    old: tuple[str, ...]
    new: tuple[str, ...]
    label: str | None  # the chunk type in which the swap is valid; None for any


def _keys(phrase: str) -> tuple[str, ...]:
    return tuple(word.key for word in read_words(phrase, lambda words: ["O"] * len(words)))


@cache
def _swaps_by_first_word() -> dict[str, list[Swap]]:
    anywhere = ";".join([EVERYDAY, ABBREVIATIONS, SHORTER])
    swaps = defaultdict(list)
    for label, table in (("VP", VERBS), ("NP", NOUNS), (None, anywhere)):
        for entry in table.split(";"):
            first, others = entry.replace("=", ">").split(">")
            for old, new in ((_keys(first), _keys(other)) for other in others.split(",")):
                swaps[old[0]].append(Swap(old, new, label))
                if "=" in entry:
                    swaps[new[0]].append(Swap(new, old, label))
    return dict(swaps)


def _reads(words: Sequence[Word], at: int, keys: Sequence[str]) -> bool:
    span = words[at : at + len(keys)]
    return len(span) == len(keys) and all(
        key in bases(word.key) or word.key == f"{key}s"
        for word, key in zip(span, keys, strict=True)
    )


def _possible_swaps(both: Alignment) -> Iterator[tuple[range, range]]:
    """Spans of the source that lost a word, each with the rewrite's span that replaces it."""
    kept = set(both.places.values())
    for at, word in enumerate(both.old):
        forms = sorted({*bases(word.key), word.key.removesuffix("s")})
        swaps = [swap for form in forms for swap in _swaps_by_first_word().get(form, ())]
        for swap in sorted(swaps, key=lambda swap: -len(swap.old) - len(swap.new)):
            old = range(at, at + len(swap.old))
            if not _reads(both.old, at, swap.old):
                continue
            if all(i in both.places or not both.old[i].is_content for i in old):
                continue
            free = kept - {both.places.get(i) for i in old}
            for place in range(len(both.new)):
                new = range(place, place + len(swap.new))
                # The chunker often misses a rare verb such as "inks", but not its replacement.
                fits = swap.label in (None, word.label) or (
                    at and swap.label == both.new[place].label
                )
                if fits and _reads(both.new, place, swap.new) and free.isdisjoint(new):
                    yield old, new


def with_swaps(both: Alignment) -> Alignment:
    """The alignment after applying the rewrite's swaps to the source."""
    count = 0
    while count < len(both.old) and (found := next(_possible_swaps(both), None)):
        old, new = found
        first = both.old[old[0]]  # its text stays, as it shows the source's tense
        swapped = [replace(first, key=both.new[at].key, swapped=True) for at in new]
        words = [*both.old[: old.start], *swapped, *both.old[old.stop :]]
        both, count = Alignment.of(words, both.new), count + 1
    return both
