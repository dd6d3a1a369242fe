"""The settings that nest an encoder-decoder's own. Both model packages hold this same file."""

from typing import Any

import transformers
from transformers.utils.versions import require_version

TRANSFORMERS_NEEDED = "transformers>=5.24"
# Remote code begins here, so an older release gets this message and not a failed import.
require_version(TRANSFORMERS_NEEDED, f"This model needs it: pip install -U '{TRANSFORMERS_NEEDED}'")

# Format 2 nests the backbone's settings. It also adds planners, layouts and other options.
FORMAT_VERSION = 2


def _of_backbone(name: str, default: Any = None) -> Any:
    return property(
        lambda self: getattr(self.backbone, name, default),
        lambda self, value: setattr(self.backbone, name, value),
    )


class BackboneConfig(transformers.PreTrainedConfig):
    """What both models' configs have.

    Args:
        backbone: The config of the encoder-decoder, BART's by default. Its settings, such as
            `dropout`, may also be passed by themselves.
        embedding_scale: The backbone's embeddings are this many times the size that our modules
            work in. `from_backbone` measures it.
        output_scale: What the backbone multiplies its last states by. It is measured too.
    """

    sub_configs_defaults = {  # noqa: RUF012
        "backbone": transformers.configuration_utils.SubConfigSpec(transformers.AutoConfig, "bart")
    }
    keys_to_ignore_at_inference = ["cache", "plan", "loss_terms"]  # noqa: RUF012

    format_version: int = FORMAT_VERSION
    backbone: Any = None
    embedding_scale: float = 1.0
    output_scale: float = 1.0
    is_encoder_decoder: bool = True
    tie_word_embeddings: bool = True

    d_model = _of_backbone("d_model")
    vocab_size = _of_backbone("vocab_size")
    max_position_embeddings = _of_backbone("max_position_embeddings", 512)  # T5 has no limit
    initializer_range = _of_backbone("init_std", 0.02)  # for our own modules
    use_cache = _of_backbone("use_cache", True)
    bos_token_id = _of_backbone("bos_token_id")
    eos_token_id = _of_backbone("eos_token_id")
    pad_token_id = _of_backbone("pad_token_id")
    decoder_start_token_id = _of_backbone("decoder_start_token_id")

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This model has format_version {self.format_version}, and this release reads up "
                f"to {FORMAT_VERSION}. Upgrade Tonewright."
            )
        self.format_version = FORMAT_VERSION
        # This is also the migration: older configs hold BART's settings beside their own, and
        # their weights have the names that they have now.
        given = self.backbone or {"tie_word_embeddings": self.tie_word_embeddings}
        nested = {"model_type": "bart"} | (given if isinstance(given, dict) else given.to_dict())
        if nested["model_type"] not in transformers.CONFIG_MAPPING:
            raise ValueError(f"Transformers has no backbone of the type {nested['model_type']!r}.")
        fields = transformers.CONFIG_MAPPING[nested["model_type"]].__dataclass_fields__
        nested |= {
            name: kwargs.pop(name) for name in fields.keys() & kwargs.keys() - {"model_type"}
        }
        nested.pop("_name_or_path", None)  # it may be a private path
        self.backbone = nested
        super().__post_init__(**kwargs)
        if self.decoder_start_token_id is None:  # the first mBART leaves it to the language
            self.decoder_start_token_id = self.eos_token_id
        self.declare_remote_code()

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """Given a plain encoder-decoder's config, nest it."""
        if (kind := config_dict.get("model_type", cls.model_type)) != cls.model_type:
            if kind not in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING._model_mapping:
                raise ValueError(f"A {kind} model is no encoder-decoder, such as BART or T5.")
            names = {*cls.__dataclass_fields__, *transformers.CONFIG_MAPPING[kind]().to_dict()}
            given = {name: kwargs.pop(name) for name in names & kwargs.keys() - {"dtype"}}
            config_dict = given | {"backbone": config_dict | given.get("backbone", {})}
        return super().from_dict(config_dict, **kwargs)

    def get_text_config(self, decoder: bool | None = None, encoder: bool | None = None) -> Any:
        return self.backbone.get_text_config(decoder, encoder)

    def declare_remote_code(self) -> None:
        """Point the Auto classes and `pipeline` at the files that are saved beside the weights."""
        raise NotImplementedError
