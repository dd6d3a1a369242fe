"""The `headline-style-transfer` pipeline: plain headlines in, checked rewrites out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import islice
from os import PathLike
from typing import Any

import torch
from torch import Tensor
from transformers import Pipeline
from transformers.utils import logging

from .categories import ANY
from .decoding_branches import Draft, Step, branches
from .pipeline_choosing import Chooser, named_ranker
from .pipeline_options import Options as _Options
from .pipeline_stories import Story, read_story
from .processing_dhst import CUT_STEP, DHSTProcessor
from .ranking_choice import Candidate, sample_categories
from .ranking_clicks import ClickRanker
from .text_clutter import tidy_summary

_BATCH_SIZE = 12  # headlines, each with all its candidates
_ROOM = 20  # tokens that a rewrite may have more than its source
_DEEPER_CUTS = (0, 1, 2, 4)  # extra shortening to try, in units of CUT_STEP characters
_logger: Any = logging.get_logger("transformers.dhst")


@dataclass(frozen=True)
class _Input:
    """One encoder input for a story (with a summary, a cut or neither), and its hidden states."""

    story: Story
    summary: str
    cut: int
    states: Tensor  # [T, D]


class DHSTPipeline(Pipeline):
    """Rewrites one headline, or each of a list of them. A generator of them gives one of results.

    A headline is a string, or `{"headline", "summary"}`. A rewrite may take one detail from the
    summary.

    Options, for the constructor or a call:
        structure: The structure to write in. `structures()` lists them.
        case: "title" or "sentence". The default is the model's own.
        max_chars: A longer headline is shortened, and `dropped` lists what it lost.
        alternatives: How many further rewrites to return, under `alternatives`.
        skip: Regular expressions, in any letter case, for stories to leave alone.
        ban: Phrases that a rewrite must not hold.
        clicks: A file from `tonewright train clicks`, which orders the rewrites that passed.
        explain: Return every candidate with its score or its faults, under `candidates`.
        seed: Another seed tries other structures. A row's text does not depend on its batch.
        candidates, guard, gamma, ranker, min_score: As in `DHSTConfig`, which has their defaults.
        Any other option goes to `generate()`, as do `generate_kwargs`.

    A result is `{"source", "text", "structure", "changed", "written_by", "warnings"}`.
    `written_by` is "model", "rules", or None for an unchanged source.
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
        settings |= settings.pop("generate_kwargs", {})
        own = {f.name: settings.pop(f.name) for f in fields(_Options) if f.name in settings}
        if isinstance(own.get("clicks"), str | PathLike):
            own["clicks"] = ClickRanker.load(own["clicks"])
        options = _Options(**own, generation=settings)
        if options.structure is not None:
            self.processor.structure_id(options.structure)
        if options.ranker:
            try:
                named_ranker(options.ranker)
            except OSError as error:
                raise ValueError(f"The ranker {options.ranker} could not be loaded.") from error
        size = batch_size or self._batch_size or _BATCH_SIZE
        if isinstance(inputs, Iterator):
            batches = iter(lambda: list(islice(inputs, size)), [])
            return (row for batch in batches for row in self._rewrite(batch, size, options))
        if isinstance(inputs, str | Mapping):
            return self._rewrite([inputs], size, options)[0]
        return self._rewrite(inputs, size, options)

    def _rewrite(self, inputs: Iterable[Any], size: int, options: _Options) -> list[dict[str, Any]]:
        stories = self.preprocess(inputs, options)
        uses_summaries = self.processor.reads_summaries or self.model.config.ranking_weights
        if not uses_summaries and any(story.summary for story in stories):
            _logger.warning_once("This model was not trained to use summaries, so it ignores them.")
        waiting = [story for story in stories if not story.left_because]
        waiting.sort(key=lambda story: len(story.headline + tidy_summary(story.summary)))
        for start in range(0, len(waiting), size):
            self._forward(waiting[start : start + size], options)
        return [self.postprocess(story, options) for story in stories]

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict, dict, dict]:
        return {}, kwargs, {}

    def structures(self) -> list[dict[str, Any]]:
        """Each structure with its style score (Eq. 10), the commonest in training first."""
        both = zip(self.model.config.structures, self.model.config.style_scores, strict=True)
        return [{"structure": name, "score": score} for name, score in both]

    def preprocess(self, headlines: Iterable[Any], options: _Options) -> list[Story]:
        stories = [read_story(given, options) for given in headlines]
        for story in stories:
            try:
                self.processor.text_ids(story.headline)
            except ValueError as error:
                story.left_because = story.left_because or str(error)
        return stories

    def _encode(self, stories: Sequence[Story]) -> list[_Input]:
        """Encode each story's input variants.

        A headline that is too long gets several cut lengths. Any other is encoded with and without
        its summary.
        """
        asked: list[tuple[Story, str, int]] = []
        for story in stories:
            if story.excess and self.processor.shortens:
                asked += [(story, "", story.excess + CUT_STEP * steps) for steps in _DEEPER_CUTS]
                continue
            if self.processor.reads_summaries and tidy_summary(story.summary):
                asked.append((story, story.summary, 0))
            asked.append((story, "", 0))
        owners, summaries, cuts = zip(*asked, strict=True)
        batch = self.processor([story.headline for story in owners], summary=summaries, cut=cuts)
        content = self.model.encode_content(**batch.to(self.device))
        rows = zip(asked, content, batch["attention_mask"].bool(), strict=True)
        return [_Input(*way, states[present]) for way, states, present in rows]

    @torch.no_grad()
    def _forward(self, stories: list[Story], options: _Options) -> None:
        inputs, count = self._encode(stories), max(options.candidates, 2 * options.alternatives + 1)
        rows = [[at for at, one in enumerate(inputs) if one.story is story] for story in stories]
        first = [d for own in rows for d in self._first_drafts(inputs, own, count, options)]
        drafts = self._finish(inputs, first, options)
        if self.model.config.varied_openings or options.structure:
            forks, end = [], self.model.config.eos_token_id
            for own in ([draft for draft in drafts if draft.row in own] for own in rows):
                forks += branches(own, count - len(own), end)
            drafts += self._finish(inputs, forks, options)
        chooser = Chooser(self.processor, self.model.config, options)
        for draft in drafts:
            chooser.add_decoded(inputs[draft.row].story, draft, inputs[draft.row].cut > 0)
        for story, its_rows in zip(stories, rows, strict=True):
            chooser.add_edits(story)
            if self.model.config.ranking_weights:
                self._give_tokens(inputs, its_rows, story)
        self._put_on_one_scale(inputs, [c for story in stories for c in story.candidates])
        for story in stories:
            chooser.rank(story)

    def _first_drafts(
        self, inputs: list[_Input], rows: list[int], count: int, options: _Options
    ) -> list[Draft]:
        """One story's empty drafts, which set the input and the category to decode from.

        Each input gets the requested structure. If none was requested, each gets the "any
        structure" category where that is in use, and further drafts get sampled categories.
        """
        config, main = self.model.config, inputs[rows[0]]
        if options.structure:
            wanted = self.processor.structure_id(options.structure)
            return [Draft(row, wanted) for row in rows[:count]]
        drafts = []
        if config.varied_openings and ANY in config.structures:
            drafts = [Draft(row, config.structures.index(ANY)) for row in rows[:count]]
        if (left := ((count + 1) // 2 if config.varied_openings else count) - len(drafts)) > 0:
            mask = torch.ones(1, len(main.states), device=self.device)
            odds = self.model.structure_distribution(main.states[None], mask, options.gamma)[0]
            odds[[draft.category for draft in drafts]] = 0
            seed = (options.seed, self.processor.tidy(main.story.headline))
            sampled = sample_categories(odds, left, config.structure_temperature, *seed)
            drafts += [Draft(rows[0], category) for category in sampled]
        return drafts

    def _memory(self, inputs: list[_Input], drafts: Sequence[Draft]) -> Any:
        states = [inputs[draft.row].states for draft in drafts]
        content = torch.nn.utils.rnn.pad_sequence(states, batch_first=True)
        mask = torch.arange(content.shape[1]) < torch.tensor(list(map(len, states)))[:, None]
        categories = torch.tensor([draft.category for draft in drafts], device=self.device)
        return self.model.join(content, mask.long().to(self.device), categories)

    @property
    def _start(self) -> list[int]:
        return [self.model.config.decoder_start_token_id, self.processor.tokenizer.cls_token_id]

    def _finish(self, inputs: list[_Input], drafts: list[Draft], options: _Options) -> list[Draft]:
        """Decode each draft to its end, or to a length limit that does not depend on its batch."""
        longest = options.generation.get("max_length") or self.model.config.max_position_embeddings
        lengths = (len(self.processor.text_ids(inputs[d.row].story.headline)) for d in drafts)
        limits = [min(length + _ROOM, longest) for length in lengths]
        rests = self._decode(inputs, drafts, limits, options) if drafts else []
        return [replace(d, steps=(*d.steps, *rest)) for d, rest in zip(drafts, rests, strict=True)]

    def _decode(
        self, inputs: list[_Input], drafts: list[Draft], limits: list[int], options: _Options
    ) -> list[list[Step]]:
        """Each draft's continuation. `generate()` needs prefixes grouped by length."""
        by_length, end = defaultdict(list), self.model.config.eos_token_id
        for at, draft in enumerate(drafts):
            if len(self._start + draft.ids) < limits[at]:
                by_length[len(draft.ids)].append(at)
        rests: list[list[Step]] = [[] for _ in drafts]
        for length, group in by_length.items():
            memory = self._memory(inputs, [drafts[at] for at in group])
            starts = [self._start + drafts[at].ids for at in group]
            sequences = self.model.generate(
                memory.memory_mask,  # stands for the input, which is already encoded
                attention_mask=memory.memory_mask,
                encoder_outputs=memory,
                decoder_input_ids=torch.tensor(starts, device=self.device),
                **({"max_length": max(limits[at] for at in group)} | dict(options.generation)),
            )
            for at, steps in zip(group, self._steps(memory, sequences), strict=True):
                ends = (place + 1 for place, step in enumerate(steps) if step.token == end)
                stop = min(next(ends, len(steps)), limits[at] - len(self._start))
                rests[at] = steps[length:stop]
        return rests

    def _steps(self, memory: Any, sequences: Tensor) -> list[list[Step]]:
        """The log-probability of each token and its runner-up, by teacher forcing."""
        output = self.model(encoder_outputs=memory, decoder_input_ids=sequences[:, :-1])
        logs, tokens = output.logits[:, 1:].float().log_softmax(-1), sequences[:, 2:, None]
        own = logs.gather(-1, tokens)[..., 0]
        rival_logs, rivals = logs.scatter_(-1, tokens, -torch.inf).max(-1)
        columns = (tensor.tolist() for tensor in (tokens[..., 0], own, rivals, rival_logs))
        return [list(map(Step, *row)) for row in zip(*columns, strict=True)]

    def _give_tokens(self, inputs: list[_Input], rows: list[int], story: Story) -> None:
        """Give a draft to each text that rules wrote, so that the model can score its wording."""
        for candidate in (c for c in story.candidates if c.draft is None and not c.rejected):
            saved = len(story.headline) - len(candidate.text)
            row = min(rows, key=lambda at: abs(inputs[at].cut - saved))  # the first has the summary
            row = row if story.excess or "detail" in candidate.review.features else rows[-1]
            with suppress(ValueError):  # it has more tokens than the model reads
                ids = self.processor.text_ids(candidate.text, story.headline, inputs[row].summary)
                candidate.draft = Draft(row, 0, tuple(Step(token, 0) for token in ids[1:]))

    def _put_on_one_scale(self, inputs: list[_Input], candidates: list[Candidate]) -> None:
        """Rescore the candidates under the "any structure" category, to make them comparable.

        A text is likelier under the structure that it was decoded from.
        """
        known = self.processor.structures
        others = [c for c in candidates if c.draft and not c.rejected]
        others = [c for c in others if c.asked != ANY or not c.logs]
        if ANY not in known or not others:
            return
        drafts = [replace(c.draft, category=known.index(ANY)) for c in others if c.draft]
        ids = [torch.tensor(self._start + draft.ids, device=self.device) for draft in drafts]
        sequences = torch.nn.utils.rnn.pad_sequence(ids, True, self.model.config.pad_token_id)
        scored = self._steps(self._memory(inputs, drafts), sequences)
        for candidate, draft, steps in zip(others, drafts, scored, strict=True):
            candidate.logs = [step.log for step in steps[: len(draft.steps)]]

    def postprocess(self, story: Story, options: _Options) -> dict[str, Any]:
        return Chooser(self.processor, self.model.config, options).result(story)

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """Write a full folder: weights, processor, chunker and code."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)
