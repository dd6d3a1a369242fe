"""The studio's tab for a whole catalogue. desk.js draws it, and calls `DeskServer.answer`."""

import base64
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder

from modeling_styled2t.phrasebook import read_rows
from tonewright_io.errors import InputError
from tonewright_io.fields import Field

from ..jobs.decisions import Verdict, read_decisions
from ..jobs.desk.editing import edited_cell
from ..jobs.desk.entries import State
from ..jobs.desk.review import Desk
from ..jobs.highlighting import LEGEND
from .desk_store import DeskStore
from .desk_views import desk_view
from .wording import with_control_names

Request = Mapping[str, Any]
# What the page may set. Options that name a file on this machine are not among them.
_OPTIONS = (
    "style reference layout only_missing facts_from_description replace fields include exclude "
    "sheet encoding"
).split()
_VERDICTS = {"approve": Verdict.APPROVED, "keep": Verdict.KEPT, "reopen": Verdict.UNDECIDED}
_MOST_AT_ONCE = 50  # products that are written again while the editor waits


def _options(given: Request) -> dict[str, Any]:
    options = {name: given[name] for name in _OPTIONS if name in given}
    return options | ({"phrasebook": False} if given.get("phrasebook") is False else {})


def _uploaded(request: Request) -> Path:
    path = Path(request["path"]).resolve()
    if not path.is_relative_to(Path(get_upload_folder()).resolve()) or not path.is_file():
        raise InputError("The upload did not arrive. Try again.")
    return path


def _products(count: int) -> str:
    return f"{count:,} product{'s' * (count != 1)}"


class DeskServer:
    def __init__(self, store: DeskStore, voices: Sequence[str], is_shared: bool) -> None:
        self._store, self._voices, self._is_shared = store, list(voices), is_shared

    def answer(self, request: Request) -> dict[str, Any]:
        """Do the request's `action`, and return all that the page then shows."""
        try:
            name = self._manage_desks(request)
            if name:
                return {"voices": self._voices, **self._on_desk(self._store.get(name), request)}
            known = request.get("known", ())
            saved = [d for d in self._store.saved() if not self._is_shared or d[0] in known]
            return {"voices": self._voices, "saved": saved, "desk": None}
        except (ValueError, OSError) as error:
            message = getattr(error, "strerror", None) or str(error)
            if "path" in request:
                message = message.replace(request["path"], Path(request["path"]).name)
            return {"error": with_control_names(message)}

    def _manage_desks(self, request: Request) -> str | None:
        """Returns the name of the desk that is open afterwards."""
        action, name, options = request["action"], request.get("desk"), request.get("options", {})
        mapping = options.get("mapping") or ""
        if action == "upload":
            return self._store.add(_uploaded(request), _options(options), mapping)
        if name and action in ("options", "export"):
            export = _uploaded(request) if action == "export" else None
            self._store.change(name, _options(options), mapping, export)
        if name and action == "delete":
            self._store.delete(name)
            return None
        return name

    def _on_desk(self, desk: Desk, request: Request) -> dict[str, Any]:
        def listed() -> list[str]:
            states = [State(state) for state in request.get("states") or State]
            return desk.listed(request.get("query", ""), states)

        before, key, action = listed(), request.get("key"), request["action"]
        key = key if key in desk.entries else None
        chosen = before if request.get("all") else request.get("keys") or [key]
        reply = self._act(desk, request, [one for one in chosen if one in desk.entries])
        if key in before:
            step = request.get("step", 0)
            key = before[min(max(before.index(key) + step, 0), len(before) - 1)]
        key, after = reply.pop("key", key), listed()
        if key is None or (key not in after and (action == "search" or request.get("step"))):
            key = next(iter(after), None)
        if key is not None and action != "poll":
            desk.preview(key)
        return reply | {"desk": desk_view(desk, listed(), key)}

    def _act(self, desk: Desk, request: Request, keys: list[str]) -> dict[str, Any]:
        action = request["action"]
        if action in _VERDICTS:
            done = desk.decide(keys, _VERDICTS[action])
            skipped = " The others were not ready, or already decided." * (done < len(keys))
            return {"said": f"Saved for {_products(done)}.{skipped}" * (len(keys) > 1)}
        if action == "again":
            if len(keys) > _MOST_AT_ONCE:
                raise InputError(
                    f"Choose {_MOST_AT_ONCE} products at most, or change the settings."
                )
            desk.write_again(keys, _options(request.get("changes", {})))
        elif action == "edit" and keys:
            desk.edit(keys[0], _edited(desk, keys[0], request))
        elif action == "undo":
            undone = desk.undo()
            said = f"Undone for {_products(len(undone))}." if undone else "Nothing to undo."
            shown = next((key for key in undone if key in desk.entries), None)
            return {"said": said, "key": shown} if shown else {"said": said}
        elif action == "reject":
            count, edited = desk.reject_phrase(request["phrase"])
            left = f" It is still in your own edits of: {', '.join(edited)}." * bool(edited)
            return {"said": f"Banned. It is being taken out of {_products(count)}.{left}"}
        elif action == "write":
            desk.write_all()
        elif action == "cancel":
            desk.background.cancel()
        return _files(desk, request)


def _edited(desk: Desk, key: str, request: Request) -> dict[Field, str]:
    entry, cells = desk.entries[key], {}
    for name, typed in request["texts"].items():
        field = Field(name)
        shown = entry.cells.get(field) or entry.task.product.old[field]
        is_plain = request.get("as_source") or not desk.catalogue.columns[field].is_html
        cell = typed.strip() if is_plain else edited_cell(typed, shown)
        cells[field] = "" if cell == entry.task.product.old[field] else cell
    return cells


def _files(desk: Desk, request: Request) -> dict[str, Any]:
    """Uploads and downloads beside the export. A download is made when it is asked for."""
    if request["action"] == "decisions":
        decisions = list(read_decisions(_uploaded(request)).values())
        desk.record(decisions)
        return {"said": f"Decisions were read for {_products(len(decisions))}."}
    if request["action"] == "phrasebook":
        desk.use_phrasebook(read_rows(_uploaded(request)))
        return {"said": "The phrasebook was added. Undecided texts will be written again."}
    if request["action"] != "download":
        return {}
    what, export, said = request["what"], Path(desk.settings.name), ""
    with tempfile.TemporaryDirectory() as scratch:
        if what == "decisions":
            path = desk.folder.decisions
        elif what == "phrasebook":
            desk.extend_phrasebook([])
            path = desk.folder.phrasebook
        else:
            whole = what == "whole" or not desk.catalogue.has_import_file
            path = Path(scratch, f"{export.stem}-{'new' if whole else 'import'}{export.suffix}")
            count, notices = desk.write_approved(path, whole)
            said = f"{path.name} has new texts for {_products(count)}."
            said = " ".join([said, *(with_control_names(notice.message) for notice in notices)])
        content = base64.b64encode(path.read_bytes()).decode()
    return {"said": said, "download": {"name": path.name, "base64": content}}


def build_tab(pipeline: Any, folder: Path, is_shared: bool) -> None:
    server = DeskServer(DeskStore(folder, pipeline), pipeline.processor.styles, is_shared)

    def answer(request: Request) -> dict[str, Any]:
        return server.answer(request)

    def beside(name: str) -> str:
        return Path(__file__).with_name(name).read_text("utf-8")

    gr.HTML(
        html_template=beside("desk.html").replace("<!-- legend -->", LEGEND),
        js_on_load=beside("desk.js"),
        server_functions=[answer],
        apply_default_css=False,
        elem_id="desk",
        padding=False,
    )
