"""What is wrong with a finished text, in words that a user can act on."""

import re
from collections.abc import Iterator, Sequence

from .guard_attachment import attachment_faults
from .guard_vocabulary import Licence
from .text_attribute_words import BREAK, cues
from .text_lexicon import words
from .text_mentions import Span, flag_claims, mentions, occurrences
from .text_pairs import Pair, attribute_name, flag_value, is_kind, is_maker, is_title
from .text_polarity import is_negator
from .text_sentences import sentences

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_CODE = re.compile(r"[a-z]*\d+(?:[.,]\d+)*[a-z]*")
_RANGE = re.compile(r" (range|section|collection)\b")
_AND_MORE = re.compile(r" (?:and|or) (?:even )?(?:above|below|beyond|more|less|up|over)(?=[.,!])")
_NONSENSE = re.compile(
    r"(?i)\b([a-z]{2,}) \1\b(?!-)|(?<!\.)\.\.(?!\.)|\.{4}|,[,.]"
    r"|\b(?:the|an|our|its)(?:[.,!]| (?:and|is|of)\b(?!-))|\band[.!]"
    r"|(?-i:(?:^|(?<=[.!?] ))[B-HJ-Z](?= [a-z]))"
)


def added_numbers(text: str, pairs: Sequence[Pair]) -> list[str]:
    """Numbers in the text that no pair holds."""
    known = {number for pair in pairs for number in _NUMBER.findall(" ".join(pair))}
    return [number for number in dict.fromkeys(_NUMBER.findall(text)) if number not in known]


def repeated_pairs(text: str, pairs: Sequence[Pair]) -> list[Pair]:
    """Pairs whose value stands in the text more often than in the whole input."""
    source = " ; ".join(f"{attribute_name(name)} ; {value}" for name, value in pairs)
    return [
        (attribute, value)
        for attribute, value in pairs
        if flag_value(value) is None
        and len(occurrences(text, value)) > len(occurrences(source, value))
    ]


def _reversed(text: str, pair: Pair, pairs: Sequence[Pair]) -> bool:
    """Whether a yes/no pair that the text does not state is spoken of all the same."""
    found = flag_value(pair[1]) is not None and flag_claims(text, pair[0], pairs)
    own = [span for _, value in pairs for span in occurrences(text, value)] if found else []
    return any(
        not any(start <= claim.start and claim.end <= end for start, end in own)
        for claim in found or []
    )


def _mangled(text: str, pairs: Sequence[Pair], spans: Sequence[Span | None]) -> Iterator[str]:
    """Values that are respelt or denied, and pieces of a code or a number that stand elsewhere."""
    rest = text
    for (attribute, value), span in zip(pairs, spans, strict=True):
        if span and flag_value(value) is None:
            rest = rest[: span[0]] + "_" * (span[1] - span[0]) + rest[span[1] :]
            if text[slice(*span)].casefold() != value.casefold():
                yield f"respelt: {attribute}: {value}"
    given = " ".join(f"{name} {attribute_name(name)}" for name, _ in pairs).lower()
    flags = [
        span
        for (_, v), span in zip(pairs, spans, strict=True)
        if span and flag_value(v) is not None
    ]
    for (attribute, value), span in zip(pairs, spans, strict=True):
        if span and flag_value(value) is None:
            phrase = BREAK.split(rest[: span[0]])[-1].rpartition("_")[2]
            negators = [
                w for w in phrase.lower().split() if is_negator(w) and w not in given.split()
            ]
            if (
                negators
                and not is_title(attribute)
                and not any(0 < span[0] - end <= len(phrase) for _, end in flags)
            ):
                yield f"denied: {attribute}: {value}"
    spare = set(_CODE.findall(" ".join([given, *(v for n, v in pairs if is_title(n))]).lower()))
    known = set(_NUMBER.findall(" ".join(value for _, value in pairs)))
    for code in dict.fromkeys(_CODE.findall(rest.lower())):
        if code not in spare and known.intersection(_NUMBER.findall(code)):
            yield f"stray number: {code}"


def _idle(text: str, pairs: Sequence[Pair], spans: Sequence[Span | None]) -> Iterator[str]:
    """Sentences that name an attribute and state nothing: they can only mislead."""
    end, names = 0, [cues(attribute_name(name)) for name, _ in pairs]
    for sentence in sentences(text, pairs):
        start, end = end, end + len(sentence)
        idle = not any(span and start <= span[0] < end for span in spans)
        if idle and any(name and name <= cues(sentence) for name in names):
            yield f"states nothing: {sentence.strip()}"


def _left_blank(text: str, pairs: Sequence[Pair]) -> Iterator[str]:
    """As in "in color .", where the model began a value that it could not write."""
    given = " ".join(part for pair in pairs for part in pair).lower()
    for name in dict.fromkeys(attribute_name(attribute) for attribute, _ in pairs):
        found = re.search(rf"(?i)\b{re.escape(name)}(?: is| of|:)? [.,](?!\S)", text)
        if found and found[0].lower() not in given:
            yield f"garbled: {found[0]}"


def _denied_attributes(text: str, pairs: Sequence[Pair]) -> Iterator[str]:
    """As in "no cascade", where the cascade is "up to 24 units"."""
    given = " ".join(part for pair in pairs for part in pair).lower()
    for attribute, value in pairs:
        name = re.escape(attribute_name(attribute))
        found = re.search(
            rf"(?i)\b(?:no|not|without|without an?) {name}(?=[.,!]| and | or | but )", text
        )
        if found and flag_value(value) is None and found[0].lower() not in given:
            yield f"denied: {attribute}: {value}"


def _unbalanced(text: str, pairs: Sequence[Pair]) -> list[str]:
    given = [part for pair in pairs for part in pair]
    whole = all(part.count("(") == part.count(")") for part in given)
    return ["a bracket is not closed"] if whole and text.count("(") != text.count(")") else []


def _invented_ranges(
    text: str, pairs: Sequence[Pair], spans: Sequence[Span | None]
) -> Iterator[str]:
    """As in "our news section", or "the Capri range" for a style where the range is Pants."""
    given = re.findall(r"\w+", " ".join(part for pair in pairs for part in pair).lower())
    has_kind = any(is_kind(name) for name, _ in pairs)
    for found in _RANGE.finditer(text):
        start, end = found.span()
        before = [
            pair for pair, span in zip(pairs, spans, strict=True) if span and span[1] == start
        ]
        if found[1] in given or any(is_kind(n) or is_title(n) or is_maker(n) for n, _ in before):
            continue
        ours = re.search(r"\bour (\w+)$", text[:start])
        if (before and has_kind) or (ours and ours[1].lower() not in given):
            name = before[0][1] if before else text[:start].split()[-1]
            yield f"not a range of the input: {name}{text[start:end]}"


def _stretched(text: str, pairs: Sequence[Pair], spans: Sequence[Span | None]) -> Iterator[str]:
    """As in "size 44 and above"."""
    given = " ".join(value for _, value in pairs).lower()
    for (attribute, value), span in zip(pairs, spans, strict=True):
        found = span and _AND_MORE.match(text, span[1])
        if found and found[0] not in given and not re.search(r"(?i)\b(?:min|max)", attribute):
            yield f"stretched by '{found[0].strip()}': {attribute}: {value}"


def _garbled(text: str, pairs: Sequence[Pair]) -> list[str]:
    """A model that has lost its way can say nonsense in nothing but allowed words."""
    own = [span for pair in pairs for part in pair for span in occurrences(text, part)]
    return [
        f"garbled: {found[0]}"
        for found in _NONSENSE.finditer(text)
        if not any(start < found.end() and found.start() < end for start, end in own)
    ][:1]


def errors(
    text: str, pairs: Sequence[Pair], licence: Licence | None = None, ban: Sequence[str] = ()
) -> list[str]:
    """What the text says and should not. Leaving a pair out is no error."""
    licence, spans = licence or Licence.of(pairs), mentions(text, pairs)
    unstated = [pair for pair, span in zip(pairs, spans, strict=True) if not span]
    reversed_ = [pair for pair in unstated if _reversed(text, pair, pairs)]
    return [
        *(f"the wrong way round: {p[0]}: {p[1]}" for p in reversed_),
        *attachment_faults(text, pairs, spans),
        *_mangled(text, pairs, spans),
        *_denied_attributes(text, pairs),
        *_unbalanced(text, pairs),
        *_garbled(text, pairs),
        *_left_blank(text, pairs),
        *_invented_ranges(text, pairs, spans),
        *_stretched(text, pairs, spans),
        *(() if reversed_ else _idle(text, pairs, spans)),
        *(f"number not in the input: {number}" for number in added_numbers(text, pairs)),
        *(
            f"word not in the input: {w}"
            for w in dict.fromkeys(words(text))
            if not licence.allows(w)
        ),
        *(f"repeated: {attribute}: {value}" for attribute, value in repeated_pairs(text, pairs)),
        *(f"banned phrase: {phrase}" for phrase in ban if occurrences(text, phrase)),
    ]


def omissions(text: str, pairs: Sequence[Pair]) -> list[str]:
    both = zip(pairs, mentions(text, pairs), strict=True)
    return [f"not stated: {attribute}: {value}" for (attribute, value), span in both if not span]


def faults(
    text: str, pairs: Sequence[Pair], licence: Licence | None = None, ban: Sequence[str] = ()
) -> list[str]:
    """One warning for each pair left out, and for each error."""
    return [*omissions(text, pairs), *errors(text, pairs, licence, ban)]
