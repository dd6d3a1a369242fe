"""Facts that live only in a product's description, as pairs.

A fact is mined only from a sentence that states it and nothing else, under headings that leave
its meaning alone: a composition, an origin, a measure, a labelled line, care, or a short feature.
Other prose is not guessed at, because a refresh keeps it word for word.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from modeling_styled2t.listing_details import details_of
from modeling_styled2t.text_lexicon import COLOURS, MATERIALS, stem, words
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import Pair, attribute_name, is_kind, is_title, title_of

from .blocks import Block, Role, parse_description
from .qualifiers import is_qualified, is_shop_talk, speaks_of_the_product
from .sentences import PROSE_WORDS, has_verb, is_direction, is_prose, sentences

FEATURE = "feature"
_LONGEST_VALUE = 16  # words
_COMPARED = 40  # a fact is looked for inside this many earlier ones, which bounds the time
_SHARE = r"\d+(?:\.\d+)? ?% ?[^\W\d]+(?:[ -](?!(?:on|of|in|for|with)\b)[^\W\d]+){0,3}?"
_COMPOSITION = re.compile(
    r"(?i)(?:(?:it is |they are )?(?:made|sewn|knit(?:ted)?|woven|crafted|cut) (?:of|from|with) )?"
    rf"({_SHARE}(?:(?:,? and |[,/;&] ?| [/&] | ){_SHARE})*)"
)
_FIBRES = MATERIALS | {"modal", "lyocell", "tencel", "pet", "polyurethane", "down", "gold"}
_PLACE = r"(?:the )?(?:(?:[A-Z]\.){2,}(?:[A-Z]\b)?|[A-Z]\w+(?: [A-Z]\w+)?)"
_ORIGIN = re.compile(rf"(?:It is |They are )?(?:[Mm]ade|[Mm]anufactured) in ({_PLACE})")
_LEAD_IN = re.compile(r"(?i)^(?:features|featuring|has|with) ")
_HAVING = re.compile(
    r"(?:It|They|(?:The|This|These|Our) (.+?)) (?:has|have|comes? with"
    r"|(?:feature|offer|boast|include|incorporate|provide|present)s?) (.+)"
)
# After "has", these begin a verb. After "offers", they begin a person.
_NOT_A_THING = re.compile(
    r"(?:to|never|always|long been|already|become|got|\w+(?:ed|en|wn) (?:a|an|the|in|to|into|as)"
    r"|any(?:one|body)|every(?:one|body)|them|as|itself)\b"
)
_CLAUSE = re.compile(r"[;:–—(]| - |\b(?:that|which|while)\b")
_LABELLED = re.compile(r"([^\W\d][\w /&()-]{0,30}?) ?: (.+)")
_MEASURE = re.compile(
    r"(?i)((?:\w+ )?(?:length|width|height|depth|diameter|weight|capacity|volume|dimensions|inseam"
    r"|circumference|drop))s? (?:is |of )?((?:approx\w*\.? )?\d.*)"
)
_COLOUR = re.compile(r"(?i:colou?rs?) (?!(?i:block))([A-Z].*)")
_CARE = re.compile(
    r"(?i)(?:machine|hand|spot|dry|do not|tumble|wipe|line)[ -]"
    r"(?:wash|clean|dry|bleach|iron|tumble)"
)
# A fragment with one of these says more than that the product has something.
_NO_FEATURE = re.compile(
    r"(?i)\b(?:fits|suits|works|compatible|suitable|contains?|includes?|included|sold|free|safe"
    r"|toxic|harmful|hazard|warning|caution|danger\w*|flammable|allerg\w+|ages?|under|over|up to"
    r"|max\w*|min\w*|made|available|priced?|item|number|code|sku|ideal|perfect|great|risks?"
    r"|choking|unsuitable|missing|scratch\w*|damage\w*|discontinued|small parts)\b"
    r"|^[a-z]+[^su\W]s (?!(?:at|on|in|with|and|for|to|of|along|throughout)\b)"  # "softens heels"
    r"|[:;()\[\]{}|!]|<[!/a-z]"
)
# One of these anywhere may take back what the rest says: "The above are not included."
_TAKES_BACK = re.compile(
    r"(?im)^\W*(?:not included|sold separately|optional)\W*$"
    r"|\b(?:above|these|listed)\b[^.\n]{0,60}\b(?:not included|not supplied|separately)\b"
)
_HIDDEN_MARKUP = re.compile(r"(?i)display:\s*none|<[^<>]*\shidden[\s=>]")
_SIZE_CHART_ROW = re.compile(r"(?i)(?:sizes?: \D*$|(?:x*-?(?:[sml]|small|large)|medium):)")


def _without_closing_mark(sentence: str) -> str:
    """The full stop of an abbreviation such as "U.S.A." stays."""
    return sentence if re.search(r"\.[A-Z]\.$", sentence) else sentence.rstrip(".!;, ")


def _uncapitalised(text: str) -> str:
    """As it would stand inside a sentence. Title Case and acronyms stay."""
    first, *others = text.split()
    titled = any(word[0].isupper() or word == "&" for word in others[:1])
    titled |= first[1:] != first[1:].lower() or first[-1] in "®™"
    return text if titled or re.match(r"[A-Z]\W", text) else text[0].lower() + text[1:]


def stated_fact(sentence: str) -> Pair | None:
    """The fact of a sentence that holds nothing else, with its value as typed."""
    text = _without_closing_mark(sentence)
    if len(text.split()) > _LONGEST_VALUE or re.search(r"[*†‡?\[\]{}]|<[!/a-z]", text):
        return None
    if _CARE.match(text):
        return "care", _uncapitalised(text)
    if match := _LABELLED.fullmatch(text) or _MEASURE.fullmatch(text):
        is_short = len(match[1].split()) <= 3 and PROSE_WORDS.isdisjoint(
            words(" ".join(match.groups()))
        )
        return (match[1].lower(), match[2]) if is_short and not is_direction(match[2]) else None
    if is_qualified(text):
        return None
    if (match := _COMPOSITION.fullmatch(text)) and _FIBRES.intersection(words(text)):
        return "material", match[1]
    if match := _ORIGIN.fullmatch(text):
        return "made in", match[1]
    return ("color", match[1]) if (match := _COLOUR.fullmatch(text)) else None


def _restates(fragment: str, pairs: Sequence[Pair]) -> bool:
    """Whether it is the brand or the product over again, as "Teal two-tone hoodie" is."""
    found, values = words(fragment), {word[:4] for _, value in pairs for word in words(value)}
    is_name = all(word[0].isupper() or len(word) < 4 for word in fragment.split())
    if is_name and found[0][:4] in values:
        return True
    head = words(re.split(r" (?:with|in|for|of|at|on|by|from) |,", fragment)[0])[-1:]
    titles = (value.split(" in ")[0] for name, value in pairs if is_title(name))
    things = {stem(word) for title in titles for word in words(title)[-1:]}
    colours = sum("colo" in attribute_name(name) for name, _ in pairs)
    return not things.isdisjoint(map(stem, head)) or (colours > 1 and found[0] in COLOURS)


def _possession(text: str, pairs: Sequence[Pair]) -> str | None:
    """The "a storm flap" of "The Fen Coat has a storm flap", if it is said of this product."""
    if not (match := _HAVING.fullmatch(text)):
        return None
    subject, thing = words(match[1] or ""), match[2]
    names = {stem(w) for n, value in pairs if is_title(n) or is_kind(n) for w in words(value)}
    subject = list(takewhile(lambda word: word not in ("by", "from", "in"), subject))
    is_product = not subject or (stem(subject[-1]) in names and not _CLAUSE.search(match[1]))
    is_thing = not (_NOT_A_THING.match(thing) or _CLAUSE.search(thing) or has_verb(thing))
    return thing if is_product and is_thing and len(thing.split()) <= _LONGEST_VALUE else None


def _list_entries(text: str) -> list[str]:
    parts = re.split(r", (?:and )?", text)
    shares_a_word = re.search(
        r"\b(?:for|with|in|of|from|to|or)\b|%", text
    )  # "for cats, small dogs"
    is_list = all(" " in part for part in parts)  # "padded, adjustable straps" is none
    return parts if is_list and not shares_a_word else [text]


def sentence_facts(sentence: str, pairs: Sequence[Pair]) -> list[Pair]:
    """What one sentence states, whether or not `pairs` have it already. Headings are not seen."""
    text = _without_closing_mark(sentence)
    if is_shop_talk(sentence) or not words(text):
        return []
    if fact := stated_fact(sentence):
        return [fact]
    if is_qualified(text) or is_direction(text):
        return []
    if thing := _possession(text, pairs):
        return [(FEATURE, thing)]
    if _NO_FEATURE.search(sentence) or sentence.endswith(":") or _restates(text, pairs):
        return []
    entries = _list_entries(_LEAD_IN.sub("", text))
    if any(is_prose(entry) or is_direction(entry) or not words(entry) for entry in entries):
        return []
    return [(FEATURE, _uncapitalised(entry)) for entry in entries]


def _block_facts(block: Block, following: str, pairs: Sequence[Pair]) -> list[list[Pair]]:
    own = list(sentences(block.text))
    is_partial = (
        following[:1].islower() and not block.text[:1].islower() and block.text[-1] not in ".!"
    )
    is_partial |= block.role is Role.ROW and bool(_SIZE_CHART_ROW.match(block.text))
    is_partial |= bool(re.search(r"(?:\b(?:and|or|with|of)|[,&])$", block.text))
    if (
        block.role is Role.HEADING
        or is_partial
        or not speaks_of_the_product(block, title_of(pairs))
    ):
        return [[] for _ in own]
    found = [sentence_facts(sentence, pairs) for sentence in own]
    # In "Ingredients: oats. Natural casing.", the label may cover the second sentence too.
    if any(": " in one and ": " not in other for one, other in pairwise(own)):
        return [[] for _ in own]
    # Features come only from a block that has nothing else: "Spare strap. Sold separately."
    has_more = not all(found)
    # A lone line with no full stop may be a heading or a slogan.
    is_listed = block.role is Role.ITEM or block.text.endswith(".") or len(own) > 1
    if has_more or not is_listed or block.role is Role.ROW or not block.is_plain:
        return [[fact for fact in facts if fact[0] != FEATURE] for facts in found]
    return found


def facts_by_block(description: str, pairs: Sequence[Pair]) -> Iterator[list[list[Pair]]]:
    """For each block of the description, the facts of each of its sentences."""
    blocks = parse_description(description).blocks
    is_unsafe = _HIDDEN_MARKUP.search(description) or any(
        _TAKES_BACK.search(block.text) for block in blocks if block.role is not Role.HEADING
    )
    for block, following in zip(blocks, [*(b.text for b in blocks[1:]), ""], strict=False):
        found = _block_facts(block, following, pairs)
        yield [[] for _ in found] if is_unsafe else found


def _kind(attribute: str) -> str:
    return attribute_name(attribute).replace("colour", "color").rstrip("s")


def mine_facts(description: str, pairs: Sequence[Pair]) -> list[Pair]:
    """The facts of a description, in HTML or plain text, that `pairs` lack.

    A column outranks the old description, which may be out of date.
    """
    columns = {_kind(name) for name, _ in [*pairs, *details_of(pairs)]} - {FEATURE, "care"}
    mined: list[Pair] = []
    for block in facts_by_block(description, pairs):
        for attribute, value in (fact for facts in block for fact in facts):
            others = [*pairs, *mined[:_COMPARED]]
            is_known = attribute == FEATURE and any(occurrences(v, value) for _, v in others)
            is_known |= any(value.lower() == v.lower() and len(v) > 3 for _, v in pairs)
            if not (is_known or is_title(attribute) or _kind(attribute) in columns):
                mined.append((attribute, value))
    # A label that returns with another value, as in a set of two rings, belongs to its place.
    counts = Counter(name for name, _ in set(mined) if name not in (FEATURE, "care"))
    mined = [pair for pair in mined if counts[pair[0]] < 2]
    order = {name: place for place, name in enumerate(dict(mined))}
    return sorted(dict.fromkeys(mined), key=lambda pair: order[pair[0]])
