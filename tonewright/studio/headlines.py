"""The studio's tab for headlines."""

from typing import Any

import gradio as gr

from . import views
from .events import on

_EXAMPLE = "Pixelle adds offline maps to its Android app"
_LABELS = "NP noun phrase, VP verb, PP preposition, QP question word; ... is anything further"


def lay_out(pipeline: Any) -> None:
    scores = {row["structure"]: row["score"] for row in pipeline.structures()}

    def rewrite(source: str, structure: str, gamma: float, case: str) -> str:
        options = {"structure": structure or None, "gamma": gamma, "case": case or None}
        return views.headline(pipeline(source, explain=True, **options), scores)

    source = gr.Textbox(_EXAMPLE, label="Plain headline", max_lines=1)
    with gr.Row():
        listed = [(f"{name} ({score:.2%})", name) for name, score in scores.items()]
        structure = gr.Dropdown(
            [("Let the model choose", ""), *listed], value="", label="Structure", info=_LABELS
        )
        gamma = gr.Slider(
            0,
            1,
            pipeline.model.config.gamma,
            step=0.05,
            label="Style bias γ",
            info="From structures that suit the headline to those that readers engaged with",
        )
        cases = [("The model's", ""), ("Title Case", "title"), ("Sentence case", "sentence")]
        case = gr.Radio(cases, value="", label="Casing")
    button, shown = gr.Button("Rewrite", variant="primary"), gr.HTML(elem_id="candidates")
    triggers = [button.click, source.submit, structure.select, gamma.change, case.input]
    on(triggers, rewrite, [source, structure, gamma, case], [shown])
