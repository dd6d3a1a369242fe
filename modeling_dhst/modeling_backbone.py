"""A model around any encoder-decoder. Both model packages hold this same file.

Shapes: B rows, L tokens of a text, V tokens in the vocabulary, D the model's width.
"""

import copy
import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import (
    AutoModel,
    AutoModelForSeq2SeqLM,
    GenerationConfig,
    GenerationMixin,
    PreTrainedConfig,
    PreTrainedModel,
)
from transformers import initialization as init
from transformers.utils import cached_file, logging

from .configuration_backbone import BackboneConfig
from .processing_backbone import IGNORE, hub_options

BASE_FILE = "base_model.json"  # it marks one of Tonewright's adapter folders
_EMBEDDING_SIZE = 0.25  # the root mean square that our modules are made for, at most


def keeping_columns(*columns: str) -> Callable[[Any], Any]:
    """List these in `forward`'s signature, or Trainer would drop them before the collator runs."""

    def declare(forward: Any) -> Any:
        own = list(inspect.signature(forward).parameters.values())
        kind = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(name, kind, default=None) for name in columns]
        forward.__signature__ = inspect.Signature([*own, *added])
        return forward

    return declare


def shallow_encoder(encoder: Any, layers: int) -> Any:
    """A new encoder of this one's kind, with at most so many layers and no token embeddings."""
    config = copy.deepcopy(encoder.config)
    config.num_hidden_layers = min(layers, config.num_hidden_layers)
    shallow = type(encoder)(config)
    del shallow.embed_tokens
    return shallow


def carrying(logits: Tensor, labels: Tensor, loss: Tensor) -> Tensor:
    """The same [B, L, V] logits, such that their mean cross-entropy also trains `loss`.

    For label smoothing, Trainer withholds the labels and makes its loss from the logits alone,
    which would leave our other losses out. So add a zero that has the gradient of `loss` to each
    place's likeliest wrong token, and take it from the least likely. Whatever the smoothing, the
    cross-entropy's slope along that change is the gap between the two tokens' probabilities.
    Dividing by it gives `loss` the weight that Trainer gives the cross-entropy.
    """
    scored, right = labels != IGNORE, labels.clamp(min=0)[..., None]
    logits = logits.float()
    chances = logits.detach().softmax(-1)
    high, likeliest = chances.scatter(-1, right, -1).max(-1)
    low, unlikeliest = chances.scatter_(-1, right, 2).min(-1)
    zero = (loss - loss.detach()) / (high - low)[scored].mean().clamp(min=1e-12)
    change = zero * scored[..., None] * logits.new_tensor([1, -1])
    return logits.scatter_add(-1, torch.stack([likeliest, unlikeliest], -1), change)


@contextmanager
def _quietly() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


class BackboneModel(PreTrainedModel, GenerationMixin):
    """`model` is the backbone without its output layer, which is `lm_head`."""

    config: BackboneConfig
    final_logits_bias: Tensor
    base_model_prefix = "model"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = False  # the loss is a mean, so Trainer must scale it when accumulating
    _supports_sdpa = _supports_flash_attn = _supports_flex_attn = True  # the backbone decides
    _tied_weights_keys = {"lm_head.weight": "model.shared.weight"}  # noqa: RUF012
    _keys_to_ignore_on_load_missing = ["final_logits_bias"]  # noqa: RUF012
    _longest_text: ClassVar[int]

    def __init__(self, config: BackboneConfig) -> None:
        super().__init__(config)
        self.model = AutoModel.from_config(config.backbone)
        if not all(hasattr(self.model, part) for part in ("shared", "encoder", "decoder")):
            raise ValueError(self._unsupported())
        self.lm_head = nn.Linear(config.d_model, config.vocab_size, bias=False)
        self.register_buffer("final_logits_bias", torch.zeros(1, config.vocab_size))

    def _unsupported(self) -> str:
        return (
            f"A {self.config.backbone.model_type} model cannot be the backbone. Choose one that is "
            "built like BART, mBART, Marian, T5 or mT5, with one vocabulary for both sides."
        )

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module is self:
            init.zeros_(self.final_logits_bias)

    @classmethod
    def from_backbone(cls, name_or_path: str, **settings: Any) -> Self:
        """Start from an encoder-decoder. `settings` are fields of our config, or of its own."""
        stored, _ = PreTrainedConfig.get_config_dict(name_or_path)
        if stored.get("model_type") in (None, cls.config_class.model_type):
            raise ValueError(f"{name_or_path} is not a plain encoder-decoder, such as BART or T5.")
        config = cls.config_class.from_dict(stored, **settings)
        if unknown := [n for n in settings if not hasattr(config, n) | hasattr(config.backbone, n)]:
            raise ValueError(
                f"{type(config).__name__} with a {config.backbone.model_type} backbone has no "
                f"setting named {', '.join(unknown)}."
            )
        # With a GPU, Transformers would otherwise fetch kernels from the Hub, and fail offline.
        return cls.from_pretrained(
            name_or_path, config=config, dtype=torch.float32, use_kernels=False
        )

    from_bart = from_backbone

    @classmethod
    def from_pretrained(cls, name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """The stock method. Given a plain encoder-decoder, it starts a new model from that."""
        hub = hub_options(kwargs)
        if cached_file(name_or_path, BASE_FILE, **hub, _raise_exceptions_for_missing_entries=False):
            raise ValueError(
                f"{name_or_path} is an adapter. Open it with `tonewright.load`, or write a full "
                f"folder for Transformers with `tonewright export {name_or_path} FOLDER`."
            )
        stored, _ = PreTrainedConfig.get_config_dict(name_or_path, **hub)
        if stored.get("model_type") in (None, cls.config_class.model_type):
            return super().from_pretrained(name_or_path, *args, **kwargs)
        with _quietly():  # our own modules are expected to be missing
            loaded = super().from_pretrained(name_or_path, *args, **kwargs)
            model = loaded[0] if isinstance(loaded, tuple) else loaded
            if model.config.backbone.model_type != "bart":  # whose scales are 1
                plain = AutoModelForSeq2SeqLM.from_pretrained
                model._measure_scales(plain(name_or_path, **hub, dtype=model.dtype))
        model._warm_start()
        return loaded

    @torch.no_grad()
    def _measure_scales(self, plain: Any) -> None:
        """Set the config's scales so that this model gives the `plain` backbone's logits."""
        config, ids = self.config, torch.arange(5, 9, device=self.device)[None]
        size = self.model.shared(torch.arange(min(1000, config.vocab_size)).to(self.device))
        size = size.float().square().mean().sqrt().item() / _EMBEDDING_SIZE
        config.embedding_scale = 2.0 ** max(0, round(math.log2(size)))  # exact in floating point
        wanted = plain(input_ids=ids.cpu(), decoder_input_ids=ids.cpu()).logits.to(self.device)
        memory = self.model.encoder(inputs_embeds=self.for_encoder(self.embed(ids)))[0]
        inputs = self.for_decoder(self.embed(ids))
        hidden = self.model.decoder(inputs_embeds=inputs, encoder_hidden_states=memory)[0]
        for scale in (1.0, config.d_model**-0.5):
            config.output_scale = scale
            if (self._logits(hidden) - wanted).norm() < 0.02 * wanted.norm():
                return
        raise ValueError(self._unsupported())

    def _warm_start(self) -> None:
        """Finish a model whose backbone has just been loaded."""
        config = self.config
        config.tie_word_embeddings = self.lm_head.weight is self.model.shared.weight
        # A backbone's own defaults may ban repeated trigrams, which would corrupt lists of sizes.
        ids = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")
        self.generation_config = GenerationConfig(
            **{name: getattr(config, name) for name in ids},
            max_length=min(self._longest_text, config.max_position_embeddings),
        )

    @property
    def new_modules(self) -> list[str]:
        """The modules that are not the backbone's, for PEFT's `modules_to_save`."""
        names: list[str] = []
        for name, module in self.named_children():
            if name not in ("model", "lm_head", "style_encoder"):
                # PEFT matches a name at any depth, and cannot wrap a module inside another.
                parts = [f"{name}.{part}" for part, _ in module.named_children()]
                names += parts if parts and not list(module.buffers()) else [name]
        return names

    def save_pretrained(self, *args: Any, **kwargs: Any) -> None:
        self.config.declare_remote_code()
        super().save_pretrained(*args, **kwargs)

    def resize_token_embeddings(self, *args: Any, **kwargs: Any) -> nn.Embedding:
        embeddings = super().resize_token_embeddings(*args, **kwargs)
        added = len(embeddings.weight) - self.final_logits_bias.shape[1]
        self.final_logits_bias = F.pad(self.final_logits_bias, (0, added))
        return embeddings

    def embed(self, ids: Tensor) -> Tensor:
        """The token embeddings, at the size that our modules work in."""
        return self.model.shared(ids) / self.config.embedding_scale

    def for_encoder(self, embedded: Tensor) -> Tensor:
        """Embeddings from `embed`, at the size that an encoder reads."""
        left_to_us = getattr(self.model.encoder, "embed_scale", 1.0)  # by Marian and Pegasus
        return embedded * (self.config.embedding_scale * left_to_us)

    def for_decoder(self, embedded: Tensor) -> Tensor:
        return embedded * self.config.embedding_scale

    def _decoder_inputs(self, labels: Tensor | None, *embeddings: Tensor | None) -> Tensor:
        """The labels, one place later. PEFT always passes the `embeddings`, as None for LoRA."""
        if any(given is not None for given in embeddings):
            raise ValueError("This model reads token ids, not embeddings. With PEFT, choose LoRA.")
        if labels is None:
            raise ValueError("Pass labels or decoder_input_ids, or call generate().")
        shifted = F.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
        return shifted.masked_fill(shifted == IGNORE, self.config.pad_token_id)

    def _logits(self, hidden: Tensor) -> Tensor:
        return self.lm_head(hidden * self.config.output_scale) + self.final_logits_bias
