"""Algorithm 1's training step, and validation by generating."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from datasets_scripts.product_copy.triplets import Triplet, by_style, draw_reference
from modeling_styled2t.text_mentions import mention_order

from .batches import encode_triplets
from .pseudo import Gate
from .recipe import StyleD2TRecipe
from .trainer import BudgetedTrainer, Clock


class StyleD2TTrainer(BudgetedTrainer):
    """Batches arrive as triplets, so that accepted pseudo triplets can join them in one pass."""

    def __init__(
        self,
        recipe: StyleD2TRecipe,
        processor: Any,
        references: Sequence[Triplet],
        gate: Gate | None,
        **kwargs: Any,
    ) -> None:
        clock = Clock(recipe.minutes, recipe.evaluations, recipe.stop_at)
        super().__init__(clock, recipe.decay, data_collator=_keep_triplets, **kwargs)
        self._recipe, self._processor, self._gate = recipe, processor, gate
        self._references = by_style(references)
        self._written = {(triplet.id, triplet.style) for triplet in references}

    def _encode(self, triplets: Sequence[Triplet]) -> dict[str, Any]:
        return self._prepare_inputs(encode_triplets(self._processor, triplets))

    def training_step(
        self, model: Any, inputs: Any, num_items_in_batch: Any = None
    ) -> torch.Tensor:
        real = inputs["triplets"]
        pseudo = self._pseudo_triplets(real) if self._pseudo_is_due() else []
        batch = self._encode([*real, *pseudo])
        batch["is_pseudo"] = torch.arange(len(real) + len(pseudo)) >= len(real)
        return super().training_step(model, batch, num_items_in_batch)

    def _pseudo_is_due(self) -> bool:
        step = self.state.global_step
        started = self.clock.progress(step, self.state.max_steps) >= self._recipe.pseudo_start
        return self._gate is not None and started and step % self._recipe.pseudo_every == 0

    def _in_another_style(self, triplet: Triplet) -> Triplet:
        """Request the product in a style that it has no text in, or failing that in any other."""
        rng = random.Random(f"{self._recipe.seed} {self.state.global_step} {triplet.target}")
        others = [style for style in self._references if style != triplet.style]
        style = rng.choice([s for s in others if (triplet.id, s) not in self._written] or others)
        reference = draw_reference(triplet, self._references[style], rng)
        return replace(triplet, style=style, reference=reference)

    def _pseudo_triplets(self, real: Sequence[Triplet]) -> list[Triplet]:
        assert self._gate is not None
        requests = [self._in_another_style(triplet) for triplet in real]
        ids = self._generate(self._encode(requests), int(self._gate.max_length) + 2)
        texts = self._processor.batch_decode(ids, skip_special_tokens=True)
        accepted = []
        for request, text, row in zip(requests, texts, ids, strict=True):
            candidate = replace(request, target=text, plan=mention_order(text, request.data))
            conditions = self._gate.conditions(candidate)
            conditions["length"] &= self.model.config.eos_token_id in row[1:]  # else it was cut
            for name, passed in conditions.items():
                self.count(f"pseudo_passed_{name}", passed)
            if all(conditions.values()):
                accepted.append(candidate)
        self.count("pseudo_made", len(requests))
        self.count("pseudo_accepted", len(accepted))
        return accepted

    def _generate(self, batch: dict[str, Any], length: int) -> torch.Tensor:
        """Greedy decoding from the predicted plan, as a user gets it."""
        return self.generated(batch | {"plan": None}, min(length, self._processor.max_length))

    def prediction_step(
        self, model: Any, inputs: Any, prediction_loss_only: bool, ignore_keys: Any = None
    ) -> tuple[Any, Any, Any]:
        batch = self._encode(inputs["triplets"])
        with torch.no_grad():
            loss = self.model(**batch).loss
        return loss, self._generate(batch, 2 * batch["labels"].shape[1] + 16), batch["labels"]


def _keep_triplets(triplets: list[Triplet]) -> dict[str, Any]:
    return {"triplets": triplets}
