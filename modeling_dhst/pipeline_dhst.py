"""The `headline-style-transfer` pipeline: plain headlines in, checked rewrites out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from os import PathLike
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import Pipeline

from .bertscore import BertScorer, greedy_f1
from .categories import ANY, fits
from .guard_faults import Fault, Kind
from .processing_dhst import DHSTProcessor
from .ranking_choice import (
    Candidate,
    choose_openings,
    mend_articles,
    merit,
    reason_to_leave,
    sample_categories,
)
from .ranking_clicks import ClickRanker
from .structures import split_words
from .text_clutter import drop_clutter

_BATCH_SIZE = 8  # headlines, each with all its candidates
_ROOM = 14  # tokens that a rewrite may have more than its source
_named_ranker = cache(BertScorer)


@dataclass(frozen=True)
class _Options:
    candidates: int
    guard: bool
    gamma: float
    ranker: str | None
    min_score: float | None
    structure: str | None = None
    clicks: ClickRanker | None = None
    case: str | None = None
    max_chars: int | None = None
    alternatives: int = 0
    skip: str | Sequence[str] = ()
    ban: str | Sequence[str] = ()
    explain: bool = False
    seed: int = 0
    generation: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.case not in (None, "title", "sentence"):
            raise ValueError(f"case is 'title' or 'sentence', not {self.case!r}.")
        if not 0 <= self.gamma <= 1:
            raise ValueError(f"gamma lies between 0 and 1, not {self.gamma}.")
        if self.candidates < 1 or self.alternatives < 0 or (self.max_chars or 1) < 1:
            raise ValueError("candidates and max_chars must be 1 or more, alternatives 0 or more.")
        if "num_return_sequences" in self.generation:
            raise ValueError("For several rewrites of a headline, pass alternatives.")
        self.skipping("")
        self.banned("")

    def banned(self, text: str) -> list[str]:
        phrases = [self.ban] if isinstance(self.ban, str) else self.ban
        if not all(phrase.strip() for phrase in phrases):
            raise ValueError("A banned phrase is empty. Give a word or a phrase.")
        words = " ".join(["", *split_words(text.lower()), ""])
        return [p for p in phrases if " ".join(["", *split_words(p.lower()), ""]) in words]

    def skipping(self, text: str) -> list[str]:
        patterns = [self.skip] if isinstance(self.skip, str) else self.skip
        try:
            return [pattern for pattern in patterns if re.search(pattern, text, re.IGNORECASE)]
        except re.error as error:
            raise ValueError(
                f"skip {error.pattern!r} is no regular expression: {error}."
            ) from error


@dataclass
class _Story:
    source: str
    left_because: str | None = None
    candidates: list[Candidate] = field(default_factory=list)


class DHSTPipeline(Pipeline):
    """Rewrites one headline, or each of a list of them.

    Options, for the constructor or a call:
        structure: The structure to write in. `structures()` lists them.
        case: "title" or "sentence". The default is the model's own.
        max_chars: Longer candidates are rejected.
        alternatives: How many further rewrites to return, under `alternatives`.
        skip: Regular expressions, in any letter case, for stories to leave alone.
        ban: Phrases that a rewrite must not hold.
        clicks: A file from `tonewright train clicks`, which orders the rewrites that passed.
        explain: Return every candidate with its score or its faults, under `candidates`.
        seed: Another seed tries other structures. A row's text does not depend on its batch.
        candidates, guard, gamma, ranker, min_score: As in `DHSTConfig`, which has their defaults.
        Any other option goes to `generate()`.

    A result is `{"source", "text", "structure", "changed", "warnings"}`.
    """

    _load_processor = True
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False
    model: Any
    processor: DHSTProcessor

    def __call__(self, inputs: Any, batch_size: int | None = None, **kwargs: Any) -> Any:
        stored = ("candidates", "guard", "gamma", "ranker", "min_score")
        settings = {name: getattr(self.model.config, name) for name in stored}
        settings |= {k: v for k, v in (self._forward_params | kwargs).items() if v is not None}
        own = {f.name: settings.pop(f.name) for f in fields(_Options) if f.name in settings}
        if isinstance(own.get("clicks"), str | PathLike):
            own["clicks"] = ClickRanker.load(own["clicks"])
        options = _Options(**own, generation=settings)
        if options.structure is not None:
            self.processor.structure_id(options.structure)
        if options.ranker:
            try:
                _named_ranker(options.ranker)
            except OSError as error:
                raise ValueError(f"The ranker {options.ranker} could not be loaded.") from error
        stories = self.preprocess([inputs] if isinstance(inputs, str) else inputs, options)
        waiting = sorted((s for s in stories if not s.left_because), key=lambda s: len(s.source))
        size = batch_size or self._batch_size or _BATCH_SIZE
        for start in range(0, len(waiting), size):
            self._forward(waiting[start : start + size], options)
        results = [self.postprocess(story, options) for story in stories]
        return results[0] if isinstance(inputs, str) else results

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict, dict, dict]:
        return {}, kwargs, {}

    def structures(self) -> list[dict[str, Any]]:
        """Each structure with its style score (Eq. 10), the commonest in training first."""
        both = zip(self.model.config.structures, self.model.config.style_scores, strict=True)
        return [{"structure": name, "score": score} for name, score in both]

    def preprocess(self, headlines: Iterable[str], options: _Options) -> list[_Story]:
        stories = []
        for source in headlines:
            if not isinstance(source, str):
                raise TypeError(f"A headline is a string, not {source!r:.80}.")
            patterns = options.skipping(source) or options.skipping(drop_clutter(source))
            reason = f"skipped, as it matches {patterns[0]}" if patterns else None
            reason = reason or reason_to_leave(drop_clutter(source))
            try:
                self.processor.text_ids(source)
            except ValueError as error:
                reason = reason or str(error)
            stories.append(_Story(source, reason))
        return stories

    def _encode(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        inputs = self.processor(texts).to(self.device)
        return self.model.encode_content(**inputs), inputs["attention_mask"]

    @torch.no_grad()
    def _forward(self, stories: list[_Story], options: _Options) -> None:
        content, mask = self._encode([story.source for story in stories])
        tries = self._tries(stories, content, mask, options)
        rows, categories = torch.tensor([try_[:2] for try_ in tries], device=self.device).T
        limits = (mask.sum(1) + _ROOM).tolist()  # a row's own, and not its batch's
        limits = [min(limit, self.model.config.max_position_embeddings) for limit in limits]
        sequences = self._decode(
            self.model.join(content[rows], mask[rows], categories),
            [[*self._start, *try_[2:]] for try_ in tries],
            [limits[try_[0]] for try_ in tries],
            options,
        )
        for at, sequence in enumerate(sequences):
            row, category = tries[at * len(tries) // len(sequences)][:2]
            self._add(stories[row], sequence[1 : limits[row]], category, options)
        for story, states, present in zip(stories, content, mask.bool(), strict=True):
            self._rank(story, states[present], options)

    def _decode(
        self, memory: Any, starts: list[list[int]], limits: list[int], options: _Options
    ) -> list[list[int]]:
        """Token ids for each row of the memory; for one structure, its best beams."""
        settings = {"max_length": max(limits)}
        if options.structure and options.candidates > 1:
            settings |= dict.fromkeys(("num_beams", "num_return_sequences"), options.candidates)
        return self.model.generate(
            memory.memory_mask,  # stands for the input, which is already encoded
            attention_mask=memory.memory_mask,
            encoder_outputs=memory,
            decoder_input_ids=torch.tensor(starts, device=self.device),
            **(settings | dict(options.generation)),
        ).tolist()

    @property
    def _start(self) -> list[int]:
        return [self.model.config.decoder_start_token_id, self.processor.tokenizer.cls_token_id]

    def _tries(
        self, stories: list[_Story], content: Tensor, mask: Tensor, options: _Options
    ) -> list[tuple[int, ...]]:
        """Rows with the categories to decode them from, and perhaps the tokens to open with."""
        if options.structure:
            wanted = self.processor.structure_id(options.structure)
            return [(row, wanted) for row in range(len(stories))]
        tries: list[tuple[int, ...]] = []
        count, config = max(options.candidates, 2 * options.alternatives + 1), self.model.config
        for row, odds in enumerate(self.model.structure_distribution(content, mask, options.gamma)):
            seed = (options.seed, self.processor.tidy(stories[row].source))
            ids = sample_categories(odds, count, config.structure_temperature, *seed)
            if config.varied_openings:
                logs = self._logs(content[row, mask[row].bool()], ids, [self._start] * len(ids))
                chosen = choose_openings(logs[:, -1], odds[ids], count)
                tries += [(row, ids[at], token) for at, token in chosen]
            else:
                tries += [(row, id_) for id_ in ids]
        return tries

    def _logs(self, states: Tensor, categories: list[int], ids: list[list[int]]) -> Tensor:
        """[N, L, V]: the log-odds of each next token, for N beginnings of one source's rewrite."""
        content = states.expand(len(ids), -1, -1)
        mask = torch.ones_like(content[..., 0], dtype=torch.long)
        memory = self.model.join(content, mask, torch.tensor(categories, device=self.device))
        padded = pad_sequence(list(map(torch.tensor, ids)), True, self.model.config.pad_token_id)
        output = self.model(encoder_outputs=memory, decoder_input_ids=padded.to(self.device))
        return output.logits.float().log_softmax(-1)

    def _weigh(self, candidates: list[Candidate], source_states: Tensor) -> None:
        """Under the category that takes any structure, if there is one, all are on one scale."""
        known = self.processor.structures
        categories = [known.index(ANY if ANY in known else c.asked) for c in candidates]
        inputs = [[self._start[0], *c.ids[:-1]] for c in candidates]
        for c, logs in zip(candidates, self._logs(source_states, categories, inputs), strict=True):
            c.logs = logs[range(len(c.ids)), c.ids].tolist()[1:]

    def _add(self, story: _Story, ids: list[int], category: int, options: _Options) -> None:
        eos = self.model.config.eos_token_id
        length = ids.index(eos) + 1 if eos in ids else len(ids)
        text = self.processor.decode(ids[:length], skip_special_tokens=True)
        text = mend_articles(text, story.source)
        review = self.processor.review(story.source, text)
        text = self._cased(text, story.source, options)
        if any(text == other.text for other in story.candidates):
            return
        asked, structure = self.processor.structures[category], self.processor.structure_of(text)
        candidate = Candidate(text, asked, structure, ids[:length], review)
        if options.guard:
            candidate.rejected += review.faults
        if options.guard and options.structure and not fits(structure, asked):
            candidate.rejected.append(Fault(Kind.STRUCTURE, structure))
        if options.max_chars and len(text) > options.max_chars:
            candidate.rejected.append(Fault(Kind.LENGTH, f"{options.max_chars} characters"))
        candidate.rejected += [Fault(Kind.BANNED, phrase) for phrase in options.banned(text)]
        if eos not in ids or not text or length + 1 >= self.processor.max_length:
            candidate.rejected.append(Fault(Kind.UNFINISHED))
        story.candidates.append(candidate)

    def _cased(self, text: str, source: str, options: _Options) -> str:
        if options.case == "sentence":
            return self.processor.casing.sentence(text, drop_clutter(source))
        titled = options.case == "title" or self.processor.title_case
        return self.processor.casing.title(text) if titled else text

    def _rank(self, story: _Story, source_states: Tensor, options: _Options) -> None:
        """Score the candidates that passed, and put the best first."""
        passed = [candidate for candidate in story.candidates if not candidate.rejected]
        texts, source = [candidate.text for candidate in passed], self.processor.tidy(story.source)
        if not passed:
            scores = []
        elif options.ranker:
            scores = _named_ranker(options.ranker)(texts, [source] * len(texts))
        else:
            own, scores = self.processor.structure_of(source), []
            self._weigh(passed, source_states)
            for candidate, states, mask in zip(passed, *self._encode(texts), strict=True):
                similarity = greedy_f1(states[mask.bool()], source_states)
                scores.append(merit(candidate, similarity, own))
        judging = options.guard and not options.ranker and not options.structure
        floor = options.min_score if judging else None
        for candidate, score in zip(passed, scores, strict=True):
            candidate.score = round(score, 4)
            if floor is not None and score < floor:
                candidate.rejected.append(Fault(Kind.LOW_SCORE))
        story.candidates.sort(key=lambda c: (len(c.rejected), c.score is None, -(c.score or 0)))
        if clicks := options.clicks:
            story.candidates.sort(
                key=lambda c: (True, 0) if c.rejected else (False, -clicks([c.text])[0])
            )

    def postprocess(self, story: _Story, options: _Options) -> dict[str, Any]:
        passed = [candidate for candidate in story.candidates if not candidate.rejected]
        plain = self._cased(drop_clutter(story.source), story.source, options)
        if story.left_because:
            text, warnings = story.source, [story.left_because]
        elif passed:
            text, warnings = passed[0].text, list(map(str, passed[0].review.faults))
        else:
            closest = story.candidates[0].rejected[0]
            text, warnings = plain, [f"no rewrite passed the checks; the closest {closest}"]
        if options.max_chars and len(text) > options.max_chars:
            warnings = [*warnings, f"the source is longer than {options.max_chars} characters"]
        result = {
            "source": story.source,
            "text": text,
            "structure": self.processor.structure_of(drop_clutter(text)),
            "changed": bool(passed) and text != plain,
            "warnings": warnings,
        }
        if options.alternatives:
            result["alternatives"] = [c.text for c in passed[1 : 1 + options.alternatives]]
        if options.explain:
            shown = ("text", "asked", "structure", "score")
            result["candidates"] = [
                {n: getattr(c, n) for n in shown} | {"rejected": list(map(str, c.rejected))}
                for c in story.candidates
            ]
        return result

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """Write a full folder: weights, processor, chunker and code."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)
