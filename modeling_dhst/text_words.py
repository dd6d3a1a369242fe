"""A headline as the guard reads it: normalised words, each with its chunk and clause."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from .structures import QUOTES, Tagger, chunks
from .text_lexicon import FUNCTION_WORDS, NUMBER_WORDS, POSSIBLE
from .text_stems import bases

_PIECE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:[&.'][^\W\d_]+)*[+#]*|[^\w\s-]")
_CLAUSE_ENDS = frozenset({":", "?", "!", ";", ",", "-", "--", "–", "—", "."})
_SIGNS = frozenset("$€£¥₹%")
_SPELLINGS = {"n't": "not", "wo": "will", "ca": "can", "'ll": "will", "'re": "are", "'ve": "have"}
_SPELLINGS |= {"'m": "am", "'d": "would", "'s": "'s"}
_MAGNITUDES = {"mln": "million", "mn": "million", "bln": "billion", "bn": "billion", "&": "and"}
_MAGNITUDES |= {"trln": "trillion", "pct": "percent", "%": "percent"}


@dataclass(frozen=True)
class Word:
    text: str
    key: str  # in lower case, with contractions and magnitudes spelt out
    label: str  # of its chunk
    chunk: int
    clause: int
    joined: bool  # part of the same token as the word before, like the 3 of GPT-3
    start: int  # character offsets in the text
    end: int
    swapped: bool = False  # `key` is the rewrite's word for `text`

    @property
    def is_number(self) -> bool:
        return self.key[0].isdigit()

    @property
    def is_amount(self) -> bool:
        return self.is_number or self.key in _SIGNS or self.key in NUMBER_WORDS

    @property
    def is_content(self) -> bool:
        """Whether a rewrite has to keep it. IT and WHO are not "it" and "who"."""
        if self.key in FUNCTION_WORDS:
            return self.text.isupper() and len(self.text) > 1 and self.text.lower() == self.key
        return self.key[0].isalnum() or self.key in _SIGNS

    def is_form_of(self, words: frozenset[str]) -> bool:
        return not bases(self.key).isdisjoint(words)

    def matches(self, other: "Word") -> bool:
        """The same word, perhaps in another form. May, might and could count as one."""
        if self.is_number or other.is_number:
            return self.key == other.key
        hedges = self.key in POSSIBLE and other.key in POSSIBLE and self.label != "NP"
        return hedges or other.is_form_of(bases(self.key))


@lru_cache(maxsize=64)  # a source and its summary are read for each of their candidates
def read_words(text: str, tagger: Tagger | None = None) -> Sequence[Word]:
    words: list[Word] = []
    clause, end, typed = 0, 0, text.translate(QUOTES)
    text = re.sub(r"(?i)\b(can)(not)\b", r"\1 \2", text)
    text = re.sub(r"(?<=\s)-(?=[^\W\d])", "- ", text)  # as in "… -sources"
    for number, chunk in enumerate(chunks(text, tagger)):
        for token in chunk.words:
            whole = token.lower() in _SPELLINGS or token in _CLAUSE_ENDS
            pieces = [token] if whole else _PIECE.findall(re.sub(r"(?<=\w)\.$", "", token))
            for place, piece in enumerate(pieces):
                key = _key(piece, words)
                start = max(typed.find(piece, end), end)
                end = start + len(piece) + ("." in piece[:-1] and token.endswith("."))  # U.S.
                words.append(Word(piece, key, chunk.label, number, clause, place > 0, start, end))
            clause += token in _CLAUSE_ENDS
    return tuple(words)


def without(words: Sequence[Word], places: Container[int]) -> list[Word]:
    """The words whose indices are not in `places`, with their clauses renumbered."""
    kept, clause = [], 0
    for word in (word for at, word in enumerate(words) if at not in places):
        kept.append(replace(word, clause=clause))
        clause += word.key in _CLAUSE_ENDS
    return kept


def _key(piece: str, earlier: Sequence[Word]) -> str:
    lower = piece.lower()
    if lower == "'" and earlier and earlier[-1].key.endswith("s"):
        opened = sum(word.key == "'" for word in earlier) % 2
        return "'" if opened else "'s"
    if lower in ("m", "b") and len(earlier) > 1 and earlier[-2].key in _SIGNS:
        return "million" if lower == "m" else "billion"  # as in "$4M"
    if lower[0].isdigit():
        return re.sub(r",(?=\d{3})", "", lower)
    return _SPELLINGS.get(lower) or _MAGNITUDES.get(lower) or lower.replace(".", "") or lower


@dataclass(frozen=True)
class Alignment:
    """A word alignment of a source (`old`) and its rewrite (`new`).

    `places` maps the index of each kept content word in `old` to its index in `new`.
    """

    old: Sequence[Word]
    new: Sequence[Word]
    places: dict[int, int]

    @classmethod
    def of(cls, old: Sequence[Word], new: Sequence[Word]) -> "Alignment":
        """Align greedily: exact matches first, with ties broken by shared neighbouring words."""

        def around(words: Sequence[Word], at: int) -> list[set[str]]:
            sides = (words[max(at - 2, 0) : at], words[at + 1 : at + 3])
            return [{word.key for word in side} for side in sides]

        def fit(i: int, j: int) -> tuple[bool, int]:
            shared = sum(len(a & b) for a, b in zip(around(old, i), around(new, j), strict=True))
            return old[i].key == new[j].key, shared

        pairs = [
            (i, j)
            for i, word in enumerate(old)
            for j, other in enumerate(new)
            if word.is_content and other.is_content and word.matches(other)
        ]
        places: dict[int, int] = {}
        for i, j in sorted(pairs, key=lambda pair: fit(*pair), reverse=True):
            if i not in places and j not in places.values():
                places[i] = j
        return cls(old, new, dict(sorted(places.items())))

    def origin(self, place: int | None) -> int | None:
        """The source index of the word at this index of the rewrite, or None."""
        return next((i for i, j in self.places.items() if j == place), None)

    def old_neighbour(self, at: int, step: int) -> int | None:
        """The next content word to the left (-1) or right (1), within the clause."""
        return _nearest(self.old, at, step, set(self.places))

    def new_neighbour(self, at: int, step: int) -> int | None:
        """Like `old_neighbour`, in the rewrite. Both `at` and the result are source indices."""
        return self.origin(_nearest(self.new, self.places[at], step, set(self.places.values())))


def _nearest(words: Sequence[Word], at: int, step: int, among: set[int]) -> int | None:
    place = at + step
    while 0 <= place < len(words) and words[place].clause == words[at].clause:
        if place in among:
            return place
        place += step
    return None
