"""The checks on a finished paragraph, against the pairs that the model was given."""

import re
from collections.abc import Iterator, Sequence

from .guard_attachment import attachment_faults
from .guard_faults import Fault, FaultKind
from .guard_vocabulary import KIN, AllowedWords
from .listing_attributes import BRAND, NAME, NOUN, SELLING_POINT, SHORT_NAME
from .text_attribute_words import BREAK
from .text_lexicon import words
from .text_mentions import Span, flag_claims, mentions, occurrences
from .text_pairs import KIND, USE, Pair, attribute_name, benefit_subject, flag_value, is_title
from .text_polarity import is_negator

Spans = Sequence[Span | None]

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_CODE = re.compile(r"[a-z]*\d+(?:[.,]\d+)*[a-z]*")
_AND_MORE = re.compile(r" (?:and|or) (?:even )?(?:above|below|beyond|more|less|up|over)(?=[.,!])")
_NONSENSE = re.compile(
    r"(?i)\b([a-z]{2,}) \1\b(?!-)|(?<!\.)\.\.(?!\.)|\.{4}|,[,.]|\.[^\s\w.,;:'’\"”)]"
    r"|\b(?:the|an|our|its)(?:[.,!]| (?:and|is|of)\b(?!-))|\band[.!]|\ba one\b"
    r"|\bavailable\b[^.]*\bavailable\b|\bscented with an? scent\b"
    r"|(?-i:(?:^|(?<=[.!?] ))[B-HJ-Z](?= [a-z]))"
)
_MADE_BY = re.compile(r"(?i)\b(?:made|designed|cut) by $")  # a vendor may only sell it
_LEAD_INS = {  # without which a value of these attributes would mean something else
    "made in": re.compile(r"(?i)\b(?:made\b[^.;:]* in|from) (?:the )?$"),
    "for": re.compile(r"(?i)\b(?:for|suits?|suited to|and|or) $"),
}
_LABEL_AFTER = re.compile(r" (finish|fit|scent|flavour)\b")
_EXACT = ("weight", "contents", "capacity", "power")  # "from 35 g" would make a range of one
_SUBJECTS = frozenset({NAME, "title", KIND, NOUN, SHORT_NAME})
_BLANK = re.compile(r"(?: is| of|:)? [.,](?!\S)")
# What may stand between a benefit and its subject: "stoneware, which holds…".
_TO_BENEFIT = re.compile(r"(?: that| to|, which| here| also)? ")


def added_numbers(text: str, pairs: Sequence[Pair]) -> list[str]:
    """Numbers in the text that no pair holds."""
    known = {number for pair in pairs for number in _NUMBER.findall(" ".join(pair))}
    return [number for number in dict.fromkeys(_NUMBER.findall(text)) if number not in known]


def without(text: str, spans: Spans) -> str:
    """The text with these places blanked, so that the model's own words are left."""
    for start, end in filter(None, spans):
        text = text[:start] + "_" * (end - start) + text[end:]
    return text


def _repeated(text: str, pairs: Sequence[Pair]) -> Iterator[Fault]:
    """Values that the text holds more often than the whole input does."""
    source = " ; ".join(f"{attribute_name(name)} ; {value}" for name, value in pairs)
    for pair in pairs:
        places = occurrences(text, pair[1]) if flag_value(pair[1]) is None else []
        if len(places) > 1 and len(places) > len(occurrences(source, pair[1])):
            yield Fault(FaultKind.REPEATED, pair, places[-1])


def _reversed(text: str, pairs: Sequence[Pair], spans: Spans) -> Iterator[Fault]:
    """Yes/no pairs that the text does not state, and speaks of all the same."""
    for pair, span in zip(pairs, spans, strict=True):
        if span or flag_value(pair[1]) is None:
            continue
        values = [place for _, value in pairs for place in occurrences(text, value)]
        for claim in flag_claims(text, pair[0], pairs):
            if not any(start <= claim.start and claim.end <= end for start, end in values):
                yield Fault(FaultKind.REVERSED, pair, (claim.start, claim.end))
                break


def _spelling(value: str) -> str:
    """Case may change, and so may a hyphen between two words."""
    return re.sub(r"(?<=[a-z]{2})-(?=[a-z]{2})", " ", value.casefold())


def _altered_values(text: str, pairs: Sequence[Pair], spans: Spans) -> Iterator[Fault]:
    """Values that are respelt, denied ("no strap") or stretched ("size 44 and above")."""
    values = [(p, s) for p, s in zip(pairs, spans, strict=True) if s and flag_value(p[1]) is None]
    flags = [s for p, s in zip(pairs, spans, strict=True) if s and flag_value(p[1]) is not None]
    rest = without(text, [span for _, span in values])
    given = words(" ".join(attribute_name(name) for name, _ in pairs))
    for pair, span in values:
        if _spelling(text[slice(*span)]) != _spelling(pair[1]):
            yield Fault(FaultKind.RESPELT, pair, span)
        before = BREAK.split(rest[: span[0]])[-1].rpartition("_")[2]
        denied = any(is_negator(word) and word not in given for word in before.lower().split())
        of_a_flag = any(0 < span[0] - end <= len(before) for _, end in flags)
        if denied and not (is_title(pair[0]) or of_a_flag):
            yield Fault(FaultKind.DENIED, pair, span)
        if pair[0] == BRAND and (made := _MADE_BY.search(rest, 0, span[0])):
            yield Fault(FaultKind.STRETCHED, pair, made.span(), made[0].strip())
        if pair[0] in _EXACT and rest[: span[0]].lower().endswith("from "):
            yield Fault(FaultKind.STRETCHED, pair, span, "from")
        lead_in = _LEAD_INS.get(pair[0])
        if lead_in and not (lead_in.search(text, 0, span[0]) or text[span[1] :][:2] == "'s"):
            yield Fault(FaultKind.UNATTACHED, pair, span)
        label = _LABEL_AFTER.match(rest, span[1])
        if label and label[1] in dict(pairs) and pair[0] != label[1]:  # "steel finish"
            yield Fault(FaultKind.MISATTACHED, pair, span, label[1])
        if more := _AND_MORE.match(rest, span[1]):
            yield Fault(FaultKind.STRETCHED, pair, more.span(), more[0].strip())
    for pair in pairs:
        name = re.escape(attribute_name(pair[0]))
        found = re.search(
            rf"(?i)\b(?:no|not|without(?: an?)?) {name}(?=[.,!]| and | or | but )", rest
        )
        if found and flag_value(pair[1]) is None:
            yield Fault(FaultKind.DENIED, pair, found.span())


def _stray_pieces(
    text: str, pairs: Sequence[Pair], spans: Spans, allowed: AllowedWords
) -> Iterator[Fault]:
    """Pieces of a value that stand without the rest: the "leather" of "faux leather"."""
    both = list(zip(pairs, spans, strict=True))
    rest = without(text, [span for pair, span in both if flag_value(pair[1]) is None]).lower()
    names = " ".join(f"{name} {attribute_name(name)}" for name, _ in pairs)
    titles = " ".join(value for name, value in pairs if is_title(name))
    spare = set(_CODE.findall(f"{names} {titles}".lower()))
    known = set(_NUMBER.findall(" ".join(value for _, value in pairs)))
    for code in _CODE.finditer(rest):
        if code[0] not in spare and known.intersection(_NUMBER.findall(code[0])):
            yield Fault(FaultKind.STRAY_NUMBER, None, code.span(), code[0])
    # The title's last word may stand for the product: "the kettle".
    facts = (p for p, span in both if span and p[0] != USE and not benefit_subject(p[0]))
    stated = [word for name, value in facts if not is_title(name) for word in words(value)]
    last = words(re.split(r" (?:in|with|for) ", titles)[0])[-1:]
    noun = [word for word in last if not re.search(rf"\b(?:an?|is the) {word}\b", rest)]
    loose = set(words(rest)) - {*words(names), *stated, *noun, *allowed.voice}
    for pair in pairs if allowed.voice else ():
        beginnings = {word[:KIN] for word in words(pair[1])}
        if flag_value(pair[1]) is None and any(word[:KIN] in beginnings for word in loose):
            yield Fault(FaultKind.PARTLY_STATED, pair)


def _stray_benefits(text: str, pairs: Sequence[Pair], spans: Spans) -> Iterator[Fault]:
    """A benefit must follow its subject at once, or it would be a claim about something else."""
    # A subject inside the name does not count: "the Ring with Diamond flashes" is about the ring.
    rest = without(text, [s for p, s in zip(pairs, spans, strict=True) if is_title(p[0])])
    for pair, span in zip(pairs, spans, strict=True):
        if span and (subject := benefit_subject(pair[0])):
            ends = (end for _, end in occurrences(rest, subject))
            if not any(_TO_BENEFIT.fullmatch(text, end, span[0]) for end in ends if end < span[0]):
                yield Fault(FaultKind.STRAY_BENEFIT, pair, span)


def _stray_points(text: str, pairs: Sequence[Pair], spans: Spans) -> Iterator[Fault]:
    """A selling point must have the product as its subject, and not a part or a material."""
    placed = sorted((span, pair[0]) for pair, span in zip(pairs, spans, strict=True) if span)
    rest = without(text, spans)
    for pair, span in zip(pairs, spans, strict=True):
        if not span or pair[0] != SELLING_POINT:
            continue
        start = max(rest.rfind(mark, 0, span[0]) for mark in ".!?;") + 1
        earlier = [(end, name) for (_, end), name in placed if start < end <= span[0]]
        gap = rest[max([start, *(end for end, _ in earlier)]) : span[0]]
        names = [name for _, name in earlier]
        if re.search(r"(?i)\b(?:it|they|this one)(?: also)? $", gap) or not (names or gap.strip()):
            continue
        is_relative = re.search(r"\b(?:that|which) $", gap)
        has_subject = _SUBJECTS.intersection(names) or re.search(
            r"(?i)\b(?:it|they)\b", rest[start : span[0]]
        )
        misplaced = is_relative and not _SUBJECTS.union([BRAND]).intersection(names[-1:])
        is_listed = set(names) == {SELLING_POINT}
        if misplaced or any(map(benefit_subject, names)) or not (has_subject or is_listed):
            yield Fault(FaultKind.STRAY_BENEFIT, pair, span)


def _garbled(text: str, pairs: Sequence[Pair], spans: Spans) -> Iterator[Fault]:
    """A model that has lost its way can write nonsense in nothing but allowed words."""
    names = [span for name, _ in pairs for span in occurrences(text, name)]
    for found in _NONSENSE.finditer(text):
        if not any(
            a <= found.start() and found.end() <= b for a, b in filter(None, [*spans, *names])
        ):
            yield Fault(FaultKind.GARBLED, None, found.span(), found[0])
            break
    for _, end in names:  # "in colour .", where the model could not write the value
        if blank := _BLANK.match(text, end):
            yield Fault(FaultKind.GARBLED, None, blank.span(), f"a blank before '{blank[0][-1]}'")
    rest = without(text, [*spans, *names])
    for opening, closing in ("()", "[]", "“”"):
        if rest.count(opening) != rest.count(closing):
            yield Fault(FaultKind.GARBLED, detail=f"unpaired {opening}{closing}")
    if rest.count('"') % 2:
        yield Fault(FaultKind.GARBLED, detail='unpaired "')


def errors(
    text: str, pairs: Sequence[Pair], allowed: AllowedWords | None = None, ban: Sequence[str] = ()
) -> list[Fault]:
    """What the text says and should not. Leaving a pair out is no error."""
    allowed, spans = allowed or AllowedWords.of(pairs), mentions(text, pairs)
    added = [name == USE or bool(benefit_subject(name)) for name, _ in pairs]
    facts = [at for at in range(len(pairs)) if not added[at]]
    of_facts = without(text, [span for at, span in enumerate(spans) if added[at]])
    new_words = (word for word in dict.fromkeys(words(text)) if not allowed.allows(word))
    return [
        *_reversed(text, pairs, spans),
        *attachment_faults(of_facts, [pairs[at] for at in facts], [spans[at] for at in facts]),
        *_altered_values(text, pairs, spans),
        *_stray_pieces(text, pairs, spans, allowed),
        *_stray_benefits(text, pairs, spans),
        *_stray_points(text, pairs, spans),
        *_garbled(text, pairs, spans),
        *(Fault(FaultKind.NEW_NUMBER, detail=number) for number in added_numbers(text, pairs)),
        *(Fault(FaultKind.NEW_WORD, detail=word) for word in new_words),
        *_repeated(text, pairs),
        *(Fault(FaultKind.BANNED, detail=phrase) for phrase in ban if occurrences(text, phrase)),
    ]
