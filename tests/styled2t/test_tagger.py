"""The tagger, over a tiny encoder, on a shop in which "pump" has two senses."""

import csv
import shutil

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import BertConfig, BertModel, BertTokenizer

from modeling_styled2t.phrasebook import Phrasebook, Row
from modeling_styled2t.tagging_inputs import Aisles, candidates_of, words_of
from modeling_styled2t.tagging_model import Tagger, Tags
from modeling_styled2t.text_pairs import as_pairs
from tonewright.training import tagger as training

AISLES = {"shoes": "footwear", "bike part": "cycling"}
BOOK = Phrasebook(
    Row("use", family, match, "", phrase)
    for family, match, phrase in [
        ("footwear", "pump", "parties"),
        ("footwear", "boot", "wet walks"),
        ("cycling", "pump", "repairs"),
        ("cycling", "bike bell", "busy paths"),
        ("cycling", "boot rack", "car trips"),
    ]
)
GOODS = [
    ("Pump", "Heels", "shoes", "pump", 0),
    ("Boots", "Heels", "shoes", "boot", 1),
    ("Pump", "Wheels", "bike part", "pump", 0),
    ("Bell", "Wheels", "bike part", "bike bell", 0),
    ("Strap", "Wheels", "bike part", "", 0),
]
NAMES = ["Fen", "Tarn", "Beck", "Holm"]


def write(path, header, rows):
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([header.split(), *rows])


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    words = "[PAD] [UNK] [CLS] [SEP] - red pump boots bell strap heels wheels fen tarn beck holm"
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=32, num_hidden_layers=1, **sizes)).save_pretrained(folder / "e")
    BertTokenizer({w: at for at, w in enumerate(words.split())}).save_pretrained(folder / "e")
    write(folder / "aisles.csv", "aisle family", AISLES.items())
    rows = [
        (shop, title, "", type_, "", f"{name} {noun}", plural, aisle, kind, AISLES[aisle])
        for shop in range(30)
        for noun, type_, aisle, kind, plural in GOODS
        for name in NAMES
        for title in [f"{name} {noun}" + " - Red" * (name < "G")]
    ]
    header = "shop title vendor type other name plural aisle kind family"
    write(folder / "products.csv", header, rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "_AISLE_BATCH_SIZE", 16)
        return *training.train(folder, BOOK, str(folder / "e"), 4), folder


def tags(tagger, title, type_):
    return tagger([[], [("title", title), ("type", type_)]], BOOK)[1]


def test_it_learns_a_word_s_senses_a_name_and_when_no_kind_fits(fitted):
    tagger, figures, _ = fitted
    assert tags(tagger, "Fen Pump - Red", "Heels").kind.phrases == ("parties",)
    assert tags(tagger, "Fen Pump - Red", "Wheels").kind.phrases == ("repairs",)
    assert tags(tagger, "Tarn Bell", "Wheels").kind.wording == "bike bell"
    assert tags(tagger, "Tarn Boots", "Heels").plural is True
    assert tags(tagger, "Beck Strap - Red", "Wheels") == Tags(
        "Beck Strap", None, "bike part", "cycling", False
    )
    assert (figures["kind given"], figures["kind right"]) == (0.8, 1)


def test_a_whole_file_needs_no_encoder_s_folder_and_a_small_one_does(fitted, tmp_path):
    tagger, _, folder = fitted
    tagger.save(whole := tmp_path / "whole")
    tagger.save(small := tmp_path / "small", with_encoder=False)
    product, expected = ("Fen Pump - Red", "Heels"), tags(tagger, "Fen Pump - Red", "Heels")
    assert tags(Tagger.load(small), *product) == expected
    shutil.move(folder / "e", folder / "gone")
    try:
        Tagger.load(whole).save(again := tmp_path / "again")
        assert tags(Tagger.load(again), *product) == expected
        with pytest.raises(OSError, match="hf download"):
            tags(Tagger.load(small), *product)
    finally:
        shutil.move(folder / "gone", folder / "e")


@pytest.mark.parametrize(
    ("product", "expected"),
    [
        ({"title": "Fen Boot Rack"}, {"boot", "boot rack"}),
        ({"title": "Fen Bell"}, {"bike bell"}),  # the aisle's name gives "bike"
        ({"title": "Fen Rack", "fits": "boot"}, {"boot"}),
        ({"title": "Fen", "vendor": "Boot & Bell"}, set()),
    ],
)
def test_a_kind_is_a_candidate_if_the_product_and_an_aisle_have_its_words(product, expected):
    found = candidates_of(words_of(as_pairs(product)), BOOK, Aisles(AISLES))
    assert {candidate.entry.wording for candidate in found} == expected


@settings(max_examples=30, deadline=None)
@given(st.dictionaries(st.sampled_from(["title", "type", "vendor", "size"]), st.text(max_size=30)))
def test_any_product_s_name_is_a_part_of_its_title(fitted, product):
    pairs = as_pairs(product)
    assert (fitted[0]([pairs], BOOK)[0].name or "") in dict(pairs).get("title", "")
