"""A headline on its way through the pipeline: its parts, and whether to rewrite it at all."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .pipeline_options import Options
from .ranking_choice import Candidate
from .text_clutter import drop_clutter, is_outlet, is_withdrawn, split_suffix

_FEWEST_WORDS = 2


@dataclass
class Story:
    source: str  # as it was given
    headline: str  # without its tags and its suffix
    suffix: str  # such as " - The Marlow Courier", which is appended to the rewrite unchanged
    summary: str
    room: int | None = None  # the most characters that a rewrite of `headline` may have
    dropped: list[str] = field(default_factory=list)
    left_because: str | None = None
    candidates: list[Candidate] = field(default_factory=list)

    @property
    def excess(self) -> int:
        """By how many characters the headline is too long."""
        return 0 if self.room is None else max(len(self.headline) - self.room, 0)


def read_story(given: Any, options: Options) -> Story:
    """From a headline, or from a mapping with `headline` and perhaps `summary`."""
    source, summary = given, ""
    if isinstance(given, Mapping):
        source, summary = given.get("headline"), given.get("summary") or ""
    if not isinstance(source, str) or not isinstance(summary, str):
        raise TypeError(
            "A headline is a string, or a mapping with the strings `headline` and `summary`, "
            f"not {given!r:.80}."
        )
    story = Story(source, *split_suffix(source), summary)
    if options.max_chars:
        if len(story.headline + story.suffix) > options.max_chars and is_outlet(story.suffix):
            story.dropped, story.suffix = [story.suffix[3:]], ""  # the least needed phrase
        story.room = options.max_chars - len(story.suffix)
    if patterns := options.skipping(source) or options.skipping(drop_clutter(source)):
        story.left_because = f"skipped, as it matches {patterns[0]}"
    elif is_withdrawn(source):
        story.left_because = "the story was withdrawn"
    else:
        story.left_because = _reason_to_leave(story.headline)
    return story


def _reason_to_leave(headline: str) -> str | None:
    """Why this text cannot be rewritten, if it cannot."""
    letters = [unicodedata.name(char, "") for char in headline if char.isalpha()]
    if not headline:
        return "the line is empty"
    if 2 * sum("LATIN" in name for name in letters) < len(letters):
        return "the text is not in the Latin script"
    if sum(any(map(str.isalpha, word)) for word in headline.split()) < _FEWEST_WORDS:
        return "the headline is too short to rewrite"
    if re.search(r"(?:\.\.\.|…)$", headline):
        return "the headline is cut short, so its meaning is unknown"
    return None
