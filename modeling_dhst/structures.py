"""A headline's words, its phrase chunks and its syntactic structure (section 3.2 of the paper)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from .chunker import CHUNK_LABELS, Chunker, normal_form

Tagger = Callable[[Sequence[str]], Sequence[str]]
LABELS: tuple[str, ...] = (*CHUNK_LABELS, "QP", "CD")

_QUESTION_WORDS = frozenset("who whom whose what which when where why how whether".split())
_NUMBER_WORDS = frozenset(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety".split()
)
QUOTES = str.maketrans("’‘ʼ“”„", "'''\"\"\"")
_LETTER = r"[\w\u0300-\u036f]"
_WORD = re.compile(
    rf"""
    (?:https?://|www\.)\S*[\w/]
    | (?:[a-z]\.){{2,}}(?:-{_LETTER}+)*(?!{_LETTER})                    # U.S., U.S.-made
    | (?:mrs?|ms|dr|st|jr|sr|vs|inc|corp|co|ltd|gov|sen|rep|prof|etc)\.(?!{_LETTER})
    | no\.(?=\ ?\d)
    | (?<![\w.])'(?:s|re|ve|ll|d|m|\d\ds?)(?!{_LETTER}|[-'])           # a clitic set apart, '90s
    | (?<=\.)'s(?!{_LETTER})
    | (?:(?<!\S)[.@\#](?=[a-z])|(?<![\w.])\.(?=\d))?{_LETTER}+          # .NET, @name, .5
      (?:(?:[-‑&/.'@]|(?<=\d)[,:](?=\d)){_LETTER}+)*                    # GPT-3, AT&T, 1,000
      (?:(?:\+\+?|\#)(?!{_LETTER})|\+\+\d*)?                            # C++, C#
    | \.{{2,}} | -{{2,}} | \S
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CLITIC = re.compile(r"(?<=.)(n't|'(?:s|re|ve|ll|d|m))(?=$|'(?:ve|ll)$)", re.IGNORECASE)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")


@dataclass(frozen=True)
class Chunk:
    """A phrase, or with the label "O" a word outside any phrase."""

    label: str
    words: tuple[str, ...]


def split_words(text: str) -> list[str]:
    """Split as CoNLL-2000 does: punctuation, "$", "%", "'s" and "n't" stand alone."""
    found = _WORD.findall(_INVISIBLE.sub("", text).translate(QUOTES))
    return [part for word in found for part in _CLITIC.split(word) if part]


def chunks(text: str, tagger: Tagger | None = None) -> list[Chunk]:
    """The text's chunks in order. `tagger` maps words to BIO or BIOES tags."""
    words = split_words(text)
    if not words:
        return []
    tags = (Chunker.load() if tagger is None else tagger)(words)
    if len(tags) != len(words):
        raise ValueError(f"The tagger gave {len(tags)} tags for {len(words)} words: {words}.")
    groups: list[tuple[str, list[str]]] = []
    unfinished = None
    for word, tag in zip(words, tags, strict=True):
        edge, label = _read_tag(tag)
        if edge in "IE" and label == unfinished:
            groups[-1][1].append(word)
        else:
            groups.append((label, [word]))
        unfinished = label if edge in "BI" else None
    return [Chunk(label, tuple(members)) for label, members in groups]


def structure(text: str, tagger: Tagger | None = None) -> str:
    """The chunk labels with equal neighbours merged, such as "QP VP NP"; "" if there are none.

    A leading question word is QP and a leading number is CD; the rest of its chunk keeps its label.
    """
    found = chunks(text, tagger)
    words = [word for chunk in found for word in chunk.words]
    labels = [chunk.label for chunk in found for _ in chunk.words]
    if set(labels) <= {"O"}:
        return ""
    first = next((place for place, word in enumerate(words) if not _is_opener(word)), 0)
    if leading := _leading_label(words[first]):
        labels[: first + 1] = [leading]
    return " ".join(label for label, _ in groupby(label for label in labels if label != "O"))


def _read_tag(tag: str) -> tuple[str, str]:
    if tag == "O":
        return "O", "O"
    edge, _, label = str(tag).partition("-")
    if edge not in ("B", "I", "E", "S") or label not in LABELS:
        raise ValueError(
            f"The tagger gave {tag!r}. A tag is O, or B-, I-, E- or S- before one of "
            f"{', '.join(LABELS)}."
        )
    return edge, label


def _is_opener(word: str) -> bool:
    return normal_form(word) in ('"', "'", "(", "-", "...", "*", "«")


def _leading_label(word: str) -> str | None:
    word = normal_form(word)
    if word in _QUESTION_WORDS:
        return "QP"
    is_number = re.fullmatch(r"0[0,.]*\+?", word) or set(word.split("-")) <= _NUMBER_WORDS
    return "CD" if is_number else None
