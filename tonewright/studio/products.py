"""The studio's tab for products: one product in several voices, and its plan."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gradio as gr

from modeling_styled2t.text_pairs import Pair

from . import catalogue, views
from .events import on
from .typed import read_typed

_EXAMPLE = """title: Ridge Kettle
brand: Hollin & Vane
material: stainless steel
capacity: 1.7 L
color: Slate
color: Cream
dishwasher safe: no"""


@dataclass(frozen=True)
class _Shown:
    """What is on the page. Until an editor changes the plan, each voice has its own."""

    pairs: tuple[Pair, ...] = ()
    plan: tuple[int, ...] = ()
    edited: bool = False
    take: int = 0


def _written(pipeline: Any, shown: _Shown, picked: int | None, voices: list[str], text: str) -> Any:
    options = {"plan": list(shown.plan) if shown.edited else None, "seed": shown.take}
    results = {name: pipeline(shown.pairs, style=name, **options) for name in voices}
    if text.strip():
        result = pipeline(shown.pairs, reference=text, **options)
        results = {f"like your reference (nearest to {result['style']})": result} | results
    if not results:
        raise ValueError("Tick a voice, or paste a reference text.")
    plan = shown.plan if shown.edited else tuple(next(iter(results.values()))["plan"])
    steps = [(f"{n}. {': '.join(shown.pairs[at])}", at) for n, at in enumerate(plan, 1)]
    graph = views.logic_graph(shown.pairs, plan, pipeline.processor.logic_graph.matrix(shown.pairs))
    return replace(shown, plan=plan), views.voices(results), gr.Radio(steps, value=picked), graph


def _write(pipeline: Any, typed: str, *voice: Any) -> Any:
    return _written(pipeline, _Shown(tuple(read_typed(typed))), None, *voice)


def _again(pipeline: Any, shown: _Shown, typed: str, picked: int | None, *voice: Any) -> Any:
    if tuple(read_typed(typed)) != shown.pairs:
        return _write(pipeline, typed, *voice)
    return _written(pipeline, replace(shown, take=shown.take + 1), picked, *voice)


def _move(pipeline: Any, step: int, shown: _Shown, picked: int | None, *voice: Any) -> Any:
    if picked not in shown.plan:
        raise ValueError("First pick the line of the plan that you want to move.")
    plan = [at for at in shown.plan if at != picked]
    plan.insert(max(0, shown.plan.index(picked) + step), picked)
    return _written(pipeline, replace(shown, plan=tuple(plan), edited=True), picked, *voice)


def lay_out(pipeline: Any, model: str) -> None:
    names, shown = pipeline.processor.styles, gr.State(_Shown())
    with gr.Row():
        with gr.Column(scale=1, min_width=300):
            hint = "One `name: value` a line. Repeat a name for several values."
            typed = gr.Textbox(_EXAMPLE, label="Attributes", info=hint, lines=7)
            voices = gr.CheckboxGroup(names, value=names[:4], label="Voices")
            reference = gr.Textbox(
                label="Reference text", placeholder="Or paste copy that you like"
            )
            with gr.Row():
                write = gr.Button("Write", variant="primary", size="md", min_width=80)
                again = gr.Button("Another take", size="md", min_width=80)
        with gr.Column(scale=3):
            texts = gr.HTML(elem_id="texts", padding=False)
            with gr.Row():
                with gr.Column(min_width=260):
                    plan = gr.Radio([], label="Plan: the order of the facts", elem_id="plan")
                    with gr.Row():
                        up, down = (gr.Button(f"Move {way}", size="sm") for way in ("up", "down"))
                with gr.Column():
                    graph = gr.HTML(elem_id="graph")
    voice, outputs = [voices, reference], [shown, texts, plan, graph]
    chosen = catalogue.lay_out(model, names, typed, reference)
    on([write.click, *chosen], partial(_write, pipeline), [typed, *voice], outputs)
    on([again.click], partial(_again, pipeline), [shown, typed, plan, *voice], outputs)
    for button, step in ((up, -1), (down, 1)):
        on([button.click], partial(_move, pipeline, step), [shown, plan, *voice], outputs)
