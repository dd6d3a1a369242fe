"""The pipeline's second step: which items of its brief a candidate states, and in what order."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .listing_brief import Brief, with_benefits_in_place
from .pipeline_options import Options
from .planner import IGNORE, Selection
from .processing_styled2t import StyleD2TProcessor

_PLAN_TEMPERATURE = 0.7


def _places(brief: Brief, plan: Sequence[int]) -> list[int]:
    """A plan of the product's pairs, as indices into the brief."""
    places = {item.index: at for at, item in enumerate(brief)}
    return [places[index] for index in plan if index in places]


def _in_input_order(planned: Brief) -> Brief:
    """Sorts the facts among their own places. Added phrases stay where the planner put them."""
    facts = iter(sorted((i for i in planned if i.index is not None), key=lambda i: i.index or 0))
    return [item if item.index is None else next(facts) for item in planned]


def plans_for(
    briefs: list[Brief],
    seeds: list[int],
    options: Options,
    style: Tensor,
    model: Any,
    processor: StyleD2TProcessor,
) -> list[Brief]:
    """What each candidate states, in order. A selecting planner draws it by the seed."""
    given = [_places(brief, options.plan or ()) for brief in briefs]
    inputs = processor([[item.pair for item in b] for b in briefs], plan=given).to(model.device)
    most = inputs["plan"].shape[1]
    required, noise = (
        torch.zeros(len(briefs), most).bool(),
        torch.zeros(len(briefs), most, most + 1),
    )
    for row, (brief, seed) in enumerate(zip(briefs, seeds, strict=True)):
        count, generator = len(brief), torch.Generator().manual_seed(seed)
        required[row, :count] = torch.tensor([item.required for item in brief])
        gumbel = -torch.empty(count, count + 1).exponential_(generator=generator).log()
        noise[row, :count, [*range(count), most]] = _PLAN_TEMPERATURE * gumbel
    greedy = options.generation.get("do_sample") is False
    selection = Selection(
        False, required.to(model.device), None if greedy else noise.to(model.device)
    )
    context = (inputs[name] for name in ("pair_ids", "edges", "attribute_ids"))
    tokens, styles = model.embed(inputs["input_ids"]), style.expand(len(briefs), -1)
    plans = model.planner(tokens, *context, styles, inputs["plan"], selection)[1].tolist()
    planned = [
        [b[at] for at in plan if at != IGNORE] for b, plan in zip(briefs, plans, strict=True)
    ]
    if options.keep_order:
        planned = list(map(_in_input_order, planned))
    return list(map(with_benefits_in_place, planned))
