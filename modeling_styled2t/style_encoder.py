"""The mask-based style embedding and its two constraints (Eq. 9 to 14).

Shapes: B rows, R references a row, Q tokens, D the model's width, S styles.
"""

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional as F

from .configuration_styled2t import StyleD2TConfig
from .modeling_backbone import shallow_encoder

_CENTRE_MOMENTUM = 0.95


def divisor(count: Tensor, training: bool) -> Tensor:
    """For a mean over the batch. Gradients are averaged over ranks, so in training this is too."""
    if not (training and distributed.is_available() and distributed.is_initialized()):
        return count.clamp(min=1)
    distributed.all_reduce(total := count.clone())
    return total.clamp(min=1) / distributed.get_world_size()


def masked_average(hidden: Tensor, feature_mask: Tensor, token_mask: Tensor) -> Tensor:
    """Eq. 11: s = AVG(M ⊗ H) over the real tokens."""
    weights = token_mask[..., None].to(hidden.dtype)
    return (feature_mask * hidden * weights).sum(-2) / weights.sum(-2).clamp(min=1)


def centre_loss(style: Tensor, style_ids: Tensor, centres: Tensor, distance: str) -> Tensor:
    """Eq. 14 for each row: near its own style's centre, far from the others'."""
    squares = (style[:, None, :].float() - centres[None].float()) ** 2  # [B, S, D]
    distances = squares.mean(-1) if distance == "mean" else squares.sum(-1)
    own = F.one_hot(style_ids, len(centres)).bool()
    return torch.where(own, distances, torch.exp(-distances) / len(centres)).sum(-1)


class StyleTable(nn.Module):
    """w-Fixed and w-Learnable: one vector a style, and no reference."""

    def __init__(self, config: StyleD2TConfig, data_encoder: nn.Module) -> None:
        super().__init__()
        self.vectors = nn.Embedding(config.num_styles, config.d_model)
        self.learnable = config.style_source == "learnable"

    @property
    def centres(self) -> Tensor:
        return self.vectors.weight

    def forward(self, embedded: Tensor, mask: Tensor, style_ids: Tensor) -> Tensor:
        if (style_ids < 0).any():
            raise ValueError("This model has no style encoder: pass a style's name.")
        vectors = self.vectors(style_ids)
        return vectors if self.learnable else vectors.detach()

    def constraints(self, style: Tensor, style_ids: Tensor) -> tuple[Tensor, Tensor]:
        return style.new_zeros(()), style.new_zeros(())


class StyleEncoder(nn.Module):
    """Reads a style from references, or takes a trained style's stored centre."""

    centres: Tensor
    centre_updates: Tensor

    def __init__(self, config: StyleD2TConfig, data_encoder: nn.Module) -> None:
        super().__init__()
        width = config.d_model
        self.encoder = shallow_encoder(data_encoder, config.style_layers)  # Eq. 9
        self.mask = nn.Linear(width, width) if config.style_source == "masked" else None
        self.hidden = nn.Linear(width, width)
        self.classifier = nn.Linear(width, config.num_styles)
        self.register_buffer("centres", torch.zeros(config.num_styles, width))
        self.register_buffer("centre_updates", torch.zeros(config.num_styles, dtype=torch.long))
        self.config = config
        self.held: list[int] = []  # styles whose centres training leaves where they are

    def forward(self, embedded: Tensor, mask: Tensor, style_ids: Tensor) -> Tensor:
        """[B, D] from [B, R, Q, D] references: their average, or the centre if a row has none."""
        stored = self.centres[style_ids.clamp(min=0)]
        present = mask.any(-1)  # [B, R]
        if not present.any():
            return stored
        hidden = self.encoder(inputs_embeds=embedded[present], attention_mask=mask[present])[0]
        features = torch.ones_like(hidden) if self.mask is None else self.mask(hidden).sigmoid()
        each = masked_average(hidden, features, mask[present])
        spread = each.new_zeros(*present.shape, each.shape[-1]).index_put((present,), each)
        count = present.sum(-1, keepdim=True)
        return torch.where(count > 0, spread.sum(1) / count.clamp(min=1), stored)

    def classify(self, style: Tensor) -> Tensor:
        """Eq. 12, before the softmax."""
        return self.classifier(torch.tanh(self.hidden(style)))

    def constraints(self, style: Tensor, style_ids: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 13 and Eq. 14, averaged over the rows."""
        # PEFT does not save a frozen module, so its centres must stay as they are.
        learning = self.training and self.classifier.weight.requires_grad
        centres = self._batch_centres(style, style_ids) if learning else self.centres
        rows = divisor(torch.tensor(len(style), device=style.device), self.training)
        return (
            F.cross_entropy(self.classify(style).float(), style_ids, reduction="sum") / rows,
            centre_loss(style, style_ids, centres, self.config.centre_distance).sum() / rows,
        )

    @torch.no_grad()
    def _batch_centres(self, style: Tensor, style_ids: Tensor) -> Tensor:
        """Each style's mean over the batch on all ranks, which also moves its stored centre."""
        member = F.one_hot(style_ids, len(self.centres)).float()
        with torch.autocast(style.device.type, enabled=False):
            totals = member.T @ F.pad(style.float(), (0, 1), value=1)  # the last column counts
        if distributed.is_available() and distributed.is_initialized():
            distributed.all_reduce(totals)
        seen = totals[:, -1] > 0
        seen[self.held] = False
        means = torch.where(seen[:, None], totals[:, :-1] / totals[:, -1:], self.centres)
        self.centre_updates += seen
        rate = (1 / self.centre_updates.clamp(min=1)).clamp(min=1 - _CENTRE_MOMENTUM)
        self.centres += (rate[:, None] * (means - self.centres)).to(self.centres.dtype)
        return means


STYLE_SOURCES: dict[str, type[StyleEncoder] | type[StyleTable]] = {
    "masked": StyleEncoder,
    "mean": StyleEncoder,
    "fixed": StyleTable,
    "learnable": StyleTable,
}
