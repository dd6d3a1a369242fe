"""Settings of a D-HST model."""

from typing import Any

from .configuration_backbone import BackboneConfig

TASK = "headline-style-transfer"

_CHOICES = {
    "memory": ("tokens", "pooled"),
    "train_code": ("gold", "sampled"),
    "category_loss": ("cross_entropy", "distance"),
    "predictor_loss": ("forward", "reverse"),
    "loss_unit": ("token", "text"),
}


class DHSTConfig(BackboneConfig):
    """A backbone, and these settings. Where a default is ours, the paper's choice is in brackets.

    Args:
        structures: The K categories of the style space. One that ends in "..." stands for every
            structure that begins so.
        style_scores: Eq. 10 for each structure, as a distribution.
        memory: The decoder attends to the content's "tokens", or to Z alone ["pooled"].
        label_memory: The decoder also reads the structure's labels [False].
        pooling_heads: Heads of Eq. 1 to 3.
        style_layers: Depth of the style encoder, at most the content encoder's [6].
        style_inputs: How many style inputs κ weighs.
        hidden_dim: Width of the mixture module and of the style predictor.
        train_code: Training decodes from the target's own category, or Eq. 4's ["sampled"].
        gumbel_temperature: Of Eq. 4.
        codebook_decay: Of the codebook's moving averages.
        mixture_dropout: Share of training rows without Z_neg, which is zero at inference.
        category_loss: L_r as a "cross_entropy", or as Eq. 6's ["distance"].
        predictor_loss: Eq. 9 as KL(teacher ‖ predictor), "forward", or as printed ["reverse"].
        predictor_gold: Share of the teacher that is the target's own category [0].
        loss_unit: Eq. 7 is averaged per "token", or per ["text"].
        quantiser_weight, category_weight: Eq. 8's δ [0.5] and ε.
        gamma: Weight of the style bias at inference.
        structure_temperature: Temperature for sampling categories; lower favours the likeliest [1].
        candidates: How many rewrites the pipeline tries [3].
        varied_openings: Half of the pipeline's candidates branch off the others, at a token whose
            runner-up was also likely [False].
        ranker: An encoder whose BERTScore alone picks the best candidate. Without one,
            `ranking_weights` do ["FacebookAI/roberta-base"].
        ranking_weights: The learned ranker: a weight for each feature of a candidate. With them,
            rules add candidates of their own. Without them, the likeliest text wins.
        guard: The pipeline rejects candidates that change the facts [False].
        min_score: The guard also rejects what that ranker scores lower. The source scores 0.
    """

    model_type = "dhst"

    structures: list[str] | None = None
    style_scores: list[float] | None = None
    memory: str = "tokens"
    label_memory: bool = True
    pooling_heads: int = 8
    style_layers: int = 1
    style_inputs: int = 2
    hidden_dim: int = 256
    train_code: str = "gold"
    gumbel_temperature: float = 1.0
    codebook_decay: float = 0.99
    mixture_dropout: float = 0.7
    category_loss: str = "cross_entropy"
    predictor_loss: str = "forward"
    predictor_gold: float = 0.5
    loss_unit: str = "token"
    quantiser_weight: float = 0.1
    category_weight: float = 0.5
    gamma: float = 0.3
    structure_temperature: float = 0.3
    candidates: int = 8
    varied_openings: bool = True
    ranker: str | None = None
    ranking_weights: dict[str, float] | None = None
    guard: bool = True
    min_score: float | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is one of {choices}, not {getattr(self, name)!r}.")
        self.structures = list(self.structures or ["NP VP NP"])
        count = len(self.structures)
        self.style_scores = list(self.style_scores or [1 / count] * count)
        if not count == len(set(self.structures)) == len(self.style_scores):
            raise ValueError("structures must all differ, and have one of style_scores each.")
        if self.d_model % self.pooling_heads:
            raise ValueError(f"pooling_heads must divide the model's width, {self.d_model}.")

    def declare_remote_code(self) -> None:
        self.auto_map = {
            "AutoConfig": "configuration_dhst.DHSTConfig",
            "AutoModel": "modeling_dhst.DHSTModel",
            "AutoModelForSeq2SeqLM": "modeling_dhst.DHSTModel",
            "AutoProcessor": "processing_dhst.DHSTProcessor",
        }
        self.custom_pipelines = {
            TASK: {"impl": "pipeline_dhst.DHSTPipeline", "pt": ["AutoModelForSeq2SeqLM"]}
        }

    @property
    def num_structures(self) -> int:
        return len(self.structures or ())


DHSTConfig.register_for_auto_class()
