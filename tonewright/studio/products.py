"""The studio's tab for one product: its text in several voices, and its plan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gradio as gr

from modeling_styled2t.text_pairs import Pair, as_pairs

from . import views
from .events import on

_LINE = re.compile(r"((?:\\.|[^:：\t\\])+)[:：\t](.*)")  # a tab, as pasted from a spreadsheet
_EXAMPLE = """title: Ridge Kettle
brand: Hollin & Vane
material: stainless steel
capacity: 1.7 L
color: Slate
color: Cream
dishwasher safe: no"""


@dataclass(frozen=True)
class _PageState:
    """What is on the page. Until an editor changes the plan, each voice has its own."""

    pairs: tuple[Pair, ...] = ()
    plan: tuple[int, ...] = ()
    edited: bool = False
    take: int = 0


def read_typed(text: str) -> list[Pair]:
    """One `name: value` a line. A backslash keeps a colon in a name."""
    pairs = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        found = _LINE.fullmatch(line)
        if line and not (found and found[2].strip()):
            raise ValueError(
                f"Line {number}, {line!r}, needs a name and a value, as in color: blue"
            )
        pairs += [(re.sub(r"\\(.)", r"\1", found[1]), found[2])] if found else []
    if not pairs:
        raise ValueError("Type some attributes first, as in color: blue")
    return as_pairs(pairs)


def same_facts(old: Sequence[Pair], new: Sequence[Pair]) -> dict[int, int]:
    """Where each old pair now is. One whose value was corrected is known by its attribute."""
    places = {at: new.index(pair) for at, pair in enumerate(old) if pair in new}
    for at, (name, _) in enumerate(old):
        free = (to for to, pair in enumerate(new) if pair[0] == name and to not in places.values())
        if at not in places and (to := next(free, None)) is not None:
            places[at] = to
    return places


def _updated(state: _PageState, typed: str, picked: int | None) -> tuple[_PageState, int | None]:
    """With the attributes as they are now typed, and what is left of the plan."""
    pairs = tuple(read_typed(typed))
    places = same_facts(state.pairs, pairs)
    plan = tuple(dict.fromkeys(places[at] for at in state.plan if at in places))
    updated = replace(state, pairs=pairs, plan=plan, edited=state.edited and bool(plan))
    return updated, None if picked is None else places.get(picked)


def _moved(state: _PageState, picked: int | None, step: int) -> _PageState:
    """A fact that is moved up from the details joins the end of the plan."""
    if picked is None:
        raise ValueError("First pick the line of the plan that you want to move.")
    plan = [at for at in state.plan if at != picked]
    if picked in state.plan:
        plan.insert(max(0, state.plan.index(picked) + step), picked)
    elif step < 0:
        plan.append(picked)
    return replace(state, plan=tuple(plan), edited=True)


def _act(
    pipeline: Any, action: str, state: _PageState, typed: str, picked: int | None, *voice: Any
) -> Any:
    state, picked = _updated(state, typed, picked)
    if action in ("up", "down"):
        state = _moved(state, picked, -1 if action == "up" else 1)
    state = replace(state, take=state.take + (action == "again"))
    return _written(
        pipeline, replace(state, edited=state.edited and action != "reset"), picked, *voice
    )


def _written(
    pipeline: Any, state: _PageState, picked: int | None, voices: list[str], text: str
) -> Any:
    asked, pairs = list(state.plan) if state.edited else None, state.pairs
    results = {name: pipeline(pairs, style=name, plan=asked, seed=state.take) for name in voices}
    if text.strip():
        result = pipeline(pairs, reference=text, plan=asked, seed=state.take)
        results = {f"like your reference (nearest to {result['style']})": result} | results
    if not results:
        raise ValueError("Tick a voice, or paste a reference text.")
    plan = tuple(asked or next(iter(results.values()))["plan"])
    steps = [(f"{n}. {': '.join(pairs[at])}", at) for n, at in enumerate(plan, 1)]
    steps += [(f"Not planned. {': '.join(p)}", at) for at, p in enumerate(pairs) if at not in plan]
    graph = views.logic_graph(pairs, plan, pipeline.processor.logic_graph.matrix(pairs))
    texts = views.voices(results, asked)
    return replace(state, plan=plan), texts, gr.Radio(steps, value=picked), graph


def build_tab(pipeline: Any) -> None:
    names, state, buttons = pipeline.processor.styles, gr.State(_PageState()), {}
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
    inputs, outputs = [state, typed, plan, voices, reference], [state, texts, plan, graph]
    for action, button in buttons.items():
        on([button.click], partial(_act, pipeline, action), inputs, outputs)
