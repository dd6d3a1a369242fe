"""Text in and out of a StyleD2T model."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from numbers import Integral
from typing import Any
from urllib.parse import quote

import torch
from torch import Tensor
from transformers import BatchFeature, ProcessorMixin
from transformers.utils import cached_file

from .decoding_constraints import Constraints, plain_ids
from .guard_vocabulary import AllowedWords, voice_words
from .listing_attributes import INDEPENDENT, standard_name
from .logic_graph import LogicGraph
from .phrasebook import Phrasebook, Row, read_rows, write_rows
from .processing_backbone import IGNORE, hub_options, padded, padded_as_asked, with_text_marks
from .ranking_model import Ranker
from .tagging_model import Tagger
from .text_language import is_english, other_language
from .text_lexicon import UNSPACED
from .text_mentions import held_by_title
from .text_pairs import Pair, Record, as_pairs, attribute_name, flag_value, with_plain_flag
from .text_spelling import spoken_name

GRAPH_FILE, PHRASEBOOK_FILE, RANKER_FILE = "logic_graph.json", "phrasebook.csv", "ranker.json"
TAGGER_FILE = "tagger.safetensors"
LAYOUTS = ("listing", "paragraph")
_WIDE = f"{UNSPACED}\u3000-\u303f\uff00-\uffef“”‘’…—"
_STRAY_SPACE = re.compile(rf"(?<=[{_WIDE}]) +| +(?=[{_WIDE}])|(?<=\d\.) (?=\d)|(?<=\d) (?=[.%])|##")
# These are keyed on the vocabulary's size too, as tokens may be added.
_constraints = lru_cache(maxsize=4)(lambda tokenizer, _, voice: Constraints(tokenizer, voice))
_plain_ids = lru_cache(maxsize=4096)(lambda tokenizer, _, text: plain_ids(tokenizer, text))
_as_set = lru_cache(maxsize=16)(lambda text: frozenset(text.split()))


def own_phrasebook_file(style: str) -> str:
    return f"phrasebook-{quote(style, safe=' ')}.csv"


def _for_each_row(value: Any, rows: int, name: str) -> list[Any]:
    """One value for all rows, a list of one, or a list with an entry a row."""
    values = [value] if value is None or isinstance(value, str) else list(value)
    if len(values) not in (1, rows):
        raise ValueError(f"There are {rows} products but {len(values)} entries in `{name}`.")
    return values if len(values) == rows else values * rows


class StyleD2TProcessor(ProcessorMixin):
    """Turns products, styles and plans into tensors.

    It carries the logic graph and, if the model has them, its phrasebooks, tagger and ranker.

    Args:
        tokenizer: The base model's tokenizer.
        styles: The model's style names, in its order.
        max_length: The most tokens in a product, a reference or a text. More is an error.
        mark_repeats: Tell the model which values the title already holds.
        voice_words: The words that the guard lets a text add to its input, parted by spaces.
            Training fills it in. If it is empty, only the words that state a fact are refused.
        varied_styles: Voices whose wording the pipeline draws past the title too, and not only
            at the first word. A shop's own tend to part ways only there.
        layout: What the pipeline writes unless told otherwise: a "listing", which is a paragraph
            and a details list, or one "paragraph".
        standard_attributes: The model was trained on the attributes of `listing_attributes`, with
            uses and benefits. Columns such as `Vendor` are renamed to them.
        own_attribute_styles: Voices of such a model that were trained on a data set's own
            attributes. They state every fact that they know, in one paragraph, with no phrasebook.
        earlier_words: For voices that later ones were added to, the `voice_words` that they had.
            The pipeline keeps them to those, so that they take on no later voice's wording.
    """

    def __init__(
        self,
        tokenizer: Any,
        styles: Sequence[str] = ("default",),
        max_length: int = 1024,
        mark_repeats: bool = True,
        voice_words: str = "",
        varied_styles: Sequence[str] = (),
        layout: str = "paragraph",
        standard_attributes: bool = False,
        own_attribute_styles: Sequence[str] = (),
        earlier_words: Mapping[str, str] | None = None,
    ) -> None:
        if layout not in LAYOUTS:
            raise ValueError(f"layout is one of {LAYOUTS}, not {layout!r}.")
        super().__init__(with_text_marks(tokenizer))
        self.styles = list(styles)
        self.max_length = max_length
        self.mark_repeats = mark_repeats
        self.voice_words = voice_words
        self.varied_styles = list(varied_styles)
        self.layout = layout
        self.standard_attributes = standard_attributes
        self.own_attribute_styles = list(own_attribute_styles)
        self.earlier_words = dict(earlier_words or {})
        self.logic_graph = LogicGraph()
        self.phrasebook = Phrasebook()
        self.own_phrasebooks: dict[str, list[Row]] = {}  # of the voices learned from shops
        self.ranker = Ranker()
        self.tagger: Tagger | None = None

    def __call__(
        self,
        data: Mapping[str, Any] | Sequence[Record],
        reference: str | Sequence[str | Sequence[str] | None] | None = None,
        style: str | Sequence[str | None] | None = None,
        plan: Sequence[Sequence[int] | None] | None = None,
        target: str | Sequence[str] | None = None,
        return_tensors: str = "pt",
        guard: bool = False,
        ban: str | Sequence[str] = (),
        padding: bool | str = True,
        max_length: int | None = None,
        truncation: bool = False,
    ) -> BatchFeature:
        """Make a padded batch.

        Args:
            data: Products, each a mapping or a list of `[attribute, value]`.
            reference: For each product, a text in the wanted voice, or several to average.
            style: For each product, a trained style's name. Beside a reference it is only the
                label for the style losses. With neither, the first style is used.
            plan: For each product, pair indices to state first. The planner orders the rest.
            target: For each product, the text to learn, returned as `labels`.
            guard: Add the tensors with which `generate()` keeps to the input's facts.
            ban: Phrases that a guarded `generate()` does not write.
            padding, max_length: As a tokenizer's, for the input and the labels.
            truncation: Has no effect. A row that is too long is an error, as a cut loses facts.
        """
        if return_tensors != "pt":
            raise ValueError("return_tensors can only be 'pt'.")
        products = list(map(self.pairs_of, [data] if isinstance(data, Mapping) else data))
        count = len(products)
        if not count:
            raise ValueError("`data` holds no product.")
        references = [
            [text for text in ([entry] if isinstance(entry, str) else entry or []) if text.strip()]
            for entry in _for_each_row(reference, count, "reference")
        ]
        names = _for_each_row(style, count, "style")
        pad = partial(padded_as_asked, padding=padding, length=max_length or self.max_length)
        batch = self._encode_products(products, pad) | self._encode_references(references)
        batch["style_ids"] = torch.tensor(
            [
                self.style_id(name) if name is not None else IGNORE if texts else 0
                for name, texts in zip(names, references, strict=True)
            ]
        )
        if plan is not None:
            plans = map(self.check_plan, _for_each_row(plan, count, "plan"), products)
            batch["plan"] = padded(list(plans), IGNORE, batch["edges"].shape[1])
        if target is not None:
            texts = _for_each_row(target, count, "target")
            batch["labels"] = batch["target_ids"] = pad(list(map(self.text_ids, texts)), IGNORE)
        if ban and not guard:
            raise ValueError("`ban` needs guard=True.")
        if guard:
            allowances = list(map(self.allowed_words, products, references))
            batch |= self.constraints(products, allowances, [ban] if isinstance(ban, str) else ban)
        return BatchFeature(batch)

    def fit(
        self, rows: Iterable[Mapping[str, Any]], min_products: int = 3, back_off: bool = True
    ) -> None:
        """Learn the logic graph and the guard's words from `StyleD2TDataset`'s training rows.

        They are added to what the processor has. The other arguments are `LogicGraph.add`'s.
        """
        rows = list(rows)
        plans = ((self.pairs_of(row["data"]), row["plan"]) for row in rows)
        self.logic_graph.add(plans, min_products, back_off)
        learned = voice_words((row["id"], as_pairs(row["data"]), row["target"]) for row in rows)
        self.voice_words = " ".join(sorted(learned | set(self.voice_words.split())))

    @property
    def constraints(self) -> Constraints:
        return _constraints(self.tokenizer, len(self.tokenizer), _as_set(self.voice_words))

    def pairs_of(self, record: Record) -> list[Pair]:
        """A product's pairs, under the attributes that the model knows them by."""
        pairs = map(with_plain_flag, as_pairs(record))
        return [(standard_name(n) if self.standard_attributes else n, v) for n, v in pairs]

    def name_of(self, attribute: str) -> str:
        """An attribute as the model reads it."""
        return spoken_name(attribute, _as_set(self.voice_words))

    def allowed_words(
        self, pairs: Sequence[Pair], references: Sequence[str] = (), style: str = ""
    ) -> AllowedWords:
        voice = self.earlier_words.get(style, self.voice_words)
        return AllowedWords.of(pairs, _as_set(voice), references)

    @property
    def writes_english(self) -> bool:
        return is_english(_as_set(self.voice_words))

    def other_language(self, pairs: Sequence[Pair]) -> str | None:
        def is_token(word: str) -> bool:
            return min(len(self.text_tokens(spelt)) for spelt in (word, word.capitalize())) == 1

        return other_language(pairs, _as_set(self.voice_words), is_token)

    def style_id(self, name: str) -> int:
        if name not in self.styles:
            raise ValueError(f"There is no style {name!r}. Choose from: {', '.join(self.styles)}.")
        return self.styles.index(name)

    @staticmethod
    def check_plan(plan: Sequence[int] | None, pairs: Sequence[Pair]) -> list[int]:
        steps = [] if plan is None else list(plan)
        valid = all(isinstance(step, Integral) and 0 <= step < len(pairs) for step in steps)
        if not valid or len(set(steps)) < len(steps):
            raise ValueError(
                f"A plan lists pair indices from 0 to {len(pairs) - 1}, each once, not {steps}."
            )
        return steps

    def text_tokens(self, text: str) -> list[int]:
        # With a leading space, a value has the same tokens wherever it stands, so it can be copied.
        return list(_plain_ids(self.tokenizer, len(self.tokenizer), " " + text.strip()))

    def can_spell(self, text: str) -> bool:
        """Whether the model can write this as it is. T5 has no "ł", and reads "²" as "2"."""
        written = self.decode(self.text_tokens(text))
        return "".join(written.lower().split()) == "".join(text.lower().split())

    def _check_length(self, length: int, what: str) -> None:
        if length > self.max_length:
            raise ValueError(
                f"{what} has {length} tokens and the model reads {self.max_length}. Shorten it."
            )

    def text_ids(self, text: str) -> list[int]:
        """Token ids of a reference or a target."""
        ids = [self.tokenizer.cls_token_id, *self.text_tokens(text), self.tokenizer.sep_token_id]
        self._check_length(len(ids), f"The text {text[:30]!r}…")
        return ids

    def pair_tokens(self, pairs: Sequence[Pair]) -> list[list[int]]:
        """Token ids of each pair. Each ends in the separator, which no value can spell."""
        if not pairs:
            raise ValueError("The product has no attribute with a value.")
        repeats = held_by_title(pairs) if self.mark_repeats else [False] * len(pairs)
        result = []
        for (attribute, value), repeated in zip(pairs, repeats, strict=True):
            value = {True: "yes", False: "no", None: value}[flag_value(value)]
            text = f"{'repeated ' * repeated}{self.name_of(attribute)}: {value}"
            result.append([*self.text_tokens(text), self.tokenizer.sep_token_id])
        self._check_length(1 + sum(map(len, result)), "The product")
        return result

    def _encode_products(
        self, products: list[list[Pair]], pad: Callable[..., Tensor]
    ) -> dict[str, Tensor]:
        most = max(map(len, products))
        edges = torch.zeros(len(products), most, most)
        input_ids, pair_ids, attribute_ids = [], [], []
        for row, pairs in enumerate(products):
            tokens = self.pair_tokens(pairs)
            input_ids.append([self.tokenizer.cls_token_id, *(id_ for ids in tokens for id_ in ids)])
            pair_ids.append([-1, *(index for index, ids in enumerate(tokens) for _ in ids)])
            names = [attribute_name(attribute) for attribute, _ in pairs]
            apart = INDEPENDENT if self.standard_attributes else ()
            attribute_ids.append(
                [at if n in apart else names.index(n) for at, n in enumerate(names)]
            )
            edges[row, : len(pairs), : len(pairs)] = torch.tensor(self.logic_graph.matrix(pairs))
        return {
            "input_ids": pad(input_ids, self.tokenizer.pad_token_id),  # [B, T], input order
            "attention_mask": pad([[1] * len(ids) for ids in input_ids], 0),
            "pair_ids": pad(pair_ids, -1),  # [B, T], the pair of each token
            "attribute_ids": padded(attribute_ids, -1),  # [B, K], equal for values that go together
            "edges": edges,  # [B, K, K], Eq. 3
        }

    def _encode_references(self, references: list[list[str]]) -> dict[str, Tensor]:
        most = max(1, *map(len, references))
        ids = [
            self.text_ids(texts[index]) if index < len(texts) else []
            for texts in references
            for index in range(most)
        ]
        shape = (len(references), most, -1)  # [B, R, Q]
        return {
            "reference_ids": padded(ids, self.tokenizer.pad_token_id, 1).view(shape),
            "reference_mask": padded([[1] * len(row) for row in ids], 0, 1).view(shape),
        }

    def decode(self, token_ids: Any, **kwargs: Any) -> str:
        """One sequence as text. The -100 with which Trainer pads is skipped."""
        ids = [id_ for id_ in torch.as_tensor(token_ids).tolist() if id_ >= 0]
        kwargs.setdefault("clean_up_tokenization_spaces", False)
        text = self.tokenizer.decode(ids, **kwargs).strip()
        # BERT's kind of vocabulary puts a space between all tokens, and Chinese has none.
        parts_all = self.tokenizer.decode(self.text_tokens("中文")).strip() == "中 文"
        return _STRAY_SPACE.sub("", text) if parts_all else text

    def batch_decode(self, sequences: Any, **kwargs: Any) -> list[str]:
        return [self.decode(sequence, **kwargs) for sequence in sequences]

    def save_pretrained(self, save_directory: Any, push_to_hub: bool = False, **kwargs: Any) -> Any:
        os.makedirs(save_directory, exist_ok=True)
        self.logic_graph.save(os.path.join(save_directory, GRAPH_FILE))
        if self.phrasebook.rows:
            self.phrasebook.save(os.path.join(save_directory, PHRASEBOOK_FILE))
        for style, rows in self.own_phrasebooks.items():
            write_rows(rows, os.path.join(save_directory, own_phrasebook_file(style)))
        if self.ranker.weights:
            self.ranker.save(os.path.join(save_directory, RANKER_FILE))
        if self.tagger:
            self.tagger.save(os.path.join(save_directory, TAGGER_FILE))
        return super().save_pretrained(os.fspath(save_directory), push_to_hub, **kwargs)

    @classmethod
    def from_pretrained(cls, name_or_path: Any, **kwargs: Any) -> Any:
        processor = super().from_pretrained(name_or_path, **kwargs)
        options = hub_options(kwargs)
        processor.logic_graph = LogicGraph.load(
            str(cached_file(name_or_path, GRAPH_FILE, **options))
        )
        options["_raise_exceptions_for_missing_entries"] = False
        if path := cached_file(name_or_path, PHRASEBOOK_FILE, **options):
            processor.phrasebook = Phrasebook(read_rows(path))
        for style in processor.varied_styles:
            if path := cached_file(name_or_path, own_phrasebook_file(style), **options):
                processor.own_phrasebooks[style] = read_rows(path)
        if path := cached_file(name_or_path, RANKER_FILE, **options):
            processor.ranker = Ranker.load(path)
        if path := cached_file(name_or_path, TAGGER_FILE, **options):
            processor.tagger = Tagger.load(path)
        return processor


StyleD2TProcessor.register_for_auto_class()
