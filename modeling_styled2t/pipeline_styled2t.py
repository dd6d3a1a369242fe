"""The `stylized-data-to-text` pipeline: products in, checked texts out."""

import hashlib
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from transformers import LogitsProcessorList, Pipeline

from .composing import Brief, Draft, Request, compose, compose_within
from .decoding_sampling import SeededChoice, Start
from .insisting import Demand, Insistence, phrases_of
from .processing_styled2t import StyleD2TProcessor
from .text_mentions import coverage
from .text_pairs import Pair, Record, as_pairs, is_title
from .text_spelling import with_acronyms, with_capitals

_BATCH_SIZE = 32
_PAST_THE_TITLE = 4  # tokens
_Job = Generator[Request, Draft, dict[str, Any]]


def _texts(value: str | Sequence[str] | None) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


@dataclass(frozen=True)
class _Options:
    style: str | None = None
    reference: str | Sequence[str] | None = None
    plan: Sequence[int] | None = None
    keep_order: bool = False
    guard: bool = True
    candidates: int = 7
    alternatives: int = 0
    ban: str | Sequence[str] = ()
    max_chars: int | None = None
    seed: int = 0
    generation: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.style is not None and self.reference:
            raise ValueError("Pass a style or a reference, not both.")
        if self.generation.get("num_return_sequences", 1) != 1:
            raise ValueError("For several texts of a product, pass alternatives.")
        if self.candidates < 1 or self.alternatives < 0 or (self.max_chars or 1) < 1:
            raise ValueError("candidates and max_chars must be 1 or more, alternatives 0 or more.")
        if not all(phrase.strip() for phrase in _texts(self.ban)):
            raise ValueError("A banned phrase is empty. Give a word or a phrase.")


class StyleD2TPipeline(Pipeline):
    """Describes one product, or each of a list of them.

    Options, for the constructor or a call:
        style: A trained voice's name. The default is the model's first.
        reference: In place of `style`, a text in the wanted voice, or several.
        plan: Pair indices to state first. `keep_order` keeps the whole input order.
        guard: Constrain decoding, and write a pair again while its sentence has a fault, up to
            `candidates` tries. Without it, faults are only warned of.
        ban: Phrases that the text must not hold.
        max_chars: The last-planned pairs are left out until the text is no longer.
        alternatives: How many further texts to return, under `alternatives`.
        seed: Varies the opening and the later tries. A product's text does not depend on its batch.
        Any other option goes to `generate()`. With `do_sample=False` the first try is greedy.

    A result is `{"pairs", "plan", "style", "text", "coverage", "warnings"}`. A product that the
    model cannot read gets an empty text and a warning.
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
        own = {f.name: settings.pop(f.name) for f in fields(_Options) if f.name in settings}
        options = _Options(**own, generation=settings)
        if not isinstance(inputs, Mapping | str):
            inputs = list(inputs)
        single = _is_one_product(inputs)
        jobs = self.preprocess([inputs] if single else inputs, options)
        results = self._forward(jobs, options, batch_size or self._batch_size or _BATCH_SIZE)
        return results[0] if single else results

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict, dict, dict]:
        return {}, kwargs, {}

    def _style(self, options: _Options) -> str | None:
        """The voice's name; for a reference, the name that the style classifier gives it."""
        inputs = self._inputs([Request([("title", "?")], [], "", 0)], replace(options, guard=False))
        if options.reference and inputs["reference_mask"].any():
            style = self.model.encode(**inputs).style
            return self.processor.styles[int(self.model.style.classify(style).argmax())]
        return options.style or self.processor.styles[0]

    def preprocess(self, records: Iterable[Record], options: _Options) -> list[_Job]:
        style = self._style(options)
        return [self._job(pairs, style, options) for pairs in map(as_pairs, records)]

    def _job(self, pairs: list[Pair], style: str | None, options: _Options) -> _Job:
        result: dict[str, Any] = {
            "pairs": list(map(list, pairs)),
            "plan": [],
            "style": style,
            "text": "",
        }
        result |= {"coverage": 0.0, "warnings": []}
        result |= {"alternatives": []} if options.alternatives else {}
        try:
            lengths = self.processor.pair_lengths(pairs)
        except ValueError as error:
            return result | {"warnings": [str(error)]}
        given = range(len(pairs)) if options.keep_order else options.plan
        licence = self.processor.licence(pairs, _texts(options.reference))
        brief = Brief(pairs, lengths, self.processor.check_plan(given, pairs), licence)
        tries = options.candidates if options.guard else 1
        brief = replace(brief, ban=_texts(options.ban), guard=options.guard, tries=tries)
        drafts: dict[str, Draft] = {}
        for take in range(1 + 2 * options.alternatives):
            again = replace(brief, first_attempt=take * tries)
            limit = options.max_chars
            draft = yield from compose_within(again, limit) if limit else compose(again)
            first = next(iter(drafts.values()), draft)
            if len(self._warnings(brief, draft, limit)) <= len(self._warnings(brief, first, limit)):
                drafts.setdefault(draft.text, draft)
            if len(drafts) > options.alternatives:
                break
        return result | self.postprocess(brief, list(drafts.values()), options)

    def _forward(self, jobs: list[_Job], options: _Options, size: int) -> list[dict[str, Any]]:
        """Run the jobs together: in each round, their requests are batched by length."""
        results: list[Any] = [None] * len(jobs)
        answers: dict[int, Any] = dict.fromkeys(range(len(jobs)))
        while answers:
            requests = {}
            for at, answer in answers.items():
                try:
                    requests[at] = jobs[at].send(answer)
                except StopIteration as done:
                    results[at] = done.value
            answers = {}
            for again in (False, True):
                rows = [at for at, request in requests.items() if bool(request.attempt) == again]
                rows.sort(key=lambda at: len(str(requests[at].pairs)))
                for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                    drafts = self._write([requests[at] for at in batch], options)
                    answers |= zip(batch, drafts, strict=True)
        return results

    def _inputs(self, requests: list[Request], options: _Options) -> Any:
        return self.processor(
            data=[request.pairs for request in requests],
            reference=[options.reference],
            style=options.style,
            plan=[request.plan for request in requests],
            guard=options.guard,
            ban=_texts(options.ban) if options.guard else (),
        ).to(self.device)

    def _write(self, requests: list[Request], options: _Options) -> list[Draft]:
        inputs, longest = self._inputs(requests, options), self.processor.max_length
        # Only a text that runs away reaches its limit, which is its own and not the batch's.
        limits = (2 * inputs["attention_mask"].sum(1) + 64).clamp(max=longest)
        if options.generation.keys() & {"max_length", "max_new_tokens"}:
            limits.fill_(longest)
        sequences, plans = self._decode(inputs, requests, limits.tolist(), options)
        drafts, voice = [], self.processor.licence([]).voice
        for request, ids, plan in zip(requests, sequences, plans, strict=True):
            text = self.processor.decode(ids, skip_special_tokens=True)
            finished = self.model.config.eos_token_id in ids[1:]
            text = with_capitals(with_acronyms(text, request.pairs, voice), request.pairs)
            drafts.append(Draft(text, plan, finished))
        return drafts

    def _decode(
        self, inputs: Any, requests: list[Request], limits: list[int], options: _Options
    ) -> tuple[list[list[int]], list[list[int]]]:
        """Each request's token ids, and its plan."""
        settings = dict(options.generation)
        if not settings.keys() & {"max_length", "max_new_tokens"}:
            settings["max_length"] = max(limits)
        own_way = bool(settings.keys() & {"do_sample", "num_beams", "logits_processor"})
        if requests[0].attempt or not own_way:
            settings |= {"num_beams": 1, "do_sample": False}
        starts = [self._start(request, not own_way, options) for request in requests]
        ours = filter(None, [self._insistence(requests, starts), SeededChoice(starts)])
        choosers = LogitsProcessorList([*settings.pop("logits_processor", ()), *ours])
        output = self.model.generate(
            **inputs,
            **settings,
            logits_processor=choosers,
            guard_end=False,  # a further part states a missing value better than a text held open
            return_dict_in_generate=True,
        )
        sequences = zip(output.sequences.tolist(), limits, strict=True)
        plans = zip(output["plan"].tolist(), requests, strict=True)
        return [ids[:n] for ids, n in sequences], [plan[: len(r.pairs)] for plan, r in plans]

    def _start(self, request: Request, varied: bool, options: _Options) -> Start:
        """A first try draws only its opening, so that a catalogue does not always begin alike."""
        sampled = None if request.attempt else int(varied)
        if sampled and not request.opening and options.style in self.processor.varied_styles:
            titles = [value for name, value in request.pairs if is_title(name)]
            sampled = len(self.processor.text_tokens(" ".join(titles[:1]))) + _PAST_THE_TITLE
        seed = _seed(options.seed, request.attempt, request.pairs)
        return Start(self.processor.opening_ids(request.opening), sampled, seed)

    def _insistence(self, requests: list[Request], starts: list[Start]) -> Insistence | None:
        if not any(request.insisted for request in requests):
            return None
        tokens, demands = self.processor.text_tokens, []
        for request, start in zip(requests, starts, strict=True):
            texts = phrases_of(request.insisted, self.processor.name_of) if request.insisted else []
            spellings = [[tokens(text[0].upper() + text[1:]), tokens(text)] for text in texts]
            if request.at_once:
                spellings[0].pop()  # it opens the sentence
            demands.append(Demand(spellings, 1 + len(start.forced), request.at_once))
        marks = [tokens(f"a{mark}")[-1] for mark in ".!?"]
        return Insistence(demands, [self.model.config.eos_token_id, *marks])

    @staticmethod
    def _warnings(brief: Brief, draft: Draft, max_chars: int | None) -> list[str]:
        reasons = {
            f"not stated: {name}: {value}": f"left out for length: {name}: {value}"
            for name, value in (brief.pairs[at] for at in draft.left_out)
        }
        warnings = [reasons.get(fault, fault) for fault in brief.faults(draft)]
        if max_chars and len(draft.text) > max_chars:
            warnings.append(f"longer than {max_chars} characters, even with one pair")
        return warnings

    def postprocess(self, brief: Brief, drafts: list[Draft], options: _Options) -> dict[str, Any]:
        best, others = drafts[0], [draft.text for draft in drafts[1:]]
        warnings = self._warnings(brief, best, options.max_chars)
        if language := self.processor.other_language(brief.pairs):
            warnings.insert(
                0, f"the input seems to be in {language}, which the model has not learned"
            )
        return {
            "plan": best.plan,
            "text": best.text,
            "coverage": coverage(best.text, brief.pairs) if best.text else 0.0,
            "warnings": warnings,
            **({"alternatives": others} if options.alternatives else {}),
        }

    def save_pretrained(self, save_directory: Any, **kwargs: Any) -> None:
        """Write a full folder: weights, processor, logic graph and code."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)


def _is_one_product(inputs: Any) -> bool:
    """A mapping, or a list whose first entry is `[attribute, value]`."""
    if isinstance(inputs, Mapping | str):
        return True
    first = inputs[0] if inputs else None
    return isinstance(first, list | tuple) and bool(first) and isinstance(first[0], str)


def _seed(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:7], "big")
