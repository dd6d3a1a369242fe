"""The phrasebook: what each kind of product is for, and what its materials and parts do.

It is a CSV file that a shop can read and extend. docs/phrasebook.md describes the columns.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from copy import copy
from dataclasses import astuple, dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from .text_pairs import Pair, attribute_name, is_kind

COLUMNS = ("entry", "family", "match", "subject", "phrase")
BENEFITS = ("benefit", "material", "feature", "ingredient")
BUILT_IN = "built-in"
OF_A_KIND = ("use", "selling point")
STANDING, CAPITALS, EVERY_TYPE = "standing", "capitals", "*"
_ENTRIES = (*OF_A_KIND, *BENEFITS, STANDING, CAPITALS, "unusual", "ban", "term")
_MARKED = re.compile(r"^(?:\[([^\]]*)\] ?)?(.*)")

Key = tuple[str, ...]


@dataclass(frozen=True)
class Row:
    """One line of the file."""

    entry: str
    family: str
    match: str
    subject: str
    phrase: str


@dataclass(frozen=True)
class Entry:
    """A row, under one of its keys."""

    entry: str
    families: frozenset[str]  # empty for every family
    wording: str  # the key as typed
    first: Key  # the row's first key
    subject: str
    phrases: tuple[str, ...]
    source: str
    in_titles: bool  # not marked `!`: in a title, the key is not just a colour or a name

    def holds_in(self, families: Set[str]) -> bool:
        return not self.families or not self.families.isdisjoint(families)

    def is_row_of(self, other: "Entry") -> bool:
        """Whether both are names of one thing."""
        return (self.first, self.families) == (other.first, other.families)


@lru_cache(maxsize=16384)
def _singular(word: str) -> str:
    if len(word) < 4 or word.endswith(("ss", "us")) or word in _PLURAL_NOUNS:
        return word
    return re.sub(r"(?:ies|ie|ey)$", "y", re.sub(r"(?<=[sxzh])es?$|(?<!ie)s$", "", word))


# Their singular is another thing, or an adjective.
_PLURAL_NOUNS = frozenset("glasses shorts tights flats briefs shades".split())


def key_of(text: str) -> Key:
    """Words without case, accents, hyphens or plurals: "T-Shirts" gives ("t", "shirt")."""
    plain = re.sub(r"[®™]|['’]s\b|['’]", "", text.lower())
    if not plain.isascii():
        plain = "".join(
            c for c in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(c)
        )
    return tuple(map(_singular, re.findall(r"[^\W_]+", plain.replace("&", " and "))))


@lru_cache(maxsize=16)
def _key(match: str) -> Key:
    """A row's key. A star stands for goods of no known kind: "*", or "* red wine" in one aisle."""
    return (EVERY_TYPE,) * match.startswith(EVERY_TYPE) + key_of(match)


def type_of(pairs: Sequence[Pair]) -> str:
    """The shop's own type or category for the product, by which standing text is matched."""
    return next((value.replace(";", ",") for name, value in reversed(pairs) if is_kind(name)), "")


def checked_rows(records: Iterable[Mapping[str, Any]], name: str) -> list[Row]:
    """Rows from a table's records. A ValueError names the row that is wrong, and the fix."""
    rows = []
    for number, record in enumerate(records, 2):
        cells = {str(k).strip().lower(): " ".join(str(v or "").split()) for k, v in record.items()}
        if "entry" not in cells:
            raise ValueError(f"{name} needs the header {','.join(COLUMNS)} on its first line.")
        if cells.get("none"):  # csv's key for cells past the header
            raise ValueError(f"{name}, row {number}: too many cells. Put the phrase in quotes.")
        row = Row(*(cells.get(column, "") for column in COLUMNS))
        row = replace(row, entry=row.entry.lower(), family=row.family.lower())
        if not any(vars(row).values()):
            continue
        if row.entry not in _ENTRIES:
            raise ValueError(
                f"{name}, row {number}: entry is one of {', '.join(_ENTRIES)}, not {row.entry!r}."
            )
        if not (row.match or (row.entry in ("ban", STANDING) and row.phrase)):
            raise ValueError(f"{name}, row {number}: match is empty. Give the words to look for.")
        rows.append(row)
    return rows


def read_rows(path: str | Path) -> list[Row]:
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8. Save it as CSV UTF-8.") from error
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return checked_rows(csv.DictReader(io.StringIO(text), delimiter=delimiter), str(path))


class Phrasebook:
    """Entries by key. A shop's rows are laid over ours with `extended`."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows: list[Row] = []
        self.uses: dict[Key, list[Entry]] = {}
        self.kinds_with: dict[str, list[Key]] = {}  # the built-in kinds, by each of their words
        self.points: dict[Key, list[Entry]] = {}
        self.benefits: dict[Key, list[Entry]] = {}
        self.unusual: dict[Key, list[Entry]] = {}
        self._standing: list[tuple[Row, str]] = []  # each with its source
        self._banned: list[Key] = []
        self._terms: dict[str, str] = {}
        self._in_capitals: set[Key] = set()
        self._add(rows, BUILT_IN)

    def _add(self, rows: Iterable[Row], source: str) -> None:
        tables = {"use": self.uses, "selling point": self.points, "unusual": self.unusual}
        for row in rows:
            self.rows.append(row)
            keys = [key.strip() for key in row.match.split(";") if _key(key)]
            phrases = tuple(filter(None, (p.strip(" .") for p in row.phrase.split(" / "))))
            if row.entry == "ban":
                self._banned += filter(None, map(key_of, [*phrases, *keys]))
                continue
            if row.entry == STANDING:
                self._standing.append((row, source))
                continue
            if row.entry == CAPITALS:
                self._in_capitals |= set(map(_key, keys))
                continue
            if row.entry == "term":
                self._terms |= {key.lower(): row.phrase for key in keys}
                continue
            table, families = tables.get(row.entry, self.benefits), frozenset(row.family.split())
            for key in keys:
                wording, words = key.lstrip("!"), _key(key)
                subject = row.subject or wording.lstrip("* ").lower() or "the shop"
                entry = Entry(
                    row.entry,
                    families,
                    wording,
                    _key(keys[0]),
                    subject,
                    phrases,
                    source,
                    key[0] != "!",
                )
                old = table.get(words, [])
                table[words] = [*old, entry] if source == BUILT_IN else [entry, *old]
                if (
                    table is self.uses
                    and source == BUILT_IN
                    and not old
                    and EVERY_TYPE not in words
                ):
                    for word in dict.fromkeys(words):
                        self.kinds_with.setdefault(word, []).append(words)

    def extended(self, rows: Iterable[Row], source: str) -> "Phrasebook":
        """A copy in which these rows outrank the others of their keys."""
        book = Phrasebook()
        for name, value in vars(self).items():
            setattr(book, name, copy(value))
        book._add(rows, source)
        return book

    def general_use(self, aisle: str) -> Entry | None:
        """For a product of no known kind. A shop's own comes before that of our aisle."""
        found = [*self.uses.get(_key(f"* {aisle}"), ()), *self.uses.get(_key("*"), ())]
        return min(found, key=lambda entry: entry.source == BUILT_IN, default=None)

    def point_of(self, use: Entry, families: Set[str]) -> Entry | None:
        """A kind's selling point, under any of its names. A shop that removes our use removes our
        point with it."""
        key = _key(use.wording)
        rows = [use, *(entry for entry in self.uses.get(key, ()) if entry.holds_in(families))]
        points = (
            e for name in (key, *(row.first for row in rows)) for e in self.points.get(name, ())
        )
        point = next((entry for entry in points if entry.holds_in(families)), None)
        removed = not use.phrases and use.source != BUILT_IN
        return None if point and removed and point.source == BUILT_IN else point

    def in_own_terms(self, text: str) -> str:
        for word, term in self._terms.items():
            text = re.sub(rf"(?i)\b{re.escape(word)}\b", term.replace("\\", r"\\"), text)
        return text

    def as_label(self, label: str) -> str:
        """A detail's label, in capitals if the shop sets it so."""
        return (
            label if self._in_capitals.isdisjoint([(EVERY_TYPE,), key_of(label)]) else label.upper()
        )

    def _is_banned(self, phrase: str) -> bool:
        spaced = f" {' '.join(key_of(phrase))} "
        return any(f" {' '.join(banned)} " in spaced for banned in self._banned)

    def wordings(self, entry: Entry, voice: str = "") -> list[str]:
        """The entry's phrases in the shop's terms, without the banned ones.

        Those marked for the voice, as "[luxury] slow evenings" is, replace the unmarked ones.
        """
        by_voice: dict[str, list[str]] = {}
        for marked in entry.phrases:
            mark, phrase = _MARKED.findall(marked)[0]
            own = self.in_own_terms(phrase)
            if phrase and not any(map(self._is_banned, (phrase, own))):
                by_voice.setdefault(mark, []).append(own)
        return by_voice.get(voice) or by_voice.get("", [])

    def standing_text(self, pairs: Sequence[Pair]) -> dict[str, str]:
        """The shop's fixed sentences for a product of this type, each with its source.

        A product's own fact outranks a sentence on the same `subject`, such as care.
        """
        own, attributes = key_of(type_of(pairs)), {attribute_name(name) for name, _ in pairs}
        return {
            row.phrase: source
            for row, source in self._standing
            if row.match == EVERY_TYPE or (own and own in map(key_of, row.match.split(";")))
            if row.phrase and row.subject not in attributes and not self._is_banned(row.phrase)
        }

    def save(self, path: str | Path) -> None:
        write_rows(self.rows, path)


def write_rows(rows: Iterable[Row], path: str | Path) -> None:
    with Path(path).open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows([COLUMNS, *map(astuple, rows)])
