"""Facts that live only in a product's description, as pairs.

Only what a description sets out plainly is taken: compositions, origins, measures, labelled
lines, care, the short fragments of a feature list, and what the product is said to have. Other
prose is not guessed at.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from modeling_dhst.structures import structure
from modeling_styled2t.text_lexicon import COLOURS, MATERIALS, stem, words
from modeling_styled2t.text_mentions import occurrences
from modeling_styled2t.text_pairs import Pair, attribute_name, is_kind, is_title

FEATURE = "feature"
_LONGEST_FEATURE = 10  # words
_LONGEST_VALUE = 16
_COMPARED = 40  # a fact is looked for inside so many earlier ones, which bounds the time
_ABBREVIATION = r"(?<!\bapprox)(?<!\bApprox)(?<!\bNo)(?<!\bMr)(?<!\bSt)"
_SENTENCE_END = re.compile(
    rf"(?<=\S){_ABBREVIATION}[.!?]+[\"”’)]?(?=\s+[\"“]?[A-Z\d])|\n|[。！？]|(?=\s[•●▪])"
)
_BULLET = re.compile(r"^[\s•●▪*·–-]+")
# About the shop, its photographs or its other products.
_SHOP_TALK = re.compile(
    r"(?i)^(?:shop|see|view|browse|visit|read|learn|pair|shown|pictured|styled|please|order|buy)\b"
    r"|\b(?:also (?:available|comes)|(?:is|are) wearing|model (?:is|wears)|wears (?:a )?size"
    r"|click|contact us|call us|e-?mail|ships|shipping|delivery|returns?|refund|checkout|in stock"
    r"|sold out|final sale|on sale|size (?:chart|guide)|demonstration|newsletter|coupon)\b"
    r"|https?://|www\.|^\w+ is \d ?['’]|[$€£] ?\d|% off\b"
)
_SHARE = r"\d+(?:\.\d+)? ?% ?(?!off\b|more\b|less\b|of\b|guarantee|satisf)[^\W\d]"
_COMPOSITION = re.compile(rf"^(?:\w+[:,]? ){{0,2}}?{_SHARE}")
_PLACE = r"(?:the )?(?:(?:[A-Z]\.){2,}(?:[A-Z]\b)?|[A-Z][\w]+(?: [A-Z][\w]+)?)"
_ORIGIN = re.compile(rf"\b(?:[Mm]ade|[Mm]anufactured) in ({_PLACE})")
_MATERIAL = rf"(?:{'|'.join(sorted(MATERIALS))})\b"
_MADE_OF = re.compile(
    rf"(?i)(?={_SHARE})[\d.]+ ?% ?(?:[a-z-]+ ){{0,2}}?{_MATERIAL}(?: {_MATERIAL})?"
)
_LEAD_IN = re.compile(r"(?i)^(?:features|featuring|includes|offers|provides|has|with) ")
_HAVING = re.compile(
    r"(?:It|They|(?:The|This|These|Our) (.+?)) (?:has|have|comes? with"
    r"|(?:feature|offer|boast|include|incorporate|provide|present)s?) (.+)"
)
# After "has", these begin a verb. After "offers", they begin a person.
_NO_THING = re.compile(
    r"(?:to|never|always|long been|already|become|got|\w+(?:ed|en|wn) (?:a|an|the|in|to|into|as)"
    r"|any(?:one|body)|every(?:one|body)|them|as|itself)\b"
)
_CLAUSE = re.compile(r"[;:–—(]| - |\b(?:that|which|while|but|if|unless|although|except|not)\b")
_LABELLED = re.compile(r"([^\W\d][\w /&()-]{0,30}?) ?: (.+)")
_MEASURE = re.compile(
    r"(?i)((?:\w+ )?(?:length|width|height|depth|diameter|weight|capacity|volume|dimensions|inseam"
    r"|circumference|drop))s? (?:is |of |approx\w*\.? )?(\d.*)"
)
_COLOUR = re.compile(r"(?i)colou?rs? (?!block)(.+)")
_CARE = re.compile(
    r"(?i)(?:machine|hand|spot|dry|do not|tumble|wipe|line)[ -](?:wash|clean|dry|bleach|iron)"
)
# A sentence with one of these is prose, not an entry of a list.
_PROSE = frozenset(
    "is are was were be been has have had will would can could may do does you your we our us i "
    "my it its this these they their she her he his who when so".split()
)
_PROSE_VERB = re.compile(
    r"\b(?:offers?|adds?|makes?|gives?|creates?|brings?|lends?|keeps?|provides?|takes?|meets?"
    r"|allows?|completes?|adorns?|accentuates?|features|combines?|ensures?|becomes?|gets?)\b"
    r"|\w{3}s (?:a|an|the) "
)


def sentences(description: str) -> Iterator[str]:
    """Each sentence or list entry."""
    start = 0
    for end in [*(mark.end() for mark in _SENTENCE_END.finditer(description)), len(description)]:
        if sentence := _BULLET.sub("", description[start:end]).strip():
            yield sentence
        start = end


def is_shop_talk(sentence: str) -> bool:
    return bool(_SHOP_TALK.search(sentence))


def _bare(sentence: str) -> str:
    """Less its closing mark, unless that belongs to an abbreviation such as "U.S.A."."""
    return sentence if re.search(r"\.[A-Z]\.$", sentence) else sentence.rstrip(".!;, ")


def _has_verb(text: str) -> bool:
    return not _PROSE.isdisjoint(words(text)) or bool(_PROSE_VERB.search(text))


def is_prose(sentence: str) -> bool:
    found = words(sentence)
    return (
        len(sentence.split()) > _LONGEST_FEATURE
        or _has_verb(sentence)
        or found[:1] in (["the"], ["a"], ["an"], ["for"])
        or found[1:2] == ["to"]
        or sentence.endswith(("!", "?", ":"))
    )


def _uncapitalised(text: str) -> str:
    """As it would stand inside a sentence. Title Case and acronyms stay."""
    first, *others = text.split()
    titled = any(word[0].isupper() or word == "&" for word in others[:1])
    titled |= first[1:] != first[1:].lower() or first[-1] in "®™"
    return text if titled or re.match(r"[A-Z]\W", text) else text[0].lower() + text[1:]


def _entry(text: str) -> Pair | None:
    """The one fact of a sentence that holds nothing else."""
    if len(text.split()) > _LONGEST_VALUE or not _PROSE.isdisjoint(words(text)[:3]):
        return None
    if _COMPOSITION.match(text) and not re.match(r"(?i)(?:material|fabric|composition)s?:", text):
        made_of = re.sub(r"(?i)^made (?:of|from) ", "", text)
        return ("material", made_of) if _PROSE.isdisjoint(words(text)) else None
    if match := _LABELLED.fullmatch(text) or _MEASURE.fullmatch(text):
        short = len(match[1].split()) <= 3 and _PROSE.isdisjoint(words(match[2]))
        return (match[1].lower(), match[2]) if short else None
    if match := _ORIGIN.fullmatch(text):
        return "made in", match[1]
    if (match := _COLOUR.fullmatch(text)) and match[1][0].isupper():
        return "color", match[1]
    return ("care", _uncapitalised(text)) if _CARE.match(text) else None


def _restates(fragment: str, pairs: Sequence[Pair]) -> bool:
    """Whether it is the brand or the product over again, as "Teal two-tone hoodie" is."""
    found, values = words(fragment), {word[:4] for _, value in pairs for word in words(value)}
    is_name = all(word[0].isupper() or len(word) < 4 for word in fragment.split())
    if is_name and found[0][:4] in values:
        return True
    head = words(re.split(r" (?:with|in|for|of|at|on|by|from) |,", fragment)[0])[-1:]
    things = {
        stem(w)
        for name, value in pairs
        if is_title(name)
        for w in words(value.split(" in ")[0])[-1:]
    }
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
    is_thing = not (_NO_THING.match(thing) or _CLAUSE.search(thing) or _has_verb(thing))
    return thing if is_product and is_thing and len(thing.split()) <= _LONGEST_VALUE else None


def _entries(text: str) -> list[str]:
    parts = re.split(r", (?:and )?", text)
    return parts if all(" " in part for part in parts) else [text]  # "padded, adjustable straps"


def _is_list_of_things(sentence: str) -> bool:
    """A list may be longer than a fragment, if no entry is prose or has a verb."""
    parts = _entries(sentence)
    if len(parts) < 2 or any(is_prose(part) or re.search(r"[%:—]", part) for part in parts):
        return False
    labels = [structure(part).split() for part in parts]
    return all(own[:1] == ["NP"] and set(own) <= {"NP", "PP"} for own in labels)


def sentence_facts(sentence: str, pairs: Sequence[Pair]) -> list[Pair]:
    """What one sentence states, whether or not `pairs` have it already."""
    text = _bare(sentence)
    if is_shop_talk(sentence) or not words(text):
        return []
    if entry := _entry(text):
        return [entry]
    found = [("made in", place) for place in _ORIGIN.findall(sentence)]
    if not found and (thing := _possession(text, pairs)):
        return [(FEATURE, thing)]
    listed = _LEAD_IN.sub("", sentence)
    if found or (is_prose(listed) and not _is_list_of_things(listed)):
        return found + [("material", share) for share in _MADE_OF.findall(sentence)]
    if _restates(text, pairs):
        return []
    return [(FEATURE, _uncapitalised(part)) for part in _entries(_LEAD_IN.sub("", text))]


def _kind(attribute: str) -> str:
    return attribute_name(attribute).replace("colour", "color").rstrip("s")


def mine_facts(description: str, pairs: Sequence[Pair]) -> list[Pair]:
    """The facts of a plain-text description that `pairs` lack. A column outranks old copy."""
    columns = {_kind(name) for name, _ in pairs}
    mined: list[Pair] = []
    for sentence in sentences(description):
        for attribute, value in sentence_facts(sentence, pairs):
            known = any(occurrences(other, value) for _, other in [*pairs, *mined[:_COMPARED]])
            overruled = _kind(attribute) in columns & {"color", "size", "price", "brand"}
            if not known and not overruled:
                mined.append((attribute, value))
    order = list(dict.fromkeys(attribute for attribute, _ in mined))
    return sorted(dict.fromkeys(mined), key=lambda pair: order.index(pair[0]))
