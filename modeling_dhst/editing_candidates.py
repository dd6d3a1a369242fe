"""Rule-based candidates, which compete with those that the model decodes."""

from itertools import islice

from .editing_cuts import shortenings
from .editing_details import detail_edits
from .editing_wording import applied, credit_edits, fronting_edits, plain_edits
from .processing_dhst import DHSTProcessor
from .summary_ties import find_ties
from .text_clutter import tidy_summary

_MOST_DETAILS, _MOST_SHORTENINGS, _LONGEST = 8, 4, 90


def reworded(
    processor: DHSTProcessor, headline: str, summary: str, fronted: bool = False
) -> list[str]:
    """The headline in plainer words, and versions of that which each add a summary detail.

    With `fronted`, some versions open with a phrase in place of the subject.
    """
    source, lede = processor.tidy(headline), tidy_summary(summary)
    words, vocabulary = processor.words(source), processor.casing.ranks
    plain = [*plain_edits(source), *credit_edits(source, words)]
    detailed = [
        applied(source, [edit, *plain])
        for tie in find_ties(words, processor.words(lede))
        for edit in detail_edits(tie, words, lede, vocabulary, fronted)
    ]
    detailed = sorted((text for text in detailed if len(text) <= _LONGEST), key=len)
    moved = list(fronting_edits(source, words)) if fronted else []
    return [applied(source, edits) for edits in (plain, moved) if edits] + detailed[:_MOST_DETAILS]


def shortened(processor: DHSTProcessor, headline: str, summary: str, room: int) -> list[str]:
    def passes(text: str) -> bool:
        return not processor.review(headline, text, summary, shorten=True).faults

    source, names = (
        processor.tidy(headline),
        processor.casing.names(headline, tidy_summary(summary)),
    )
    found = shortenings(source, processor.words(source), names, room, passes)
    return list(islice(found, _MOST_SHORTENINGS))
