"""The studio: a Gradio page for editors. Their text reaches it only escaped, or in plain fields."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from ..checkpoints.folders import by_model_type
from ..loading import open_pipeline
from . import headlines, products

_STARTERS = {"styled2t": "copy-en", "dhst": "headline-en"}
_CACHE_SECONDS = 3600, 24 * 3600  # how often uploads and downloads are deleted, and at what age


def build(models: Sequence[str] = ()) -> gr.Blocks:
    """Each of `models` takes the place of its kind's starter."""
    names = _STARTERS | by_model_type(models)
    pipelines = {kind: open_pipeline(name, "fast") for kind, name in names.items()}
    with gr.Blocks(
        title="Tonewright studio", analytics_enabled=False, delete_cache=_CACHE_SECONDS
    ) as page:
        gr.HTML("<h1>Tonewright studio</h1>")
        with gr.Tab("Products"):
            products.lay_out(pipelines["styled2t"], names["styled2t"])
        with gr.Tab("Headlines"):
            headlines.lay_out(pipelines["dhst"])
    return page


def page_settings() -> dict[str, Any]:
    """For `launch`. The fonts are the system's, so the page fetches nothing from elsewhere."""
    fonts: dict[str, Any] = {"font": ["system-ui", "sans-serif"], "font_mono": ["monospace"]}
    theme = gr.themes.Default(primary_hue="emerald", **fonts)
    return {
        "theme": theme.set(body_text_color_subdued="*neutral_500"),
        "css_paths": Path(__file__).with_name("page.css"),
        "footer_links": [],
        "ssr_mode": False,
        "mcp_server": False,
    }


def serve(models: Sequence[str], port: int | None, browser: bool) -> None:
    page = build(models)
    local: dict[str, Any] = {"server_name": "127.0.0.1", "server_port": port, "share": False}
    address = page.launch(
        **local, **page_settings(), inbrowser=browser, quiet=True, prevent_thread_lock=True
    )[1]
    print(f"The studio is at {address} Stop it with Ctrl-C.", flush=True)
    page.block_thread()
