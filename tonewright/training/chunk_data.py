"""Chunk-labelled sentences: CoNLL-2000, chunks derived from UD trees, and headlines."""

import gzip
import json
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from modeling_dhst.structures import split_words

_PREMODIFIERS = frozenset("det det:predet amod nummod compound nmod:poss nmod:desc".split())
_LABEL_OF_CLASS = {"ADJ": "ADJP", "ADV": "ADVP", "INTJ": "INTJ", "ADP": "PP", "SCONJ": "SBAR"}
_LABEL_OF_CLASS |= dict.fromkeys("NOUN PROPN PRON NUM DET SYM X".split(), "NP")
_LABEL_OF_CLASS |= dict.fromkeys(("VERB", "AUX"), "VP")
_BRACKETED = re.compile(r"\[([A-Z]+) ([^\]]+)\]|([^\s\[]+)")
_DROPPED_BEFORE_VERB = frozenset("is are was were".split())
_KEPT_VERBS = frozenset("be have do say will can let".split())
_KEPT_IN_PHRASES = frozenset(
    "i you he she it we they me him her us them there this that who what which how 's '".split()
)


@dataclass(frozen=True)
class Token:
    word: str
    pos: str  # the Penn tag, or "" where there is none
    tag: str
    lemma: str = ""


Sentence = list[Token]


@dataclass(frozen=True)
class _Node:
    word: str
    lemma: str
    kind: str
    pos: str
    head: int  # -1 for the root
    relation: str
    joined: bool  # no space follows


def _blocks(path: Path) -> Iterator[list[str]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return (block.split("\n") for block in data.decode("utf-8").strip().split("\n\n"))


def read_conll(path: Path) -> list[Sentence]:
    """A CoNLL-2000 file: word, part of speech and chunk tag on each line."""
    return [[Token(*line.split()) for line in block] for block in _blocks(path)]


def read_headlines(path: Path, split: str) -> list[Sentence]:
    """One split of the rows whose `chunks` read like "[NP Norvane] [VP to buy] [NP Pelt]"."""
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [
        [
            Token(word, "", f"{'I' if place else 'B'}-{label}" if label else "O")
            for label, inside, outside in _BRACKETED.findall(row["chunks"])
            for place, word in enumerate(split_words(inside or outside))
        ]
        for row in rows
        if row["split"] == split
    ]


def read_ud(path: Path) -> list[Sentence]:
    """A CoNLL-U file with its trees flattened to chunks; garbled sentences are left out."""
    sentences = []
    for block in _blocks(path):
        rows = [row for row in (line.split("\t") for line in block) if row[0].isdecimal()]
        nodes = [
            _Node(word, lemma, kind, pos, int(head) - 1, relation, "SpaceAfter=No" in misc)
            for _, word, lemma, kind, pos, _, head, relation, _, misc in rows
        ]
        if len(nodes) > 1 and not any(n.kind == "X" or n.pos in ("ADD", "NFP") for n in nodes):
            sentences.append(_join_hyphens(nodes, _derive_tags(nodes)))
    return sentences


def _joins_head_chunk(nodes: list[_Node], index: int) -> bool:
    """Whether a word belongs to the chunk of its head."""
    node, head = nodes[index], nodes[nodes[index].head]
    if node.head < 0 or any(n.pos == "POS" and n.head == index for n in nodes):
        return False
    if node.relation in ("flat", "fixed"):
        return True
    if index > node.head:
        if node.relation == "conj":
            return index < head.head and _joins_head_chunk(nodes, node.head)
        return node.relation in ("nummod", "compound")
    if node.relation == "advmod" and node.pos != "WRB" and node.lemma != "not":
        return head.kind in ("ADJ", "ADV", "NUM", "SYM") and node.head - index < 3
    return node.relation in _PREMODIFIERS or (node.pos == "WRB" and _is_degree_word(nodes, index))


def _is_degree_word(nodes: list[_Node], index: int) -> bool:
    return nodes[index].head == index + 1 and nodes[index + 1].kind in ("ADJ", "ADV")


def _chunk_head(nodes: list[_Node], index: int) -> int:
    """The word that heads this word's chunk. A possessive marker opens the next chunk."""
    if nodes[index].pos == "POS" and nodes[nodes[index].head].head > index:
        index = nodes[nodes[index].head].head
    while _joins_head_chunk(nodes, index):
        index = nodes[index].head
    return index


def _is_inverted(nodes: list[_Node], index: int) -> bool:
    """Whether this is an auxiliary before its subject, which CoNLL-2000 leaves outside chunks."""
    node = nodes[index]
    return node.kind == "AUX" and any(
        other.head == node.head and other.relation.startswith(("nsubj", "expl"))
        for other in nodes[index + 1 : max(node.head, 0)]
    )


def _label(nodes: list[_Node], index: int) -> str:
    node = nodes[index]
    if _is_inverted(nodes, index):
        return "O"
    if node.relation == "compound:prt":
        return "PRT"
    if node.pos == "WRB":
        return "ADVP"
    if node.relation == "case":
        return "PP"
    if node.relation == "mark":
        has_subject = any(n.head == node.head and "subj" in n.relation for n in nodes)
        gerund = nodes[node.head].pos == "VBG" and not has_subject
        return "VP" if node.pos == "TO" else "PP" if gerund else "SBAR"
    return _LABEL_OF_CLASS.get(node.kind, "O")


def _same_verb_group(nodes: list[_Node], left: int, right: int) -> bool:
    """Whether two verbs share a VP, as in "has not gone" and "plans to go"."""
    first, second = (
        nodes[i].head if nodes[i].relation in ("aux", "aux:pass", "cop", "mark") else i
        for i in (left, right)
    )
    return first == second or (nodes[second].head == first and nodes[second].relation == "xcomp")


def _derive_tags(nodes: list[_Node]) -> list[str]:
    heads = [_chunk_head(nodes, index) for index in range(len(nodes))]
    labels = [_label(nodes, owner) for owner in heads]
    for index in range(1, len(nodes) - 1):
        if labels[index] == "O" and heads[index - 1] == heads[index + 1]:
            heads[index], labels[index] = heads[index - 1], labels[index - 1]
    verbs = [index for index, label in enumerate(labels) if label == "VP"]
    for left, right in pairwise(verbs):
        only_adverbs = all(n.pos.startswith("RB") for n in nodes[left + 1 : right])
        if only_adverbs and _same_verb_group(nodes, left, right):
            heads[left : right + 1] = [heads[left]] * (right + 1 - left)
            labels[left : right + 1] = ["VP"] * (right + 1 - left)
    return [
        "O" if label == "O" else f"{'I' if i and heads[i - 1] == heads[i] else 'B'}-{label}"
        for i, label in enumerate(labels)
    ]


def _join_hyphens(nodes: list[_Node], tags: list[str]) -> Sentence:
    """UD splits "long-term" in three; CoNLL-2000 keeps it whole."""
    tokens: Sentence = []
    for index, (node, tag) in enumerate(zip(nodes, tags, strict=True)):
        before = nodes[index - 1]
        if index and before.joined and "HYPH" in (node.pos, before.pos):
            tokens[-1] = Token(tokens[-1].word + node.word, "", tokens[-1].tag)
        else:
            tokens.append(Token(node.word, node.pos, tag, node.lemma))
    return _repair_iob(tokens)


def _repair_iob(tokens: Sentence) -> Sentence:
    """Turn an I- tag that continues nothing into B-."""
    before = ["O", *(token.tag for token in tokens)]
    return [
        replace(token, tag="B" + token.tag[1:])
        if token.tag[0] == "I" and last[2:] != token.tag[2:]
        else token
        for last, token in zip(before, tokens, strict=False)
    ]


def _third_person(lemma: str) -> str:
    if lemma in ("be", "have"):
        return "is" if lemma == "be" else "has"
    if re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + "ies"
    return lemma + ("es" if re.search(r"(?:[sxzo]|[cs]h)$", lemma) else "s")


class Headliner:
    """Rewrites labelled prose as headlinese, and varies headlines, with the labels kept true."""

    def __init__(self, prose: Iterable[Sentence], rng: random.Random) -> None:
        tokens = [token for sentence in prose for token in sentence if token.word.isalpha()]
        verbs = [token for token in tokens if token.pos.startswith("VB") and token.lemma]
        self.rng = rng
        self.lemmas = {token.word.lower(): token.lemma.lower() for token in verbs}
        self.seen = {token.word.lower() for token in tokens}
        self.nouns = sorted({token.word.lower() for token in tokens if token.pos == "NN"})
        self.plurals = sorted({token.word.lower() for token in tokens if token.pos == "NNS"})
        names = Counter(token.word.lower() for token in tokens if token.pos == "NNP")
        self.names = [name for name, count in names.items() for _ in range(math.isqrt(count))]
        uses = Counter(token.lemma.lower() for token in verbs)
        self.base_forms = {verb for verb in uses if uses[verb] > names[verb]} - _KEPT_VERBS
        self.third_persons = set(map(_third_person, self.base_forms))
        # Verbs that are also nouns are the hard ones, so they are drawn more often.
        self.verbs = sorted(self.base_forms) + 2 * sorted(self.base_forms & set(self.nouns))

    def from_prose(self, sentence: Sentence) -> Sentence:
        """The first clause in the present tense, without articles or most auxiliaries."""
        clause = _first_clause(sentence)
        tokens: Sentence = []
        opens = plural = False
        for token, after in zip(clause, [*clause[1:], Token("", "", "O")], strict=False):
            if _is_dropped(token, after):
                opens = opens or token.tag[0] == "B"
                continue
            tag = "B" + token.tag[1:] if opens and token.tag != "O" else token.tag
            tokens.append(self._reworded(replace(token, tag=tag), plural))
            plural = token.pos in ("NNS", "NNPS") or token.word.lower() in "i we you they".split()
            opens = False
        return _repair_iob(tokens)

    def _reworded(self, token: Token, plural: bool) -> Token:
        word = token.word.lower()
        if token.pos == "VBD" and (lemma := self.lemmas.get(word)):
            if plural:
                return Token("are" if lemma == "be" else lemma, "VBP", token.tag)
            return Token(_third_person(lemma), "VBZ", token.tag)
        if word == "will" and token.tag == "B-VP":
            return Token("to", "TO", token.tag)
        if token.pos == "NNP" and self.rng.random() < 0.15:
            return replace(token, word=self.rng.choice(self.nouns))
        return token

    def varied(self, headline: Sentence) -> Sentence:
        """The headline with some names, verbs and plurals swapped for others of their kind."""
        return [replace(token, word=self._swap(token)) for token in headline]

    def _swap(self, token: Token) -> str:
        word, chance = token.word.lower(), self.rng.random()
        if token.tag == "B-VP" and word in self.third_persons and chance < 0.4:
            return _third_person(self.rng.choice(self.verbs))
        if token.tag.endswith("-VP") and word in self.base_forms and chance < 0.3:
            return self.rng.choice(self.verbs)
        if not token.tag.endswith("-NP") or not word.isalpha():
            return word
        if word not in self.seen and token.word.istitle() and word[-1] != "s" and chance < 0.7:
            return self.rng.choice(self.names if chance < 0.55 else self.nouns)
        if word in self.third_persons and chance < 0.25:
            return self.rng.choice(self.plurals)
        return word


class PhraseMixer:
    """Swaps a headline's noun phrases for others that stood in the same kind of place."""

    def __init__(self, headlines: Iterable[Sentence], rng: random.Random) -> None:
        self.rng = rng
        self.phrases: dict[tuple[str, str], list[Sentence]] = defaultdict(list)
        for headline in headlines:
            for start, end, place in _noun_phrases(headline):
                self.phrases[place].append(headline[start:end])

    def mixed(self, headline: Sentence) -> Sentence:
        tokens = list(headline)
        for start, end, place in reversed(_noun_phrases(headline)):
            if self.rng.random() < 0.45:
                tokens[start:end] = self.rng.choice(self.phrases[place])
        return tokens


def _noun_phrases(sentence: Sentence) -> list[tuple[int, int, tuple[str, str]]]:
    """Each swappable noun phrase's start, end and context.

    The context is the chunk label before it and the tag after it, which for a verb also records
    whether it is singular or starts with "to".
    """
    padded = [*sentence, Token("", "", "O")]
    found = []
    for start, end, label in sorted(spans([token.tag for token in sentence])):
        if label == "NP" and _KEPT_IN_PHRASES.isdisjoint(t.word.lower() for t in padded[start:end]):
            word, after = padded[end].word.lower(), padded[end].tag
            if after == "B-VP":
                after += " singular" if word.endswith("s") else " to" if word == "to" else ""
            if after != "B-NP":
                found.append((start, end, (padded[start - 1].tag[2:], after)))
    return found


def _first_clause(sentence: Sentence) -> Sentence:
    has_verb = False
    for index, token in enumerate(sentence):
        if has_verb and token.tag == "O" and token.word in (",", ".", ";", "--", "!"):
            return sentence[:index]
        has_verb = has_verb or token.tag == "B-VP"
    return sentence


def _is_dropped(token: Token, after: Token) -> bool:
    word = token.word.lower()
    if word in ("a", "an", "the", "its", "inc.", "corp.", "co.", "mr.", "``", "''"):
        return token.tag != "B-NP" or after.tag == "I-NP"
    passive = after.tag == "I-VP" and after.pos in ("VBN", "VBG", "TO")
    return word in _DROPPED_BEFORE_VERB and token.tag == "B-VP" and passive


def spans(tags: Sequence[str]) -> set[tuple[int, int, str]]:
    """The start, end and label of each chunk."""
    found: list[tuple[int, int, str]] = []
    for index, tag in enumerate(tags):
        if tag[0] == "I" and found and found[-1][1:] == (index, tag[2:]):
            found[-1] = (found[-1][0], index + 1, tag[2:])
        elif tag != "O":
            found.append((index, index + 1, tag[2:]))
    return set(found)
