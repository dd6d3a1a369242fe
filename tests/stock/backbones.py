"""Tiny seeded encoder-decoders of several families, each with its family's kind of tokenizer."""

import string

import torch
from conftest import shop_rows
from transformers import AutoConfig, AutoModelForSeq2SeqLM, MBart50Tokenizer, T5Tokenizer

T5_LIKE = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
T5_LIKE |= {"decoder_start_token_id": 0}
SIDES = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
BART_LIKE = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in SIDES.items()}
BART_LIKE |= {"d_model": 32, "max_position_embeddings": 128, "init_std": 0.2}
AS_T5 = {"pad_token_id": 0, "eos_token_id": 1, "decoder_start_token_id": 0}
SETTINGS = {
    "t5": T5_LIKE,  # it scales its output
    "mt5": T5_LIKE,  # it does not, and its output layer is its own
    "mbart": BART_LIKE | {"scale_embedding": True},
    "marian": BART_LIKE | AS_T5 | {"scale_embedding": True},  # it scales after the lookup
}


def write_backbone(kind, folder, texts=None):
    texts = texts or [row["description"] for row in shop_rows()] + ["title color"]
    words = {f"▁{word.strip(string.punctuation)}" for text in texts for word in text.split()}
    pieces = [(word, -2.0) for word in sorted(words - {"▁"})]
    pieces += [(char, -5.0) for char in f"▁äöüß{string.printable[:94]}"]
    if kind == "mbart":
        specials = [(name, 0.0) for name in ("<s>", "<pad>", "</s>", "<unk>")]
        tokenizer = MBart50Tokenizer(vocab=specials + pieces)
    else:
        specials = [(name, 0.0) for name in ("<pad>", "</s>", "<unk>")]
        tokenizer = T5Tokenizer(vocab=[*specials, *pieces, ("<extra_id_0>", 0.0)], extra_ids=1)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer) + 3, **SETTINGS[kind])
    model = AutoModelForSeq2SeqLM.from_config(config)
    if kind == "mt5":
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 5)
    model.save_pretrained(folder)
    return str(folder)
