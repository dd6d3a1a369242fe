"""Splits a shop's sentence into its frame and its content, with no word changed.

    Made with a lovely | rib fabric | , our | Rowena     | comes with | long sleeves | !
                         material             short name                feature

The content becomes input pairs, so a model learns the frame and never the facts. Content is typed
only where its frame would be true of any value of that type. The rest is a `phrase`, which no
product is given when a model writes.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby

from modeling_dhst.structures import QUOTES, chunks
from modeling_styled2t.listing_attributes import (
    BRAND,
    FEATURE,
    MATERIAL,
    NAME,
    NOUN,
    QUALITY,
    SELLING_POINT,
    SHORT_NAME,
    standard_name,
)
from modeling_styled2t.listing_names import head_noun
from modeling_styled2t.phrasebook import key_of
from modeling_styled2t.text_lexicon import MATERIALS, words
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import BENEFIT, USE, Pair, is_maker, title_of
from tonewright_io.descriptions.mining import stated_fact
from tonewright_io.descriptions.sentences import is_direction

from .neutral_words import DETERMINERS, PRAISE

PHRASE = "phrase"
NAMING = (NAME, SHORT_NAME, NOUN)

_CLAUSE_END = frozenset(", ; : . ! ? — – - -- ... ( ) but so".split())
_INSIDE_A_PHRASE = frozenset("at on in of along through down around across".split())
_LINKING = re.compile(r"is|are|has|have|comes?|features?|offers?|boasts?|includes?")
_OWNS = re.compile(
    r"(?:\b(?:has|have|featur\w+|boast\w+|includ\w+|offers?|its|(?:comes?|complete|finished) with)"
    r"|^with)$"
)
_MADE_OF = re.compile(r"\b(?:made|crafted|constructed)(?: with| from| of| in)$")


@dataclass(frozen=True)
class Slot:
    attribute: str
    value: str


Frame = tuple[str | Slot, ...]  # a sentence, as its own words and its content in turn


def text_of(frame: Frame) -> str:
    return "".join(part.value if isinstance(part, Slot) else part for part in frame)


def pairs_of(frame: Frame) -> list[Pair]:
    return [(part.attribute, part.value) for part in frame if isinstance(part, Slot)]


@dataclass
class _Token:
    word: str  # in lower case
    start: int
    end: int
    chunk: int
    label: str
    is_content: bool
    attribute: str = ""  # once it is in a slot
    slot: int = -1  # that slot's first token


def _agrees(subject: _Token, verb: _Token) -> bool:
    """The chunker takes many nouns for verbs, as the last word of "a button fly"."""
    is_finite = verb.label == "VP" and not verb.word.endswith("ing")
    return is_finite and subject.word.endswith("s") != verb.word.endswith("s")


class _Sentence:
    def __init__(self, text: str, pairs: Sequence[Pair], neutral: Collection[str]) -> None:
        self.text, self.pairs, self.tokens = text, pairs, list[_Token]()
        plain, end = text.translate(QUOTES), 0
        for number, chunk in enumerate(chunks(text)):
            for word in chunk.words:
                start = plain.index(word, end)
                end, lower = start + len(word), word.lower()
                is_content = lower not in neutral and bool(re.search(r"[\w$£€%]", word))
                self.tokens.append(_Token(lower, start, end, number, chunk.label, is_content))

    def frame(self) -> Frame:
        self._join_adjectives()
        self._mark_facts()
        self._mark_names()
        for at, token in enumerate(self.tokens):
            if not token.attribute:
                self._mark_content(at)
        parts, done = list[str | Slot](), 0
        for _, group in groupby((t for t in self.tokens if t.attribute), lambda t: t.slot):
            own = list(group)
            start, end = own[0].start, own[-1].end
            parts += [self.text[done:start], Slot(own[0].attribute, self.text[start:end])]
            done = end
        return tuple(filter(None, [*parts, self.text[done:]]))

    def _join_adjectives(self) -> None:
        """The comma of "a soft, stretchy satin" ends no phrase."""
        padded = [None, *self.tokens]
        for before, word, comma, after in zip(
            padded, *(self.tokens[n:] for n in range(3)), strict=False
        ):
            is_alone = not before or not before.is_content or before.word == ","
            is_adjective = word.is_content and is_alone and not word.word.endswith("s")
            is_adjective &= not self._is_capitalised(after)
            if is_adjective and comma.word == "," and after.is_content:
                comma.word, comma.is_content, old = "", True, after.chunk
                for token in (word, comma, *(t for t in self.tokens if t.chunk == old)):
                    token.chunk, token.label = word.chunk, "NP"

    def _mark(self, first: int, stop: int, attribute: str) -> None:
        for token in self.tokens[first:stop]:
            token.attribute, token.slot = attribute, first

    def _value(self, first: int, stop: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[stop - 1].end]

    def _mark_value(self, attribute: str, value: str) -> None:
        for start, end in occurrences(self.text, value)[:1]:
            inside = [at for at, t in enumerate(self.tokens) if t.start < end and start < t.end]
            if inside and not any(self.tokens[at].attribute for at in inside):
                self._mark(inside[0], inside[-1] + 1, attribute)

    def _mark_facts(self) -> None:
        self._mark_value(NAME, title_of(self.pairs).rstrip("."))
        if fact := stated_fact(self.text):
            self._mark_value(standard_name(fact[0]), fact[1])
            for token in self.tokens:  # its label
                token.is_content &= token.word not in words(fact[0])
        for attribute, value in self.pairs:
            if is_maker(attribute):
                self._mark_value(standard_name(attribute), value)

    def _mark_names(self) -> None:
        """The product under another name than its title: "our Rowena", or "this wrap dress"."""
        title = title_of(self.pairs)
        first, noun = title.lower().split()[:1], key_of(head_noun(title))
        for at, token in enumerate(self.tokens):
            stop = at
            while stop < len(self.tokens) and self._is_capitalised(self.tokens[stop]):
                stop += 1
            if [token.word] == first and stop - at > 1:
                self._mark(at, stop, NAME)
        for _, group in groupby(enumerate(self.tokens), lambda item: item[1].chunk):
            chunk = [(at, t) for at, t in group if t.label == "NP"]
            own = [(at, t) for at, t in chunk if t.is_content or key_of(t.word) == noun]
            if not own or any(t.attribute for _, t in chunk):
                continue
            (start, opening), (last, closing) = own[0], own[-1]
            is_ours = chunk[0][1].word in ("this", "these", "our", "the")
            is_proper = [opening.word] == first and self._is_capitalised(opening)
            if noun and key_of(closing.word) == noun and (is_ours or is_proper):
                self._mark(start, last + 1, NOUN if start == last else NAME)
            elif is_proper and start == last and len(title.split()) > 1:
                self._mark(start, last + 1, SHORT_NAME)

    def _is_capitalised(self, token: _Token) -> bool:
        return not token.attribute and token.is_content and self.text[token.start].isupper()

    def _lead(self, at: int) -> tuple[str, _Token | None]:
        """The frame's words before a token, less determiners and praise, and the slot before."""
        first = at
        while first and not self.tokens[first - 1].attribute:
            first -= 1
        lead = [t.word for t in self.tokens[first:at]]
        kept = [
            w for w in lead if w not in PRAISE and (w not in DETERMINERS or w in ("its", "that"))
        ]
        return " ".join(kept), self.tokens[first - 1] if first else None

    def _clause_end(self, at: int) -> int:
        """Where the clause that holds this token ends, or names the product."""
        stop = at + 1
        while stop < len(self.tokens):
            if self.tokens[stop].attribute or self.tokens[stop].word in _CLAUSE_END:
                break
            stop += 1
        while stop < len(self.tokens) and self.tokens[stop].attribute and stop - 1 > at:
            if self.tokens[stop - 1].is_content:
                break
            stop -= 1
        return stop

    def _phrase_end(self, at: int) -> int:
        """Where a noun phrase ends, with what is attached to it: "ruffles at the hem"."""
        limit, stop = self._clause_end(at), at + 1
        while stop < limit:
            token, previous = self.tokens[stop], self.tokens[stop - 1]
            attached = token.word in _INSIDE_A_PHRASE and stop + 1 < limit
            is_noun = token.is_content and not _agrees(previous, token)
            follows = is_noun or previous.word in _INSIDE_A_PHRASE
            if not (token.chunk == previous.chunk or attached or follows):
                break
            stop += 1
        return stop

    def _mark_content(self, at: int) -> None:
        token, (lead, before) = self.tokens[at], self._lead(at)
        previous, stop = before.attribute if before else "", self._clause_end(at)
        ends_clause = stop == len(self.tokens) or self.tokens[stop].word in _CLAUSE_END
        has_content = any(t.is_content for t in self.tokens[at:stop])
        is_verb = token.label == "VP" and not re.search(r"^to$|^'|ed$|ing$", token.word)
        is_verb &= ends_clause
        if is_verb and has_content and previous == FEATURE and lead in ("", "that", ", which"):
            return self._mark(at, stop, BENEFIT + self._subject(before).lower())
        of_the_product = lead in ("it", "they") or (previous in NAMING and lead in ("", "that"))
        if is_verb and has_content and of_the_product and not _LINKING.fullmatch(token.word):
            is_finite = token.word.endswith("s") or lead == "they"
            return self._mark(at, stop, SELLING_POINT if is_finite else PHRASE)
        if at and self.tokens[at - 1].word == "for" and has_content:
            is_purpose = lead == "for" and previous not in (*NAMING, BRAND, "")
            is_purpose &= not is_direction(self.text) and self.tokens[0].word != "pair"
            return self._mark(at, stop, PHRASE if is_purpose else USE)  # "darts for a close fit"
        if not token.is_content:
            return None
        if token.label not in ("NP", "ADJP"):
            before_use = (n for n in range(at + 1, stop) if self.tokens[n].word == "for")
            return self._mark(at, next(before_use, stop), PHRASE)
        stop = self._phrase_end(at)
        return self._mark(at, stop, self._attribute(at, stop, lead, previous))

    def _subject(self, last: _Token | None) -> str:
        return self._value(last.slot, self.tokens.index(last) + 1) if last else ""

    def _attribute(self, at: int, stop: int, lead: str, previous: str) -> str:
        """What a noun or adjective phrase is to the product, by the words before it."""
        value = self._value(at, stop)
        for attribute, own in self.pairs:
            if key_of(own) == key_of(value):
                return standard_name(attribute)
        if _MADE_OF.search(lead) and {*MATERIALS, "fabric"}.intersection(words(value)):
            return MATERIAL
        if self.tokens[at].label == "ADJP":
            is_plain = re.fullmatch(r"(?:it |they )?(?:is|are|'s)", lead) and stop - at <= 2
            return QUALITY if is_plain and previous in ("", *NAMING) else PHRASE
        listed = previous == FEATURE and lead in (",", "and", ", and", "with")
        is_named = any(token.attribute in NAMING for token in self.tokens)
        opens = not (lead or previous or is_named or is_direction(self.text))
        owned = bool(_OWNS.search(lead))
        if lead == "with":  # not in "Pair our Rowena with jeans"
            earlier = {token.attribute for token in self.tokens[:at]}
            owned = earlier <= {"", *NAMING} and not is_direction(self.text)
        return FEATURE if listed or opens or owned else PHRASE


def frame_of(sentence: str, pairs: Sequence[Pair], neutral: Collection[str]) -> Frame:
    """`pairs` are the product's columns, and `neutral` the words that may stay in the frame."""
    return _Sentence(sentence, pairs, neutral).frame()
