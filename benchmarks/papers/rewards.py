"""BART+R (Lai, Toral and Nissim, 2021): policy gradients for BLEU and for a style classifier."""

from collections.abc import Sequence
from typing import Any

import torch
from sacrebleu import BLEU
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from torch import Tensor

_BLEU_WEIGHT, _STYLE_WEIGHT = 0.2, 1.0


class Rewards:
    """A text is sampled from the teacher-forced logits, and rewarded against the greedy one."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        texts = [text for pair in pairs for text in pair]
        words = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2))
        self._judge = make_pipeline(words, LogisticRegression(max_iter=1000)).fit(
            texts, [0, 1] * len(pairs)
        )
        self._bleu = BLEU(effective_order=True)

    def _rewards(self, texts: list[str], golds: list[str]) -> Tensor:
        bleu = [
            self._bleu.sentence_score(t, [gold]).score / 100
            for t, gold in zip(texts, golds, strict=True)
        ]
        style = 2 * self._judge.predict_proba(texts)[:, 1] - 1
        return _BLEU_WEIGHT * torch.tensor(bleu) + _STYLE_WEIGHT * torch.tensor(style).float()

    def __call__(self, tokenizer: Any, logits: Tensor, labels: Tensor) -> Tensor:
        present, odds = labels >= 0, torch.distributions.Categorical(logits=logits)
        drawn = odds.sample()
        sampled, greedy, golds = (
            tokenizer.batch_decode(
                ids.masked_fill(~present, tokenizer.pad_token_id), skip_special_tokens=True
            )
            for ids in (drawn, logits.argmax(-1), labels)
        )
        lead = (self._rewards(sampled, golds) - self._rewards(greedy, golds)).to(logits.device)
        return -(lead * (odds.log_prob(drawn) * present).sum(1) / present.sum(1)).mean()
