"""The graph-guided logic planner (Eq. 2 and 4 to 8).

Shapes: B rows, T tokens, K pairs, D the model's width, P the planner's.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration_styled2t import StyleD2TConfig

IGNORE = -100  # an empty place in a plan or in labels
_POSITIONS = 16  # later input positions share the last embedding


@dataclass(frozen=True)
class Selection:
    """How a planner that selects is to complete a plan. The other planners state every pair."""

    closed: bool = False  # the given plan is whole, as a gold plan is
    required: Tensor | None = None  # [B, K], pairs that must be in the plan
    noise: Tensor | None = None  # [B, K, K + 1], added to each step's scores to sample a plan


def pair_embeddings(tokens: Tensor, membership: Tensor) -> Tensor:
    """Eq. 2, averaged: [B, T, D] tokens and their [B, K, T] membership give [B, K, D]."""
    weights = membership.to(tokens.dtype)
    return weights @ tokens / weights.sum(-1, keepdim=True).clamp(min=1)


def planned_token_order(pair_ids: Tensor, plan: Tensor) -> Tensor:
    """Eq. 8's input: [B, T] token positions that put the pairs in the plan's order."""
    in_step = pair_ids[:, :, None] == plan[:, None, :]
    step = in_step.int().argmax(-1)
    step = step.masked_fill(~in_step.any(-1), plan.shape[1])  # padding and unplanned pairs go last
    step[:, 0] = -1  # and the start token first
    return step.argsort(dim=1, stable=True)


def planned_tokens(pair_ids: Tensor, plan: Tensor) -> Tensor:
    """[B, T]: whether each token is the start token or belongs to a pair of the plan."""
    planned = (pair_ids[:, :, None] == plan[:, None, :]).any(-1)
    planned[:, 0] = True
    return planned


class GraphLayer(nn.Module):
    """Eq. 4: one step of logical context propagation."""

    def __init__(self, width_in: int, width: int) -> None:
        super().__init__()
        self.neighbours = nn.Linear(width_in, width, bias=False)
        self.own = nn.Linear(width_in, width, bias=False)
        self.out = nn.Linear(width, width)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        shares = F.normalize(edges, p=1, dim=-1).to(nodes.dtype)
        return torch.tanh(self.out(shares @ self.neighbours(nodes) + self.own(nodes)))


class GraphNetwork(nn.Module):
    """M layers of Eq. 4, over the edges' weights or over their mere presence."""

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__()
        widths = [config.d_model] + [config.planner_dim] * (config.graph_layers - 1)
        self.layers = nn.ModuleList(GraphLayer(width, config.planner_dim) for width in widths)
        self.weighted = config.graph == "weighted"

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        edges = edges.float() if self.weighted else (edges > 0).float()
        for layer in self.layers:
            nodes = layer(nodes, edges)
        return nodes


class NoGraph(nn.Linear):
    """w/o-Graph: the pair embeddings, only brought to the planner's width."""

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__(config.d_model, config.planner_dim)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(nodes)


class PairEncoder(nn.Module):
    """From token embeddings to each pair's refined embedding, [B, K, P]."""

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__()
        self.positions = nn.Embedding(_POSITIONS, config.d_model) if config.planner_hints else None
        self.dropout = nn.Dropout(config.planner_dropout)
        self.graph = NoGraph(config) if config.graph == "none" else GraphNetwork(config)

    def forward(self, tokens: Tensor, pair_ids: Tensor, edges: Tensor) -> Tensor:
        index = torch.arange(edges.shape[1], device=edges.device)
        membership = pair_ids[:, None, :] == index[None, :, None]
        nodes = pair_embeddings(tokens, membership)
        if self.positions is not None:
            # A long value drowns its attribute in the average, so its first token counts again.
            first = pair_embeddings(tokens, membership & (membership.cumsum(-1) == 1))
            nodes = nodes + first + self.positions(index.clamp(max=_POSITIONS - 1))
            nodes = F.layer_norm(nodes, nodes.shape[-1:])
        return self.graph(self.dropout(nodes), edges)


class Planner(nn.Module):
    """w/o-Planner, and the base of the others: free places of a plan follow the input order."""

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__()

    def forward(
        self,
        tokens: Tensor,
        pair_ids: Tensor,
        edges: Tensor,
        attribute_ids: Tensor,
        style: Tensor,
        given: Tensor,
        selection: Selection,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Complete the [B, K] plan whose first steps are `given`.

        Returns the [B, T, D] tokens for the encoder, the plan, and the [B, K] negative
        log-likelihood of each given step.
        """
        index = torch.arange(given.shape[1], device=given.device)
        is_given = given[:, None, :] == index[None, :, None]  # [B, pair, step]
        rank = torch.where(is_given.any(-1), is_given.int().argmax(-1), len(index) + index)
        plan = rank.argsort(dim=1).masked_fill(attribute_ids < 0, IGNORE)
        return tokens, plan, torch.zeros_like(given, dtype=torch.float32)


class EmbeddingPlanner(Planner):
    """w/o-GRU: the input order, each token with its pair's refined embedding added."""

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__(config)
        self.pairs = PairEncoder(config)
        self.widen = nn.Linear(config.planner_dim, config.d_model, bias=False)

    def forward(
        self,
        tokens: Tensor,
        pair_ids: Tensor,
        edges: Tensor,
        attribute_ids: Tensor,
        style: Tensor,
        given: Tensor,
        selection: Selection,
    ) -> tuple[Tensor, Tensor, Tensor]:
        refined = self.widen(self.pairs(tokens, pair_ids, edges))
        added = refined.take_along_dim(pair_ids.clamp(min=0)[..., None], dim=1)
        tokens = tokens + added * (pair_ids >= 0)[..., None]
        return super().forward(tokens, pair_ids, edges, attribute_ids, style, given, selection)


def pointer_log_probs(output: Tensor, keys: Tensor, free: Tensor) -> Tensor:
    """Eq. 6: softmax(o W_L A) over the pairs that are still `free`. `keys` is W_L A."""
    scores = (keys @ output[..., None]).squeeze(-1).float()
    return scores.masked_fill(~free, torch.finfo(scores.dtype).min).log_softmax(-1)


def grouped_choices(free: Tensor, attribute_ids: Tensor, last: Tensor) -> Tensor:
    """The free pairs that keep each attribute's values together and in their input order."""
    same = attribute_ids[:, :, None] == attribute_ids[:, None, :]
    heads = free & ~(same.tril(-1) & free[:, None, :]).any(-1)
    going_on = heads & (attribute_ids == last[:, None])
    return torch.where(going_on.any(-1, keepdim=True), going_on, heads)


class GruPlanner(Planner):
    """Eq. 5 to 7: a GRU that points at one pair after another."""

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__(config)
        width = config.planner_dim
        self.pairs = PairEncoder(config)
        self.start = nn.Embedding(1, width)  # q_0
        self.gru = nn.GRUCell(width, width)
        self.pointer = nn.Linear(width, width, bias=False)  # W_L
        self.style = nn.Linear(config.d_model, width) if config.planner_sees_style else None
        self.group_values = config.group_values

    def forward(
        self,
        tokens: Tensor,
        pair_ids: Tensor,
        edges: Tensor,
        attribute_ids: Tensor,
        style: Tensor,
        given: Tensor,
        selection: Selection,
    ) -> tuple[Tensor, Tensor, Tensor]:
        refined = self.pairs(tokens, pair_ids, edges)
        return tokens, *self.point(refined, attribute_ids, style, given)

    def point(
        self, refined: Tensor, attribute_ids: Tensor, style: Tensor, given: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Eq. 5, step by step, following `given` as far as it goes and the best pair after."""
        rows = torch.arange(len(refined), device=refined.device)
        free = attribute_ids >= 0
        state = pair_embeddings(refined, free[:, None, :]).squeeze(1)  # h_0
        query = self.start.weight.expand_as(state)
        voice = 0 if self.style is None else self.style(style.detach())
        keys, last = self.pointer(refined), torch.full_like(rows, IGNORE)
        plan, losses = [], []
        for forced in given.unbind(1):
            state = self.gru(query + voice, state)
            log_probs = pointer_log_probs(state, keys, free)
            allowed = grouped_choices(free, attribute_ids, last) if self.group_values else free
            best = log_probs.masked_fill(~allowed, -torch.inf).argmax(-1)
            choice = torch.where(forced >= 0, forced, best)
            plan.append(choice.masked_fill(~free.any(-1), IGNORE))
            losses.append(-log_probs[rows, choice].masked_fill(forced < 0, 0))
            free = free & ~F.one_hot(choice, free.shape[1]).bool()
            query, last = refined[rows, choice], attribute_ids[rows, choice]
        return torch.stack(plan, 1), torch.stack(losses, 1)


class SelectingPlanner(GruPlanner):
    """Our extension of Eq. 6: the pointer has one more choice, which ends the plan."""

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__(config)
        self.stop = nn.Embedding(1, config.planner_dim)

    def forward(
        self,
        tokens: Tensor,
        pair_ids: Tensor,
        edges: Tensor,
        attribute_ids: Tensor,
        style: Tensor,
        given: Tensor,
        selection: Selection,
    ) -> tuple[Tensor, Tensor, Tensor]:
        refined = self.pairs(tokens, pair_ids, edges)
        rows, stop = torch.arange(len(refined), device=refined.device), refined.shape[1]
        free = attribute_ids >= 0
        required = torch.zeros_like(free) if selection.required is None else selection.required
        state = pair_embeddings(refined, free[:, None, :]).squeeze(1)
        query = self.start.weight.expand_as(state)
        voice = 0 if self.style is None else self.style(style.detach())
        keys = torch.cat([self.pointer(refined), self.stop.weight.expand(len(rows), 1, -1)], 1)
        last, plan, losses = torch.full_like(rows, IGNORE), [], []
        for step, forced in enumerate(given.unbind(1)):
            state = self.gru(query + voice, state)
            log_probs = pointer_log_probs(state, keys, F.pad(free, (0, 1), value=True))
            if selection.closed:
                forced = forced.masked_fill(forced < 0, stop)
            allowed = grouped_choices(free, attribute_ids, last) if self.group_values else free
            unfinished = (free & (required | (attribute_ids == last[:, None]))).any(-1, True)
            allowed = torch.cat([allowed, ~unfinished & (step > 0)], 1)
            scores = log_probs if selection.noise is None else log_probs + selection.noise[:, step]
            best = scores.masked_fill(~allowed, -torch.inf).argmax(-1)
            choice = torch.where(forced >= 0, forced, best)
            plan.append(choice.masked_fill(choice == stop, IGNORE))
            losses.append(-log_probs[rows, choice].masked_fill(forced < 0, 0))
            free = free & ~F.one_hot(choice, stop + 1)[:, :stop].bool() & (choice < stop)[:, None]
            choice = choice.clamp(max=stop - 1)
            query, last = refined[rows, choice], attribute_ids[rows, choice]
        return tokens, torch.stack(plan, 1), torch.stack(losses, 1)


PLANNERS: dict[str, type[Planner]] = {
    "gru": GruPlanner,
    "selecting": SelectingPlanner,
    "embedding": EmbeddingPlanner,
    "none": Planner,
}
