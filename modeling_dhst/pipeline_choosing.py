"""Choose a story's result: check each candidate, score those that pass, and keep the best."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from .bertscore import BertScorer
from .categories import ANY, fits
from .configuration_dhst import DHSTConfig
from .decoding_branches import Draft
from .editing_candidates import reworded, shortened
from .guard_faults import Fault, Kind
from .pipeline_options import Options
from .pipeline_stories import Story
from .processing_dhst import DHSTProcessor
from .ranking_choice import RULES, Candidate, learned_score, mend_articles
from .text_clutter import drop_clutter, tidy_summary

named_ranker = cache(BertScorer)


@dataclass(frozen=True)
class Chooser:
    processor: DHSTProcessor
    config: DHSTConfig
    options: Options

    def add_decoded(self, story: Story, draft: Draft, shorten: bool) -> None:
        written = self.processor.decode(draft.ids, skip_special_tokens=True)
        asked = self.processor.structures[draft.category]
        ended = draft.ids[-1:] == [self.config.eos_token_id]
        if candidate := self._add(story, written, asked, shorten):
            candidate.draft, candidate.logs = draft, [step.log for step in draft.steps]
            if not ended or not written or len(draft.ids) + 2 >= self.processor.max_length:
                candidate.rejected.append(Fault(Kind.UNFINISHED))

    def add_edits(self, story: Story) -> None:
        """Add the rule-based candidates: shortenings of a long headline, or else rewordings.

        Rewordings need the learned ranker, as only it can compare them with decoded texts.
        """
        processor, edits = self.processor, []
        if story.excess and story.room:
            edits = shortened(processor, story.headline, story.summary, story.room)
        elif self.config.ranking_weights and not self.options.ranker:
            edits = reworded(processor, story.headline, story.summary, bool(self.options.structure))
        for text in edits:
            written = processor.casing.title(text) if processor.title_case else text
            if candidate := self._add(story, written, story.candidates[0].asked, story.excess > 0):
                candidate.written_by = RULES

    def _add(self, story: Story, written: str, asked: str, shorten: bool) -> Candidate | None:
        """Check a text and make it a candidate, unless the story has it already."""
        written = mend_articles(written, story.headline)
        text = self._cased(written, story)
        if any(text == other.text for other in story.candidates):
            return None
        review = self.processor.review(story.headline, written, story.summary, shorten)
        candidate = Candidate(text, asked, self.processor.structure_of(text), review)
        if self.options.guard:
            candidate.rejected += review.faults
        wanted = " ".join((self.options.structure or ANY).upper().split())
        if self.options.guard and not fits(candidate.structure, wanted):
            candidate.rejected.append(Fault(Kind.STRUCTURE, candidate.structure))
        if story.room is not None and len(text) > story.room:
            candidate.rejected.append(Fault(Kind.LENGTH, f"{self.options.max_chars} characters"))
        candidate.rejected += [Fault(Kind.BANNED, phrase) for phrase in self.options.banned(text)]
        story.candidates.append(candidate)
        return candidate

    def _cased(self, text: str, story: Story) -> str:
        if self.options.case == "sentence":
            return self.processor.casing.sentence(text, story.headline, tidy_summary(story.summary))
        titled = self.options.case == "title" or self.processor.title_case
        return self.processor.casing.title(text) if titled else text

    def rank(self, story: Story) -> None:
        """Score the candidates that passed, and put the best first."""
        passed = [candidate for candidate in story.candidates if not candidate.rejected]
        if self.options.ranker and passed:
            sources = [self.processor.tidy(story.headline)] * len(passed)
            scores = named_ranker(self.options.ranker)([c.text for c in passed], sources)
        else:
            weights, on_request = self.config.ranking_weights, bool(self.options.structure)
            scores = [learned_score(candidate, weights, on_request) for candidate in passed]
        floor = self.options.min_score if self.options.guard and not self.options.ranker else None
        for candidate, score in zip(passed, scores, strict=True):
            candidate.score = round(score, 4)
            if floor is not None and score < floor:
                candidate.rejected.append(Fault(Kind.LOW_SCORE))
        story.candidates.sort(key=lambda c: (len(c.rejected), c.score is None, -(c.score or 0)))
        if clicks := self.options.clicks:
            story.candidates.sort(
                key=lambda c: (True, 0) if c.rejected else (False, -clicks([c.text])[0])
            )

    def result(self, story: Story) -> dict[str, Any]:
        passed = [candidate for candidate in story.candidates if not candidate.rejected]
        plain, dropped = self._cased(story.headline, story), story.dropped
        if story.left_because:
            text, warnings, dropped = story.source, [story.left_because], []
        elif passed:
            text, warnings = passed[0].text + story.suffix, list(map(str, passed[0].review.faults))
            dropped = [*passed[0].review.dropped, *dropped]
        else:
            closest = story.candidates[0].rejected[0]
            text = plain + story.suffix
            warnings = [f"no rewrite passed the checks; the closest {closest}"]
        if dropped:
            warnings.append(f"shortened by dropping: {'; '.join(dropped)}")
        if self.options.max_chars and len(text) > self.options.max_chars:
            warnings.append(f"the source is longer than {self.options.max_chars} characters")
        changed = bool(dropped) or (bool(passed) and passed[0].text != plain)
        result = {
            "source": story.source,
            "text": text,
            "structure": self.processor.structure_of(drop_clutter(text.removesuffix(story.suffix))),
            "changed": changed,
            "written_by": (passed[0].written_by if passed else RULES) if changed else None,
            "warnings": warnings,
        }
        if self.options.max_chars:
            result["dropped"] = dropped
        if self.options.alternatives:
            others = passed[1 : 1 + self.options.alternatives]
            result["alternatives"] = [candidate.text + story.suffix for candidate in others]
        if self.options.explain:
            result["candidates"] = [candidate.explained() for candidate in story.candidates]
        return result
