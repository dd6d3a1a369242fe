"""D-HST: two encoders and a decoder, joined by a discrete style space.

Shapes: B rows, T tokens, N style inputs of Q tokens, K categories, D the model's width.
"""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional as F
from transformers import Cache
from transformers import initialization as init
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import ModelOutput

from .configuration_dhst import DHSTConfig
from .modeling_backbone import BackboneModel, carrying, keeping_columns, shallow_encoder
from .pipeline_dhst import DHSTPipeline  # noqa: F401  (so that it is saved with us)
from .pooling import MultiHeadPooling
from .processing_backbone import IGNORE
from .style_space import (
    LabelEmbedding,
    StyleSpace,
    biased_distribution,
    category_loss,
    predictor_loss,
    quantiser_loss,
    straight_through,
)


@dataclass
class DHSTMemory(BaseModelOutput):
    """What the decoder attends to, in `last_hidden_state`."""

    memory_mask: Tensor | None = None
    decoder_shift: Tensor | None = None  # [B, D], added to each decoder input
    structure_ids: Tensor | None = None  # [B]


@dataclass
class DHSTOutput(ModelOutput):
    """`loss` is Eq. 8 and 9, and `loss_terms` its unweighted parts. Training omits `logits`."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    cache: Cache | None = None
    loss_terms: dict[str, Tensor] | None = None
    decoder_hidden_states: tuple[Tensor, ...] | None = None
    decoder_attentions: tuple[Tensor, ...] | None = None
    cross_attentions: tuple[Tensor, ...] | None = None


def combined_loss(terms: dict[str, Tensor], config: DHSTConfig) -> Tensor:
    """Eq. 8 plus Eq. 9, whose gradient reaches only the style predictor."""
    weights = {"quantiser": config.quantiser_weight, "category": config.category_weight}
    return torch.stack([weights.get(name, 1.0) * value for name, value in terms.items()]).sum()


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


class StylePredictor(nn.Module):
    """p(q | X_cont). It has its own pooling, so it can train with the rest of the model frozen."""

    def __init__(self, config: DHSTConfig) -> None:
        super().__init__()
        self.pooling = MultiHeadPooling(config.d_model, config.pooling_heads)
        self.mlp = _mlp(config.d_model, config.hidden_dim, config.num_structures)

    def forward(self, content: Tensor, mask: Tensor) -> Tensor:
        return self.mlp(F.dropout(self.pooling(content.detach(), mask), 0.2, self.training))


class DHSTModel(BackboneModel):
    """Rewrites a headline in one of the structures that it has learned.

    `DHSTProcessor` makes the inputs and describes them.
    """

    config: DHSTConfig
    _longest_text = 128

    def __init__(self, config: DHSTConfig) -> None:
        super().__init__(config)
        width = config.d_model
        self.style_encoder = shallow_encoder(self.model.encoder, config.style_layers)
        self.content_pooling = MultiHeadPooling(width, config.pooling_heads)
        self.style_pooling = MultiHeadPooling(width, config.pooling_heads)
        self.kappa = nn.Parameter(torch.zeros(config.style_inputs))
        self.space = StyleSpace(config)
        self.mixture = _mlp(2 * width, config.hidden_dim, width)
        self.labels = LabelEmbedding(config) if config.label_memory else None
        self.predictor = StylePredictor(config)
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, StyleSpace):
            init.zeros_(module.codebook)
            init.zeros_(module.usage)
        elif isinstance(module, DHSTModel):
            init.zeros_(module.kappa)

    def _warm_start(self) -> None:
        super()._warm_start()
        self.style_encoder.load_state_dict(self.model.encoder.state_dict(), strict=False)

    def set_structures(self, scores: Mapping[str, float]) -> None:
        """Append the structures that are new, and take these scores as the style bias.

        Old structures keep their ids and weights. Those not named keep their share of the bias.
        """
        old = dict(zip(self.config.structures or [], self.config.style_scores or [], strict=True))
        merged = old | dict(scores)
        self.config.structures = list(merged)
        self.config.style_scores = [score / sum(merged.values()) for score in merged.values()]
        for module in (self.space, self.predictor.mlp[-1]):
            for tensor in module.state_dict(keep_vars=True).values():
                rows = tensor.new_zeros(len(merged) - len(old), *tensor.shape[1:])
                tensor.data = torch.cat([tensor.data, rows])

    def encode_content(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """enc_cont, [B, T, D]."""
        embedded = self.for_encoder(self.embed(input_ids))
        return self.model.encoder(inputs_embeds=embedded, attention_mask=attention_mask)[0]

    def encode_style(self, style_ids: Tensor, style_mask: Tensor) -> tuple[Tensor, Tensor]:
        """Z_style and Z_cs, each the κ-weighted sum over [B, N, Q] style inputs."""
        present = style_mask.any(-1)  # [B, N]
        embedded = self.for_encoder(self.embed(style_ids.flatten(0, 1)))
        mask = style_mask.flatten(0, 1)
        hidden = self.style_encoder(inputs_embeds=embedded, attention_mask=mask)[0]
        if present.shape[1] > len(self.kappa) or not present[:, 0].all():
            raise ValueError(f"Give each row 1 to {len(self.kappa)} style inputs.")
        kappa = torch.where(present, self.kappa[: present.shape[1]], -torch.inf).softmax(-1)
        style, crossed = (
            (kappa[..., None] * pooling(hidden, mask).unflatten(0, present.shape)).sum(1)
            for pooling in (self.style_pooling, self.content_pooling)
        )
        return style, crossed

    def structure_distribution(
        self, content: Tensor, attention_mask: Tensor, gamma: float | None = None
    ) -> Tensor:
        """[B, K]: how well each structure suits the encoded content, with the style bias."""
        gamma = self.config.gamma if gamma is None else gamma
        logits = self.predictor(content, attention_mask)
        return biased_distribution(logits, self.config.style_scores or [], gamma)

    def join(
        self, content: Tensor, mask: Tensor, structure_ids: Tensor, style: Tensor | None = None
    ) -> DHSTMemory:
        """Build the decoder's memory from Z = Z_cont + Ẑ_style + Z_neg.

        `style` is the sum of the last two terms. It defaults to the structure's codebook vector.
        """
        style = self.space.codebook[structure_ids] if style is None else style
        parts = [(self.content_pooling(content, mask) + style)[:, None]]
        masks, shift = [mask.new_ones(len(mask), 1)], torch.zeros_like(style)
        if self.config.memory == "tokens":
            parts.append(content + style[:, None])
            masks.append(mask)
        if self.labels is not None:
            names = self.config.structures or []
            labels, label_mask, shift = self.labels([names[id_] for id_ in structure_ids.tolist()])
            parts.append(labels)
            masks.append(label_mask)
        return DHSTMemory(
            last_hidden_state=torch.cat(parts, dim=1),
            memory_mask=torch.cat(masks, dim=1),
            decoder_shift=shift,
            structure_ids=structure_ids,
        )

    def _memory(
        self, input_ids: Any, mask: Any, structure_ids: Tensor | None, **choice: Any
    ) -> DHSTMemory:
        """The memory at inference. A row with no structure gets the likeliest, or a sampled one."""
        mask = input_ids.ne(self.config.pad_token_id).long() if mask is None else mask
        content = self.encode_content(input_ids, mask)
        odds = self.structure_distribution(content, mask, choice.get("gamma"))
        ids = odds.multinomial(1).squeeze(1) if choice.get("sample") else odds.argmax(-1)
        if structure_ids is not None:
            ids = torch.where(structure_ids == IGNORE, ids, structure_ids)
        return self.join(content, mask, ids)

    def _styled_memory(
        self, content: Tensor, mask: Any, gold: Any, style: Tensor, crossed: Tensor
    ) -> tuple[DHSTMemory, dict[str, Tensor]]:
        """The memory and loss terms, given style inputs: Eq. 4 to 6, and the mixture module."""
        config, logits = self.config, self.space.categories(style)
        chosen = gold if config.train_code == "gold" else None
        if chosen is None and not self.training:
            chosen = logits.argmax(-1)
        choice = straight_through(logits, config.gumbel_temperature, chosen)
        code = choice.to(style.dtype) @ self.space.codebook.clone()  # the update is in place
        terms = {
            "quantiser": quantiser_loss(style, code),
            "category": category_loss(logits, gold, config.category_loss),
        }
        if self.training:
            if self.space.categories.weight.requires_grad:  # PEFT does not save a frozen module
                StyleSpace.update(self.space, style, choice)  # its wrapper has another `update`
            negative = self.mixture(torch.cat([crossed, self.style_pooling(content, mask)], -1))
            code = code + negative * (torch.rand_like(code[:, :1]) >= config.mixture_dropout)
        return self.join(content, mask, choice.argmax(-1), code), terms

    def _predictor_loss(self, content: Tensor, mask: Any, gold: Any, style: Tensor) -> Tensor:
        teacher = self.space.categories(style).detach().float().softmax(-1)
        own = F.one_hot(gold, teacher.shape[-1]).float()
        teacher = teacher.lerp(own, self.config.predictor_gold)
        return predictor_loss(self.predictor(content, mask), teacher, self.config.predictor_loss)

    @keeping_columns("content", "category", "style_inputs", "target", "summary", "cut")
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        structure_ids: Tensor | None = None,
        style_ids: Tensor | None = None,
        style_mask: Tensor | None = None,
        labels: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        decoder_attention_mask: Tensor | None = None,
        encoder_outputs: DHSTMemory | None = None,
        cache: Cache | None = None,
        use_cache: bool | None = None,
        output_attentions: bool = False,
        output_hidden_states: bool = False,
        return_dict: bool = True,
        target_ids: Tensor | None = None,
        smoothing: float = 0.0,
        inputs_embeds: None = None,
        decoder_inputs_embeds: None = None,
    ) -> DHSTOutput:
        """With `labels` and style inputs, Eq. 8 and 9. With style inputs alone, only Eq. 9.

        `smoothing` smooths the labels. `target_ids` stand in for them when a Trainer withholds
        them to make its own loss.
        """
        withheld = labels is None and target_ids is not None and decoder_input_ids is None
        labels = target_ids if withheld else labels
        memory: Any = encoder_outputs
        terms: dict[str, Tensor] = {}
        if style_ids is not None and style_mask is not None:
            if structure_ids is None or (structure_ids == IGNORE).any():
                raise ValueError("Style inputs need their structure: pass it to the processor.")
            content = self.encode_content(input_ids, attention_mask)  # type: ignore[arg-type]
            style, crossed = self.encode_style(style_ids, style_mask)
            known = (content, attention_mask, structure_ids, style)
            if labels is not None or decoder_input_ids is not None:
                memory, terms = self._styled_memory(*known, crossed)
            terms["predictor"] = self._predictor_loss(*known)
            if memory is None:
                return DHSTOutput(loss=terms["predictor"], loss_terms=terms)
        elif memory is None:
            memory = self._memory(input_ids, attention_mask, structure_ids)
        if decoder_input_ids is None:
            decoder_input_ids = self._decoder_inputs(labels, inputs_embeds, decoder_inputs_embeds)
        embedded = self.embed(decoder_input_ids) + memory.decoder_shift[:, None]
        decoded = self.model.decoder(
            inputs_embeds=self.for_decoder(embedded),
            attention_mask=decoder_attention_mask,
            encoder_hidden_states=memory.last_hidden_state,
            encoder_attention_mask=memory.memory_mask,
            cache=cache,
            use_cache=use_cache if labels is None else False,
            output_attentions=output_attentions,
            output_hidden_states=output_hidden_states,
        )
        hidden = decoded.last_hidden_state
        learning = labels is not None and self.training
        logits = None if learning and not withheld else self._logits(hidden)
        if learning and terms and logits is not None and labels is not None:
            logits = carrying(logits, labels, combined_loss(terms, self.config))
        if labels is not None:
            terms["generation"] = self._generation_loss(hidden, labels, smoothing)
        return DHSTOutput(
            loss=combined_loss(terms, self.config) if terms else None,
            logits=logits,
            cache=decoded.cache,
            loss_terms=terms or None,
            decoder_hidden_states=decoded.hidden_states,
            decoder_attentions=decoded.attentions,
            cross_attentions=decoded.cross_attentions,
        )

    def _generation_loss(self, hidden: Tensor, labels: Tensor, smoothing: float) -> Tensor:
        """Eq. 7, as a negative log-likelihood."""
        scored = labels != IGNORE  # the output layer is expensive, so skip the padding
        logits = self._logits(hidden[scored]).float()
        nll = F.cross_entropy(logits, labels[scored], reduction="sum", label_smoothing=smoothing)
        units = (scored if self.config.loss_unit == "token" else scored.any(-1)).sum().float()
        if self.training and distributed.is_available() and distributed.is_initialized():
            distributed.all_reduce(units)  # gradients are averaged over the ranks, so this is too
            units /= distributed.get_world_size()
        return nll / units

    @torch.no_grad()
    def generate(self, inputs: Tensor | None = None, *args: Any, **kwargs: Any) -> Any:
        """The stock `generate()`, which also takes `gamma`. With `do_sample`, categories are
        sampled too. With `return_dict_in_generate`, the result also has `structure_ids`."""
        input_ids, mask = kwargs.pop("input_ids", inputs), kwargs.pop("attention_mask", None)
        structure_ids, gamma = kwargs.pop("structure_ids", None), kwargs.pop("gamma", None)
        if kwargs.pop("labels", None) is not None:
            structure_ids = None  # a Trainer is evaluating, and the batch's are the gold texts'
        for training_only in ("target_ids", "style_ids", "style_mask"):
            kwargs.pop(training_only, None)
        memory = kwargs.pop("encoder_outputs", None)
        if memory is None:
            settings = kwargs.get("generation_config") or self.generation_config
            sample = kwargs.get("do_sample", settings.do_sample)
            memory = self._memory(input_ids, mask, structure_ids, gamma=gamma, sample=sample)
        result = super().generate(
            input_ids,
            *args,
            attention_mask=mask,
            encoder_outputs=copy.copy(memory),  # beam search expands it in place
            **kwargs,
        )
        if isinstance(result, ModelOutput):
            copies = len(result["sequences"]) // len(memory.structure_ids)
            result["structure_ids"] = memory.structure_ids.repeat_interleave(copies)
        return result


DHSTModel.register_for_auto_class("AutoModel")
