"""Old descriptions: their blocks, the facts mined from them, and the three ways to refresh them."""

import re

import pytest
from conftest import CASES, shared
from hypothesis import given
from hypothesis import strategies as st

from modeling_styled2t.listing_details import details_of
from tonewright_io.catalogue import read_catalogue
from tonewright_io.descriptions.blocks import parse_description, plain_lines
from tonewright_io.descriptions.markup import tokenize
from tonewright_io.descriptions.mining import mine_facts
from tonewright_io.descriptions.refresh import Mode, needs_paragraph, refresh
from tonewright_io.fields import Field

COAT = [("title", "Fen Coat")]
PROSE = "<p>Our coat is cut for long walks in the rain.</p>"
OURS = "The Fen Coat is here."


def refreshed(old, pairs, mode=Mode.KEEP, as_html=True, paragraph=OURS):
    pairs = [*pairs, *(mine_facts(old, pairs) if mode is Mode.REWRITE else [])]
    return refresh(old, pairs, paragraph, details_of(pairs[1:]), mode, as_html)


def test_blocks_stay_under_their_headings():
    old = (
        "<h2>Kit</h2><p><b>Not included</b></p><ul><li>Pump<ul><li>Hose</li></ul></li></ul>"
        "<h2>Care</h2>Wipe clean"
    )
    assert {block.text: block.headings for block in parse_description(old).blocks} == {
        "Kit": (),
        "Not included": ("Kit",),
        "Pump": ("Kit", "Not included"),
        "Hose": ("Kit", "Not included", "Pump"),
        "Care": (),
        "Wipe clean": ("Care",),
    }


@pytest.mark.parametrize(
    "old",
    [
        "<p>Free from:</p><ul><li>Peanuts</li></ul>",
        "Free from\n- Peanuts\n- Gluten",
        "<div>Not included</div><div>Weight: 2 kg</div>",
        "<p>The kit does not have these parts.</p><ul><li>Wall bracket</li></ul>",
        "<ul><li>Optional extras<ul><li>Wall bracket</li></ul></li></ul>",
        "<h3>You may also like</h3><h4>Features</h4><ul><li>100% wool</li></ul>",
        "Feels like 100% silk.",
        "100% leather<br>look, with no animal harmed.",
        "Unlike coats made in China, ours lasts.",
        "The lining is 100% silk.",
        "Spare strap. Sold separately.",
        "<ul><li>Waterproof*</li><li>Pat dry with a towel</li><li>Store somewhere cool</li></ul>",
        "<ul><li>Fits small dogs, large cats</li><li>Contains nuts</li></ul>",
        "<p><s>Weight: 2 kg</s></p><p>Benefits</p>",
        "<p>We left out what you hate.</p><ul><li>Parabens</li></ul>",
        "<ul><li>Charger</li></ul><p>The above are not included.</p>",
        "<ul><li>Choking risk</li><li>Ohne Batterien</li></ul>",
        "<table><tr><td>Size</td><td>Chest</td></tr><tr><td>Small</td><td>34 in</td></tr></table>",
        "<div style='display: none'>Margin: 4</div>",
        "100% satisfaction on all leather",
        "Stone: ruby\nStone: glass",
        "Ingredients: oats. Natural casing.",
    ],
)
def test_nothing_is_mined_out_of_its_context(old):
    assert mine_facts(old, COAT) == []


def test_a_labelled_line_keeps_its_label():
    assert mine_facts("Free from: Peanuts", COAT) == [("free from", "Peanuts")]


def test_a_description_with_prose_gains_only_what_it_lacks():
    old = '<P class=x>Our <b>navy</b> coat is cut for long walks &amp; rain.</P>\n<img src="a.png">'
    pairs = [*COAT, ("color", "Navy"), ("lining", "R&D <silk>")]
    assert not needs_paragraph(old, pairs)
    assert refreshed(old, pairs).cell == f"{old}\n<ul><li>Lining: R&amp;D &lt;silk&gt;</li></ul>"
    assert not refreshed(old, pairs[:2]).changed


def test_a_list_gains_a_paragraph_and_our_details_leave_its_heading():
    old = "<h3>Not included</h3><ul><li>Hood</li></ul>"
    assert refreshed(old, [*COAT, ("color", "Navy")]).cell == (
        f"<p>{OURS}</p>\n{old}\n<h3>Details</h3><ul><li>Color: Navy</li></ul>"
    )
    plain = refreshed("Not included:\nHood", [*COAT, ("color", "Navy")], as_html=False)
    assert plain.cell == f"{OURS}\n\nNot included:\nHood\n\nDetails:\nColor: Navy"


@pytest.mark.parametrize("tail", ["<!-- to do", "<table><tr><td>x", '<a href="x">see'])
def test_unfinished_markup_cannot_swallow_our_details(tail):
    new = refreshed(PROSE + tail, [*COAT, ("color", "Navy")])
    assert new.cell == f"<ul><li>Color: Navy</li></ul>\n{PROSE}{tail}"


@pytest.mark.parametrize(
    ("pair", "text", "is_stated"),
    [
        (("waterproof", "yes"), "It is waterproof.", True),
        (("waterproof", "N"), "It is not waterproof.", True),
        (("waterproof", "no"), "It is waterproof.", False),
        (("waterproof", "yes"), "Add our waterproof cover.", False),
        (("waterproof", "yes"), "Is it waterproof?", False),
        (("may contain", "nuts"), "It may contain nuts.", True),
        (("may contain", "nuts"), "We love nuts.", False),
        (("contains", "nuts"), "It never contains nuts.", False),
        (("toxic to", "cats"), "Loved by cats.", False),
        (("material", "leather"), "It feels like leather.", False),
        (("material", "latex"), "It is latex free.", False),
        (("width", "30 cm"), "It is 30 cm wide.", True),
        (("width", "30 cm"), "It is 30 cm tall.", False),
        (("pockets", "4"), "Sold in 4 shops.", False),
    ],
)
def test_a_fact_counts_as_stated_only_when_that_is_certain(pair, text, is_stated):
    assert refreshed(f"{PROSE}<p>{text}</p>", [*COAT, pair]).changed != is_stated


def test_all_values_of_an_attribute_are_listed_if_one_is_lacking():
    new = refreshed(f"{PROSE}<p>Colors: Red</p>", [*COAT, ("color", "Red"), ("color", "Blue")])
    assert new.details == (("Colors", "Red, Blue"),)
    assert new.repeated_labels == ("Colors",)


def test_a_rewrite_drops_only_blocks_that_it_carries():
    rest = '<h3>Care</h3><ul><li>Ask <a href="/c">us</a></li></ul><p>No hood. [chart id=4]</p>'
    old = f"<h3>Specs</h3><ul><li><b>Weight:</b> 2 kg</li><li>Storm flap</li></ul>{rest}"
    assert refreshed(old, COAT, Mode.REWRITE).cell == (
        f"<p>{OURS}</p><ul><li>Storm flap</li><li>Weight: 2 kg</li></ul>\n{rest}"
    )
    outdated = refreshed("<p>Weight: 2 kg</p>", [*COAT, ("weight", "3 kg")], Mode.REWRITE)
    assert outdated.text.endswith("Weight: 3 kg\n\nWeight: 2 kg")


def test_replacing_names_what_went():
    new = refreshed('<p>May contain nuts.</p><img src="a"><img src="b">', COAT, Mode.REPLACE)
    assert (new.cell, new.lost) == (f"<p>{OURS}</p>", ("May contain nuts.", "2 images"))


PIECES = (
    "<p>|</p>|<ul>|</ul>|<li>|</li>|<h2>|</h2>|<br>|<b>|</b>|<table><tr><td>|</td><td>|</table>"
    "|\n|\n\n|<img src=a>|<!--|-->|<![if x]>|<|&amp;|&| |Not included:|Features|Navy|Weight: 2 kg"
    "|Storm flap|- |It is waterproof.|Made in Peru.|We made this coat for long walks.|*"
)
MARKUP = st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map("".join)
PAIRS = [*COAT, ("color", "Navy"), ("waterproof", "Y"), ("free from", "wool"), ("feature", "hood")]


@given(MARKUP)
def test_tokens_join_to_their_source(old):
    assert "".join(token.source for token in tokenize(old)) == old


@given(MARKUP, st.booleans(), st.sampled_from([OURS, f"{OURS} It has no wool, and may fade."]))
def test_keeping_loses_nothing_and_a_second_run_changes_nothing(old, as_html, paragraph):
    old = old.strip() if as_html else plain_lines(old).replace("<", "")
    first = refreshed(old, PAIRS, as_html=as_html, paragraph=paragraph)
    assert old in first.cell
    assert not refreshed(first.cell, PAIRS, as_html=as_html, paragraph="Another one.").changed


def words_lost_by_a_rewrite(old, pairs):
    new = refreshed(old, pairs, Mode.REWRITE)
    for tag in ("<img", "<table", "<tr", "<a ", "<iframe"):
        assert new.cell.count(tag) == old.count(tag)
    before, after = (set(re.findall(r"\w+", plain_lines(c).lower())) for c in (old, new.cell))
    return before - after


@given(MARKUP)
def test_a_rewrite_loses_no_word_but_an_emptied_heading(old):
    assert words_lost_by_a_rewrite(old, COAT) <= {"features"}


@pytest.mark.parametrize(
    "name", ["old_descriptions.csv", "description_headings.csv", "reptilinks.csv"]
)
def test_whole_shops(name):
    path = shared("data", "shops_with_copy", name) if "rept" in name else CASES / "meaning" / name
    for product in read_catalogue(path):
        old = product.old[Field.DESCRIPTION]
        first = refreshed(old, product.pairs, paragraph="We made this one for you to keep.")
        assert old in first.cell
        assert not refreshed(first.cell, product.pairs).changed
        assert words_lost_by_a_rewrite(old, product.pairs) <= {"specs", "benefits", "sewn", "from"}
