"""The review desk through the requests that its page sends, and `describe --decisions`."""

import base64
import csv
import json
import re
import threading
from pathlib import Path

import listing_stand_in
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonewright import describe_file
from tonewright.jobs.decisions import read_decisions
from tonewright.jobs.desk.editing import KEPT_MARKUP, edit_warnings, editable, edited_cell
from tonewright.studio.desk import DeskServer
from tonewright.studio.desk_store import DeskStore
from tonewright_io.errors import InputError
from tonewright_io.fields import Field

CHART = '<table><tr><td>Holds</td><td>350 ml</td></tr></table><img src="//a.example/b.png">'
COLORS = {"tarn": "Chalk", "fen": "Moss", "beck": "Slate", "moor": "Rust"}


def listing(handle, color=None, phrase="slow breakfasts"):
    paragraph = f"<p>The {handle.title()} Mug is made for {phrase}.</p>"
    return f"{paragraph}<ul><li>Color: {color or COLORS[handle]}</li></ul>"


def export(colors=COLORS, bodies=None, name="shop.csv"):
    with Path(name).open("w", newline="") as stream:
        rows = [
            [h, f"{h.title()} Mug", (bodies or {}).get(h, ""), "Color", c]
            for h, c in colors.items()
        ]
        header = ["Handle", "Title", "Body (HTML)", "Option1 Name", "Option1 Value"]
        csv.writer(stream).writerows([header, *rows])
    return str(Path(name).resolve())


def bodies(text):
    return {row["Handle"]: row["Body (HTML)"] for row in csv.DictReader(text.splitlines(True))}


class Page:
    def __init__(self, model, name=None, is_shared=False):
        self.store, self.name = DeskStore(Path("desks"), model), name
        self._server = DeskServer(self.store, ["plain", "loud"], is_shared)

    def __call__(self, action, **request):
        reply = self._server.answer({"action": action, "desk": self.name, **request})
        self.name = (reply.get("desk") or {}).get("name", self.name)
        return json.loads(json.dumps(reply))

    def states(self, **request):
        self.store.get(self.name).background.wait()
        return {key: state for key, _, state in self("poll", **request)["desk"]["rows"]}

    def download(self, what="import"):
        return base64.b64decode(self("download", what=what)["download"]["base64"]).decode()


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path))
    return listing_stand_in.install(monkeypatch)


@pytest.fixture
def page(model):
    page = Page(model)
    page("upload", path=export())
    page("write")
    assert set(page.states().values()) == {"ready"}
    return page


@pytest.fixture
def reviewed(page):
    page("approve", keys=["tarn", "fen"])
    page("edit", key="beck", texts={"description": "Ours & glazed in Slate."})
    page("keep", key="moor")
    Path("decisions.jsonl").write_text(page.download("decisions"))
    return page


APPROVED = {"tarn": listing("tarn"), "fen": listing("fen")}
APPROVED["beck"] = "<p>Ours &amp; glazed in Slate.</p>"


def described(*arguments):
    run = describe_file(export(*arguments), "out.csv", decisions="decisions.jsonl", overwrite=True)
    return bodies(Path("out.csv").read_text()), {row["id"]: row["warnings"] for row in run.results}


def test_only_what_was_approved_is_downloaded_even_after_a_crash(reviewed, model):
    for log in Path("desks").glob("*/d*s.jsonl"):
        log.write_text(log.read_text() + '{"product": "mo')
    model.described.clear()
    again = Page(model, reviewed.name)
    states = {"beck": "edited", "fen": "approved", "moor": "kept", "tarn": "approved"}
    assert list(again.states().items()) == list(states.items())
    assert bodies(again.download()) == APPROVED
    again("reopen", key="moor")
    assert Page(model, reviewed.name).states()["moor"] == "ready"
    assert model.described == []


def test_describe_writes_the_approved_texts_until_the_shop_has_them(reviewed, model):
    model.described.clear()
    assert described(COLORS)[0] == APPROVED
    tidied = {handle: cell.replace("><", ">\n<") for handle, cell in APPROVED.items()}
    assert described(COLORS, tidied)[0] == {}
    assert described(COLORS, APPROVED | {"tarn": "<p>The shop's later text.</p>"})[0] == {}
    assert model.described == []


def test_next_month_only_new_and_changed_products_are_written(reviewed):
    colors = COLORS | {"fen": "Pine", "beck": "Plum", "moor": "Sand", "fell": "Ink"}
    written, warnings = described(colors, APPROVED)
    assert written == {name: listing(name, colors[name]) for name in ("fen", "moor", "fell")}
    changes = "no longer Color: Slate; now Color: Plum"
    assert warnings["beck"] == [f"edited by hand, and its facts have changed: {changes}"]


def test_a_newer_export_flags_an_edit_until_it_is_confirmed(reviewed):
    reviewed("export", path=export(COLORS | {"fen": "Pine", "beck": "Plum"}, APPROVED))
    assert list(reviewed.states().items())[:2] == [("beck", "attention"), ("fen", "waiting")]
    reviewed("write")
    reviewed.states()
    reviewed("approve", all=True)
    assert reviewed.states()["beck"] == "attention"
    assert bodies(reviewed.download())["fen"] == listing("fen", "Pine")
    product = reviewed("approve", key="beck")["desk"]["product"]
    assert product["state"] == "edited"


def test_without_ids_a_product_is_known_by_its_title(model):
    (shop := Path("plain.csv").resolve()).write_text("title\nFen Mug\nTarn Mug\n")
    page = Page(model)
    page("upload", path=str(shop))
    page("keep", key="Fen Mug")
    Path("decisions.jsonl").write_text(page.download("decisions"))
    shop.write_text("title\nBeck Mug\nFen Mug\n")
    results = describe_file(shop, decisions="decisions.jsonl").results
    assert [row["decision"] for row in results] == [None, "kept"]


def test_a_rejected_phrase_leaves_the_whole_catalogue(page):
    page("approve", key="tarn")
    page("edit", key="beck", texts={"description": "In Slate, for slow breakfasts."})
    said = page("reject", phrase="slow breakfasts")["said"]
    assert said.endswith("out of 3 products. It is still in your own edits of: Beck Mug.")
    assert page.states() == {"beck": "edited", "fen": "ready", "moor": "ready", "tarn": "ready"}
    assert page("show", key="beck")["desk"]["product"]["warnings"] == [
        "rejected phrase: slow breakfasts"
    ]
    page("approve", all=True)
    assert bodies(page.download())["tarn"] == listing("tarn", phrase="tea at the desk")
    assert page.download("phrasebook").splitlines()[1:] == ["ban,,,,slow breakfasts"]


def test_another_take_and_undo_lose_no_edit(reviewed):
    reviewed("again", keys=["beck", "fen"])
    assert [reviewed.states()[key] for key in ("beck", "fen")] == ["edited", "ready"]
    assert (
        "tea at the desk" in reviewed("again", key="beck")["desk"]["product"]["added"][0]["phrase"]
    )
    reviewed("undo")
    reviewed("undo")
    assert bodies(reviewed.download()) == APPROVED


def test_the_preview_follows_the_file_s_options_and_bad_ones_change_nothing(reviewed):
    reviewed("reopen", key="moor")
    options = {"style": "loud", "exclude": ["Color"], "fields": ["description", "seo_title"]}
    texts = reviewed("options", key="moor", options=options)["desk"]["product"]["texts"]
    assert [t["typed"] for t in texts] == ["The Moor Mug is made for slow breakfasts!", "Moor Mug"]
    error = reviewed("options", options={"sheet": "Other"})["error"]
    assert error == "shop.csv is no workbook, so it has no sheets. Clear “Sheet”."
    assert reviewed("show")["desk"]["options"] == options | {"mapping": ""}


def test_an_unknown_layout_is_settled_on_the_page(model):
    header = "parent,title,size,visible,taxable,stock,tax class\n"
    rows = "".join(f"g{n // 3},Mug {n // 3},{'SML'[n % 3]},1,0,1,a\n" for n in range(12))
    (shop := Path("odd.csv").resolve()).write_text(header + rows)
    page = Page(model)
    error = page("upload", path=str(shop))["error"]
    assert "paste it into “Column mapping”" in error
    assert not re.search("--[a-z]|desks", error)
    wrong = page("upload", path=str(shop), options={"mapping": "titel: title"})["error"]
    assert wrong.startswith("The column mapping: 'titel' is no key")
    mapping = "variant_key: parent\ntitle: title\nfacts: [size]"
    assert page("upload", path=str(shop), options={"mapping": mapping})["desk"]["found"] == 4
    assert len(list(Path("desks").iterdir())) == 1


def test_a_long_run_starts_once_and_can_be_cancelled(model, monkeypatch):
    page, started, go_on = Page(model), threading.Event(), threading.Event()
    page("upload", path=export({f"m{n:03}": "Moss" for n in range(120)}))
    result = model._result
    monkeypatch.setattr(
        model, "_result", lambda *a: started.set() or (go_on.wait(30) and result(*a))
    )
    page("write")
    assert started.wait(30)
    assert page("write")["desk"]["progress"]["total"] == 119
    page("cancel")
    go_on.set()
    page.states()
    assert page("poll")["desk"]["counts"] == {"ready": 17, "waiting": 103}
    assert page("move", key="m049", step=1)["desk"]["first"] == 50
    assert len(model.described) == len(set(model.described)) == 18


def test_a_shared_page_shows_a_visitor_only_their_own_desks(page, model, tmp_path):
    visitor = Page(model, is_shared=True)
    assert visitor("show")["saved"] == []
    assert visitor("show", known=[page.name])["saved"][0][:2] == [page.name, "shop.csv"]
    assert "no longer here" in visitor("show", desk="..")["error"]
    assert "did not arrive" in visitor("upload", path=__file__)["error"]


def test_a_damaged_or_newer_decisions_file_is_refused(reviewed):
    text = (path := Path("decisions.jsonl")).read_text()
    for changed, message in [
        (text.replace('"format_version": 1', '"format_version": 2'), "Upgrade Tonewright"),
        (text.replace('"edited"', '"liked"'), "line 4: this is no decision"),
        ("title,color\n", "is no decisions file"),
    ]:
        path.write_text(changed)
        with pytest.raises(InputError, match=message):
            read_decisions(path)


def test_an_edit_keeps_the_markup_that_it_cannot_show():
    cell = f"<p>A &amp; B.</p>\n{CHART}\n<ul><li>Color: Moss</li></ul>"
    assert editable(cell) == f"A & B.\n\n{KEPT_MARKUP}\n\n- Color: Moss"
    typed = editable(cell).replace("A & B.", "<b>New</b>")
    assert edited_cell(typed, cell) == cell.replace("A &amp; B.", "&lt;b&gt;New&lt;/b&gt;")
    without = edited_cell(typed.replace(KEPT_MARKUP, ""), cell)
    warnings = edit_warnings(Field.DESCRIPTION, without, [("color", "Moss")], CHART)
    assert list(warnings) == ["lacks what the old description had: a table, a picture"]


@given(st.lists(st.sampled_from(["<p>a b</p>", "<ul><li>c</li></ul>", CHART, "\n", "d", "<div>"])))
def test_adding_a_line_loses_nothing(parts):
    cell = "".join(parts)
    edited = edited_cell(f"New.\n{editable(cell)}", cell)
    pieces = ["<p>a b</p>", "<li>c</li>", CHART, "d", "<div>"]
    assert [edited.count(piece) for piece in pieces] == [cell.count(piece) for piece in pieces]


def test_a_hand_edit_is_checked_for_meaning_and_not_for_wording():
    pairs = [("title", "Fen Mug"), ("color", "Moss"), ("dishwasher safe", "no")]

    def warnings(text):
        return list(edit_warnings(Field.DESCRIPTION, text, pairs, ""))

    assert warnings("A glorious mug in Moss.\nDishwasher safe: no") == []
    assert "the wrong way round: dishwasher safe: no" in warnings("In Moss, it is dishwasher safe.")
    assert warnings("Dishwasher safe: no") == ["not stated: Color: Moss"]
