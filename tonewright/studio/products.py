"""The studio's tab for one product: its text in several voices, and its plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gradio as gr

from modeling_styled2t.text_pairs import Pair

from . import views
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


def same_facts(old: Sequence[Pair], new: Sequence[Pair]) -> dict[int, int]:
    """Where each old pair now is. One whose value was corrected is known by its attribute."""
    places = {at: new.index(pair) for at, pair in enumerate(old) if pair in new}
    for at, (name, _) in enumerate(old):
        free = (to for to, pair in enumerate(new) if pair[0] == name and to not in places.values())
        if at not in places and (to := next(free, None)) is not None:
            places[at] = to
    return places


def _updated(shown: _Shown, typed: str, picked: int | None) -> tuple[_Shown, int | None]:
    """With the attributes as they are now typed, and what is left of the plan."""
    pairs = tuple(read_typed(typed))
    places = same_facts(shown.pairs, pairs)
    plan = tuple(dict.fromkeys(places[at] for at in shown.plan if at in places))
    updated = replace(shown, pairs=pairs, plan=plan, edited=shown.edited and bool(plan))
    return updated, None if picked is None else places.get(picked)


def _moved(shown: _Shown, picked: int | None, step: int) -> _Shown:
    """A fact that is moved up from the details joins the end of the plan."""
    if picked is None:
        raise ValueError("First pick the line of the plan that you want to move.")
    plan = [at for at in shown.plan if at != picked]
    if picked in shown.plan:
        plan.insert(max(0, shown.plan.index(picked) + step), picked)
    elif step < 0:
        plan.append(picked)
    return replace(shown, plan=tuple(plan), edited=True)


def _act(
    pipeline: Any, action: str, shown: _Shown, typed: str, picked: int | None, *voice: Any
) -> Any:
    shown, picked = _updated(shown, typed, picked)
    if action in ("up", "down"):
        shown = _moved(shown, picked, -1 if action == "up" else 1)
    shown = replace(shown, take=shown.take + (action == "again"))
    return _written(
        pipeline, replace(shown, edited=shown.edited and action != "reset"), picked, *voice
    )


def _written(pipeline: Any, shown: _Shown, picked: int | None, voices: list[str], text: str) -> Any:
    asked, pairs = list(shown.plan) if shown.edited else None, shown.pairs
    results = {name: pipeline(pairs, style=name, plan=asked, seed=shown.take) for name in voices}
    if text.strip():
        result = pipeline(pairs, reference=text, plan=asked, seed=shown.take)
        results = {f"like your reference (nearest to {result['style']})": result} | results
    if not results:
        raise ValueError("Tick a voice, or paste a reference text.")
    plan = tuple(asked or next(iter(results.values()))["plan"])
    steps = [(f"{n}. {': '.join(pairs[at])}", at) for n, at in enumerate(plan, 1)]
    steps += [(f"Not planned. {': '.join(p)}", at) for at, p in enumerate(pairs) if at not in plan]
    graph = views.logic_graph(pairs, plan, pipeline.processor.logic_graph.matrix(pairs))
    texts = views.voices(results, asked)
    return replace(shown, plan=plan), texts, gr.Radio(steps, value=picked), graph


def lay_out(pipeline: Any) -> None:
    names, shown, buttons = pipeline.processor.styles, gr.State(_Shown()), {}
    with gr.Row():
        with gr.Column(scale=1, min_width=300):
            hint = "One `name: value` a line. Repeat a name for several values."
            typed = gr.Textbox(_EXAMPLE, label="Attributes", info=hint, lines=7)
            voices = gr.CheckboxGroup(names, value=names[:4], label="Voices")
            reference = gr.Textbox(
                label="Reference text", placeholder="Or paste copy that you like"
            )
            with gr.Row():
                buttons["write"] = gr.Button("Write", variant="primary", size="md", min_width=80)
                buttons["again"] = gr.Button("Another take", size="md", min_width=80)
        with gr.Column(scale=3):
            texts = gr.HTML(elem_id="texts", padding=False)
            with gr.Row():
                with gr.Column(min_width=260):
                    plan = gr.Radio(
                        [], label="Plan: the paragraph's facts in order", elem_id="plan"
                    )
                    labels = {"up": "Move up", "down": "Move down", "reset": "Reset plan"}
                    with gr.Row():
                        for action, label in labels.items():
                            buttons[action] = gr.Button(label, size="sm", min_width=70)
                with gr.Column():
                    graph = gr.HTML(elem_id="graph")
    inputs, outputs = [shown, typed, plan, voices, reference], [shown, texts, plan, graph]
    for action, button in buttons.items():
        on([button.click], partial(_act, pipeline, action), inputs, outputs)
