"""Text in and out of a D-HST model."""

import os
import random
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import torch
from transformers import BatchFeature, ProcessorMixin
from transformers.utils import cached_file

from .categories import category_of
from .chunker import CHUNKER_FILE, Chunker
from .guard_faults import Kind
from .guard_review import Review, Rules, review
from .processing_backbone import IGNORE, hub_options, padded, padded_as_asked, with_text_marks
from .structures import LABELS, Tagger, structure
from .text_casing import Casing
from .text_clutter import drop_clutter, tidy_summary
from .text_lexicon import BINDERS, BINDING_VERBS
from .text_stems import bases
from .text_words import Word, read_words

CUT_STEP = 4  # characters: a cut is rounded up to a multiple of this
# A pattern counts as a habit if it occurs in at least this share, and this number, of the pairs.
_HABIT_SHARE, _FEWEST_HABIT_USES = 0.01, 5
_PAIRS_READ = 2000  # pairs sampled to find those habits
_FULL_STOP = re.compile(r"(?<=[a-z]{4})\.$")  # not that of "Inc." or "U.S."


def _listed(value: Any) -> list[Any]:
    return [value] if value is None or isinstance(value, str) else list(value)


class DHSTProcessor(ProcessorMixin):
    """Turns headlines and structures into tensors. It carries the chunker.

    Args:
        tokenizer: The base model's tokenizer.
        structures: The model's categories, in its order.
        max_length: The most tokens in a headline. More is an error.
        title_case: Texts are decoded in Title Case. The model itself then sees capitals on names
            alone, as in the text that the backbone learned its grammar from.
        frame_words: Words that the training targets often add, which the guard lets a rewrite add.
        why_needs_reason: The guard lets a rewrite add "Why" or "How" only if the story explains.
        reads_summaries: The model has learned to take a detail from a story's summary.
        shortens: The model has learned to cut a given number of characters.

    Set `chunker` to any function from words to BIO tags to use it in place of ours.
    """

    def __init__(
        self,
        tokenizer: Any,
        structures: Sequence[str] = ("NP VP NP",),
        max_length: int = 64,
        title_case: bool = True,
        frame_words: Sequence[str] = (),
        why_needs_reason: bool = False,
        reads_summaries: bool = False,
        shortens: bool = False,
    ) -> None:
        super().__init__(with_text_marks(tokenizer))
        self.structures = list(structures)
        self.max_length = max_length
        self.title_case = title_case
        self.frame_words = list(frame_words)
        self.why_needs_reason = why_needs_reason
        self.reads_summaries = reads_summaries
        self.shortens = shortens
        self.chunker: Tagger | None = None
        self._stored_chunker: Chunker | None = None

    def __call__(
        self,
        text: str | Sequence[str],
        structure: str | Sequence[str | None] | None = None,
        style_inputs: Sequence[Sequence[str]] | None = None,
        target: str | Sequence[str] | None = None,
        return_tensors: str = "pt",
        summary: str | Sequence[str] | None = None,
        cut: Sequence[int] | None = None,
        padding: bool | str = True,
        max_length: int | None = None,
        truncation: bool = False,
    ) -> BatchFeature:
        """Make a padded batch. Wire clutter is dropped.

        Args:
            text: The headlines to rewrite.
            structure: The wanted structure, for all or for each. Without one the model chooses.
            style_inputs: In training, for each headline, others in its target's structure.
            target: In training, for each headline, the text to learn, returned as `labels`.
            summary: For each headline, its story's summary or "".
            cut: For each headline, how many characters shorter to make it, or 0.
            padding, max_length: As a tokenizer's, for the input and the labels.
            truncation: Has no effect. A row that is too long is an error, as a cut loses facts.
        """
        if return_tensors != "pt":
            raise ValueError("return_tensors can only be 'pt'.")
        texts, pad = _listed(text), self.tokenizer.pad_token_id
        names = _listed(structure) * (len(texts) if len(_listed(structure)) == 1 else 1)
        if not texts:
            raise ValueError("`text` holds no headline.")
        targets = None if target is None else _listed(target)
        summaries = [""] * len(texts) if summary is None else _listed(summary)
        cuts = [0] * len(texts) if cut is None else cut
        for name, rows in {
            "summary": summaries,
            "cut": cuts,
            "structure": names,
            "style_inputs": style_inputs,
            "target": targets,
        }.items():
            if rows is not None and len(rows) != len(texts):
                raise ValueError(f"There are {len(texts)} headlines but {len(rows)} of `{name}`.")
        length = max_length or 2 * self.max_length  # a headline and its summary
        inputs = list(map(self._input_ids, texts, summaries, cuts))
        input_ids = padded_as_asked(inputs, pad, padding, length)
        batch = {"input_ids": input_ids, "attention_mask": (input_ids != pad).long()}
        if structure is not None:
            ids = [IGNORE if name is None else self.structure_id(name) for name in names]
            batch["structure_ids"] = torch.tensor(ids)
        if style_inputs is not None:
            most = max(map(len, style_inputs))
            flat = [[*map(self.text_ids, row), *[[]] * (most - len(row))] for row in style_inputs]
            style_ids = padded([ids for row in flat for ids in row], pad).view(len(texts), most, -1)
            batch |= {"style_ids": style_ids, "style_mask": (style_ids != pad).long()}  # [B, N, Q]
        if targets is not None:
            labels = list(map(self.text_ids, targets, texts, summaries))
            batch["labels"] = batch["target_ids"] = padded_as_asked(labels, IGNORE, padding, length)
        return BatchFeature(batch)

    def fit(self, rows: Iterable[Mapping[str, Any]], seed: int = 0) -> None:
        """Adapt the guard and the pipeline to what `DHSTDataset`'s training rows often do.

        A word that the targets often add becomes a frame word, which a rewrite may add without
        support in its source, unless it negates or limits something.
        """
        rows = list(rows)
        rows = random.Random(seed).sample(rows, min(len(rows), _PAIRS_READ))
        fewest = max(_FEWEST_HABIT_USES, _HABIT_SHARE * len(rows))
        added: Counter[str] = Counter()
        promises, summaries, cuts, rules = 0, 0, 0, Rules(why_needs_reason=True)
        for row in rows:
            summary, cut = row.get("summary") or "", bool(row.get("cut"))
            faults = review(row["content"], row["target"], (), rules, summary, cut).faults
            added.update({fault.words.lower() for fault in faults if fault.kind is Kind.ADDS})
            promises += any(fault.kind is Kind.PROMISE for fault in faults)
            summaries, cuts = summaries + bool(summary), cuts + cut
        safe = (w for w in added if w.isalpha() and not bases(w) & (BINDERS | BINDING_VERBS))
        frames = {word for word in safe if added[word] >= fewest}
        self.frame_words = sorted({*self.frame_words, *frames})
        self.why_needs_reason &= promises < fewest
        self.reads_summaries |= summaries >= fewest
        self.shortens |= cuts >= fewest

    @cached_property
    def casing(self) -> Casing:
        vocabulary = self.tokenizer.get_vocab()  # SentencePiece has another mark for a space
        return Casing({piece.replace("▁", "Ġ"): id_ for piece, id_ in vocabulary.items()})

    def tidy(self, text: str) -> str:
        """Normalise a headline for the guard: drop wire clutter and apply the model's casing."""
        text = drop_clutter(text)
        return self.casing.title(_FULL_STOP.sub("", text)) if self.title_case else text

    def text_ids(self, text: str, source: str | None = None, summary: str = "") -> list[int]:
        """The tokens of a headline, or of a rewrite of `source`."""
        spelt = self.tidy(text)
        if self.title_case:
            spelt = self.casing.running(spelt, drop_clutter(source or text), tidy_summary(summary))
        ids = self._encode(spelt)
        if len(ids) + 2 > self.max_length:
            raise ValueError(
                f"{text[:30]!r}… has {len(ids) + 2} tokens and the model reads {self.max_length}. "
                "Give one headline a line."
            )
        return [self.tokenizer.cls_token_id, *ids, self.tokenizer.sep_token_id]

    def _encode(self, text: str) -> list[int]:
        # With a leading space, a word has the same tokens wherever it stands, so it can be copied.
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer.encode(" " + text, **options)

    def _input_ids(self, text: str, summary: str, cut: int) -> list[int]:
        """The headline, and after it the number of characters to cut, or else the summary."""
        ids, end = self.text_ids(text, summary=summary), self.tokenizer.sep_token_id
        if cut:
            return [*ids, end, *self._encode(f"cut {-(-cut // CUT_STEP) * CUT_STEP}"), end]
        if summary := tidy_summary(summary):
            return [*ids, *self._encode(summary)[: self.max_length - 1], end]
        return ids

    def structure_id(self, name: str) -> int:
        """The id of the structure's own category, or else of the open category that covers it."""
        name = " ".join(name.upper().split())
        if set(name.split()) <= set(LABELS):
            name = category_of(name, self.structures) or name
        if name not in self.structures:
            close = ", ".join(map(repr, get_close_matches(name, self.structures, cutoff=0)))
            raise ValueError(f"The model has not learned the structure {name!r}. Try {close}.")
        return self.structures.index(name)

    def structure_of(self, text: str) -> str:
        return structure(text, self.chunker or self._stored_chunker)

    def words(self, text: str) -> Sequence[Word]:
        return read_words(text, self.chunker or self._stored_chunker)

    def review(self, source: str, rewrite: str, summary: str = "", shorten: bool = False) -> Review:
        """The guard's findings on a rewrite of this source."""
        summary, tagger = tidy_summary(summary), self.chunker or self._stored_chunker
        rules = Rules(self.frame_words, self.why_needs_reason, tagger, self.casing.ranks)
        names = self.casing.names(drop_clutter(source), summary)
        return review(self.tidy(source), rewrite, names, rules, summary, shorten)

    def decode(self, token_ids: Any, **kwargs: Any) -> str:
        """One sequence as text. The -100 with which Trainer pads is skipped."""
        ids = [id_ for id_ in torch.as_tensor(token_ids).tolist() if id_ >= 0]
        kwargs.setdefault("clean_up_tokenization_spaces", False)
        text = self.tokenizer.decode(ids, **kwargs).strip()
        titled = self.title_case and kwargs.get("skip_special_tokens")
        return self.casing.title(text) if titled else text

    def batch_decode(self, sequences: Any, **kwargs: Any) -> list[str]:
        return [self.decode(sequence, **kwargs) for sequence in sequences]

    def save_pretrained(self, save_directory: Any, push_to_hub: bool = False, **kwargs: Any) -> Any:
        os.makedirs(save_directory, exist_ok=True)
        (self._stored_chunker or Chunker.load()).save(os.path.join(save_directory, CHUNKER_FILE))
        return super().save_pretrained(os.fspath(save_directory), push_to_hub, **kwargs)

    @classmethod
    def from_pretrained(cls, name_or_path: Any, **kwargs: Any) -> Any:
        processor = super().from_pretrained(name_or_path, **kwargs)
        options = hub_options(kwargs)
        processor._stored_chunker = Chunker.load(cached_file(name_or_path, CHUNKER_FILE, **options))
        return processor


DHSTProcessor.register_for_auto_class()
