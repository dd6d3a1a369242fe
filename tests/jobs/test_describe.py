import csv
import json

import pytest
from conftest import KETTLE, MUG, write_jsonl

from tonewright.cli import main

FEN = {"title": "Fen Mug", "color": "blue"}


@pytest.fixture
def describe(trained, tmp_path):
    def run(rows, *options):
        shop = write_jsonl(tmp_path / "shop.jsonl", rows)
        return main(["describe", str(shop), "--model", str(trained), *map(str, options)])

    return run


def test_rows_come_in_order_and_a_bad_one_is_named(describe, capsys):
    rows = [{"id": "a", **FEN}, {"id": "b"}, {"id": "c", "title": "x " * 200}, {"id": "d", **FEN}]
    assert describe(rows, "--style", "loud") == 1
    captured = capsys.readouterr()
    first, empty, long, last = map(json.loads, captured.out.splitlines())
    assert first == {
        "id": "a",
        "pairs": [["title", "Fen Mug"], ["color", "blue"]],
        "plan": [1, 0],
        "style": "loud",
        "text": "Wow, blue! Get the Fen Mug!",
        "paragraph": "Wow, blue! Get the Fen Mug!",
        "details": [],
        "added": [],
        "coverage": 1,
        "warnings": [],
    }
    assert last == first | {"id": "d"}
    assert (empty["text"], long["text"]) == ("", f"Title: {'x ' * 199}x.")
    assert "product b: no attribute" in empty["warnings"][0]
    assert "1 failed" in captured.err


def test_a_reference_picks_the_voice_and_the_order_can_be_kept(describe, capsys):
    assert describe([FEN], "--reference", "Wow, red! Get the Tarn Lamp!", "--keep-order") == 0
    row = json.loads(capsys.readouterr().out)
    assert (row["style"], row["plan"]) == ("loud", sorted(row["plan"]))
    assert describe([FEN], "--style", "plain", "--keep-order") == 0
    assert json.loads(capsys.readouterr().out)["plan"] == [0, 1]


def test_a_spreadsheet_gets_no_formula(describe, tmp_path):
    assert describe([{"id": "=1+1", **FEN}], "-o", tmp_path / "out.csv") == 0
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert (row["id"], row["text"]) == ("'=1+1", "The Fen Mug is blue.")


def test_bad_usage_leaves_files_alone(describe, tmp_path, capsys):
    old = tmp_path / "old.jsonl"
    old.write_text("kept")
    for options, message in [
        (["--style", "shy", "-o", old, "--overwrite"], "Choose from: plain, loud"),
        (["-o", tmp_path / "shop.jsonl"], "is the input file"),
        (["-o", tmp_path / "out.docx"], "the extension picks the format"),
        (["--model", tmp_path], "no readable config.json"),
    ]:
        assert describe([FEN], *options) == 2
        assert message in capsys.readouterr().err
    assert old.read_text() == "kept"


def test_a_row_s_text_does_not_depend_on_its_batch(pipe):
    together = pipe([KETTLE, MUG, FEN], style="loud")  # an untrained model uses all its tries
    assert together == [pipe(product, style="loud") for product in (KETTLE, MUG, FEN)]
    assert pipe([]) == []
    assert pipe([["title", "Tin Mug"], ["color", "green"]], style="loud") == together[1]
