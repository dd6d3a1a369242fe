"""Rule-based candidates, which compete with those that the model decodes."""

from itertools import islice

from .editing_cuts import shortenings
from .editing_details import with_details
from .editing_wording import in_plain_words, with_credit_spelt_out, with_plan_under_way
from .processing_dhst import DHSTProcessor
from .text_clutter import tidy_summary

_MOST_DETAILS, _MOST_SHORTENINGS = 10, 6


def reworded(processor: DHSTProcessor, headline: str, summary: str) -> list[str]:
    """The headline in plainer words, and versions of that which each add a summary detail."""
    source, lede = processor.tidy(headline), tidy_summary(summary)
    plain = in_plain_words(with_credit_spelt_out(source, processor.words(source)))
    plain = with_plan_under_way(plain, processor.words(plain))
    detailed = with_details(plain, processor.words(plain), lede, processor.words(lede))
    return [plain] * (plain != source) + detailed[:_MOST_DETAILS]


def shortened(processor: DHSTProcessor, headline: str, summary: str, room: int) -> list[str]:
    def passes(text: str) -> bool:
        return not processor.review(headline, text, summary, shorten=True).faults

    source, names = (
        processor.tidy(headline),
        processor.casing.names(headline, tidy_summary(summary)),
    )
    found = shortenings(source, processor.words(source), names, room, passes)
    return list(islice(found, _MOST_SHORTENINGS))
