"""Settings of a StyleD2T model."""

from typing import Any

from .configuration_backbone import BackboneConfig

TASK = "stylized-data-to-text"

# Table 6 of the paper, as changes to the config.
ABLATIONS: dict[str, dict[str, Any]] = {
    "w/o-Style": {"style_source": "mean"},
    "w/o-StyleCon": {"classifier_weight": 0.0, "centre_weight": 0.0},
    "w/o-Planner": {"planner": "none"},
    "w/o-Graph": {"graph": "none"},
    "w/o-Pseudo": {"pseudo_weight": 0.0},
    "w/o-Weight": {"graph": "unweighted"},
    "w/o-GRU": {"planner": "embedding"},
    "w-Fixed": {"style_source": "fixed"},
    "w-Learnable": {"style_source": "learnable"},
}
_CHOICES = {
    "planner": ("gru", "selecting", "embedding", "none"),
    "graph": ("weighted", "unweighted", "none"),
    "train_plan": ("gold", "predicted"),
    "style_source": ("masked", "mean", "fixed", "learnable"),
    "centre_distance": ("mean", "sum"),
    "loss_unit": ("token", "text"),
}


class StyleD2TConfig(BackboneConfig):
    """A backbone, and these settings. Where a default is ours, the paper's choice is in brackets.

    Args:
        styles: Names of the voices. A style's id is its place here; the first is the default.
        planner: "gru" (Eq. 5 and 6); "selecting" is a GRU that may also stop, which leaves the
            other pairs out of the text; "embedding" keeps the input order and adds each pair's
            graph-refined embedding to its tokens; "none" keeps the input order.
        graph: "weighted" (Eq. 3), "unweighted", or "none" for no propagation.
        graph_layers: M in Eq. 4.
        planner_dim: Width of the GCN and the GRU.
        planner_dropout: Dropout on the pair embeddings that the planner reads [0].
        planner_hints: The planner also sees each pair's attribute and input position [False].
        planner_sees_style: The planner also sees the style vector [False].
        group_values: A predicted plan keeps an attribute's values together, in order [False].
        train_plan: The order that the encoder reads in training ["predicted"].
        style_source: "masked" (Eq. 11), "mean" for no mask, or a "fixed" or "learnable" vector.
        style_layers: Depth of the style encoder, at most the data encoder's [6].
        style_in_decoder: The style vector is also added to every decoder input [False].
        style_strength: Outside training, a style vector lies this many times as far from the mean
            of all styles [1].
        centre_distance: Eq. 14's squared distance, summed or averaged over dimensions ["mean"].
        loss_unit: Generation and planning losses are averaged over each "token" ["text"].
        sampled_vocabulary: In training, the softmax runs over the batch's own tokens and this many
            others, in place of the whole vocabulary [None].
        plan_weight, classifier_weight, centre_weight, pseudo_weight: Eq. 19's α, β, γ and δ.
    """

    model_type = "styled2t"

    styles: list[str] | None = None
    planner: str = "gru"
    graph: str = "weighted"
    graph_layers: int = 1
    planner_dim: int = 256
    planner_dropout: float = 0.2
    planner_hints: bool = True
    planner_sees_style: bool = True
    group_values: bool = True
    train_plan: str = "gold"
    style_source: str = "masked"
    style_layers: int = 3
    style_in_decoder: bool = True
    style_strength: float = 1.0
    centre_distance: str = "sum"
    loss_unit: str = "token"
    sampled_vocabulary: int | None = None
    plan_weight: float = 1.0
    classifier_weight: float = 1.0
    centre_weight: float = 1.0
    pseudo_weight: float = 0.1

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is one of {choices}, not {getattr(self, name)!r}.")
        self.styles = list(self.styles or ["default"])
        if len(set(self.styles)) < len(self.styles):
            raise ValueError(f"styles holds a name twice: {self.styles}.")

    def declare_remote_code(self) -> None:
        self.auto_map = {
            "AutoConfig": "configuration_styled2t.StyleD2TConfig",
            "AutoModel": "modeling_styled2t.StyleD2TModel",
            "AutoModelForSeq2SeqLM": "modeling_styled2t.StyleD2TModel",
            "AutoProcessor": "processing_styled2t.StyleD2TProcessor",
        }
        self.custom_pipelines = {
            TASK: {"impl": "pipeline_styled2t.StyleD2TPipeline", "pt": ["AutoModelForSeq2SeqLM"]}
        }

    @property
    def num_styles(self) -> int:
        return len(self.styles or ())


StyleD2TConfig.register_for_auto_class()
