"""Headline casing. Words with capitals inside, such as iPhone and NASA, keep their spelling."""

import re
from collections.abc import Mapping

from .text_lexicon import FUNCTION_WORDS, SMALL_WORDS
from .text_stems import bases

_WORD = re.compile(r"(?<![\w'’])\w+(?:['’.&]\w+)*|(?<=['‘])(?<!\w['‘])\w+(?:['’.&]\w+)*")
_OPENS = re.compile(r"(?:^|[:?!;]\s|\w\w\.\s|\s[-–—]\s?)['‘\"“(]*$")
_POSSESSIVE = re.compile(r"['’][sS]$")
_LETTERED = re.compile(r"(?i)\b(?:series|class|type|vitamin|hepatitis|group|grade) $")
_HANDLES = ("@", "#", "/", ".", "*", "$")  # what follows one of these keeps its spelling
_NAME_PART = 3  # after a name, a word is part of it unless it is this much commoner in lower case


class Casing:
    """Recases headlines.

    Args:
        ranks: A tokenizer's vocabulary. BART's ids go by frequency, so they tell whether a word
            is usually written with a capital.
    """

    def __init__(self, ranks: Mapping[str, int]) -> None:
        self.ranks = {piece[1:]: id_ for piece, id_ in ranks.items() if piece.startswith("Ġ")}

    def _rank(self, word: str) -> float:
        return self.ranks.get(word, float("inf"))

    def _is_ordinary(self, word: str, margin: float = 1) -> bool:
        lower = word.lower()
        if word in self.ranks or lower in self.ranks:
            return self._rank(lower) * margin < self._rank(word)
        return margin == 1 and any(
            self._rank(base) < self._rank(base.capitalize()) for base in bases(lower)
        )

    def _unshouted(self, text: str) -> str:
        """In an all-capitals headline, only the usual acronyms keep theirs."""
        if not text.isupper() or len(text.split()) < 3:
            return text

        def quiet(match: re.Match[str]) -> str:
            word = match.group()
            usual = min(self._rank(word.lower()), self._rank(word.capitalize()))
            short = len(word) <= 3 and usual == float("inf")
            kept = self._rank(word) < usual or short or word == "US" or re.search(r"[\d.]", word)
            return word if kept else word.capitalize()

        return _WORD.sub(quiet, text)

    def title(self, text: str) -> str:
        text = self._unshouted(text)

        def cased(match: re.Match[str]) -> str:
            word = _POSSESSIVE.sub(lambda ending: ending.group().lower(), match.group())
            before, after = text[: match.start()], text[match.end() :]
            if word in ("s", "S") and re.search(r"[^\w\s]['’]$", before):
                return "s"
            if word[1:] != word[1:].lower() or "." in word or before.endswith(_HANDLES):
                return word
            if word == "A" and (_LETTERED.search(before) or not re.match(r"\s+\S", after)):
                return word  # as in "Series A"
            inner = not _OPENS.search(before) and re.match(r"\.?[\s-]+\S", after)
            small = word.lower() in SMALL_WORDS and inner
            return word.lower() if small else word[0].upper() + word[1:]

        return _WORD.sub(cased, text)

    def names(self, source: str, summary: str = "") -> set[str]:
        """A story's names, in lower case. The summary's casing disambiguates Title Case words."""
        ordinary = {word for word in _WORD.findall(summary) if word.islower()}
        return (self._names(source) | self._names(summary)) - ordinary

    def _names(self, source: str) -> set[str]:
        """Find names by the text's capitals if they are informative, else by vocabulary rank."""
        source = self._unshouted(source)
        matches = list(_WORD.finditer(source))
        long = [m.group() for m in matches[1:] if m.group().lower() not in FUNCTION_WORDS]
        lower = sum(word.islower() and len(word) > 3 for word in long)
        capitals_tell = lower > 0 and lower * 4 >= len(long) and not source.islower()
        found: set[str] = set()
        end = -2  # of the last name
        for match in matches:
            word = _POSSESSIVE.sub("", match.group())
            if not word[0].isalpha() or (word.lower() in FUNCTION_WORDS and word[1:].islower()):
                continue
            if word[1:] != word[1:].lower():
                is_name = True
            elif capitals_tell and not _OPENS.search(source[: match.start()]):
                is_name = word[0].isupper()
            elif capitals_tell and re.match(r" [A-Z][a-z]", source[match.end() :]):
                is_name = not self._is_ordinary(word.capitalize(), _NAME_PART)
            else:
                follows = match.start() == end + 1 and word.capitalize() in self.ranks
                is_name = not self._is_ordinary(word.capitalize(), _NAME_PART if follows else 1)
            if is_name and word.lower() != "a":
                found.add(word.lower())
                end = match.start() + len(word)
        return found

    def running(self, text: str, source: str, summary: str = "") -> str:
        """Recase as in the middle of a sentence: only the source's names have capitals."""
        text, names = self.title(text), self.names(source, summary)

        def cased(match: re.Match[str]) -> str:
            word, before = match.group(), text[: match.start()]
            bare = _POSSESSIVE.sub("", word)
            fixed = word[1:] != word[1:].lower() or "." in word or before.endswith(_HANDLES)
            lettered = len(bare) == 1 and (bare != "A" or _LETTERED.search(before))
            return word if fixed or lettered or bare.lower() in names else word.lower()

        return _WORD.sub(cased, text)

    def sentence(self, text: str, source: str, summary: str = "") -> str:
        text, names = self.title(text), self.names(source, summary)

        def cased(match: re.Match[str]) -> str:
            word, before = match.group(), text[: match.start()]
            bare = _POSSESSIVE.sub("", word)
            kept = bare.lower() in names or word[1:] != word[1:].lower() or bare == "I"
            opens = _OPENS.search(before) and not re.search(r"[-–—;]\s?$", before)
            lettered = len(bare) == 1 and _LETTERED.search(before)
            return word if kept or opens or lettered else word.lower()

        return _WORD.sub(cased, text)
