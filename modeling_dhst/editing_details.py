"""Rule-based rewrites that join one tied phrase of the summary on to the headline."""

from collections.abc import Container, Iterator
from itertools import pairwise

from .editing_wording import Edit, applied
from .summary_events import Words, subject_of
from .summary_phrases import Tie
from .text_lexicon import ARTICLES, word_set
from .text_stems import is_past, present

_PLURALS = frozenset("people police children men women staff they".split())
_SINGULAR_ENDINGS = ("ss", "us", "is", "news")
_AUXILIARIES = {"was": "is", "were": "are"}
# These words keep their article: "for the first time", "$49 a barrel", "in a row".
_KEEP_ARTICLE = word_set(
    "first second third way row dozen day week month year north south east west internet season"
)
_UNCHANGED_PASTS = word_set("hit cut set put shut beat quit upset offset")


def _in_the_present(phrase: Words, vocabulary: Container[str]) -> Iterator[Edit]:
    """Put the first verb of a clause in the headline's tense: "as oil rose" to "as oil rises"."""
    verbs = [at for at, word in enumerate(phrase) if word.label == "VP"]
    if any(is_past(phrase[at].key) and phrase[at - 1].key == "and" for at in verbs):
        return
    at = verbs[0] if verbs else 0
    verb, subject = phrase[at], subject_of(phrase, at)
    is_over = is_past(verb.key) or verb.key in _UNCHANGED_PASTS
    if verb.key in _AUXILIARIES:
        yield Edit(verb.start, verb.end, _AUXILIARIES[verb.key])
    elif subject and is_over and all(word.key != "by" for word in phrase[at + 1 : at + 2]):
        first = [word for word in phrase if word.chunk == subject[0].chunk]
        head = first[-1].key
        plural = head in _PLURALS or (head.endswith("s") and not head.endswith(_SINGULAR_ENDINGS))
        plural &= (
            not first[-1].text[0].isupper()
            or phrase[0].key == "the"
            or (not first[-1].start and head in vocabulary)
        )  # "Jerome Betts"
        plural |= phrase[0].key in ("dozens", "hundreds", "thousands")
        plural |= any(word.key == "and" for word in phrase[:at])
        yield Edit(verb.start, verb.end, present(verb.key, plural, vocabulary))


def _worded(tie: Tie, lede: str, vocabulary: Container[str]) -> str:
    """The phrase as a headline would have it, with fewer articles."""
    phrase, edits = tie.phrase, []
    for at, (word, after) in enumerate(pairwise(phrase)):
        is_rate = word.key in ("a", "an") and at and phrase[at - 1].label in ("NP", "ADJP")
        is_needed = after.key in _KEEP_ARTICLE or is_rate or tie.kind == "apposition"
        if word.key in ARTICLES and not after.joined and not word.joined and not is_needed:
            edits.append(Edit(word.start, after.start))
    if tie.kind in ("clause", "colon") or (
        tie.kind in ("circumstance", "aside") and phrase[0].key in ("as", "while", "but")
    ):
        edits += _in_the_present(phrase, vocabulary)
    is_initial = tie.precedes_noun and lede[phrase[-1].end] == "."  # "Ana B." and "Gen."
    return applied(lede[: phrase[-1].end + is_initial], edits)[phrase[0].start :]


def detail_edits(
    tie: Tie, headline: Words, lede: str, vocabulary: Container[str], fronted: bool
) -> Iterator[Edit]:
    """The ways to put the phrase into the headline. With `fronted`, it may also open it."""
    phrase = _worded(tie, lede, vocabulary)
    if tie.precedes_noun or not tie.place:
        start = headline[tie.place].start
        yield Edit(start, start, f"{phrase} {tie.link}".strip() + " ")
        return
    end, is_inside = headline[tie.place - 1].end, tie.place < len(headline)
    link = f" {tie.link}" if tie.link.isalpha() else tie.link
    closing = "," * (link == "," and is_inside and headline[tie.place].key[0].isalnum())
    yield Edit(end, end, f"{link} {phrase}{closing}")
    if fronted and tie.may_open:
        yield Edit(0, 0, f"{phrase}, ")
