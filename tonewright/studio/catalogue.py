"""The studio's part for a whole file."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.processing_utils import save_file_to_cache

from tonewright_io.catalogue import read_catalogue
from tonewright_io.errors import InputError

from ..jobs.describe import describe_file
from .events import on
from .typed import as_typed

_MOST_LISTED = 500
_BY_REFERENCE = ""
_CHOICES = [
    ("Keep the descriptions that exist", "only_missing"),
    ("Also state the facts of the old descriptions", "facts_from_description"),
]


@contextmanager
def _named_briefly(path: str | None) -> Iterator[Path]:
    """An error names the file as the editor knows it, without the folder that it was sent to."""
    if not path:
        raise InputError("Upload a catalogue first.")
    try:
        yield Path(path)
    except InputError as error:
        raise InputError(str(error).replace(path, Path(path).name)) from error


def _opened(upload: str) -> Any:
    with _named_briefly(upload) as path:
        products = read_catalogue(path)
    listed = [(p.id, as_typed(p.pairs)) for p in products if p.pairs][:_MOST_LISTED]
    told = f"{len(products):,} products were read."
    told += f" The list has the first {_MOST_LISTED}." * (len(products) > _MOST_LISTED)
    first = listed[0][1] if listed else None
    return gr.Dropdown(listed, value=first), first or gr.skip(), told, None


def _described(
    model: str,
    cache: str,
    upload: str | None,
    voice: str,
    flags: list[str],
    reference: str,
) -> Any:
    if voice == _BY_REFERENCE and not reference.strip():
        raise InputError("Paste a reference text above, or pick a voice by name.")
    with _named_briefly(upload) as path, tempfile.TemporaryDirectory() as folder:
        output, report = Path(folder, f"{path.stem}-new{path.suffix}"), Path(folder, "review.html")
        options: dict[str, Any] = {"style": voice} if voice else {"reference": reference}
        options |= dict.fromkeys(flags, True)
        run = describe_file(path, output, model=model, write_back=True, report=report, **options)
        files = [save_file_to_cache(made, cache) for made in (output, report)]
    return f"{run.written} described, {run.kept} kept, {run.failed} failed.", files


def lay_out(
    model: str, voices: Sequence[str], typed: gr.Textbox, reference: gr.Textbox
) -> list[Any]:
    """Returns the events after which `typed` holds another product."""
    gr.HTML("<h2>A whole catalogue</h2>", padding=False)
    with gr.Row():
        with gr.Column():
            label = "A shop's export, or any CSV, xlsx, JSON or Parquet table"
            upload = gr.File(label=label, height=130, elem_id="upload")
            product = gr.Dropdown([], label="Try one of its products above")
        with gr.Column():
            named = [*((name, name) for name in voices), ("like the reference", _BY_REFERENCE)]
            voice = gr.Radio(named, value=voices[0], label="Voice for the file")
            flags = gr.CheckboxGroup(_CHOICES, value=[], show_label=False)
            start = gr.Button("Describe the whole file", variant="primary")
        with gr.Column():
            status = gr.Textbox(label="Status", interactive=False, lines=2)
            finished = gr.File(label="Finished files", interactive=False, elem_id="finished")
    opened = on([upload.upload], _opened, [upload], [product, typed, status, finished])
    picked = on([product.select], lambda text: text, [product], [typed])
    work = partial(_described, model, finished.GRADIO_CACHE)
    on([start.click], work, [upload, voice, flags, reference], [status, finished])
    return [event.success for event in opened + picked]
