"""Where an English text mentions a yes/no attribute, and whether it affirms or denies it."""

import re
from dataclasses import dataclass

from .text_pairs import attribute_name

# Words of an attribute that a text may put another way: "lid included" as "comes with a lid".
_LIGHT = frozenset(
    "a an the is are has have with for on in of to by includ contain requir need avail "
    "suitabl compatibl releas use support free".split()
)
_NEGATORS = frozenset(
    "no not non without never nor neither cannot lack lacks lacking forgo forgoes skip skips "
    "omit omits exclude excludes dispenses "
    "nicht kein keine keinen keinem keiner ohne pas niet geen zonder senza".split()
)
_SUPPLYING = frozenset(
    "come comes supplied provided fitted equipped included made sold compatible dispenses".split()
)
# "It takes a battery, which is not included."
_WITHDRAWN = re.compile(
    r"(?:\w+ )?[,.] (?:(?:as|since|because|but|though) )?(?:(?:which|it|they|one|there) )?"
    r"(?:(?:is|are) )?NOT (?:one )?(?:included|supplied|provided) [.,!]"
)
_AUXILIARIES = frozenset("is are was were do does did will can has have comes come".split())
_CLAUSE_WORDS = frozenset("and but yet though although while so because which whose with".split())
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[.,;:!?()—–]|\s-\s")
_SUFFIX = re.compile(r"(?:able|ing|ed|es|s|e)$")
_SHORT_ITEM = 3  # words in one item of "not on Steam, Linux or Mac"


@dataclass(frozen=True)
class Claim:
    """A place where the text affirms or denies the attribute."""

    start: int
    end: int
    affirmed: bool
    words: int  # how many of the attribute's words stand in its clause


def _stem(word: str) -> str:
    word = re.sub(r"(?<=..)ie[sd]$", "y", re.sub(r"['’]s$", "", word))
    stem = _SUFFIX.sub("", word)
    return stem if len(stem) >= 3 else word


def _is_light(word: str) -> bool:
    return word in _LIGHT or _stem(word) in _LIGHT or word.removesuffix("e") in _LIGHT


def is_negator(word: str) -> bool:
    return word in _NEGATORS or word.endswith(("n't", "n’t"))


def _ends_clause(words: list[str], index: int) -> bool:
    if words[index] == "with" and words[index - 1] in _SUPPLYING:
        return False
    return words[index] in _CLAUSE_WORDS or not words[index][0].isalnum()


def _marked(words: list[str]) -> str:
    return " ".join("NOT" if is_negator(word) else word for word in words)


def _match(word: str, stem: str) -> int | None:
    """The negations inside `word` if it is a form of `stem` ("unlined" has one), else None."""
    if _stem(word) == stem:
        return 0
    bare = re.sub(r"^(?:un|non)|less$", "", word)
    return 1 if bare != word and _stem(bare) == stem else None


def _clause(words: list[str], at: int, own: list[str]) -> range:
    def inside(index: int) -> bool:
        return 0 <= index < len(words) and (words[index] in own or not _ends_clause(words, index))

    first = last = at
    while inside(first - 1):
        first -= 1
    while inside(last + 1):
        last += 1
    return range(first, last + 1)


def _in_denied_list(words: list[str], clause: range) -> bool:
    """Whether the clause is a later item of a list such as "no hood, belt or lining"."""
    before = _marked(words[: clause.start])
    rest = " ".join(words[clause.start :])
    item = rf"(?:(?!(?:{'|'.join(_CLAUSE_WORDS | _AUXILIARIES)}) )\w+ ){{1,{_SHORT_ITEM}}}"
    return bool(
        re.search(rf"NOT (?:\w+ ){{1,{_SHORT_ITEM + 1}}}, (?:{item}, )*$", before + " ")
        and re.match(rf"(?:{item}, )*(?:{item})?n?or ", rest)
    )


def _negations(words: list[str], clause: range, found: list[int], own: list[str]) -> int:
    """Count the negations that bear on the words at `found`."""
    first, last = min(found), max(found)
    before = [word for word in words[clause.start : last] if word not in own]
    after = words[last + 1 : clause.stop]
    denied = any(map(is_negator, before)) and "only" not in before
    denied |= bool(
        re.search(r"\bfree (?:of|from)\b|\bleaves out\b", " ".join(words[clause.start : first]))
    )
    denied |= _in_denied_list(words, clause)
    # "the lid is not included" denies the lid; "the foldable desk is not oak" denies nothing.
    tail = [word for word in after if word not in _AUXILIARIES and word != "itself"]
    if tail and is_negator(tail[0]):
        denied |= len(tail) == 1 or _is_light(tail[1]) or tail[1] in _SUPPLYING - {"made"}
    denied |= bool(_WITHDRAWN.match(_marked(words[last + 1 :])))
    denied |= words[clause.stop : clause.stop + 2] in ([":", "no"], [":", "false"])
    return denied + (after[:1] == ["free"] and after[1:2] not in (["of"], ["from"]))


def claims(text: str, attribute: str) -> list[Claim]:
    """Every clause that holds the attribute's content words, with its polarity."""
    tokens = list(_WORD.finditer(text))
    words = [token.group().lower() for token in tokens]
    name = re.sub(r"(?<=\w) ?\(.*\)$", "", attribute_name(attribute))  # brackets end a clause
    own = [word for word in _WORD.findall(name) if word[0].isalnum()]
    stems = [_stem(word) for word in own if not _is_light(word)] or [_stem(word) for word in own]
    # "gluten free" denies gluten, so "no gluten" affirms it.
    inverted = len(own) > 1 and own[-1] == "free"
    result = []
    for at, word in enumerate(words):
        if not stems or _match(word, stems[0]) is None:
            continue
        clause = _clause(words, at, own)
        nearest_first = sorted(clause, key=lambda index: abs(index - at))
        hits = [
            next(((i, n) for i in nearest_first if (n := _match(words[i], stem)) is not None), None)
            for stem in stems
        ]
        found = [hit for hit in hits if hit]
        if len(found) < len(stems):
            continue
        places = [index for index, _ in found]
        count = _negations(words, clause, places, own) + sum(n for _, n in found) + inverted
        shared = {_stem(word) for word in own} & {_stem(words[index]) for index in clause}
        start, end = tokens[min(places)].start(), tokens[max(places)].end()
        result.append(Claim(start, end, count % 2 == 0, len(shared)))
    return result
