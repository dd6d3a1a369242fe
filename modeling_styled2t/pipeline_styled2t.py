"""The `stylized-data-to-text` pipeline: products in, checked listings out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import partial
from itertools import chain, islice
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessorList, Pipeline
from transformers.utils import logging

from .decoding_candidates import Candidate, Source, Sources, batches_to_write
from .decoding_sampling import Sampling, SeededChoice
from .guard_faults import Fault, FaultKind
from .listing_writer import Draft, Job, Listing, Request, sound_part, write_listings
from .pipeline_jobs import jobs_for
from .pipeline_options import Options, as_texts, seed_of
from .pipeline_plans import plans_for
from .processing_styled2t import StyleD2TProcessor
from .text_pairs import Record, is_title
from .text_spelling import with_acronyms, with_capitals, with_one_article, with_plural_possessives

_BATCH_SIZE = 32
_JOBS_AT_ONCE = 128  # their sources stay in memory until all of them are done
_PAST_THE_TITLE = 4  # tokens
_FAR = 0.12  # about one text in twenty of a learned voice is so far from its centre


@dataclass(frozen=True)
class _Voice:
    """The style of one call. Its references are read once, for all the products."""

    name: str
    vector: Tensor  # [1, D]


class StyleD2TPipeline(Pipeline):
    """Describes one product, or each of a list of them.

    Options, for the constructor or a call:
        style: A trained voice's name. The default is the model's first.
        reference: In place of `style`, a text in the wanted voice, or several.
        plan: Pair indices that the paragraph is to state first, as far as the model may reword
            them. `keep_order` keeps the input order among the pairs that the planner selects.
        layout: "listing" for a paragraph and a details list, or "paragraph" for running text.
        phrasebook: A shop's own phrasebook, as a CSV file's path or as its rows, which outranks
            the model's. With False, no use or benefit is added.
        guard: Constrain decoding, and keep only sentences that pass the checks, from up to
            `candidates` tries. Without it there is one try, and faults are only warned of.
        ban: Phrases that the text must not hold.
        max_chars: The paragraph is simplified, and then details are left out, until the text fits.
        alternatives: How many further texts to return, under `alternatives`.
        seed: Varies the phrases and the wording. A product's text does not depend on its batch.
        Any other option goes to `generate()`, as do `generate_kwargs`.
        With `do_sample=False`, plan and text are greedy.

    A result is `{"pairs", "plan", "style", "text", "paragraph", "details", "added", "coverage",
    "warnings"}`. A product with no pair gets an empty text and a warning. A generator of products
    gives a generator of results.
    """

    _load_processor = True
    _load_tokenizer = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False
    model: Any
    processor: StyleD2TProcessor

    def __call__(self, inputs: Any, batch_size: int | None = None, **kwargs: Any) -> Any:
        settings = self._forward_params | {k: v for k, v in kwargs.items() if v is not None}
        settings |= settings.pop("generate_kwargs", {})
        own = {f.name: settings.pop(f.name) for f in fields(Options) if f.name in settings}
        options = Options(**own, generation=settings)
        size = batch_size or self._batch_size or _BATCH_SIZE
        describe = partial(self._describe, options=options, voice=self._voice(options), size=size)
        if isinstance(inputs, Iterator):  # streamed, as by Transformers' own pipelines
            return (result for batch in _in_groups(inputs, size) for result in describe(batch))
        if not (isinstance(inputs, Mapping | str) or hasattr(inputs, "pairs")):
            inputs = list(inputs)
        return describe([inputs])[0] if _is_one_product(inputs) else describe(inputs)

    def _describe(
        self, records: list[Record], options: Options, voice: _Voice, size: int
    ) -> list[dict[str, Any]]:
        jobs = self.preprocess(records, options, voice)
        groups = _in_groups(jobs, max(size, _JOBS_AT_ONCE))
        listings = (own for group in groups for own in self._forward(group, options, voice, size))
        return list(map(partial(self.postprocess, options=options), jobs, listings))

    def drafts(self, records: Iterable[Record], count: int, **kwargs: Any) -> list[list[Draft]]:
        """For each product, the distinct ones of `count` candidates that pass whole, unranked."""
        options = Options(**kwargs)
        voice = self._voice(options)
        jobs = self.preprocess(records, options, voice)
        requests = [[Request(job.brief, n) for n in range(count) if job.brief] for job in jobs]
        written: dict[int, list[Draft]] = {}
        for group in _in_groups(enumerate(requests), _JOBS_AT_ONCE):
            written |= self._answer(dict(group), {}, options, voice, _BATCH_SIZE)
        return [
            list({d.text: d for d in written[at] if sound_part(d, job) == d.text}.values())
            for at, job in enumerate(jobs)
        ]

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict, dict, dict]:
        return {}, kwargs, {}

    @torch.no_grad()
    def _voice(self, options: Options) -> _Voice:
        """A reference is named by the style classifier."""
        inputs = self.processor([{"title": "?"}], [options.reference], options.style).to(
            self.device
        )
        ids, mask = inputs["reference_ids"], inputs["reference_mask"]
        vector = self.model.read_style(ids, mask, inputs["style_ids"])
        if not mask.any():
            return _Voice(options.style or self.processor.styles[0], vector)
        name = self.processor.styles[int(self.model.style.classify(vector).argmax())]
        if _is_far(vector, self.model.style.centres):
            logging.get_logger(__name__).warning_once(
                f"The reference is unlike every voice that this model has learned, so the texts "
                f"will be nearest to {name!r}. To learn your own from a catalogue's descriptions, "
                "run: tonewright train styled2t shop.csv -o my-voice --minutes 15"
            )
        return _Voice(name, vector)

    def preprocess(self, records: Iterable[Record], options: Options, voice: _Voice) -> list[Job]:
        return jobs_for(records, options, voice.name, self.processor)

    def _forward(
        self, jobs: list[Job], options: Options, voice: _Voice, size: int
    ) -> list[list[Listing]]:
        """Runs the jobs together, a round of candidates at a time."""
        writers = list(map(write_listings, jobs))
        results: list[Any] = [None] * len(jobs)
        answers: dict[int, Any] = dict.fromkeys(range(len(jobs)))
        sources: Sources = {}
        while answers:
            requests = {}
            for at, drafts in answers.items():
                try:
                    requests[at] = writers[at].send(drafts)
                except StopIteration as done:
                    results[at] = done.value
            answers = self._answer(requests, sources, options, voice, size)
        return results

    @torch.no_grad()
    def _answer(
        self,
        requests: dict[int, list[Request]],
        sources: Sources,
        options: Options,
        voice: _Voice,
        size: int,
    ) -> dict[int, list[Draft]]:
        """Plans the requests of many products, and then writes them."""
        candidates = []
        for batch in _in_groups(chain(*requests.values()), _BATCH_SIZE):
            briefs = [request.brief for request in batch]
            seeds = [seed_of(options.seed, r.number, [i.pair for i in r.brief]) for r in batch]
            plans = plans_for(briefs, seeds, options, voice.vector, self.model, self.processor)
            for request, seed, plan in zip(batch, seeds, plans, strict=True):
                pairs = [item.pair for item in plan]
                source = sources.setdefault(tuple(pairs), Source(pairs))
                candidates.append(Candidate(plan, self._sampling(request, seed, voice), source))
        for batch in batches_to_write(candidates, size):
            self._write(batch, options, voice)
        drafts = (candidate.draft for candidate in candidates if candidate.draft)
        return {at: [next(drafts) for _ in own] for at, own in requests.items()}

    def _write(self, candidates: list[Candidate], options: Options, voice: _Voice) -> None:
        sources = [candidate.source for candidate in candidates]
        products = [source.pairs for source in sources]
        inputs = self.processor(
            data=products,
            reference=[options.reference],
            plan=[range(len(pairs)) for pairs in products],
            guard=options.guard,
            ban=as_texts(options.ban) if options.guard else (),
        ).to(self.device)
        # Only a text that runs away reaches its limit, which is its own and not the batch's.
        limits = (2 * inputs["attention_mask"].sum(1) + 64).clamp(max=self.processor.max_length)
        if options.generation.keys() & {"max_length", "max_new_tokens"}:
            limits.fill_(self.processor.max_length)
        choice = SeededChoice(
            [c.sampling for c in candidates], self.processor.tokenizer.cls_token_id
        )
        sequences = self._decode(inputs, sources, limits.tolist(), choice, options, voice)
        ordinary, end = self.processor.allowed_words([]).voice, self.model.config.eos_token_id
        for candidate, pairs, ids, steps in zip(
            candidates, products, sequences, choice.steps, strict=True
        ):
            text = self.processor.decode(ids, skip_special_tokens=True)
            text = with_capitals(with_acronyms(text, pairs, ordinary), pairs)
            text = with_one_article(with_plural_possessives(text, pairs), pairs)
            length = [*ids, end].index(end, 1)
            log_probs = [step.log_prob for step in steps[: length - 1]]
            candidate.draft = Draft(text, candidate.planned, log_probs, length < len(ids))
            candidate.source.written.append((candidate.draft, steps[: length - 1]))

    def _sampling(self, request: Request, seed: int, voice: _Voice) -> Sampling:
        """A first try draws only its opening, so that a catalogue does not always begin alike."""
        if request.number:
            return Sampling(None, seed)
        titles = [item.pair[1] for item in request.brief if is_title(item.pair[0])]
        past_title = len(self.processor.text_tokens(" ".join(titles[:1]))) + _PAST_THE_TITLE
        return Sampling(past_title if voice.name in self.processor.varied_styles else 1, seed)

    def _encode(self, inputs: Any, voice: _Voice) -> Any:
        tensors = {name: value for name, value in inputs.items() if not name.startswith("guard_")}
        return self.model.encode(**tensors, style=voice.vector.expand(len(inputs["plan"]), -1))

    def _decode(
        self,
        inputs: Any,
        sources: list[Source],
        limits: list[int],
        choice: SeededChoice,
        options: Options,
        voice: _Voice,
    ) -> list[list[int]]:
        """Each row's token ids. The fast engine replaces this method."""
        settings = dict(options.generation)
        if not settings.keys() & {"max_length", "max_new_tokens"}:
            settings["max_length"] = max(limits)
        if not settings.keys() & {"do_sample", "num_beams", "logits_processor"}:
            ours = LogitsProcessorList([choice])
            settings |= {"num_beams": 1, "do_sample": False, "logits_processor": ours}
        sequences = self.model.generate(
            **inputs,
            **settings,
            encoder_outputs=self._encode(inputs, voice),
            guard_end=False,  # the details state a missing value better than a text held open
        )
        return [ids[:limit] for ids, limit in zip(sequences.tolist(), limits, strict=True)]

    def postprocess(self, job: Job, listings: list[Listing], options: Options) -> dict[str, Any]:
        best, text = listings[0], listings[0].text(job)
        faults = best.faults if job.pairs else [Fault(FaultKind.EMPTY)]
        if language := self.processor.other_language(job.pairs):
            faults = [Fault(FaultKind.OTHER_LANGUAGE, detail=language), *faults]
        left_out = (FaultKind.LEFT_OUT_BANNED, FaultKind.LEFT_OUT_FOR_LENGTH)
        missing = sum(fault.kind in left_out for fault in faults)
        is_listing, phrases = job.layout == "listing", [i.phrase for i in best.stated if i.phrase]
        added = [(phrase.subject, phrase.pair[1], phrase.source) for phrase in phrases]
        added += [("standing text", sentence, job.standing[sentence]) for sentence in best.standing]
        others = [listing.text(job) for listing in listings[1 : job.wanted]]
        return {
            "pairs": list(map(list, job.pairs)),
            "plan": [item.index for item in best.stated if item.index is not None],
            "style": job.style,
            "text": text,
            "paragraph": best.paragraph if is_listing else text,
            "details": list(map(list, best.details(job))) if is_listing else [],
            "added": [{"for": subject, "phrase": p, "source": s} for subject, p, s in added],
            "coverage": 1 - missing / len(job.pairs) if job.pairs else 0.0,
            "warnings": list(map(str, faults)),
            **({"alternatives": others} if options.alternatives else {}),
        }

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """Write a full folder: weights, processor, logic graph and code."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)


def _in_groups(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def _is_far(style: Tensor, centres: Tensor) -> bool:
    """Whether a style vector is far from every centre, as measured by the gaps between them."""
    if len(centres) < 2:
        return False
    nearest = torch.cdist(style.float(), centres.float()).min()
    return bool(nearest > _FAR * torch.pdist(centres.float().cpu()).median())


def _is_one_product(inputs: Any) -> bool:
    """A mapping, or a list whose first entry is `[attribute, value]`."""
    if not isinstance(inputs, list):
        return True
    first = inputs[0] if inputs else None
    return isinstance(first, list | tuple) and bool(first) and isinstance(first[0], str)
