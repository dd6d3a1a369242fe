"""Perplexity under a GPT-2, which can first be fine-tuned on texts of the style."""

import math
import random
from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import torch
from torch.nn import functional as F
from transformers import AutoModelForCausalLM, AutoTokenizer

_USAGE = """
Args:
    predictions: Texts.
    model: A causal language model. The default is the one from `fit`, or else GPT-2.
Returns:
    perplexity: Over all tokens together, the end marker included. Lower is more fluent.
    per_text: Each text's own.
"""
_GPT2 = "openai-community/gpt2"
_BATCH_SIZE = 16


class _Reader:
    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.float32, use_kernels=False
        )
        self.model.to("cuda" if torch.cuda.is_available() else "cpu")

    def losses(self, texts: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """Each text's negative log-likelihood, and its number of tokens."""
        end = self.tokenizer.eos_token_id
        options = {"add_special_tokens": False, "split_special_tokens": True}
        rows = [torch.tensor([end, *self.tokenizer.encode(t, **options), end]) for t in texts]
        if max(map(len, rows)) > self.model.config.max_position_embeddings:
            raise ValueError(f"The text {max(texts, key=len)[:30]!r}… is too long. Split it.")
        ids = torch.nn.utils.rnn.pad_sequence(rows, True, -100).to(self.model.device)
        logits = self.model(ids[:, :-1].clamp(min=0)).logits  # causal, so padding is never seen
        nll = F.cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
        return nll.view(len(rows), -1).sum(1), (ids[:, 1:] >= 0).sum(1)


class StylePerplexity(evaluate.Metric):
    _fitted: _Reader | None = None

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(predictions=datasets.Value("string"))
        return evaluate.MetricInfo(__doc__, "", features, _USAGE)

    def fit(
        self,
        texts: Sequence[str],
        model: str = _GPT2,
        epochs: int = 1,
        learning_rate: float = 5e-5,
        seed: int = 0,
        output_dir: str | None = None,
    ) -> "StylePerplexity":
        """Fine-tune on the style's texts. A saved `output_dir` can later be named as `model`."""
        reader, rng = _Reader(model), random.Random(seed)  # it stays in eval mode: no dropout
        optimizer = torch.optim.AdamW(reader.model.parameters(), learning_rate)
        order = [text for _ in range(epochs) for text in rng.sample(list(texts), len(texts))]
        for start in range(0, len(order), _BATCH_SIZE):
            optimizer.param_groups[0]["lr"] = learning_rate * (1 - start / len(order))
            nll, tokens = reader.losses(order[start : start + _BATCH_SIZE])
            (nll.sum() / tokens.sum()).backward()
            torch.nn.utils.clip_grad_norm_(reader.model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        if output_dir is not None:
            reader.model.save_pretrained(output_dir)
            reader.tokenizer.save_pretrained(output_dir)
        self._fitted = reader
        return self

    @torch.no_grad()
    def _compute(self, predictions: list[str], model: str | None = None) -> dict[str, Any]:
        reader = _Reader(model) if model else self._fitted or _Reader(_GPT2)
        starts = range(0, len(predictions), _BATCH_SIZE)
        batches = [reader.losses(predictions[start : start + _BATCH_SIZE]) for start in starts]
        nll, tokens = (torch.cat(parts) for parts in zip(*batches, strict=True))
        perplexity = math.exp(nll.sum() / tokens.sum())
        return {"perplexity": perplexity, "per_text": (nll / tokens).exp().tolist()}
