"""The benchmarks' page, their smaller models, and blind ratings."""

import json

import pytest
import torch
from conftest import ROOT
from transformers import AutoTokenizer, BartForConditionalGeneration

from benchmarks.papers import page, ratings
from benchmarks.papers.restaurants import _mended
from benchmarks.papers.smaller import save_smaller
from datasets_scripts.product_copy.triplets import Triplet


def test_the_page_shows_the_stored_results(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "DOCS", tmp_path)  # where the plots go
    assert page.render() == (ROOT / "docs" / "benchmarks.md").read_text("utf-8")


def test_a_narrowed_model_scores_its_tokens_as_before(bart, tmp_path):
    text, other = " The kettle is made of steel.", "Größe 42 — 羊毛"
    save_smaller(bart, tmp_path, shallow=False, texts=[text.strip()])
    whole, narrow = (AutoTokenizer.from_pretrained(folder) for folder in (bart, tmp_path))
    assert len(narrow) < len(whole)
    assert narrow.tokenize(text) == whole.tokenize(text)
    assert narrow.decode(narrow.encode(other), skip_special_tokens=True) == other
    before, after = (
        BartForConditionalGeneration.from_pretrained(folder)(**words(text, return_tensors="pt"))
        for folder, words in ((bart, whole), (tmp_path, narrow))
    )
    kept = whole.convert_tokens_to_ids(narrow.convert_ids_to_tokens(list(range(len(narrow)))))
    torch.testing.assert_close(after.logits, before.logits[..., kept])


def test_a_mended_input_matches_its_text():
    name, pub, price = ("name", "Aromi"), ("eatType", "pub"), ("priceRange", "high")
    cases = [
        ([name, pub], "Aromi is a pub.", [name, pub]),
        ([name, ("near", "The Mill")], "Aromi is a pub.", [name, pub]),
        ([name, pub, price], "Aromi is dear.", [name, price]),  # a price may be paraphrased
    ]
    rows = [Triplet("", pairs, "", text, "", []) for pairs, text, _ in cases]
    assert [row.data for row in _mended(rows)] == [mended for *_, mended in cases]


@pytest.fixture
def results(tmp_path):
    (tmp_path / "headlines").mkdir()
    samples = {"first": {"a": "Same", "b": "Good"}, "second": {"a": "Same", "b": "Bad"}}
    for name, sample in samples.items():
        (tmp_path / "headlines" / f"{name}.json").write_text(json.dumps({"sample": sample}))
    return tmp_path


def test_marks_on_a_blind_sheet_go_back_to_their_systems(results):
    lines = ratings.sheet("headlines", results)
    assert sorted(line["text"] for line in lines) == ["Bad", "Good", "Same"]
    assert "first" not in json.dumps(lines)
    marks = {"Same": (1, 1, 2), "Good": (1, 2, 2), "Bad": (0, 0, 1)}
    names = ("usable", "interest", "fluency")
    marked = {line["id"]: dict(zip(names, marks[line["text"]], strict=True)) for line in lines}
    found = ratings.collect("headlines", marked, results)
    assert found["first"]["scores"] == {"usable": 100, "interest": 1.5, "fluency": 2}
    assert found["second"]["scores"] == {"usable": 50, "interest": 0.5, "fluency": 1.5}


def test_a_missing_mark_is_refused(results):
    with pytest.raises(ValueError, match="give usable a mark from 0 to 1"):
        ratings.collect("headlines", {}, results)
