"""`describe_file` on a shop that has copy of its own."""

import csv
import json
from pathlib import Path

import listing_stand_in
import pytest

from tonewright import describe_file, rewrite_file
from tonewright.cli import main
from tonewright.jobs.describe import DescribeJob
from tonewright.jobs.outcomes import Listener
from tonewright_io.errors import InputError
from tonewright_io.notices import NoticeKind

PROSE = "<p>Our potters throw each one by hand in Whitby.</p>"
LIST = "<ul><li>100% Silk</li></ul><p>Warning: keep away from flames.</p><img src=a.png>"
COLUMNS = ["Handle", "Title", "Body (HTML)", "Option1 Name", "Option1 Value", "Variant Price"]
ROWS = [
    ["mug", "Tarn Mug", PROSE, "Color", "Chalk", "12.00"],
    ["scarf", "Fell Scarf", LIST, "Title", "Default Title", "30.00"],
    ["bowl", "Fen Bowl", PROSE, "Title", "Default Title", "9.00"],
    ["jug", "Beck Jug", "", "Color", "Moss", "15.00"],
]


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("shop.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([COLUMNS, *ROWS])
    return listing_stand_in.install(monkeypatch)


def bodies(path):
    with Path(path).open(newline="") as stream:
        return {row["Handle"]: row["Body (HTML)"] for row in csv.DictReader(stream)}


def test_a_product_gains_only_what_it_lacks_and_a_second_run_changes_nothing(model):
    run = describe_file("shop.csv", "once.csv", write_back=True)
    assert bodies("once.csv") == {
        "mug": f"{PROSE}\n<ul><li>Color: Chalk</li></ul>",
        "scarf": f"<p>The Fell Scarf is made for slow breakfasts.</p>\n{LIST}",
        "bowl": PROSE,
        "jug": "<p>The Beck Jug is made for slow breakfasts.</p><ul><li>Color: Moss</li></ul>",
    }
    assert (run.written, run.kept, model.described) == (3, 1, ["Fell Scarf", "Beck Jug"])
    assert describe_file("once.csv", "twice.csv", write_back=True).written == 0
    assert Path("twice.csv").read_bytes() == Path("once.csv").read_bytes()


def test_a_shop_gets_an_import_file_without_prices_or_unchanged_products():
    run = describe_file("shop.csv", "import.csv")
    assert list(bodies("import.csv")) == ["mug", "scarf", "jug"]
    assert "12.00" not in Path("import.csv").read_text()
    assert run.notices[-1].kind is NoticeKind.HOW_TO_IMPORT


def test_a_rewrite_keeps_what_its_listing_does_not_carry():
    describe_file("shop.csv", "new.csv", facts_from_description=True)
    new = bodies("new.csv")
    assert new["scarf"].startswith("<p>The Fell Scarf is made for slow breakfasts.</p><ul><li>Mat")
    assert new["scarf"].endswith("<p>Warning: keep away from flames.</p><img src=a.png>")
    assert new["scarf"].count("100% Silk") == 1
    assert new["bowl"].endswith(PROSE)


def test_replace_names_what_went(capsys):
    assert main(["describe", "shop.csv", "-o", "new.csv", "--replace"]) == 0
    assert bodies("new.csv")["scarf"] == "<p>The Fell Scarf is made for slow breakfasts.</p>"
    lost = "100% Silk; Warning: keep away from flames.; 1 image"
    assert f"product scarf: drops from the old description: {lost}" in capsys.readouterr().err


def test_result_records_have_the_listing_and_the_whole_new_description(capsys):
    first = next(iter(describe_file("shop.csv", phrasebook=False).results))
    assert first["text"] == "The Tarn Mug is made for use.\n\nColor: Chalk"
    assert first["description"] == f"{PROSE}\n<ul><li>Color: Chalk</li></ul>"
    assert capsys.readouterr() == ("", "")


def test_what_a_ban_left_out_is_not_added_to_an_old_description(trained, monkeypatch):
    monkeypatch.undo()
    shop = trained.parent / "banned.csv"
    shop.write_text("title,color,size,description\nFen Mug,blue,XL,We throw each one by hand.\n")
    (result,) = describe_file(shop, model=trained, ban="blue").results
    assert result["description"] == "We throw each one by hand.\n\nSize: XL"


def test_the_report_marks_added_phrases_apart_from_facts():
    describe_file("shop.csv", report="page.html")
    page = Path("page.html").read_text("utf-8")
    added = '<mark class="added" title="added for mug, from the built-in phrasebook">slow break'
    assert f'<mark title="Title">Beck Jug</mark> is made for {added}' in page
    assert '<ul><li dir="auto">Color: <mark title="Color">Moss</mark></li></ul>' in page
    assert '<p class="old" dir="auto">Warning: keep away from flames.</p>' in page
    assert "<img" not in page


class Stop(Listener):
    def progress(self, done, total):
        if done:
            raise KeyboardInterrupt


def test_a_run_that_release_0_1_stopped_loses_no_old_text(monkeypatch):
    monkeypatch.setattr(DescribeJob, "chunk", 2)
    with pytest.raises(KeyboardInterrupt):
        describe_file("shop.csv", "new.csv", listener=Stop())
    header, *lines = Path("new.csv.resume").read_text().splitlines()
    keys = ("id", "pairs", "plan", "style", "coverage", "warnings")
    old = [{key: json.loads(line)["result"][key] for key in keys} for line in lines]
    old = [json.dumps({"status": "written", "result": row | {"text": "It is new."}}) for row in old]
    Path("new.csv.resume").write_text("\n".join([header, *old, ""]))
    describe_file("shop.csv", "new.csv", resume=True)
    assert bodies("new.csv")["scarf"] == f"<p>It is new.</p>\n{LIST}"


def test_resume_notices_an_edited_phrasebook():
    (book := Path("book.csv")).write_text("entry,family,match,subject,phrase\n")
    with pytest.raises(KeyboardInterrupt):
        describe_file("shop.csv", "new.csv", phrasebook=book, listener=Stop())
    book.write_text(book.read_text() + "ban,,,,slow breakfasts\n")
    with pytest.raises(InputError, match="--phrasebook was"):
        describe_file("shop.csv", "new.csv", phrasebook=book, resume=True)


def test_notices_are_data_for_python_and_words_for_the_terminal(capsys):
    Path("plain.csv").write_text("title,image url\nTarn Mug,https://example.com/a.png\n")
    (notice,) = describe_file("plain.csv", dry_run=True).notices
    assert (notice.kind, notice.names) == (NoticeKind.COLUMNS_SET_ASIDE, ("image url",))
    assert main(["describe", "plain.csv", "--dry-run"]) == 0
    assert "--include" in capsys.readouterr().err


def test_a_field_that_the_platform_lacks_is_skipped_with_a_notice():
    run = describe_file("shop.csv", "new.csv", fields="description,short-description")
    assert (run.written, run.notices[0].names) == (3, ("short-description",))


def test_bad_options_are_named():
    with pytest.raises(TypeError, match="only_missing"):
        rewrite_file("shop.csv", only_missing=True)
    with pytest.raises(InputError, match="--fields has no 'seo'"):
        describe_file("shop.csv", fields="description,seo")
    with pytest.raises(InputError, match="Shopify has no column for it: short-description"):
        describe_file("shop.csv", "new.csv", fields=["short_description"])
    with pytest.raises(InputError, match="no such file"):
        describe_file("shop.csv", phrasebook="book.csv")
