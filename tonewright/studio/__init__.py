"""The studio: a Gradio page for editors. Their text reaches it only escaped, or in plain fields."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from ..checkpoints.folders import by_model_type
from ..loading import open_pipeline
from . import desk, headlines, products
from .events import LockedPipeline

_STARTERS = {"styled2t": "copy-en", "dhst": "headline-en"}
_CACHE_SECONDS = 3600, 24 * 3600  # how often uploads and downloads are deleted, and at what age


def build(models: Sequence[str] = (), folder: Path | None = None) -> gr.Blocks:
    """Each of `models` takes the place of its kind's starter. `folder` keeps the desks.

    Without one, the page is taken to be shared, as a Space is: desks are temporary, and a visitor
    is shown only their own.
    """
    names = _STARTERS | by_model_type(models)
    copy = LockedPipeline(open_pipeline(names["styled2t"], "fast"))
    with gr.Blocks(
        title="Tonewright studio", analytics_enabled=False, delete_cache=_CACHE_SECONDS
    ) as page:
        gr.HTML("<h1>Tonewright studio</h1>")
        with gr.Tabs() as tabs:
            with gr.Tab("One product"):
                products.build_tab(copy)
            with gr.Tab("Catalogue", id="desk"):
                desk.build_tab(copy, folder or Path(tempfile.mkdtemp()), is_shared=folder is None)
            with gr.Tab("Headlines"):
                headlines.build_tab(open_pipeline(names["dhst"], "fast"))
        page.load(_first_tab, outputs=tabs, api_visibility="private")
    return page


def _first_tab(request: gr.Request) -> Any:
    """A reload returns to the desk that the address names."""
    return gr.Tabs(selected="desk") if "desk" in request.query_params else gr.skip()


def page_settings() -> dict[str, Any]:
    """For `launch`. The fonts are the system's, so the page fetches nothing from elsewhere."""
    fonts: dict[str, Any] = {"font": ["system-ui", "sans-serif"], "font_mono": ["monospace"]}
    theme = gr.themes.Default(primary_hue="emerald", **fonts)
    return {
        "theme": theme.set(
            body_text_color_subdued="*neutral_500",
            checkbox_border_color="*neutral_400",
            checkbox_border_color_dark="*neutral_400",
        ),
        "css_paths": sorted(Path(__file__).parent.glob("*.css")),
        "footer_links": [],
        "ssr_mode": False,
        "mcp_server": False,
    }


def serve(models: Sequence[str], folder: Path, port: int | None, browser: bool) -> None:
    page = build(models, folder)
    local: dict[str, Any] = {"server_name": "127.0.0.1", "server_port": port, "share": False}
    address = page.launch(
        **local, **page_settings(), inbrowser=browser, quiet=True, prevent_thread_lock=True
    )[1]
    print(f"The studio is at {address} Stop it with Ctrl-C.", flush=True)
    page.block_thread()
