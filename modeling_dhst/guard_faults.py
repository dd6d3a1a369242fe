"""Why a rewrite was rejected, as records. They are formatted as text only in a result."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    DROPS = "drops"
    ADDS = "adds"
    NAME = "changes the name"
    PARTS = "parts"
    NUMBER = "changes what a number counts"
    HEDGE = "moves the hedge"
    ANSWERS = "states what the source only asks"
    ASKS = "asks what the source states"
    ASKS_MORE = "asks what the source does not say"
    LIST = "breaks up a list's title"
    INSTRUCTIONS = "promises instructions"
    QUOTATION = "changes the quotation"
    EMPTY = "has no words"
    CREDIT = "no longer credits"
    LABEL = "makes a label part of the story"
    SPEAKER = "makes a speaker of"
    ROLES = "changes who does what"
    TENSE = "changes the time of"
    FORECAST = "turns a fact into a forecast"
    VERB_FORM = "misforms a verb"
    UNCHANGED = "is the source unchanged"
    ONE_WORD = "is the source with one word added"
    FRAME = "is the source with a frame stuck on"
    UNFINISHED = "is unfinished"
    MID_SENTENCE = "begins in mid-sentence"
    NO_MAIN_CLAUSE = "has no main clause"
    PLAYFUL = "is too playful for grave news"
    RUN_ON = "runs two clauses together"
    PROMISE = "promises an explanation that the story does not hold"
    CAUSE = "changes what caused what"
    UNTIED_DETAIL = "takes words that the summary does not tie to that place"
    STRUCTURE = "has another structure"
    LENGTH = "is longer than the limit"
    BANNED = "has a banned phrase"
    LOW_SCORE = "is unlikely to read well"


@dataclass(frozen=True)
class Fault:
    kind: Kind
    words: str = ""  # the part of the text that it is about

    def __str__(self) -> str:
        return f"{self.kind.value}: {self.words}" if self.words else self.kind.value
