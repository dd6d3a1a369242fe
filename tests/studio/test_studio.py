"""The studio, in headless Chromium where that is installed."""

import csv
import re
import shutil
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

from modeling_dhst import structure
from modeling_styled2t.text_pairs import as_pairs
from tonewright.studio import views
from tonewright.studio.headlines import NAMED_FORMS
from tonewright.studio.products import read_typed
from tonewright.studio.wording import with_control_names

MARKUP = "<img src=x onerror=alert(1)> {{7*7}} ${7*7}"
expect.set_options(timeout=30_000)


@given(st.lists(st.tuples(st.text("ab:：\\ ", min_size=1), st.text()), min_size=1))
def test_a_listed_product_is_read_back_as_it_was(pairs):
    if pairs := as_pairs(
        [(" ".join(name.split()), value) for name, value in pairs if name.strip()]
    ):
        lines = (re.sub(r"[:：\\]", r"\\\g<0>", name) + f": {value}" for name, value in pairs)
        assert read_typed("\n".join(lines)) == pairs


def test_typed_attributes():
    assert read_typed("ratio: 16:9\r\n\nsize\tM") == [("ratio", "16:9"), ("size", "M")]
    with pytest.raises(ValueError, match="Line 2, 'blue'"):
        read_typed("title: Mug\nblue")


@pytest.mark.parametrize(("name", "form"), NAMED_FORMS.items())
def test_a_named_form_s_example_has_its_structure(name, form):
    assert structure(form.partition(": ")[2]).startswith(name.removesuffix(" ..."))


def test_a_message_names_controls_and_no_flags():
    message = "It is unclear. Pass --encoding NAME, or leave out --sheet. A well--known mug."
    expected = "It is unclear. Use “Encoding”, or clear “Sheet”. A well--known mug."
    assert with_control_names(message) == expected


@pytest.mark.parametrize(("writer", "notes"), [("model", 0), ("rules", 2)])
def test_a_rule_s_headline_does_not_pass_for_the_model_s(writer, notes):
    one = {"text": "Why Rates Rise", "written_by": writer, "structure": "QP", "asked": "QP"}
    one |= {"score": 1.0, "rejected": []}
    result = one | {"source": "Rates rise", "changed": True, "warnings": [], "candidates": [one]}
    assert views.headline(result, {"QP": 0.5}).count("written by a rule") == notes


def test_the_graph_draws_each_edge_with_or_against_the_plan():
    pairs, edges = [("a", "1"), ("b", "2"), ("c", "3")], [[0, 3, 1], [0, 0, 0], [0, 0, 0]]
    arcs = re.findall(
        r'class="(\w*)" d=.*?<title>(.*?)<', views.logic_graph(pairs, [2, 0, 1], edges)
    )
    assert arcs == [("back", "a, then c: 25%"), ("", "a, then b: 75%")]


@pytest.fixture(scope="module")
def address(trained, trained_dhst, tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = [f"--model={trained}", f"--model={trained_dhst}", f"--port={port}", "--no-browser"]
    options.append(f"--folder={tmp_path_factory.mktemp('desks')}")
    command = [sys.executable, "-m", "tonewright", "studio", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
        try:
            assert f"http://127.0.0.1:{port}" in studio.stdout.readline()
            yield f"http://127.0.0.1:{port}"
        finally:
            studio.kill()


@pytest.fixture
def page(address):
    """A test fails if the page ran a user's script, or asked for anything from elsewhere."""
    faults = []

    def only_ours(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            return route.fallback()
        faults.append(route.request.url)
        return route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.route("**/*", only_ours)
        page.on("dialog", lambda dialog: faults.append("a dialog") or dialog.dismiss())
        page.goto(address)
        yield page
        assert not page.locator("img[src=x]").count()
        browser.close()
    assert faults == []


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_product_in_two_voices_with_its_plan(page):
    page.get_by_label("Attributes").fill("title: Fen Mug\ncolor: blue")
    click(page, "Write")
    texts = page.locator("#texts .text-card p")
    expect(texts).to_have_text(["The Fen Mug is blue.", "Wow, blue! Get the Fen Mug!"])
    expect(texts.first.locator("mark")).to_have_text(["Fen Mug", "blue"])
    expect(page.locator("#graph circle")).to_have_count(2)
    page.get_by_label("2. color: blue").check()
    click(page, "Move up")
    expect(page.locator("#plan label")).to_have_text(["1. color: blue", "2. title: Fen Mug"])
    expect(page.locator("#texts .warnings").first).to_contain_text("departs from the plan")
    page.get_by_label("Attributes").fill("title: Fen Mug\ncolor: red")
    click(page, "Write")
    expect(page.locator("#plan label")).to_have_text(["1. color: red", "2. title: Fen Mug"])
    page.get_by_label("Attributes").fill("title: Fen Mug\ncolor: grey")
    click(page, "Move down")
    expect(texts.first).to_have_text("The Fen Mug is grey.")
    page.get_by_label("Attributes").fill(
        f"title: Fen Mug\ncolor: {MARKUP[:28]}\nsum: {MARKUP[29:]}"
    )
    page.get_by_label("Reference text").fill("Wow, red! Get the Ridge Mug!")
    click(page, "Write")
    expect(page.locator("#texts h3").first).to_contain_text("nearest to loud")
    for part in (MARKUP[:28], MARKUP[29:]):
        expect(page.locator("#texts")).to_contain_text(part)
    page.get_by_label("Attributes").fill(MARKUP)
    click(page, "Write")
    expect(page.get_by_role("status").filter(has_text="Line 1")).to_contain_text(MARKUP)


def test_a_catalogue_is_reviewed_by_keyboard_and_outlasts_a_reload(page, tmp_path):
    (picture := tmp_path / "photo.png").write_bytes(
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))
    )
    (shop := tmp_path / "shop.csv").write_text(
        "id,title,color,image url,description\n1,Tarn Lamp,red,,Ours.\n2,Fen Mug,blue,https://a.example/b,\n"
        f"3,Moor Bowl,pink,,\n4,{MARKUP[29:]} Bowl,grey,,{MARKUP[:28]}\n"
    )
    page.get_by_role("tab", name="Catalogue").click()
    upload, error = page.locator("[data-upload=upload]"), page.locator(".desk [role=alert]")
    upload.set_input_files(picture)
    expect(error).to_contain_text("photo.png is a picture")
    upload.set_input_files(shop)
    expect(page.locator(".desk .new")).to_have_text("The Fen Mug is blue.")
    expect(error).to_be_hidden()
    expect(page.locator(".desk .notices")).to_contain_text("image url")
    page.keyboard.press("v")
    expect(page.locator(".desk .new")).to_have_text("Wow, blue! Get the Fen Mug!")
    page.get_by_role("button", name="Approve A").dblclick()
    expect(page.locator(".desk h3")).to_have_text("Moor Bowl")
    page.keyboard.press("e")
    page.get_by_label("New Description").fill("A pink bowl that holds 9 litres.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".desk .warnings")).to_have_text("number not in the facts: 9")
    page.keyboard.type("jo")
    expect(page.locator(".desk h3")).to_have_text(f"{MARKUP[29:]} Bowl")
    page.reload()
    expect(page.locator(".desk h3")).to_have_text(f"{MARKUP[29:]} Bowl")
    page.get_by_label("Search").fill("Tarn")
    expect(page.locator(".desk .list .state")).to_have_text(["Old text kept"])
    with page.expect_download() as download:
        click(page, "Download file (2)")
    assert download.value.suggested_filename == "shop-new.csv"
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    assert [row["description"] for row in rows] == [
        "Ours.",
        "<p>Wow, blue! Get the Fen Mug!</p>",
        "<p>A pink bowl that holds 9 litres.</p>",
        MARKUP[:28],
    ]
    click(page, "Close")
    expect(page.get_by_role("button", name="Continue with shop.csv")).to_be_visible()
    expect(page.locator("[data-part=download]")).to_be_hidden()


def test_a_headline_s_candidates(page):
    page.get_by_role("tab", name="Headlines").click()
    page.get_by_label("Plain headline").fill("Fen to buy Mug")
    click(page, "Rewrite")
    expect(page.locator("#candidates p")).to_have_text("Why Fen Is Buying the Mug")
    expect(page.locator("#candidates tr", has_text="Why Fen Is Buying the Mug")).to_contain_text(
        "%"
    )
    page.get_by_label("Structure").fill("NP PP NP (")
    page.get_by_label("Structure").press("ArrowDown")
    page.get_by_label("Structure").press("Enter")
    expect(page.locator("#candidates h3")).to_have_text("Left as it was")
    expect(page.locator("#candidates tr", has_text="The Mug for").first).to_contain_text("drops")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator(".candidates").evaluate("table => table.scrollWidth") < 360
    page.get_by_label("Plain headline").fill(MARKUP)
    page.get_by_label("number input for Style bias").fill("1")
    expect(page.locator("#candidates p")).to_contain_text("onerror", ignore_case=True)
