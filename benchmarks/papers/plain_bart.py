"""The baselines' model: stock BART with LoRA, trained as ours are."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from peft import LoraModel
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoTokenizer, BartForConditionalGeneration, GenerationConfig, set_seed

from tonewright.checkpoints.adapters import lora_settings
from tonewright.training import runs
from tonewright.training.order import lay_out
from tonewright.training.recipe import Recipe
from tonewright.training.trainer import BudgetedTrainer, Clock

from .workspace import SEED, Result, Workspace

Reward = Callable[[Any, Tensor, Tensor], Tensor]  # from the tokenizer, logits and labels to a loss
_NO_DROPOUT = {"dropout": 0.0, "attention_dropout": 0.0, "activation_dropout": 0.0}


class _WithLossTerms(nn.Module):
    def __init__(self, bart: Any, reward: Callable[[Tensor, Tensor], Tensor] | None) -> None:
        super().__init__()
        self.bart, self._reward = bart, reward

    def forward(self, input_ids: Tensor, attention_mask: Tensor, labels: Tensor) -> dict[str, Any]:
        output = self.bart(input_ids=input_ids, attention_mask=attention_mask, labels=labels)
        terms = {"generation": output.loss}
        if self._reward:
            terms["reward"] = self._reward(output.logits, labels)
        return {"loss": sum(terms.values()), "loss_terms": terms}


class PlainBart:
    """Learns `(source, target)` pairs, unless the workspace has its weights already."""

    def __init__(
        self,
        space: Workspace,
        start: str,
        name: str,
        pairs: Sequence[tuple[str, str]],
        steps: int,
        batch_size: int,
        reward: Reward | None = None,
    ) -> None:
        set_seed(SEED)
        self._tokenizer = AutoTokenizer.from_pretrained(start)
        self._bart = BartForConditionalGeneration.from_pretrained(start, **_NO_DROPOUT)
        ids = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")
        self._bart.generation_config = GenerationConfig(
            **{n: getattr(self._bart.config, n) for n in ids}
        )
        lora = LoraModel(self._bart, lora_settings(self._bart, 32), "default")
        weights, log = space.work / f"{name}.safetensors", space.work / f"{name}.json"
        if not log.exists():
            recipe = Recipe(steps=space.steps(steps), seed=SEED)
            args = runs.arguments(
                recipe, space.work / f"{name}.checkpoints", batch_size, len(pairs), False
            )
            rewarded = partial(reward, self._tokenizer) if reward else None
            trainer = BudgetedTrainer(
                Clock(None, 1),
                recipe.decay,
                model=_WithLossTerms(self._bart, rewarded),
                args=args,
                data_collator=self._batch,
                train_dataset=lay_out(
                    [pairs], batch_size, args.max_steps, SEED, lambda p: len("".join(p))
                ),
            )
            trainer.run(resume=True)
            save_file({n: p for n, p in self._bart.named_parameters() if p.requires_grad}, weights)
            log.write_text(
                json.dumps(
                    {"steps": args.max_steps, "minutes": round(trainer.clock.seconds / 60, 1)}
                )
            )
        self._bart.load_state_dict(load_file(weights), strict=False)
        lora.merge_and_unload()
        self.budget: Result = json.loads(log.read_text())

    def _encode(self, texts: Sequence[str]) -> Any:
        # With a leading space, as in our models, so that a word can be copied token for token.
        return self._tokenizer([f" {text}" for text in texts], padding=True, return_tensors="pt")

    def _batch(self, pairs: Sequence[tuple[str, str]]) -> dict[str, Tensor]:
        sources, targets = map(self._encode, zip(*pairs, strict=True))
        return {
            **sources,
            "labels": targets["input_ids"].masked_fill(targets["attention_mask"] == 0, -100),
        }

    @torch.no_grad()
    def __call__(self, sources: Sequence[str], max_length: int = 160) -> list[str]:
        decode, texts = (
            partial(self._tokenizer.batch_decode, skip_special_tokens=True),
            dict[int, str](),
        )
        order = sorted(range(len(sources)), key=lambda at: len(sources[at]))
        for rows in (order[start : start + 32] for start in range(0, len(order), 32)):
            inputs = self._encode([sources[at] for at in rows]).to(self._bart.device)
            ids = self._bart.eval().generate(**inputs, max_length=max_length)
            texts.update(zip(rows, decode(ids, clean_up_tokenization_spaces=False), strict=True))
        return [texts[at].strip() for at in range(len(sources))]
