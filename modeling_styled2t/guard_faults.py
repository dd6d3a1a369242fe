"""A fault in a text, as a record. `str(fault)` is the warning that a user reads."""

from dataclasses import dataclass
from enum import Enum

from .text_mentions import Span
from .text_pairs import Pair


class FaultKind(Enum):
    """Each value is its warning's wording."""

    PARTLY_STATED = "stated only in part: {pair}"
    REVERSED = "the wrong way round: {pair}"
    MISATTACHED = "tied to {detail}: {pair}"
    UNATTACHED = "not tied to its attribute: {pair}"
    STRAY_BENEFIT = "not beside its subject: {pair}"
    RUN_TOGETHER = "run together with another number: {pair}"
    RESPELT = "respelt: {pair}"
    DENIED = "denied: {pair}"
    STRETCHED = "stretched by '{detail}': {pair}"
    REPEATED = "repeated: {pair}"
    STRAY_NUMBER = "stray number: {detail}"
    NEW_NUMBER = "number not in the input: {detail}"
    NEW_WORD = "word not in the input: {detail}"
    GARBLED = "garbled: {detail}"
    BANNED = "banned phrase: {detail}"
    UNFINISHED = "the text reached the length limit and is unfinished"
    # Of a whole listing:
    EMPTY = "The product has no attribute with a value."
    NO_PARAGRAPH = "no sentence passed the checks, so the facts are only listed"
    LEFT_OUT_BANNED = "left out for a banned phrase: {pair}"
    LEFT_OUT_FOR_LENGTH = "left out for length: {pair}"
    TOO_LONG = "longer than {detail} characters, even with one pair"
    OTHER_LANGUAGE = "the input seems to be in {detail}, which the model has not learned"


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    pair: Pair | None = None
    span: Span | None = None  # where in the text, if it has a place
    detail: str = ""

    def __str__(self) -> str:
        return self.kind.value.format(pair=": ".join(self.pair or ()), detail=self.detail)
