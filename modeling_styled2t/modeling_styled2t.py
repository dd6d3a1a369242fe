"""StyleD2T (Jing et al.): an encoder-decoder with a logic planner and a style encoder."""

import copy
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import Cache, LogitsProcessorList
from transformers import initialization as init
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import ModelOutput

from .configuration_styled2t import StyleD2TConfig
from .decoding_guard import GUARD_INPUTS, DecodingGuard
from .modeling_backbone import BackboneModel, carrying, keeping_columns
from .pipeline_styled2t import StyleD2TPipeline  # noqa: F401  (so that it is saved with us)
from .planner import (
    IGNORE,
    PLANNERS,
    GraphLayer,
    Selection,
    planned_token_order,
    planned_tokens,
)
from .style_encoder import STYLE_SOURCES, StyleEncoder, StyleTable, divisor

_CONDITIONS = ("pair_ids", "edges", "attribute_ids", "reference_ids", "reference_mask", "style_ids")


@dataclass
class StyleD2TMemory(BaseModelOutput):
    """What the decoder attends to: `last_hidden_state` is Eq. 15's [H; s], [B, T + 1, D]."""

    memory_mask: Tensor | None = None  # [B, T + 1]
    style: Tensor | None = None  # [B, D]
    plan: Tensor | None = None  # [B, K] pair indices, -100 after the last
    plan_nll: Tensor | None = None  # [B, K] for the steps that were given


@dataclass
class StyleD2TOutput(ModelOutput):
    """`loss` is Eq. 19 and `loss_terms` its unweighted parts. Training leaves out `logits`."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    cache: Cache | None = None
    plan: Tensor | None = None
    loss_terms: dict[str, Tensor] | None = None
    decoder_hidden_states: tuple[Tensor, ...] | None = None
    decoder_attentions: tuple[Tensor, ...] | None = None
    cross_attentions: tuple[Tensor, ...] | None = None


def combined_loss(terms: dict[str, Tensor], config: StyleD2TConfig) -> Tensor:
    """Eq. 19."""
    return (
        terms["generation"]
        + config.plan_weight * terms["plan"]
        + config.classifier_weight * terms["classifier"]
        + config.centre_weight * terms["centre"]
        + config.pseudo_weight * terms["pseudo"]
    )


class StyleD2TModel(BackboneModel):
    """Writes a text that states the given pairs in the given style.

    `StyleD2TProcessor` makes the inputs and describes them.
    """

    config: StyleD2TConfig
    _longest_text = 512

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__(config)
        width = config.d_model
        self.planner = PLANNERS[config.planner](config)
        self.style = STYLE_SOURCES[config.style_source](config, self.model.encoder)
        self.style_to_decoder = nn.Linear(width, width) if config.style_in_decoder else None
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if isinstance(module, nn.GRUCell):
            bound = module.hidden_size**-0.5
            for parameter in module.parameters():
                init.uniform_(parameter, -bound, bound)
        elif isinstance(module, GraphLayer):
            for layer in (module.neighbours, module.own, module.out):
                init.xavier_uniform_(layer.weight)
        elif isinstance(module, StyleEncoder):
            # A style that never has a reference keeps this vector, so each must differ.
            init.normal_(module.centres, std=0.1)
            init.zeros_(module.centre_updates)
        elif isinstance(module, StyleTable):
            init.normal_(module.vectors.weight, std=0.1)

    def _warm_start(self) -> None:
        super()._warm_start()
        if isinstance(self.style, StyleEncoder):
            self.style.encoder.load_state_dict(self.model.encoder.state_dict(), strict=False)

    def add_styles(self, names: list[str]) -> None:
        """Append the names that are new. The old styles keep their ids and weights."""
        old = self.config.styles or []
        self.config.styles = list(dict.fromkeys([*old, *names]))
        extra = self.config.num_styles - len(old)
        grown = ("centres", "centre_updates", "classifier.", "vectors.")
        for path, tensor in self.style.state_dict(keep_vars=True).items():
            if path.startswith(grown):
                rows = tensor.new_zeros(extra, *tensor.shape[1:])
                rows = rows.normal_(std=0.02) if tensor.ndim == 2 else rows
                tensor.data = torch.cat([tensor.data, rows])

    def read_style(
        self, reference_ids: Tensor, reference_mask: Tensor, style_ids: Tensor
    ) -> Tensor:
        """[B, D]: Eq. 11's vector, or the style's stored centre where a row has no reference."""
        style = self.style(self.for_encoder(self.embed(reference_ids)), reference_mask, style_ids)
        if self.config.style_strength == 1 or self.training:
            return style
        middle = self.style.centres.mean(0).to(style.dtype)
        return middle + self.config.style_strength * (style - middle)

    def encode(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        pair_ids: Tensor,
        edges: Tensor,
        attribute_ids: Tensor,
        reference_ids: Tensor,
        reference_mask: Tensor,
        style_ids: Tensor,
        plan: Tensor | None = None,
        selection: Selection = Selection(),  # noqa: B008  (it is frozen)
        style: Tensor | None = None,
    ) -> StyleD2TMemory:
        """Plan the pairs, and encode them in that order (Eq. 8). `style` is from `read_style`."""
        if style is None:
            style = self.read_style(reference_ids, reference_mask, style_ids)
        nothing = torch.full_like(attribute_ids, IGNORE)
        context = (self.embed(input_ids), pair_ids, edges, attribute_ids, style)
        tokens, order, plan_nll = self.planner(
            *context, nothing if plan is None else plan, selection
        )
        learns_order = self.config.planner in ("gru", "selecting")
        if self.training and not (learns_order and self.config.train_plan == "gold"):
            with torch.no_grad():
                order = self.planner(*context, nothing, Selection())[1]
        planned = attention_mask * planned_tokens(pair_ids, order)
        positions = planned_token_order(pair_ids, order)[:, : int(planned.sum(1).max())]
        mask = planned.take_along_dim(positions, dim=1)
        tokens = tokens.take_along_dim(positions[..., None], dim=1)
        hidden = self.model.encoder(inputs_embeds=self.for_encoder(tokens), attention_mask=mask)[0]
        return StyleD2TMemory(
            last_hidden_state=torch.cat([hidden, style[:, None].to(hidden.dtype)], dim=1),
            memory_mask=F.pad(mask, (0, 1), value=1),
            style=style,
            plan=order,
            plan_nll=plan_nll,
        )

    @keeping_columns("data", "reference", "style", "target")
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        pair_ids: Tensor | None = None,
        edges: Tensor | None = None,
        attribute_ids: Tensor | None = None,
        reference_ids: Tensor | None = None,
        reference_mask: Tensor | None = None,
        style_ids: Tensor | None = None,
        plan: Tensor | None = None,
        labels: Tensor | None = None,
        is_pseudo: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        decoder_attention_mask: Tensor | None = None,
        encoder_outputs: StyleD2TMemory | None = None,
        cache: Cache | None = None,
        use_cache: bool | None = None,
        output_attentions: bool = False,
        output_hidden_states: bool = False,
        return_dict: bool = True,
        target_ids: Tensor | None = None,
        smoothing: float = 0.0,
        inputs_embeds: None = None,
        decoder_inputs_embeds: None = None,
    ) -> StyleD2TOutput:
        """Eq. 15 and, with `labels`, Eq. 19.

        `is_pseudo` marks rows that are pseudo triplets, and `smoothing` smooths the labels.
        `target_ids` stand in for the labels when a Trainer withholds them to make its own loss.
        """
        withheld = labels is None and target_ids is not None and decoder_input_ids is None
        labels = target_ids if withheld else labels
        conditions = (pair_ids, edges, attribute_ids, reference_ids, reference_mask, style_ids)
        memory: Any = encoder_outputs
        if memory is None:
            gold = Selection(closed=labels is not None and plan is not None)
            memory = self.encode(input_ids, attention_mask, *conditions, plan, gold)  # type: ignore[arg-type]
        if decoder_input_ids is None:
            decoder_input_ids = self._decoder_inputs(labels, inputs_embeds, decoder_inputs_embeds)
        embedded = self.embed(decoder_input_ids)
        if self.style_to_decoder is not None:
            embedded = embedded + self.style_to_decoder(memory.style)[:, None]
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
        hidden, terms = decoded.last_hidden_state, None
        if labels is not None:
            real = torch.ones_like(labels[:, 0]).bool() if is_pseudo is None else ~is_pseudo
            terms = self._text_losses(hidden, labels, real, smoothing)
            terms["plan"] = self._plan_loss(memory.plan_nll, plan, real)
            terms |= self._style_losses(memory.style, style_ids, reference_mask, real)
        logits = None if terms and self.training and not withheld else self._logits(hidden)
        if withheld and self.training and terms and logits is not None and labels is not None:
            others = terms | dict.fromkeys(("generation", "pseudo"), hidden.new_zeros(()))
            logits = carrying(logits, labels, combined_loss(others, self.config))
        return StyleD2TOutput(
            loss=combined_loss(terms, self.config) if terms else None,
            logits=logits,
            cache=decoded.cache,
            plan=memory.plan,
            loss_terms=terms,
            decoder_hidden_states=decoded.hidden_states,
            decoder_attentions=decoded.attentions,
            cross_attentions=decoded.cross_attentions,
        )

    def _sampled_logits(self, hidden: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """Logits over a sample of the vocabulary, and the labels as indices into that sample.

        Three quarters are the lowest ids, which a BPE vocabulary gives to its commonest tokens.
        """
        size, count = self.config.vocab_size, self.config.sampled_vocabulary or 0
        common = torch.arange(min(size, count * 3 // 4), device=labels.device)
        drawn = torch.randint(size, (count // 4,), device=labels.device)
        ids, places = torch.cat([labels, common, drawn]).unique(return_inverse=True)
        logits = F.linear(hidden * self.config.output_scale, self.lm_head.weight[ids])
        return logits + self.final_logits_bias[:, ids], places[: len(labels)]

    def _units(self, counted: Tensor) -> Tensor:
        """How many tokens, or texts, a [B, L] mask holds."""
        units = counted if self.config.loss_unit == "token" else counted.any(-1)
        return divisor(units.sum(), self.training)

    def _text_losses(
        self, hidden: Tensor, labels: Tensor, real: Tensor, smoothing: float
    ) -> dict[str, Tensor]:
        """Eq. 16 over the real rows and Eq. 18 over the pseudo ones, on one scale."""
        scored = labels != IGNORE  # the output layer is costly, so padding never reaches it
        if self.training and self.config.sampled_vocabulary:
            logits, wanted = self._sampled_logits(hidden[scored], labels[scored])
        else:
            logits, wanted = self._logits(hidden[scored]), labels[scored]
        nll = F.cross_entropy(logits.float(), wanted, reduction="none", label_smoothing=smoothing)
        of_real = real[:, None].expand_as(scored)[scored]
        units = self._units(scored[real])
        return {"generation": nll[of_real].sum() / units, "pseudo": nll[~of_real].sum() / units}

    def _plan_loss(self, nll: Tensor, plan: Tensor | None, real: Tensor) -> Tensor:
        """Eq. 7."""
        total = nll[real].sum()
        return total if plan is None else total / self._units(plan[real] != IGNORE)

    def _style_losses(self, style: Tensor, ids: Any, mask: Any, real: Tensor) -> dict[str, Tensor]:
        """Eq. 13 and 14 over the real rows that have both a reference and a known style."""
        rows = real & (ids >= 0) & mask.flatten(1).any(-1)
        classifier, centre = self.style.constraints(style[rows], ids[rows])
        return {"classifier": classifier, "centre": centre}

    @torch.no_grad()
    def generate(self, inputs: Tensor | None = None, *args: Any, **kwargs: Any) -> Any:
        """The stock `generate()`. With `return_dict_in_generate`, the result also has `plan`.

        It obeys the processor's `guard=True`. With `guard_end=False` a text may then end while
        a value is missing.
        """
        end = self.config.eos_token_id if kwargs.pop("guard_end", True) else None
        selection = Selection()
        if GUARD_INPUTS[0] in kwargs:
            selection = Selection(required=kwargs["attribute_ids"] >= 0)  # the guard wants them all
            budget, values, names, banned = map(kwargs.pop, GUARD_INPUTS)
            guard = DecodingGuard(budget, values, names, banned, end)
            others = kwargs.get("logits_processor") or ()
            kwargs["logits_processor"] = LogitsProcessorList([guard, *others])
        input_ids = kwargs.pop("input_ids", inputs)
        conditions = {name: kwargs.pop(name, None) for name in ("attention_mask", *_CONDITIONS)}
        plan = kwargs.pop("plan", None)
        kwargs.pop("target_ids", None)
        if kwargs.pop("labels", None) is not None:
            plan = None  # a Trainer is evaluating, and the batch's plan is the gold text's
        memory = kwargs.pop("encoder_outputs", None)
        if memory is None:
            if missing := [name for name, value in conditions.items() if value is None]:
                raise ValueError(
                    f"generate() lacks {missing}: pass all that the processor returns."
                )
            memory = self.encode(input_ids, **conditions, plan=plan, selection=selection)
        result = super().generate(
            input_ids,
            *args,
            attention_mask=conditions["attention_mask"],
            encoder_outputs=copy.copy(memory),  # beam search expands it in place
            **kwargs,
        )
        if isinstance(result, ModelOutput):
            copies = len(result["sequences"]) // len(memory.plan)
            result["plan"] = memory.plan.repeat_interleave(copies, dim=0)
        return result


StyleD2TModel.register_for_auto_class("AutoModel")
