"""The studio's tab for headlines."""

from typing import Any

import gradio as gr

from . import views
from .events import on

_EXAMPLE = "Sorrel Air shares fall 6% as fuel costs rise"
_LABELS = "In the codes: NP noun phrase, VP verb, PP preposition, QP question word, ... anything"
# The structures that are offered first, each with a name and an example.
NAMED_FORMS = {
    "QP NP ...": "Explainer: Why Pixelle Is Adding Offline Maps",
    "QP VP ...": "How-to: How to Use Offline Maps in Pixelle",
    "NP VP ...": "Statement: Pixelle Adds Offline Maps",
    "PP NP ...": "Behind the scenes: Inside Pixelle's Plan to Add Maps",
    "VP NP ...": "Invitation: Meet the App That Works Offline",
    "CD NP ...": "Numbered list: 5 Ways to Use Offline Maps",
    "NP PP ...": "Label: Offline Maps for Android",
    "SBAR NP ...": "Context first: As Travel Returns, Pixelle Adds Maps",
    "ADVP NP ...": "Adverb first: Now Pixelle Works Offline",
    "NP VP NP": "Short statement: Pixelle Adds Maps",
    "QP NP VP NP": "Short explainer: How Pixelle Built Its Maps",
    "PP NP PP NP": "Short look inside: Inside the Race for Offline Maps",
}


def build_tab(pipeline: Any) -> None:
    scores = {row["structure"]: row["score"] for row in pipeline.structures()}

    def rewrite(source: str, summary: str, structure: str, gamma: float, case: str) -> str:
        options = {"structure": structure or None, "gamma": gamma, "case": case or None}
        story = {"headline": source, "summary": summary}
        return views.headline(pipeline(story, explain=True, **options), scores)

    source = gr.Textbox(_EXAMPLE, label="Plain headline", max_lines=1)
    summary = gr.Textbox(
        label="Summary", placeholder="Optional: a rewrite may take a detail from it"
    )
    with gr.Row():
        listed = [(form, name) for name, form in NAMED_FORMS.items() if name in scores]
        listed += [(f"{n} ({score:.2%})", n) for n, score in scores.items() if n not in NAMED_FORMS]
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
    triggers = [
        button.click,
        source.submit,
        summary.submit,
        structure.change,
        gamma.change,
        case.input,
    ]
    on(triggers, rewrite, [source, summary, structure, gamma, case], [shown])
