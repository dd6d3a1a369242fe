"""The discrete style space, its losses and the style bias (Eq. 4 to 6, 9 and 10).

Shapes: B rows, K categories, D the model's width.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional as F

from .configuration_dhst import DHSTConfig
from .structures import LABELS

_MOST_LABELS = 12  # later labels of a structure share the last position


def straight_through(logits: Tensor, temperature: float, chosen: Tensor | None = None) -> Tensor:
    """Eq. 4: a one-hot sample, or `chosen`, with the gradient of the Gumbel-Softmax."""
    soft = F.gumbel_softmax(logits.float(), tau=temperature)
    hard = F.one_hot(soft.argmax(-1) if chosen is None else chosen, soft.shape[-1])
    return hard + (soft - soft.detach())


def quantiser_loss(style: Tensor, code: Tensor) -> Tensor:
    """Eq. 5, L_q."""
    return (style - code.detach()).float().norm(dim=-1).mean()


def category_loss(logits: Tensor, categories: Tensor, kind: str) -> Tensor:
    """Eq. 6, L_r."""
    if kind == "cross_entropy":
        return F.cross_entropy(logits.float(), categories)
    return (
        (F.one_hot(categories, logits.shape[-1]) - logits.float().softmax(-1)).norm(dim=-1).mean()
    )


def predictor_loss(logits: Tensor, teacher: Tensor, kind: str) -> Tensor:
    """Eq. 9, for a teacher's probabilities."""
    logs = [teacher.clamp(min=1e-12).log(), logits.float().log_softmax(-1)]
    first, second = logs if kind == "forward" else reversed(logs)
    return (first.exp() * (first - second)).sum(-1).mean()


def biased_distribution(logits: Tensor, bias: Sequence[float], gamma: float) -> Tensor:
    """Section 3.5: (1 − γ) softmax(q) + γ I_test."""
    if not 0 <= gamma <= 1:
        raise ValueError(f"gamma lies between 0 and 1, not {gamma}.")
    return (1 - gamma) * logits.float().softmax(-1) + gamma * torch.tensor(bias).to(logits.device)


class StyleSpace(nn.Module):
    """The table C of K codes, and the map from a style vector to q."""

    codebook: Tensor
    usage: Tensor

    def __init__(self, config: DHSTConfig) -> None:
        super().__init__()
        self.categories = nn.Linear(config.d_model, config.num_structures)
        self.register_buffer("codebook", torch.zeros(config.num_structures, config.d_model))
        self.register_buffer("usage", torch.zeros(config.num_structures))
        self.decay = config.codebook_decay

    @torch.no_grad()
    def update(self, style: Tensor, choice: Tensor) -> None:
        """Update the codebook by exponential moving averages, summed over all distributed ranks.

        Each code is the moving sum of its style vectors divided by their moving count.
        A code that no row chose stays where it is.
        """
        with torch.autocast(style.device.type, enabled=False):
            totals = choice.float().T @ F.pad(style.float(), (0, 1), value=1)  # last column: counts
        if distributed.is_available() and distributed.is_initialized():
            distributed.all_reduce(totals)
        sums, counts = totals[:, :-1], totals[:, -1:]
        usage = self.decay * self.usage[:, None] + counts
        moved = self.codebook + (sums - counts * self.codebook) / usage.clamp(min=1)
        self.codebook.copy_(moved)
        self.usage.copy_(usage.squeeze(1))


class LabelEmbedding(nn.Module):
    """Embeds a structure's labels for the decoder, so that similar structures share parameters."""

    def __init__(self, config: DHSTConfig) -> None:
        super().__init__()
        self.labels = nn.Embedding(len(LABELS) + 2, config.d_model)
        self.placed = nn.Embedding(_MOST_LABELS * (len(LABELS) + 2), config.d_model)
        self.to_decoder = nn.Linear(config.d_model, config.d_model, bias=False)

    def forward(self, structures: Sequence[str]) -> tuple[Tensor, Tensor, Tensor]:
        """Memory positions [B, L, D], their mask, and a vector for each decoder input [B, D]."""
        known = {label: index for index, label in enumerate([*LABELS, "$"], 1)}  # 0 is any other
        rows = [[known.get(label, 0) for label in [*name.split(), "$"]] for name in structures]
        ids = nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), True, -1)
        ids = ids.to(self.labels.weight.device)
        mask, ids = ids >= 0, ids.clamp(min=0)
        places = torch.arange(ids.shape[1], device=ids.device).clamp(max=_MOST_LABELS - 1)
        placed = self.placed(places * self.labels.num_embeddings + ids) * mask[..., None]
        return placed + self.labels(ids), mask, self.to_decoder(placed.sum(1))
