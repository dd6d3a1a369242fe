"""Cheaper starts than BART-base: fewer layers, and only the tokens that a set can need."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer, BartForConditionalGeneration

_KEPT_LAYERS = (0, 2, 5)


def narrowed(tokenizer: Any, texts: Iterable[str]) -> tuple[Any, list[int]]:
    """A tokenizer that splits these texts as before, and its tokens' old ids.

    It keeps every byte, so it can still spell any other text.
    """
    vocabulary = tokenizer.get_vocab()
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    forms = [form for text in set(texts) for form in (text, f" {text}")]
    kept = {token for form in forms for token in tokenizer.tokenize(form)}
    kept |= {token for token in vocabulary if len(token) == 1} | {*tokenizer.all_special_tokens}
    for left, right in reversed(merges):  # a token's parts were merged before it
        if left + right in kept:
            kept |= {left, right}
    tokens = sorted(kept, key=vocabulary.__getitem__)
    smaller = type(tokenizer)(
        vocab={token: at for at, token in enumerate(tokens)},
        merges=[(left, right) for left, right in merges if left + right in kept],
    )
    return smaller, [vocabulary[token] for token in tokens]


def save_smaller(name: str, folder: Path, shallow: bool, texts: Iterable[str] | None) -> None:
    model = BartForConditionalGeneration.from_pretrained(name)
    tokenizer = AutoTokenizer.from_pretrained(name)
    if shallow:
        for side in (model.model.encoder, model.model.decoder):
            side.layers = torch.nn.ModuleList(side.layers[at] for at in _KEPT_LAYERS)
        model.config.encoder_layers = model.config.decoder_layers = len(_KEPT_LAYERS)
    if texts is not None:
        tokenizer, ids = narrowed(tokenizer, texts)
        embeddings, bias = model.model.shared.weight.data[ids], model.final_logits_bias[:, ids]
        model.resize_token_embeddings(len(ids))
        model.model.shared.weight.data.copy_(embeddings)
        model.final_logits_bias.copy_(bias)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
