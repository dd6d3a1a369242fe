"""BERTScore (Zhang et al., 2020): the paper's content preservation, filter and ranker."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

DEFAULT_ENCODER = "FacebookAI/roberta-base"
# The layer to read, and the F1 of unrelated sentences, as published with BERTScore.
_KNOWN = {"roberta-base": (10, 0.814463)}
_BATCH_SIZE = 64


def greedy_f1(first: Tensor, second: Tensor) -> float:
    """F1 of two texts' [T, D] token embeddings.

    The special tokens at each end can be matched, but are not scored.
    """
    if min(len(first), len(second)) <= 2:
        return 0.0
    cosines = F.normalize(first.float(), dim=-1) @ F.normalize(second.float(), dim=-1).T
    precision, recall = cosines.amax(1)[1:-1].mean(), cosines.amax(0)[1:-1].mean()
    return float(2 * precision * recall / (precision + recall))


class BertScorer:
    """Baseline-rescaled F1 under a named encoder.

    For an encoder other than roberta-base the defaults are its last layer and no rescaling.
    """

    def __init__(
        self, name: str = DEFAULT_ENCODER, layer: int | None = None, baseline: float | None = None
    ) -> None:
        usual_layer, usual_baseline = _KNOWN.get(name.removeprefix("FacebookAI/"), (None, 0.0))
        if layer not in (None, usual_layer):
            usual_baseline = 0.0
        self.layer = usual_layer if layer is None else layer
        self.baseline = usual_baseline if baseline is None else baseline
        self._tokenizer = AutoTokenizer.from_pretrained(name)
        depth = {} if self.layer is None else {"num_hidden_layers": self.layer}
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()  # the head and the upper layers are meant to go unused
        try:
            model: Any = AutoModel.from_pretrained(name, **depth)
        finally:
            logging.set_verbosity(verbosity)
        self._encoder = model.get_encoder() if model.config.is_encoder_decoder else model
        self._encoder.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    @torch.no_grad()
    def _embed(self, texts: Sequence[str]) -> dict[str, Tensor]:
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        inputs = self._tokenizer(
            [text.strip() for text in distinct], padding=True, return_tensors="pt", verbose=False
        ).to(self._encoder.device)
        if inputs.input_ids.shape[1] > self._tokenizer.model_max_length:
            raise ValueError(f"The text {distinct[-1][:30]!r}… is too long to score. Split it.")
        hidden = self._encoder(input_ids=inputs.input_ids, attention_mask=inputs.attention_mask)[0]
        rows = zip(distinct, hidden, inputs.attention_mask.bool(), strict=True)
        return {text: states[mask] for text, states, mask in rows}

    def __call__(self, candidates: Sequence[str], references: Sequence[str]) -> list[float]:
        """An empty text has a raw score of 0."""
        pairs, scores = list(zip(candidates, references, strict=True)), []
        for start in range(0, len(pairs), _BATCH_SIZE):
            batch = pairs[start : start + _BATCH_SIZE]
            states = self._embed([text for pair in batch for text in pair])
            scores += [greedy_f1(states[first], states[second]) for first, second in batch]
        return [(score - self.baseline) / (1 - self.baseline) for score in scores]
