"""A small instruction-tuned model, prompted with examples."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from tonewright.training.precision import has_bfloat16

NAME = "HuggingFaceTB/SmolLM2-360M-Instruct"
Prompt = tuple[str, Sequence[tuple[str, str]], str]  # the instruction, examples, and the input
_BATCH_SIZE = 16


@torch.no_grad()
def answers(prompts: Sequence[Prompt], max_new_tokens: int) -> list[str]:
    tokenizer = AutoTokenizer.from_pretrained(NAME, padding_side="left")
    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    model = AutoModelForCausalLM.from_pretrained(NAME, dtype=dtype)
    chats, texts = [], []
    for instruction, examples, asked in prompts:
        turns = [("system", instruction)]
        turns += [t for source, text in examples for t in (("user", source), ("assistant", text))]
        chats.append([{"role": role, "content": text} for role, text in [*turns, ("user", asked)]])
    for start in range(0, len(chats), _BATCH_SIZE):
        inputs = tokenizer.apply_chat_template(
            chats[start : start + _BATCH_SIZE],
            add_generation_prompt=True,
            padding=True,
            return_dict=True,
            return_tensors="pt",
        )
        ids = model.generate(**inputs, max_new_tokens=max_new_tokens, do_sample=False)
        texts += tokenizer.batch_decode(
            ids[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True
        )
    return [" ".join(text.split()) for text in texts]
