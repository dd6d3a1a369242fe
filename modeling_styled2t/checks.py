"""What is wrong with a finished text, in words that a user can act on."""

import re
from collections.abc import Sequence

from .attachment import attachment_faults
from .lexicon import words
from .mentions import flag_claims, mentions, occurrences
from .pairs import Pair, attribute_name, flag_value
from .vocabulary import Licence

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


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


def errors(
    text: str, pairs: Sequence[Pair], licence: Licence | None = None, ban: Sequence[str] = ()
) -> list[str]:
    """What the text says and should not. Leaving a pair out is no error."""
    licence, spans = licence or Licence.of(pairs), mentions(text, pairs)
    unstated = [pair for pair, span in zip(pairs, spans, strict=True) if not span]
    return [
        *(f"the wrong way round: {p[0]}: {p[1]}" for p in unstated if _reversed(text, p, pairs)),
        *attachment_faults(text, pairs, spans),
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
