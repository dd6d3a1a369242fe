"""StyleD2T (Jing et al.): BART with a logic planner and a style encoder."""

import copy
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import (
    BartConfig,
    BartModel,
    Cache,
    GenerationConfig,
    GenerationMixin,
    LogitsProcessorList,
)
from transformers import initialization as init
from transformers.modeling_outputs import BaseModelOutput
from transformers.models.bart.modeling_bart import BartPreTrainedModel, shift_tokens_right
from transformers.utils import ModelOutput, logging

from .configuration_styled2t import FORMAT_VERSION, StyleD2TConfig
from .decoding_guard import GUARD_INPUTS, DecodingGuard
from .pipeline_styled2t import StyleD2TPipeline  # noqa: F401  (so that it is saved with us)
from .planner import (
    IGNORE,
    PLANNERS,
    GraphLayer,
    GruPlanner,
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


class StyleD2TModel(BartPreTrainedModel, GenerationMixin):
    """Writes a text that states the given pairs in the given style.

    `StyleD2TProcessor` makes the inputs and describes them.
    """

    config: StyleD2TConfig
    final_logits_bias: Tensor
    accepts_loss_kwargs = False  # the loss is a mean, so Trainer must scale it when accumulating
    _tied_weights_keys = {"lm_head.weight": "model.shared.weight"}  # noqa: RUF012
    _keys_to_ignore_on_load_missing = ["final_logits_bias"]  # noqa: RUF012

    def __init__(self, config: StyleD2TConfig) -> None:
        super().__init__(config)
        width = config.d_model
        self.model = BartModel(config)
        self.lm_head = nn.Linear(width, config.vocab_size, bias=False)
        self.register_buffer("final_logits_bias", torch.zeros(1, config.vocab_size))
        self.planner = PLANNERS[config.planner](config)
        self.style = STYLE_SOURCES[config.style_source](config)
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
        elif isinstance(module, StyleD2TModel):
            init.zeros_(module.final_logits_bias)

    @classmethod
    def from_bart(cls, name_or_path: str, **settings: Any) -> "StyleD2TModel":
        """Warm-start from a BART checkpoint. `settings` are fields of `StyleD2TConfig`."""
        fields = StyleD2TConfig.__dataclass_fields__
        if unknown := sorted(set(settings) - set(fields)):
            raise ValueError(f"StyleD2TConfig has no setting named {', '.join(unknown)}.")
        stored, _ = BartConfig.get_config_dict(name_or_path)
        if stored.get("model_type") != "bart":
            raise ValueError(f"{name_or_path} is not a BART checkpoint.")
        inherited = {name: stored[name] for name in fields.keys() & stored.keys() - {"model_type"}}
        config = StyleD2TConfig(**{**inherited, **settings})
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()  # our own modules are expected to be missing
        try:
            # With a GPU, Transformers would otherwise fetch kernels from the Hub, and fail offline.
            model = cls.from_pretrained(
                name_or_path, config=config, dtype=torch.float32, use_kernels=False
            )
        finally:
            logging.set_verbosity(verbosity)
        if isinstance(model.style, StyleEncoder):
            model.style.encoder.load_state_dict(model.model.encoder.state_dict(), strict=False)
        # BART's own defaults ban repeated trigrams, which would corrupt lists of sizes.
        model.generation_config = GenerationConfig(
            bos_token_id=config.bos_token_id,
            eos_token_id=config.eos_token_id,
            pad_token_id=config.pad_token_id,
            decoder_start_token_id=config.decoder_start_token_id,
            max_length=min(512, config.max_position_embeddings),
        )
        return model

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

    def save_pretrained(self, *args: Any, **kwargs: Any) -> None:
        self.config.declare_remote_code()
        self.config.format_version = FORMAT_VERSION
        super().save_pretrained(*args, **kwargs)

    def read_style(
        self, reference_ids: Tensor, reference_mask: Tensor, style_ids: Tensor
    ) -> Tensor:
        """[B, D]: Eq. 11's vector, or the style's stored centre where a row has no reference."""
        style = self.style(self.model.shared, reference_ids, reference_mask, style_ids)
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
        context = (self.model.shared(input_ids), pair_ids, edges, attribute_ids, style)
        tokens, order, plan_nll = self.planner(
            *context, nothing if plan is None else plan, selection
        )
        follows_gold = self.config.train_plan == "gold" and isinstance(self.planner, GruPlanner)
        if self.training and not follows_gold:
            with torch.no_grad():
                order = self.planner(*context, nothing, Selection())[1]
        planned = attention_mask * planned_tokens(pair_ids, order)
        positions = planned_token_order(pair_ids, order)[:, : int(planned.sum(1).max())]
        mask = planned.take_along_dim(positions, dim=1)
        tokens = tokens.take_along_dim(positions[..., None], dim=1)
        hidden = self.model.encoder(inputs_embeds=tokens, attention_mask=mask)[0]
        return StyleD2TMemory(
            last_hidden_state=torch.cat([hidden, style[:, None].to(hidden.dtype)], dim=1),
            memory_mask=F.pad(mask, (0, 1), value=1),
            style=style,
            plan=order,
            plan_nll=plan_nll,
        )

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
    ) -> StyleD2TOutput:
        """Eq. 15 and, with `labels`, Eq. 19. `is_pseudo` marks rows that are pseudo triplets."""
        conditions = (pair_ids, edges, attribute_ids, reference_ids, reference_mask, style_ids)
        memory: Any = encoder_outputs
        if memory is None:
            gold = Selection(closed=labels is not None and plan is not None)
            memory = self.encode(input_ids, attention_mask, *conditions, plan, gold)  # type: ignore[arg-type]
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("Pass labels or decoder_input_ids, or call generate().")
            start = self.config.decoder_start_token_id
            decoder_input_ids = shift_tokens_right(labels, self.config.pad_token_id, start)
        embedded = self.model.shared(decoder_input_ids)
        if self.style_to_decoder is not None:
            embedded = embedded + self.style_to_decoder(memory.style)[:, None]
        decoded = self.model.decoder(
            inputs_embeds=embedded,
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
            terms = self._text_losses(hidden, labels, real)
            terms["plan"] = self._plan_loss(memory.plan_nll, plan, real)
            terms |= self._style_losses(memory.style, style_ids, reference_mask, real)
        return StyleD2TOutput(
            loss=combined_loss(terms, self.config) if terms else None,
            logits=None if terms and self.training else self._logits(hidden),
            cache=decoded.cache,
            plan=memory.plan,
            loss_terms=terms,
            decoder_hidden_states=decoded.hidden_states,
            decoder_attentions=decoded.attentions,
            cross_attentions=decoded.cross_attentions,
        )

    def _logits(self, hidden: Tensor) -> Tensor:
        return self.lm_head(hidden) + self.final_logits_bias

    def _sampled_logits(self, hidden: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """Logits over a sample of the vocabulary, and the labels as indices into that sample.

        Three quarters are the lowest ids, which a BPE vocabulary gives to its commonest tokens.
        """
        size, count = self.config.vocab_size, self.config.sampled_vocabulary or 0
        common = torch.arange(min(size, count * 3 // 4), device=labels.device)
        drawn = torch.randint(size, (count // 4,), device=labels.device)
        ids, places = torch.cat([labels, common, drawn]).unique(return_inverse=True)
        logits = F.linear(hidden, self.lm_head.weight[ids]) + self.final_logits_bias[:, ids]
        return logits, places[: len(labels)]

    def _units(self, counted: Tensor) -> Tensor:
        """How many tokens, or texts, a [B, L] mask holds."""
        units = counted if self.config.loss_unit == "token" else counted.any(-1)
        return divisor(units.sum(), self.training)

    def _text_losses(self, hidden: Tensor, labels: Tensor, real: Tensor) -> dict[str, Tensor]:
        """Eq. 16 over the real rows and Eq. 18 over the pseudo ones, on one scale."""
        scored = labels != IGNORE  # the output layer is costly, so padding never reaches it
        if self.training and self.config.sampled_vocabulary:
            logits, wanted = self._sampled_logits(hidden[scored], labels[scored])
        else:
            logits, wanted = self._logits(hidden[scored]), labels[scored]
        nll = F.cross_entropy(logits.float(), wanted, reduction="none")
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
