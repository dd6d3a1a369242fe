"""A small instruction-tuned model, prompted with examples."""

import copy
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from tonewright.training.precision import has_bfloat16

NAME = "HuggingFaceTB/SmolLM2-360M-Instruct"
_BATCH_SIZE = 16


@cache
def _model(name: str) -> tuple[Any, Any]:
    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    return AutoModelForCausalLM.from_pretrained(name, dtype=dtype), tokenizer


@torch.no_grad()
def answers(
    instruction: str,
    examples: Sequence[tuple[str, str]],
    inputs: Sequence[str],
    limit: int,
    name: str = NAME,
) -> list[str]:
    """Greedy answers of up to `limit` tokens. The instruction and examples are read only once."""
    model, tokenizer = _model(name)

    def chat(turns: list[tuple[str, str]], asking: bool) -> str:
        messages = [{"role": role, "content": text} for role, text in turns]
        return tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=asking)

    turns = [("system", instruction)]
    turns += [t for source, text in examples for t in (("user", source), ("assistant", text))]
    opening = chat(turns, False)
    shared = tokenizer(opening, return_tensors="pt")
    read = model(**shared, use_cache=True, logits_to_keep=1).cache
    order, texts = sorted(range(len(inputs)), key=lambda at: len(inputs[at])), dict[int, str]()
    for rows in (order[start : start + _BATCH_SIZE] for start in range(0, len(order), _BATCH_SIZE)):
        asked = [chat([*turns, ("user", inputs[at])], True).removeprefix(opening) for at in rows]
        own = tokenizer(asked, padding=True, return_tensors="pt")
        both = {n: torch.cat([shared[n].expand(len(rows), -1), own[n]], dim=1) for n in shared}
        past = copy.deepcopy(read)
        past.batch_repeat_interleave(len(rows))
        ids = model.generate(**both, cache=past, max_new_tokens=limit, do_sample=False)
        written = ids[:, both["input_ids"].shape[1] :]
        texts.update(
            zip(rows, tokenizer.batch_decode(written, skip_special_tokens=True), strict=True)
        )
    return [" ".join(texts[at].split()) for at in range(len(inputs))]
