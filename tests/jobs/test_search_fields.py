"""The SEO title, the meta description and the short description."""

import csv
from pathlib import Path

import listing_stand_in
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonewright import describe_file
from tonewright.jobs.keywords import is_true_of
from tonewright.jobs.search_fields import LONGEST, SearchFields
from tonewright_io.fields import Field
from tonewright_io.tables import read_table

MUG = {"title": "Tarn Mug", "brand": "Hollin & Vane", "material": "stoneware", "color": "Blue"}


def write(field, product, paragraph="", keywords=(), writer=None):
    result = {"pairs": list(product.items()), "paragraph": paragraph}
    return (writer or SearchFields()).write(field, result, keywords)


def test_each_field_takes_whole_pieces_while_they_fit():
    paragraph = f"The Tarn Mug is stoneware. It is for {'very ' * 30}slow breakfasts."
    product = MUG | {"price": "12", "toxic to": "cats"}
    assert write(Field.SEO_TITLE, product) == "Tarn Mug – Stoneware, Blue | Hollin & Vane"
    expected = "The Tarn Mug is stoneware. Color: Blue."
    assert write(Field.SEO_DESCRIPTION, product, paragraph) == expected
    assert write(Field.SHORT_DESCRIPTION, product, paragraph) == paragraph
    assert write(Field.SEO_DESCRIPTION, product, "The Tarn Mug is new. Price: 12.").count("12") == 0


def test_a_long_title_is_shortened_only_where_its_meaning_stays():
    long = "Norvane Aurora Nine Smartphone with Titanium Frame and Triple Camera"
    assert write(Field.SEO_TITLE, {"title": long}) == "Norvane Aurora Nine Smartphone"
    with pytest.raises(LookupError, match="no whole name"):
        write(Field.SEO_TITLE, {"title": f"{long} - Box Only", "type": "Phones"})


@pytest.mark.parametrize("field", list(LONGEST))
def test_namesakes_are_told_apart_and_twins_get_nothing(field):
    writer, paragraph = SearchFields(), "The Tarn Mug is stoneware."
    texts = [write(field, MUG | {"lid": lid}, paragraph, writer=writer) for lid in ("cork", "oak")]
    assert ["oak" in text for text in texts] == [False, True]
    write(field, {"title": "Cup"}, writer=writer)
    with pytest.raises(LookupError, match="would repeat"):
        write(field, {"title": "Cup"}, writer=writer)


@pytest.mark.parametrize(
    ("keyword", "product", "is_true"),
    [
        ("stoneware mugs", MUG, True),
        ("blue stoneware mug", MUG, True),
        ("coffee mug", MUG | {"type": "Coffee Mugs"}, True),
        ("porcelain mug", MUG, False),
        ("best mug", MUG, False),
        ("leather bag", {"title": "Faux Leather Bag"}, False),
        ("leather bag", {"title": "Fen Bag", "strap": "Leather"}, False),
        ("leather bag", {"title": "Fen Bag", "material": "faux leather"}, False),
        ("gold ring", {"title": "Fen Ring", "color": "Gold"}, False),
        ("dog food", {"title": "Dog Food Bowl"}, False),
        ("phone", {"title": "Case for Phone"}, False),
        ("waterproof coat", {"title": "Fell Coat", "waterproof": "yes"}, True),
        ("waterproof coat", {"title": "Fell Coat", "waterproof": "no"}, False),
    ],
)
def test_a_keyword_is_worked_in_only_where_it_is_true(keyword, product, is_true):
    assert is_true_of(keyword, list(product.items())) is is_true
    for field in (Field.SEO_TITLE, Field.SEO_DESCRIPTION):
        added = write(field, product, keywords=[keyword]) != write(field, product)
        assert added is is_true


WORDS = st.lists(
    st.sampled_from("Tarn linen Overshirt with - Indigo, (new) XL".split()), min_size=1
)


@given(WORDS, WORDS, st.sampled_from(list(LONGEST)))
def test_a_field_fits_and_has_only_whole_words_of_the_product(title, color, field):
    product = {"title": " ".join(["Fen", *title * 2]), "color": " ".join(color)}
    try:
        text = write(field, product)
    except LookupError:
        assert len(product["title"]) >= LONGEST[field]
        return
    known = {word.strip(",").lower() for word in ["Fen", *title, *color, "–", "color:"]}
    assert len(text) <= LONGEST[field]
    assert {word.strip(",.").lower() for word in text.split()} <= known


def test_only_empty_cells_are_filled_unless_they_are_to_be_replaced(tmp_path, monkeypatch):
    listing_stand_in.install(monkeypatch)
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text(
        "Handle,Title,Body (HTML),Option1 Name,Option1 Value,SEO Title,SEO Description\n"
        "a,Tarn Mug,Ours.,Lid,Oak,,Our summary\nb,Fen Mug,,Lid,Cork,Tarn Mug,\n"
    )

    def cells(name, **options):
        describe_file("shop.csv", name, fields="seo-title,seo-description", **options)
        rows = list(csv.DictReader(Path(name).read_text("utf-8").splitlines()))
        assert "Body (HTML)" not in rows[0]
        return [(row["SEO Title"], row["SEO Description"]) for row in rows]

    tarn = "The Tarn Mug is made for slow breakfasts. Lid: Oak."
    fen = "The Fen Mug is made for slow breakfasts. Lid: Cork."
    assert cells("a.csv") == [("Tarn Mug – Lid Oak", "Our summary"), ("Tarn Mug", fen)]
    assert cells("b.csv", replace=True) == [("Tarn Mug", tarn), ("Fen Mug", fen)]


def test_a_workbook_of_results_keeps_its_columns_when_a_field_is_missing(tmp_path, monkeypatch):
    listing_stand_in.install(monkeypatch)
    long = "Tarn " * 13 + "Mug"
    (tmp_path / "in.csv").write_text(f"title\nFen Mug\n{long}\n")
    describe_file(tmp_path / "in.csv", tmp_path / "out.xlsx", fields="seo-title,seo-description")
    _, row = read_table(tmp_path / "out.xlsx").rows
    assert (row.text("seo_title"), row.text("seo_description")[:8]) == ("", "The Tarn")
